"""Proofs as users meet them: in solve, pattern, count, export and check."""

import json

import pytest

BIG = 10**18
RULES = """\
import grundy
def steps(n, last):
    return [(n - k, k) for k in (1, 2, 3) if k <= n and k != last]
def even(n):
    for k in range(1, 4):
        if k <= n and (k < 3 or n % 2 == 0):
            yield n - k
def late(n):
    yield from even(n)
    if 10**12 <= n < 10**12 + 20:
        yield 0
def king(a, b):
    return [(a - x, b - y) for x, y in ((1, 0), (0, 1), (1, 1)) if a >= x and b >= y]
def by_text(n):
    return [n - k for k in (1, 2) if k <= int(str(n))]
def swings(n):
    return [n ^ 1]
def take(n):
    return [n - k for k in (1, 2) if k <= n]

def right(n): return n % 3
def wins(n): return n % 3 != 0
def letter(n): return "N" if n % 3 else "P"
def idiom(n): return n % 3 == 0 and "P" or "N"
def misere(n): return n % 3 != 1
def near(n): return n % 3 if n != 5000 else 1
def far(n): return n % 3 if n != 10**15 else 2
def far_wins(n): return n % 3 != 0 or n > 10**17
def raises(n): return n % 3 + 0 // (n - 10**9)
def opaque(n): return int(str(n)) % 3
def opaque_far(n): return int(str(n)) % 3 if n < 10**9 else 0
def both_even(a, b): return a % 2 == 1 or b % 2 == 1
"""


@pytest.fixture
def ask(cli, write):
    write("r.py", RULES)
    return cli


def test_every_question_uses_the_proof(ask):
    solved = ask("solve r.py:even 1e18 --proved --json").json
    pattern = ask("pattern r.py:even --json").json
    assert solved["certainty"] == pattern["certainty"] == "proved"
    assert "machine proof" in pattern["method"]
    assert ask("count r.py:even --heaps 2 --range 1e18 --json").json["certainty"] == "proved"
    assert "Certainty: proved" in ask("export r.py:even --lang python").out
    assert ask("pattern r.py:king --misere --json").json["certainty"] == "proved"


def test_the_argument_is_explained(ask):
    said = ask("solve r.py:king 1e18,1e18 --of outcomes --explain").out
    assert "P iff a and b are both even" in said and "Why the law holds" in said


def test_a_refuted_law_answers_only_below_its_counterexample(ask):
    below, whole = (ask(f"solve r.py:{name} 1e11 --json").json for name in ("late", "even"))
    assert (below["value"], below["certainty"]) == (whole["value"], "proved")
    found = ask("pattern r.py:late --upto 300 --json").json
    assert found["certainty"] != "proved" and "fails at 10000000000" in found["method"]


def test_an_obstacle_is_named_with_its_line(ask):
    found = ask("pattern r.py:by_text --json").json
    assert found["certainty"] == "conjectured"
    assert "no proof" in found["method"] and "line 15" in found["method"]
    assert ask("solve r.py:by_text 1e18 --proved --upto 300").status == 3


def test_a_rule_that_never_ends_is_not_proved(ask):
    assert ask("pattern r.py:swings --of outcomes --upto 200 --json").json["certainty"] != "proved"


@pytest.mark.parametrize(
    "line",
    [
        *(f"r.py:take --against r.py:{guess}" for guess in ("right", "wins", "letter", "idiom")),
        "r.py:take --against r.py:misere --misere",
        "take:1,2 --against r.py:right",
        "0.33 --against r.py:right",
        "take:powers(2) --against r.py:right",
        "r.py:king --against r.py:both_even",
    ],
)
def test_a_formula_is_proved_everywhere(ask, line):
    answer = ask(f"check {line} --json").json
    assert (answer["agrees"], answer["certainty"]) == (True, "proved")


@pytest.mark.parametrize(
    ("guess", "least", "most"),
    [
        ("misere", 0, 0),
        ("near", 5000, 5000),
        ("far", 10**15, 10**15 + 2),
        ("far_wins", 10**17, 10**30),
        ("opaque_far", 10**9, 2**64),
    ],
)
def test_a_wrong_formula_gets_a_counterexample(ask, guess, least, most):
    result = ask(f"check r.py:take --against r.py:{guess} --json")
    wrong = result.json["counterexample"]
    assert (result.status, result.json["certainty"]) == (1, None)
    assert least <= wrong["position"] <= most and wrong["expected"] != wrong["got"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("r.py:take --against r.py:opaque", "can't be read as a formula"),
        ("r.py:by_text --against r.py:right", "can't be read by a prover"),
        ("r.py:take --against r.py:raises", "not proved beyond"),
    ],
)
def test_an_undecided_check_says_how_far_it_got(ask, line, said):
    result = ask(f"check {line}")
    assert (result.status, "agrees at all" in result.err, said in result.err) == (3, True, True)


def test_certificates_are_written_only_for_proofs(ask, tmp_path):
    for line in "pattern r.py:even", "pattern take:1,3,4", "check r.py:take --against r.py:right":
        assert ask(f"{line} --certificate proof.txt").status == 0
        text = (tmp_path / "proof.txt").read_text()
        assert "(check-sat)" in text or json.loads(text)
        (tmp_path / "proof.txt").unlink()
    assert ask("pattern r.py:by_text --certificate proof.txt").status == 3
    assert not (tmp_path / "proof.txt").exists()
