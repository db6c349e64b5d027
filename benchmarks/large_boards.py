"""The largest Cram boards, on one core, under the default memory limit."""

import json

from benchmarks.boards import solving
from benchmarks.timing import GRUNDY, header, measured_process, row


def main():
    solving("cram 5x6")()
    header("board", "value", "seconds", "peak MB")
    for board in "6x7", "7x7":
        limits = ["--threads", "1", "--time-limit", "1800"]
        seconds, peak, output = measured_process(
            *GRUNDY, "solve", "cram", board, "--moves", "0", "--json", *limits
        )
        row(board, json.loads(output)["value"] if output else "not finished", seconds, peak / 1e6)
