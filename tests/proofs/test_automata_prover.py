"""The prover by automata: true laws are proved, and no false one is."""

import json
import random
from functools import cache

import pytest
from proofs import stated
from proofs.automata_checker import holds
from proofs.stated import allowance, claim_of

from grundy import WIN, split
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import K, all_of, binary, compare, line, losing_if, plus
from grundy.ir.nodes import Choice, Constant, Variable
from grundy.ir.python import to_function
from grundy.proofs.automata import prove
from grundy.proofs.claim import Proved, Refuted, Unproved

N, A, B = map(Variable, "nab")


def laskers(n):
    yield range(n)
    for a in range(1, n // 2 + 1):
        yield split(a, n - a)


def mock_turtles(n):
    yield split()
    for a in range(n):
        yield a
        for b in range(a):
            yield split(a, b)


def take_half(n):
    yield range(n - n // 2, n)


def divide(n, *, most):
    return [-(-n // k) for k in range(2, most + 1) if n >= 2]


def wythoff(a, b, *, gap):
    yield from ((x, b) for x in range(a))
    yield from ((a, y) for y in range(b))
    for k in range(1, a + 1):
        for j in range(max(1, k - gap + 1), min(b + 1, k + gap)):
            yield a - k, b - j


def nim(a, b, c):
    yield from ((x, b, c) for x in range(a))
    yield from ((a, x, c) for x in range(b))
    yield from ((a, b, x) for x in range(c))


def unequal(a, b, c):
    if a in (b, c) or b == c:
        yield WIN
    yield from ((x, b, c) for x in range(a) if x not in (b, c))
    yield from ((a, x, c) for x in range(b) if x not in (a, c))
    yield from ((a, b, x) for x in range(c) if x not in (a, b))


def below_low_bit(n):
    yield from (x for x in range(1, n) if n - x < n & -n)


def thirds(n):
    if n and n % 3 == 0:
        yield n // 3
        yield split(n // 3, n // 3, n // 3)


def pairs(square, whole):
    """Fraenkel's P-positions, where the slopes differ by the gap."""
    sides = zip((A, B), whole, strict=True)
    found = terms.Some(tuple(compare(x, "==", terms.Surd(w, 1, square, 2, K)) for x, w in sides))
    return terms.Symmetric(losing_if(found))


def runs(most):
    low = binary(most, "*", binary(2 * most, "**", K))
    run = terms.Some((compare(low, "<", N), compare(N, "<=", binary(2 * most, "**", plus(K, 1)))))
    return losing_if(terms.any_of([compare(N, "<=", 1), run]))


def sixths():
    """g(n) = g(⌈n / 6⌉), stated by the residues of 12."""
    branches = tuple((12, r, terms.Recur(1, line(2, K, -(-r // 6)), ZERO)) for r in range(12))
    return terms.Except(terms.Residues(N, branches), N, ((0, 0), (1, 0), (2, 1), (3, 1)))


def by_residue(first, *branches):
    listed = tuple((len(branches), residue, term) for residue, term in enumerate(branches))
    return terms.Except(terms.Residues(N, listed), N, ((0, first),))


ZERO, ONE = Constant(0), Constant(1)
LAWS = {
    "Lasker's Nim": lambda: claim_of(
        laskers, by_residue(0, *(line(4, K, c) for c in (-1, 1, 2, 4)))
    ),
    "Mock Turtles": lambda: claim_of(
        mock_turtles,
        by_residue(1, terms.Recur(1, K, line(2, K, 0)), terms.Recur(-1, K, line(6, K, 3))),
    ),
    "take half": lambda: claim_of(
        take_half,
        losing_if(terms.Some((compare(N, "==", plus(binary(2, "**", K), -1)),))),
        "outcomes",
    ),
    "divide by 2 or 3": lambda: claim_of(divide, runs(3), "outcomes", most=3),
    "Wythoff": lambda: claim_of(wythoff, pairs(5, (1, 3)), "outcomes", gap=1),
    "Nim": lambda: claim_of(nim, lambda a, b, c: a ^ b ^ c),
    "unequal": lambda: claim_of(unequal, lambda a, b, c: (a + 1) ^ (b + 1) != c + 1, "outcomes"),
    "Ferguson": lambda: claim_of(
        stated.empty_and_divide,
        terms.Trailing(1, binary(plus(A, -1), "|", plus(B, -1))),
        region=lambda a, b: a >= 1 and b >= 1,
    ),
    "thirds": lambda: claim_of(thirds, by_residue(0, terms.Recur(-1, K, ONE), ZERO, ZERO)),
    "a period": lambda: claim_of(
        laskers, terms.Repeats((4,), (1,), 4, terms.Lookup((0, 1, 2, 4, 3), N))
    ),
    "a late start": lambda: claim_of(
        stated.halves, terms.Shift(1, binary(N, "%", 2)), valid=lambda n: n >= 1
    ),
}
LAWS |= {
    name: stated.TRUE_LAWS[name]
    for name in ["powers", "misère take", "misère nim", "staircase", "race", "cows", "last three"]
}


# A far exception within a XOR of two values makes too many states to give a position.
SPLITS = "Lasker's Nim", "a period"


@cache
def proof_of(name):
    return prove(LAWS[name](), allowance())


@pytest.mark.parametrize("name", LAWS)
def test_true_laws_are_proved_and_their_certificates_hold(name):
    assert isinstance(proof_of(name), Proved), proof_of(name)
    assert holds(proof_of(name).certificate())


@pytest.mark.parametrize(
    ("claim", "numeration"),
    [
        (lambda: claim_of(divide, runs(9), "outcomes", most=9), "base 18"),
        (lambda: claim_of(divide, sixths(), "outcomes", most=3), "base 6"),
        (lambda: claim_of(wythoff, pairs(8, (0, 4)), "outcomes", gap=2), "Pell numeration"),
    ],
)
def test_the_numeration_comes_from_the_law(claim, numeration):
    assert prove(claim(), allowance()).method == f"machine proof by automata ({numeration})"


def test_the_pairs_of_another_gap_are_refuted():
    verdict = prove(claim_of(wythoff, pairs(8, (0, 4)), "outcomes", gap=3), allowance())
    assert verdict == Refuted((1, 3), "a move leads from P to P")


@pytest.mark.parametrize("name", ["Mock Turtles", "thirds", "powers"])
def test_a_tampered_certificate_fails(name):
    proof = json.loads(proof_of(name).certificate())
    law = next(each for each in proof["automata"] if ") has the" in each["meaning"])
    law["accepts"].pop()
    assert not holds(json.dumps(proof))


def test_a_certificate_with_a_tampered_rule_fails():
    proof = json.loads(proof_of("powers").certificate())
    for each in proof["automata"]:
        if each["meaning"].startswith("x = 2^"):
            each["accepts"].clear()
    assert not holds(json.dumps(proof))


def test_the_argument_uses_the_names_of_the_rule():
    text = " ".join(proof_of("Wythoff").argument())
    for words in ["a, b in Fibonacci", "lowers a + b", "never leads from P to P (lines", "to P."]:
        assert words in text


@pytest.mark.parametrize("name", [name for name in LAWS if name not in ("Mock Turtles", "thirds")])
def test_one_wrong_cell_is_refuted(name):
    claim, draw = LAWS[name](), random.Random(name)
    top = 19 if name == "race" else 500 if name in SPLITS else draw.choice([50, 10**12])
    point = tuple(draw.randrange(5, top) for _ in claim.law.parameters)
    cell = to_function(claim.law)(*point)
    there = all_of(compare(x, "==", n) for x, n in zip(claim.law.parameters, point, strict=True))
    law = terms.Definition(
        claim.law.parameters, Choice(there, Constant(int(not cell)), claim.law.body)
    )
    verdict = prove(claim._replace(law=law), allowance())
    assert isinstance(verdict, Refuted), verdict
    assert max(verdict.position) <= max(point)
    assert point[1:] or name == "race" or verdict.position == point


@pytest.mark.parametrize("heap", [6, 3 * 10**12])
@pytest.mark.parametrize("name", ["Mock Turtles", "thirds"])
def test_one_wrong_cell_of_a_recurrence_is_never_proved(name, heap):
    claim = LAWS[name]()
    wrong = terms.Except(claim.law.body, N, ((heap, 0),))
    verdict = prove(
        claim._replace(law=terms.Definition((N,), wrong)), allowance(2 if heap < 10 else 0.3)
    )
    assert isinstance(verdict, Refuted | Unproved)
    assert heap > 10 or verdict.position == (heap,)


def far_heap(n, *, at):
    yield from (n - k for k in (1, 2, 3) if k <= n)
    if n == at:
        yield n - 4


def behind_arithmetic(n, *, at):
    yield from (n - k for k in (1, 2, 3) if k <= n)
    if (3 * n + 1) ^ 5 == (3 * at + 1) ^ 5:
        yield n - 4


def negative_floor(n, *, at):
    yield from (n - k for k in (1, 2, 3) if k <= n)
    if (at - 1 - n) // 3 == -1 and (n - at + 1) % -3 == -2:
        yield n - 4


def missing_move(n, *, at):
    yield from (n - k for k in (1, 2, 3) if k <= n and (n != at or k != n % 4))


def far_win(n, *, at):
    yield from (n - k for k in (1, 2, 3) if k <= n)
    if n == at:
        yield WIN


@pytest.mark.parametrize(
    "rule", [far_heap, behind_arithmetic, negative_floor, missing_move, far_win]
)
def test_a_planted_exception_is_found(rule):
    at = random.Random(rule.__name__).randrange(10**17) | 1
    verdict = prove(claim_of(rule, lambda n: n % 4, at=at), allowance())
    assert isinstance(verdict, Refuted)
    assert verdict.position == (at,)


def flips(n):
    yield n ^ 1


def climbs(n):
    yield n + 1


def late_cycle(n):
    if n:
        yield n - 1
    if n == 10**15:
        yield n + 1


@pytest.mark.parametrize("rule", [flips, climbs, late_cycle])
def test_endless_play_gets_no_proof(rule):
    verdict = prove(claim_of(rule, lambda n: n % 2, "outcomes"), allowance())
    assert isinstance(verdict, Unproved)
    assert "not shown to end" in verdict.reason


def raises(n):
    if n == 10**12:
        raise ValueError
    yield range(n)


def leaves(n):
    yield range(n)
    if n == 10**12:
        yield -1


@pytest.mark.parametrize("rule", [raises, leaves])
def test_a_faulty_rule_gets_no_proof(rule):
    verdict = prove(claim_of(rule, lambda n: n), allowance())
    assert isinstance(verdict, Unproved)
    assert f"at n = {10**12}" in verdict.reason
    assert verdict.source is not None


@pytest.mark.parametrize(
    "claim",
    [
        lambda: claim_of(stated.nim, lambda n: n, region=lambda n: n != 10**9),
        lambda: claim_of(stated.nim, lambda n: n if n < 10**9 else -5),
        lambda: claim_of(stated.nim, terms.Residues(N, ((2, 0, N),))),
        lambda: claim_of(stated.nim, terms.Residues(N, ((1, 0, N), (2, 0, ZERO)))),
        lambda: claim_of(laskers, lambda n: n > 0, "outcomes"),
        lambda: claim_of(stated.halves, lambda n: n % 2 if n else 1, ended=1),
    ],
    ids=["leaves the region", "silent", "a gap", "two cells", "split outcomes", "misère split"],
)
def test_a_missing_hypothesis_stops_the_proof(claim):
    assert not isinstance(prove(claim(), allowance()), Proved)


def test_a_term_with_no_automaton_is_named_with_its_line():
    verdict = prove(claim_of(stated.euclid, lambda a, b: 0, "outcomes"), allowance())
    assert verdict.final
    assert "numbers that vary" in verdict.reason
    assert verdict.source is not None


def test_a_recurrence_with_no_automaton_is_given_up():
    law = terms.Residues(N, ((2, 0, K), (2, 1, terms.Recur(1, K, ZERO))))
    verdict = prove(claim_of(take_half, law), allowance(3))
    assert verdict.final
    assert "recurrence" in verdict.reason


def test_a_recurrence_that_counts_digits():
    law = by_residue(0, terms.Recur(1, K, ONE), ZERO)
    assert isinstance(prove(claim_of(below_low_bit, law), allowance()), Proved)


@pytest.mark.parametrize("side", [None, 0, 1])
def test_both_forms_of_a_law_must_be_right(side):
    forms = [terms.Trailing(0, N), by_residue(0, terms.Recur(1, K, ONE), ZERO)]
    if side is not None:
        forms[side] = terms.Except(forms[side], N, ((7, 1),))
    verdict = prove(claim_of(below_low_bit, terms.Shortcut(*forms)), allowance())
    assert isinstance(verdict, Proved) == (side is None)


def test_work_is_bounded_and_repeats():
    works = [allowance(0.02) for _ in range(2)]
    verdicts = [prove(LAWS["Wythoff"](), work) for work in works]
    assert not any(verdict.final for verdict in verdicts)
    assert 0 < works[0].spent == works[1].spent <= works[0].work
