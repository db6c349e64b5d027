"""Surveys."""

import json
import subprocess
import sys
import time
from pathlib import Path

from published import PERIODS

GRUNDY = [sys.executable, "-m", "grundy"]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def assert_published(lines):
    known = [
        line for line in lines if line["game"] in PERIODS and line.get("certainty") == "proved"
    ]
    assert len(known) >= 10
    assert all((line["preperiod"], line["period"], 0) == PERIODS[line["game"]] for line in known)


def test_a_survey_keeps_one_line_a_game(cli, write):
    assert cli("survey 0.1? --upto 50 -o s.jsonl --json --workers 1").json["games"] == 8
    with Path("s.jsonl").open("a") as file:
        file.write('{"game": "0.2')
    assert cli("survey 0.?? --upto 400 -o s.jsonl --json").json["skipped"] == 0
    assert cli("survey 0.?? --upto 400 -o s.jsonl --json").json["skipped"] == 64
    assert len(lines_of("s.jsonl")) == 64
    assert_published(lines_of("s.jsonl"))
    assert cli(f"survey 0.1? --upto 9 -o {write('notes.txt', 'mine')}").status == 2


def test_a_survey_notices_an_edited_rule(cli, write):
    write("games.txt", "rules.py:take")
    for amounts, period in ("one, 2", None), ("1, 2", 3), ("1, 4", 5):
        write("rules.py", f"def take(n):\n    return [n - k for k in ({amounts}) if k <= n]\n")
        assert cli("survey @games.txt --upto 400 -o out.jsonl --json").json["skipped"] == 0
        assert json.loads(Path("out.jsonl").read_text()).get("period") == period
    assert cli("survey @games.txt --upto 400 -o out.jsonl --json").json["skipped"] == 1
    assert "source" in json.loads(Path("out.jsonl").read_text())


def test_one_failure_does_not_stop_a_survey(cli, write):
    write("r.py", "import os\ndef f(n):\n    os._exit(1)\n")
    write("g.txt", "kayls\nr.py:f\n0.77")
    summary = cli("survey @g.txt --upto 400 -o s.jsonl --json --workers 1").json
    assert (summary["proved"], summary["failed"]) == (1, 2)


def test_a_cluster_survey_survives_a_killed_worker(write):
    def start(module, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.{module}", *arguments, *local]
        started.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    started, address_file, output = [], Path("scheduler.json"), Path("s.jsonl")
    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", address_file)
        wait_for(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        for _ in range(2):
            start("dask_worker", address, "--nthreads", "1", "--no-nanny")
        started.append(
            subprocess.Popen(
                [*GRUNDY, "survey", "0.??", "--upto", "1200", "-o", output, "--scheduler", address]
            )
        )
        wait_for(lambda: output.exists() and output.read_text().count("\n") >= 10)
        started[1].kill()
        assert started[-1].wait(200) == 0
    finally:
        for process in started:
            process.kill()
            process.wait()
    lines = lines_of(output)
    assert sorted(line["game"] for line in lines if "error" not in line) == [
        f"0.{n:02o}" for n in range(64)
    ]
    assert_published(lines)
