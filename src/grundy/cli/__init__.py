"""The `grundy` command."""

import gc
import os
import sys


def main() -> None:
    # Collecting cycles while modules load, and again at the exit, is a tenth of a small question.
    gc.set_threshold(50_000)
    try:
        from grundy.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except Exception as error:  # as from a broken install; status 1 would mean a counterexample
        print(f"grundy: this is a fault of grundy ({error!r:.200})", file=sys.stderr)
        status = 3
    if status in (0, 1, 2):
        gc.freeze()
        sys.exit(status)
    # Work may still be running, or hold gigabytes that would take seconds to free.
    sys.stderr.flush()
    os._exit(status)
