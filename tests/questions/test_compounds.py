"""Conway's compounds, against a search of each compound's own rules."""

import io
import random
import sys
from collections import Counter
from functools import cache
from itertools import islice, product

import pytest
from brute import literal

import grundy
from grundy import BadInput, OutOfReach, game, split
from grundy.core.compounds import COMPOUNDS, compound_named
from grundy.core.joint_moves import legal_moves
from grundy.planning.viewpoint import compound_viewpoint
from grundy.questions.table import table_from

# In how many components a move is made, and whether play ends once any one has.
RULES = {
    "diminished": ("one", True),
    "continued": ("all", False),
    "conjunctive": ("all", True),
    "selective": ("some", False),
    "shortened": ("some", True),
}
every_compound = pytest.mark.parametrize(
    ("compound", "misere"), list(product(RULES, (False, True)))
)


class Brute:
    """A sum is a sorted tuple of (game's number, position). None is a game that has ended."""

    def __init__(self, games, compound, misere):
        self.options = [cache(literal(each)) for each in games]
        (self.moves_in, self.short), self.misere = RULES[compound], misere
        self.wins = cache(self.wins)

    def steps(self, kind, position):
        options = self.options[kind]
        kept = lambda part: not self.short or part != 0 or options(0)  # noqa: E731
        return sorted(
            {tuple(sorted(filter(kept, parts))) or parts[:1] for parts in options(position)}
        )

    def moves(self, components):
        steps = [self.steps(*component) for component in components]
        if self.short and not all(steps):
            return []
        stay = [[None] * (self.moves_in != "all" or not own) for own in steps]
        choices = product(*map(list.__add__, stay, steps))
        played = (
            tuple((n, s) for n, s in enumerate(choice) if s is not None) for choice in choices
        )
        return [move for move in played if move and (self.moves_in != "one" or len(move) == 1)]

    def after(self, components, move):
        left = dict(move)
        if self.short and not all(left.values()):
            return ()
        pairs = ((k, p) for n, (k, own) in enumerate(components) for p in left.get(n, (own,)))
        return tuple(sorted(pair for pair in pairs if self.short or self.steps(*pair)))

    def wins(self, components):
        moves = self.moves(components)
        if not moves:
            return self.misere
        return any(not self.wins(self.after(components, move)) for move in moves)


def key(move):
    return tuple((step.component, tuple(sorted(step.to))) for step in move.steps)


def random_rule(chance):
    table = [
        [
            tuple(chance.randrange(n) for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 3])))
            for _ in range(chance.randint(n > 2, 3) if n else 0)
        ]
        for n in range(6)
    ]

    @grundy.rule
    def listed(n):
        return [split(*parts) for parts in table[n]]

    return listed


@every_compound
def test_random_sums_and_their_moves(compound, misere):
    chance = random.Random(f"{compound} {misere}")
    named = [game(name) for name in ("nim", "kayles", "0.137", "take:1,3,4", "0.123", "grundys")]
    for _ in range(8):
        games = [random_rule(chance), chance.choice(named)]
        brute = Brute(games, compound, misere)
        solver = grundy.Solver(compound=compound, misere=misere)
        for _ in range(10):
            kinds = [chance.randrange(2) for _ in range(chance.randint(1, 3))]
            components = tuple((k, chance.randint(chance.random() < 0.9, 4 + k)) for k in kinds)
            position = sum(games[kind].at(heap) for kind, heap in components)
            solution, moves = solver.solve(position), brute.moves(components)
            expected = [m for m in moves if not brute.wins(brute.after(components, m))]
            found = list(solution.winning_moves())
            assert solution.outcome == "PN"[brute.wins(components)], components
            assert Counter(map(key, found)) == Counter(expected), components
            assert (solution.winning_move_count, solution.certainty) == (len(expected), "proved")
            assert all(solver.solve(move.after).outcome == "P" for move in found[:5])
            legal = legal_moves(position, compound_named(compound))
            assert Counter(map(key, legal)) == Counter(moves)


