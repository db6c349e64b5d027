"""Proofs as users meet them: in solve, pattern, count, export and check."""

import json
import pickle

import pytest

import grundy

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
def mixed(n): return n % 3 or "P"
def mixed_bool(n): return n % 3 if n % 2 else n % 3 != 0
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
        ("r.py:take --against r.py:mixed", "more than one kind"),
        ("r.py:take --against r.py:mixed_bool", "more than one kind"),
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


def test_a_certificate_under_another_form_s_name_is_pointed_out(ask):
    line = "check r.py:take --against r.py:right --certificate"
    assert "holds SMT-LIB" in ask(line, "proof.json").err
    assert not ask(line, "proof.smt2").err


def test_the_law_of_outcomes_has_its_certificate_where_values_have_no_law():
    found = grundy.pattern(grundy.game("wythoff"), upto=(60, 60))
    assert (found.kind, found.outcomes.certainty) == ("none", "proved")
    assert json.loads(found.certificate())["unsatisfiable"]


def test_a_check_is_true_only_if_it_agrees_and_gives_its_certificate():
    game = grundy.game("take:1,2")
    right, wrong = grundy.check(game, lambda n: n % 3), grundy.check(game, lambda n: n % 2)
    assert right and not wrong
    assert "(check-sat)" in right.certificate()
    assert pickle.loads(pickle.dumps(right)) == right
    with pytest.raises(grundy.OutOfReach, match="no certificate"):
        wrong.certificate()


@pytest.mark.parametrize("name", ["nim", "kayles", "take:2,5,7", "take:70,99", "take:1..n//3"])
@pytest.mark.parametrize("of", ["values", "outcomes"])
def test_a_pattern_can_be_pickled(name, of):
    found = grundy.pattern(grundy.game(name), of=of)
    copy, heaps = pickle.loads(pickle.dumps(found)), [*range(400), BIG]
    assert copy == found and copy._repr_html_() == found._repr_html_()
    assert list(map(copy.predict, heaps)) == list(map(found.predict, heaps))


@pytest.mark.slow
def test_the_provers_read_euclids_game():
    def wins(a, b):
        low, high = min(a, b), max(a, b)
        return low > 0 and (low == high or high * high > high * low + low * low)

    game = grundy.game("euclid")
    assert grundy.check(game, wins, (30, 30))
    assert grundy.pattern(game, of="outcomes", upto=(90, 90)).certainty == "proved"
