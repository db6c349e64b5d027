"""The `grundy` command."""

import os
import sys


def main() -> None:
    try:
        from grundy.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if status in (0, 1, 2):
        sys.exit(status)
    # Work may still be running, or hold gigabytes that would take seconds to free.
    sys.stderr.flush()
    os._exit(status)
