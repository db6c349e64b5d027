import io
import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

GRUNDY = [sys.executable, "-m", "grundy"]


def test_the_first_example(cli):
    assert cli("solve nim 3 4 5 --json").json == {
        "outcome": "N",
        "value": 2,
        "certainty": "proved",
        "method": "Bouton's theorem",
        "winning_move_count": 1,
        "winning_moves": [{"component": 0, "from": 3, "to": [1], "label": "take 2"}],
    }


def test_moves_are_limited_but_counted(cli):
    answer = cli("solve kayles 1e18 + nim 0 --json --moves 3").json
    assert len(answer["winning_moves"]) == 3 and answer["winning_move_count"] > 10**16
    assert cli("solve kayles 1e18 --json --moves 0").json["winning_moves"] == []
    assert [
        m["label"] for m in cli("solve take:2,3 4 --json --moves all").json["winning_moves"]
    ] == ["take 3"]


@pytest.mark.parametrize(
    "line", ["nim 3 4 5", "kayles 1e18", "take:1,3,4 1000", "wythoff 3,5", "cram 3x4"]
)
def test_small_questions_load_no_numpy(line):
    code = f"import sys; from grundy.cli.app import run; run({['solve', *line.split()]})"
    code += "; print(list(sys.modules))"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert "proved" in output
    assert not [name for name in ("numpy", "rich", "bs4", "portalocker") if f"'{name}'" in output]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_answers_every_line(cli, write, encoding):
    name = write("in.txt", "3 4 5\r\n\r\nx\r\n1 + kayles 1\r\n".encode(encoding))
    result = cli(f"solve nim --json --batch {name}")
    answers = list(map(json.loads, result.out.splitlines()))
    assert result.status == 2
    assert [answer.get("outcome", list(answer)) for answer in answers] == ["N", ["error"], "P"]


def test_table_formats(cli, write):
    assert cli("table kayles 4 --format json").json == {"values": [0, 1, 2, 3, 1]}
    assert cli("table nim 1 --json --of outcomes").json == {"outcomes": ["P", "N"]}
    assert cli("table ferguson 1,2 --json").json == {"values": [[None] * 3, [None, 0, 1]]}
    assert cli("table kayles 3..4 --format csv").out == "n,value\n3,3\n4,1\n"
    assert cli("table kayles 1e18..1e18+1 --format bfile").out == f"{10**18} 1\n{10**18 + 1} 4\n"
    assert cli("table take:1,2 6 --wrap 3").out == "0 | 0 1 2\n3 | 0 1 2\n6 | 0\n"
    assert cli(f"table laskers 70000 -o {write('t.npy', '')}").status == 0
    assert np.load("t.npy")[-3:].tolist() == [69998, 70000, 69999]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("solve kayls 3", "did you mean kayles?"),
        ("solve nim -3", "at least 0"),
        ("solve nim 1,000", "1_000"),
        ("solve nim 2.5", "not a whole number"),
        ("solve nim 9^9^9^9", "more than 100,000 digits"),
        ("solve nim " + "(" * 5000 + "1" + ")" * 5000, "more than"),
        ("solve 0." + "7" * 10**6 + " 3", "more than 100,000 digits"),
        ("solve 2.0 3", "must split"),
        ("solve 0.7z 3", "'z'"),
        ("solve take:sqares 3", "did you mean squares?"),
        ("solve take:n//(n-2) 2", "division by zero"),
        ("solve staircase 0 2 1", "0,2,1"),
        ("solve silver-dollar 2,2", "two coins"),
        ("solve moore 1,2", "moore:2"),
        ("solve wythoff 1,2,3", "3,5"),
        ("solve nim 3 +", "missing after +"),
        ("solve nim 3 --jsno", "did you mean --json?"),
        ("solve nim 3 --threads 0", "positive"),
        ("table wythoff 9", "20,20"),
        ("table nim 9..3", "A..B"),
        ("table nim 9 -o nowhere/t.txt", "no folder"),
        ("slove nim 3", "did you mean solve?"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_names_the_cause(cli, line, said):
    result = cli(line)
    assert result.status == 2 and said in result.err and len(result.err) < 600


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (["take:{1, 3, 4}", "９"], "take:1,3,4 9"),
        (["Dawson’s Kayles", "1_0"], "dawsons-kayles 10"),
        (["cram", "3×4"], "cram 3x4"),
        (["chomp", "3X4"], "chomp 4,4,4"),
        (["wythoff", "(3, 6)"], "wythoff 3,6"),
        (["wythoff", "(3,", "6)"], "wythoff 3,6"),
        (["wythoff", "３，６"], "wythoff 3,6"),
        (["nim", "2.5e3", "2**64-1"], "nim 2500 18446744073709551615"),
        (["nim", "1" + "0" * 5000], "nim 1e5000"),
    ],
    ids=lambda typed: str(typed)[:30],
)
def test_ordinary_typing(cli, typed, plain):
    assert cli("solve --json", *typed).json == cli(f"solve --json {plain}").json


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("table 0.6 1e8 --memory-limit 50M", "--memory-limit"),
        ("solve officers 1e18 --proved --upto 999", "up to 999"),
        ("table 0.007 1e7 --time-limit 0.3", "time limit"),
    ],
)
def test_out_of_reach_says_what_goes_further(cli, line, said):
    result = cli(line)
    assert result.status == 3 and said in result.err


