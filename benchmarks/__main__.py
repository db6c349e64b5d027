"""Runs the named suites, or all but the longest, and prints a Markdown table for each."""

import platform
import sys
from importlib import import_module

USUAL = ["heaps", "threads", "startup", "rules", "graphs", "laws", "classics", "cookbook", "boards"]
LONG = ["records", "large_boards"]


def main():
    suites = sys.argv[1:] or USUAL
    if unknown := set(suites) - {*USUAL, *LONG}:
        sys.exit(f"no suite is called {unknown.pop()}; there are {', '.join(USUAL + LONG)}")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for suite in suites:
        print(f"\n## {suite}\n", flush=True)
        import_module(f"benchmarks.{suite}").main()


if __name__ == "__main__":
    main()
