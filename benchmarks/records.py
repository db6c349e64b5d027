"""The record periods, each proved by one command."""

import json

import grundy
from benchmarks.heaps import warm_up
from benchmarks.timing import GRUNDY, clocked, header, measured_process, row, timed
from grundy.games import take_and_break


def _search_share(code, upto):
    with clocked(take_and_break, "window_period") as calls:
        seconds, _ = timed(lambda: grundy.pattern(grundy.game(code), upto=int(float(upto))))()
    return f"{sum(calls) / seconds:.0%}"


def main():
    warm_up()
    header("command", "preperiod", "period", "seconds", "peak MB", "finding the period")
    for code, upto in ("0.376", "5e6"), ("0.354", "2.1e7"), ("0.454", "4.5e8"):
        command = ["pattern", code, "--upto", upto]
        seconds, peak, output = measured_process(*GRUNDY, *command, "--json")
        found = json.loads(output)
        assert found["certainty"] == "proved", code
        period = found["preperiod"], found["period"]
        row(
            f"`grundy {' '.join(command)}`", *period, seconds, peak / 1e6, _search_share(code, upto)
        )