def test_names_stay_text_in_csv_and_code(cli, write):
    assert (
        cli(f"table graph:{write('g.txt', '=1+1 b')} --format csv").out.splitlines()[1]
        == "'=1+1,N,1"
    )
    rule = write("r.py", "def f(n, *, s: str):\n    return range(n)\n")
    result = cli("export --lang cpp --upto 99", f"{rule}:f:s=x\nint y;\\")
    naming = [line for line in result.out.splitlines() if "y;" in line]
    assert result.status == 0 and naming, result.err
    assert all(line.startswith("//") and line[-1] != "\\" for line in naming)


def test_a_failed_run_leaves_the_old_file(cli, write, tmp_path):
    assert cli(f"table wythoff 3,3 --format bfile -o {write('t.txt', 'good')}").status == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.txt", "good")]


@pytest.mark.parametrize("flag", ["", "-v"])
def test_a_fault_of_grundy_is_no_counterexample(cli, write, monkeypatch, flag):
    monkeypatch.setattr("grundy.cli.options.load_game", lambda text: {}[text])
    result = cli(f"check nim --upto 3 --against {write('g.py', 'f = int')}:f {flag}")
    assert result.status == 3 and "fault of grundy (KeyError" in result.err
    assert ("Traceback" in result.err) == bool(flag)


def test_a_guess_that_exits_is_no_counterexample(cli, write):
    result = cli(f"check nim --upto 3 --against {write('g.py', 'from sys import exit')}:exit")
    assert result.status == 2 and "exit" in result.err.lower()


def test_ctrl_c_and_closed_pipes(write):
    write("r.py", "def f(n):\n    print('busy', flush=True)\n    while True: pass\n    yield\n")
    with subprocess.Popen(
        [*GRUNDY, "solve", "r.py:f", "1"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as stuck:
        stuck.stdout.readline()
        time.sleep(0.05)
        stuck.send_signal(signal.SIGINT)
        assert (stuck.wait(30), stuck.stderr.read()) == (130, b"grundy: interrupted\n")
    with subprocess.Popen(
        [*GRUNDY, "table", "kayles", "1e7"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as long:
        long.stdout.close()
        assert (long.wait(30), long.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("nim 3 4 5", ["nim 3    3 = 011", "highest odd column", "from 3 to 1"]),
        ("kayles 4 4", ["(mex) from its options", "every move loses"]),
        ("kayles 1e18", ["repeat every 12"]),
        ("nim 1 1 --misere", ["no value is above 1", "N-position"]),
        ("kayles 4 --misere", ["do not add", "Every move leaves an N-position"]),
        ("kayles 4 --misere", ["4 -> 3 (take 1) is answered by 3 -> 1"]),
        ("fibonacci-nim 20", ["Fibonacci numbers the heap is 13 + 5 + 2"]),
        ("graph:g.txt x", ["round in circles"]),
        ("take:powers(2) 1e18", ["Why the law holds", "every move lowers n"]),
        ("take:proper_divisors 1e18", ["This is a conjecture"]),
        ("wythoff 1e18,1", ["Wythoff's theorem", "leaves a P-position"]),
        ("graph:g.txt a", ["∞()", "neither player ever has to lose"]),
    ],
)
def test_explanations(cli, write, line, said):
    write("g.txt", "a b\nb a\nx y\ny x\ny z\n")
    text = " ".join(cli(f"solve {line} --explain").out.split("\n"))
    assert all(words in text for words in said), text


def test_play(cli, monkeypatch):
    def play(line, typed):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        result = cli(f"play {line}")
        assert result.status == 0
        return result.out

    game = play("take:1,2 4", "take 3\nhint\ntake 2\n")
    assert "no legal move" in game and "Play 4 -> 3" in game and "The computer wins." in game
    assert "You win!" in play("take:1,2 7", "take 2\nundo\n-> 6\n-> 3\n-> 0\n")
    assert "plays 9 -> 1 " in play("nim 9 --misere --first computer", "")
    assert "plays [0] 9 -> 8" in play("nim 9 9 --first computer", "quit\n")
    assert "You play 1000000000000000000 -> 0" in play("nim 1e18", "take 1e18\n")
    for typed in "-> 2+2", "5 -> 2 + 2 (take 1, leave 2 and 2)", "take 1, leave 2 and 2":
        assert "You play 5 -> 2 + 2" in play("kayles 5", typed)
    assert "You play 3x4 -> 4,2,2" in play("chomp 3x4", "2,3")


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("take:1-3 10", 2, "write 1..3"),
        ("3 4 5", 2, "a game must come before '3'"),
        ("nim 3 kayles 4", 2, "put + before it"),
        ("moves.txt a", 2, "graph:moves.txt"),
        ("nim 3 + kayles", 0, "kayles has no position"),
        ("chomp 4 2 2", 0, "these are 3 boards"),
        ("slips.py:halve 5", 2, "2.5 is not a whole number; divide with //"),
        ("slips.py:cut 5", 2, "grundy.split"),
        ("slips.py:climb 5 --memory-limit 150M", 3, "may never end"),
    ],
)
def test_a_likely_slip_is_named(cli, write, line, status, said):
    rules = (
        "def halve(n):\n    return [n / 2] * (n > 0)\n"
        "def cut(n):\n    return [(a, n - a) for a in range(1, n)]\n"
        "def climb(n):\n    yield n + 1\n"
    )
    write("slips.py", rules)
    result = cli(f"solve {line}")
    assert (result.status, said in result.err) == (status, True), result.err