@every_compound
def test_ranges_that_are_counted_give_the_moves_that_listing_does(compound, misere, monkeypatch):
    @grundy.rule
    def overlapping(n):
        yield range(n // 2, n - 1)
        yield range(n - 3, -1, -3)
        yield from [n - 2, grundy.move("again", n - 2)] if n > 1 else []

    def moves(heaps):
        solution = grundy.solve(overlapping.at(*heaps), compound=compound, misere=misere)
        return Counter(solution.winning_moves()), solution.winning_move_count

    sums = (13, 9), (20,), (6, 11, 7), (17, 16)
    listed = list(map(moves, sums))
    monkeypatch.setattr("grundy.questions.compounds.options._LONGEST_LISTED", 1)
    assert list(map(moves, sums)) == listed


# The P-paths of Node Kayles, as Guignard and Sopena give them ("Compound Node-Kayles on paths").
NODE_KAYLES = {
    ("diminished", False): [0, 4, 5, 9, 10, 14, 28, 50, 54, 98],
    ("diminished", True): [1, 2, 8, 22, 44, 84, 90, 98, 118, 140, 148],
    ("conjunctive", False): [0, 4, 5, 9, 10],
    ("conjunctive", True): [1, 2],
    ("continued", False): [0, 4, 5, 14, 15, 34, 35, 74, 75, 154, 155, 314, 315, 634, 635],
    ("continued", True): [1, 2, 8, 9, 22, 23, 50, 51, 106, 107, 218, 219, 442, 443, 890, 891],
    ("selective", False): [n for n in range(1001) if n % 5 in (0, 4)],
    ("selective", True): [1, 2, 6, 7, *(n for n in range(14, 1001) if n % 5 in (0, 4))],
    ("shortened", False): [n for n in range(1001) if n % 5 in (0, 4)],
    ("shortened", True): [n for n in range(1001) if n % 7 in (1, 2)],
}


@every_compound
def test_node_kayles_on_paths(compound, misere):
    losing = NODE_KAYLES[compound, misere]
    result = grundy.check(
        game("0.137"), lambda n: n not in losing, 1000, compound=compound, misere=misere
    )
    assert (result.agrees, result.checked) == (True, 1001)


@grundy.rule
def bowling(n):
    for pins in 1, 2:
        for left in range(n - pins + 1):
            yield split(left, n - pins - left)


@grundy.rule
def assorted(n):
    yield range(n // 2, n - 2)
    if n % 7 == 5:
        yield split()
    if n > 3:
        yield split(n // 3, n % 4, n - 4)
        yield split(*range(1, n // 9))


@grundy.rule
def euclid(a, b):
    if a and b:
        for left in range(max(a, b) - min(a, b), -1, -min(a, b)):
            yield min(a, b), left


def numbers(rules, size, convention, budget):
    view = compound_viewpoint(rules, convention)
    return table_from(view, rules, size, False, None, budget).cells.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("convention", [c for own in COMPOUNDS for c in (own.normal, own.misere)])
def test_compiled_tables_agree_with_the_search(convention, budget_with):
    names = "take:squares,3..5,90..n", "grundys", "4.[3]"
    for rules, size in (assorted, 150), *((game(name), 150) for name in names):
        compiled, plain = (budget_with(compiled_rule_work=work) for work in (0, 1e18))
        assert numbers(rules, size, convention, compiled) == numbers(rules, size, convention, plain)


def test_tables_of_remoteness_and_suspense(cli):
    take = game("take:1,3,4")
    assert grundy.table(take, 12, of="remoteness").tolist() == [
        0,
        1,
        2,
        1,
        1,
        3,
        3,
        4,
        5,
        6,
        5,
        5,
        7,
    ]
    assert grundy.table(take, 9, of="suspense", misere=True).tolist() == [
        0,
        1,
        2,
        1,
        2,
        2,
        2,
        2,
        3,
        4,
    ]
    assert cli("table kayles 7 --of remoteness --json").json == {
        "remoteness": [0, 1, 1, 2, 3, 3, 4, 3]
    }
    assert cli("table kayles 1 --of suspense --format csv").out == "n,suspense\n0,0\n1,1\n"
    for of in "remoteness", "suspense":
        assert (grundy.table(bowling, 60, of=of) == grundy.table(game("kayles"), 60, of=of)).all()


@pytest.mark.parametrize("name", ["take:1,3,4", "take:2,5,7", "take:1", "0.123", "0.30301"])
@pytest.mark.parametrize(("of", "misere"), list(product(("remoteness", "suspense"), (False, True))))
def test_proved_periods_hold_further_out(name, of, misere):
    found, rules = grundy.pattern(game(name), of=of, misere=misere), game(name)
    copy = grundy.rule(lambda n: list(rules.options(n)))
    assert (found.certainty, found.of) == ("proved", of)
    assert (
        list(map(found.predict, range(400)))
        == grundy.table(copy, 399, of=of, misere=misere).tolist()
    )


def test_a_checkpoint_keeps_each_number_apart(tmp_path):
    rules, size = game("0.137"), 300
    for _ in range(2):
        saved = grundy.table(rules, size, of="suspense", checkpoint=tmp_path)
        assert (saved == grundy.table(rules, size, of="suspense")).all()
        size *= 2
    for settings in {}, {"of": "remoteness"}, {"of": "suspense", "misere": True}:
        with pytest.raises(BadInput):
            grundy.table(rules, 9, checkpoint=tmp_path, **settings)


def test_a_pattern_without_a_law_lists_its_p_positions_by_parity():
    found = grundy.pattern(game("take:squares"), of="remoteness", upto=300)
    assert found.kind == "none" and found.p_positions[:6] == (0, 2, 5, 7, 10, 12)


def test_a_law_is_not_trusted_where_the_rule_changes():
    @grundy.rule
    def late(n):
        if n:
            yield n - 1
        if n == 10**12:
            yield 0

    with pytest.raises(OutOfReach):
        grundy.solve(
            late.at(10**12 + 2), compound="conjunctive", budget=grundy.Budget(time_limit=1.5)
        )


def test_every_sg_at_its_limits():
    @cache
    def step(pair):
        after = [step(option) for option in sorted(euclid(*pair))]
        even = [number for number in after if number % 2 == 0]
        return 1 + (max(even) if even else min(after, default=-1))

    chance = random.Random(3595)
    pairs = [(chance.randint(1, 1000), chance.randint(1, 1000)) for _ in range(1000)]
    solver = grundy.Solver(compound="every-sg")
    for some in pairs, pairs[:3], pairs[3:9], pairs[9:11]:
        solution = solver.solve(euclid.at(*some))
        assert solution.outcome == "PN"[max(map(step, some)) % 2]
        assert solution.certainty == "proved"
        for move in islice(solution.winning_moves(), 2):
            assert len(move.steps) == len(some)
            assert max(step(pair) for _, pair in move.after) % 2 == 0


def test_the_selective_compound_at_its_limits():
    @grundy.rule
    def one_coin(n):
        if n:
            yield n - 1

    chance, solver = random.Random(2208), grundy.Solver(compound="selective")
    heaps = [2 * chance.randint(1, 5 * 10**8) for _ in range(200_000)]
    lost, won = solver.solve(one_coin.at(*heaps)), solver.solve(one_coin.at(*heaps, 10**9 - 1))
    assert (lost.outcome, won.outcome, lost.certainty) == ("P", "N", "proved")
    (move,) = solver.solve(one_coin.at(*heaps[:500], 7, 10**9 - 1)).winning_moves()
    assert key(move) == ((500, (6,)), (501, (10**9 - 2,)))


def test_huge_heaps_and_many_copies():
    nim, huge = game("nim"), 10**18
    solution = grundy.solve(nim.at(huge, 5), compound="conjunctive")
    assert (solution.certainty, solution.winning_move_count) == ("proved", huge + 4)
    solution = grundy.solve(nim.at(huge, 5), compound="diminished", misere=True)
    assert [key(move) for move in solution.winning_moves()] == [((0, (5,)),)]
    solution = grundy.solve(game("kayles").at(huge), compound="conjunctive")
    assert solution.certainty == "proved" and solution.winning_move_count is None
    assert key(next(solution.winning_moves())) == ((0, (3, huge - 4)),)
    for count, outcome in (huge, "P"), (huge + 1, "N"):
        position = nim.at(grundy.copies(3, count))
        assert grundy.solve(position, compound="diminished", misere=True).outcome == outcome
    solution = grundy.solve(nim.at(grundy.copies(2, 100)), compound="conjunctive")
    assert solution.winning_move_count == 2**100 - 1


@pytest.mark.slow
def test_a_move_far_down_the_options_is_found_by_the_law():
    solver = grundy.Solver(compound="continued", upto=3000)
    solution = solver.solve(game("0.137").at(10**18))
    assert (solution.outcome, solution.certainty) == ("N", "conjectured")
    # The P-paths are 5·2^k - 6 and 5·2^k - 5.
    assert max(next(solution.winning_moves()).to) in (5 * 2**57 - 6, 5 * 2**57 - 5)


def test_a_guess_is_proved_or_refuted():
    take = game("take:1,2")
    assert grundy.check(take, lambda n: n % 3 != 0, compound="selective").certainty == "proved"
    exact = lambda n: n // 3 * 2 + (n % 3 > 0)  # noqa: E731
    assert grundy.check(take, exact, compound="conjunctive").certainty == "proved"
    late = grundy.check(take, lambda n: n % 3 != 0 or n == 3 * 10**9, compound="continued")
    assert late.counterexample == (3 * 10**9, False, True)
    off = lambda n: n // 3 * 2 + (n % 3 > 0) + 2 * (n > 10**9)  # noqa: E731
    assert not grundy.check(take, off, compound="continued").agrees


def test_what_a_compound_refuses():
    @grundy.rule
    def instant(n):
        yield grundy.WIN

    with pytest.raises(BadInput, match="must be one of disjunctive"):
        grundy.solve(game("nim").at(1), compound="parallel")
    with pytest.raises(BadInput, match="WIN"):
        grundy.solve(instant.at(1), compound="selective")
    with pytest.raises(BadInput, match="round in circles"):
        grundy.solve(game({"a": ["b"], "b": ["a"]}).at("a"), compound="conjunctive")
    with pytest.raises(BadInput, match="no suspense"):
        grundy.pattern([1, 2, 3], of="suspense")
    with pytest.raises(BadInput, match="of must be"):
        grundy.export(game("nim"), "python", of="suspense")


def test_the_command_line(cli, monkeypatch):
    (move,) = cli("solve take:1 3 4 5 --compound selective --json").json["winning_moves"]
    assert [(s["component"], s["to"]) for s in move["steps"]] == [(0, [2]), (2, [4])]
    assert "suspense is even" in cli("solve kayles 9 4 --compound every-sg --explain").out

    def play(line, typed):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        return cli(f"play {line}").out

    game = play("take:1 2 3 --compound continued", "[0] take 1\n[0] take 1 & [1] take 1\n1\n")
    assert "component 1 must be played too" in game and "You win!" in game
    assert "The computer wins." in play("kayles 2 9 --compound conjunctive --first computer", "")
