"""The `grundy` command."""

import os
import sys


def main() -> None:
    try:
        from grundy.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except Exception as error:  # as from a broken install; status 1 would mean a counterexample
        print(f"grundy: this is a fault of grundy ({error!r:.200})", file=sys.stderr)
        status = 3
    if status in (0, 1, 2):
        sys.exit(status)
    # Work may still be running, or hold gigabytes that would take seconds to free.
    sys.stderr.flush()
    os._exit(status)
