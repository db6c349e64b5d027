"""The record periods, each proved by one command."""

import json

from benchmarks.heaps import warm_up
from benchmarks.timing import GRUNDY, header, measured_process, row


def main():
    warm_up()
    header("command", "preperiod", "period", "seconds", "peak MB")
    for code, upto in ("0.376", "5e6"), ("0.354", "2.1e7"), ("0.454", "4.5e8"):
        seconds, peak, output = measured_process(*GRUNDY, "pattern", code, "--upto", upto, "--json")
        found = json.loads(output)
        assert found["certainty"] == "proved", code
        row(
            f"`grundy pattern {code} --upto {upto}`",
            found["preperiod"],
            found["period"],
            seconds,
            peak / 1e6,
        )
