"""What a process with an empty cache compiles, and what it says meanwhile."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from grundy.cli.job import Job
from grundy.core.compiling import building_kernel


@pytest.fixture
def ask(tmp_path):
    """Gives a command's output, and how many versions of each kernel the cache then has."""

    def run(line):
        done = subprocess.run(
            [sys.executable, "-m", "grundy", *line.split()],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
            capture_output=True,
            check=True,
        )
        assert not done.stderr
        return done.stdout, Counter(path.name.split("-")[0] for path in tmp_path.rglob("*.nbc"))

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "solve officers 8000",
        "pattern 0.156",
        "table 0.f6 1000",
        "solve take:squares 60000",
        "table take:primes 1e5 --of outcomes",
        "solve cram 3x7",
        "solve chomp 8x8",
        "solve grundys 40 --misere",
    ],
)
def test_a_question_of_a_second_compiles_nothing(ask, line):
    assert not ask(line)[1]


@pytest.mark.slow
def test_officers_compiles_each_kernel_once_and_for_good(ask):
    answer, built = ask(line := "solve officers 1e6 --json --threads 1")
    assert {"block_kernel.bound", "sparse_kernel.guess", "witness_kernel.verify"} <= built.keys()
    assert set(built.values()) == {1}
    assert ask(line) == (answer, built)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_is_told_of_compiling(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    job = Job(as_json=True, time_limit=None, memory_limit=None, threads=1)
    job.last_output = job.last_drawn = -100
    building_kernel.set()
    try:
        job.show_bar()
    finally:
        building_kernel.clear()
        job.hide_bar()
    out, err = capsys.readouterr()
    assert not out
    assert "compiling a kernel, which happens only once" in err if is_terminal else not err
