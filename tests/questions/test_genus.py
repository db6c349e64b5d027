"""The genus, the genus rule, and the search over canonical forms."""

import pickle
import random
from collections import Counter

import pytest
from brute import literal, misere_wins

import grundy
from grundy import BadInput, OutOfReach, game, split
from grundy.core.allowance import Allowance
from grundy.planning.by_forms import FormSums
from grundy.planning.nim_heaps import NimHeaps
from grundy.planning.queries import Request
from grundy.planning.sums import Sums

# From heap 1. Berlekamp, Conway and Guy tabulate such sequences in Winning Ways, chapter 13.
GENERA = {
    "0.77": (
        "1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46 4^046 1^13 2^20 7^57 1^13 "
        "4^64 3^31 2^20 1^031 4^64 6^46 7^57 4^64"
    ),
    "0.07": (
        "0^120 1^031 1^031 2^20 0^120 3^31 1^031 1^031 0^120 3^1431 3^31 2^0520 2^20 4^146 0^120 "
        "5^057 2^0520 2^20 3^1431 3^31 0^02 1^031 1^13 3^1431 0^31 2^0520 1^431 1^13 0^120 4^0564 "
        "5^057 2^20"
    ),
    "0.137": (
        "1^031 1^031 2^20 0^120 3^31 1^031 1^031 0^120 3^1431 3^31 2^0520 2^20 4^146 0^120 5^057 "
        "2^0520 2^20 3^1431 3^31 0^02 1^031 1^13 3^1431 0^31 2^0520 1^431 1^13 0^120 4^0564 5^057 "
        "2^20"
    ),
    "0.123": (
        "1^031 0^120 2^20 2^20 1^031 0^02 0^120 2^1420 1^20 1^031 0^02 0^120 2^1420 1^20 1^031 "
        "0^02 0^120 2^1420 1^20 1^031"
    ),
    "0.312": ("1^031 2^20 0^02 2^1420 0^02 1^13 0^02 1^13 0^02 1^13 0^02 1^13"),
    "0.15": (
        "1^031 1^031 0^120 1^031 1^031 2^20 2^20 1^031 2^20 2^20 1^031 1^031 0^120 1^431 1^431 "
        "2^20 2^20 1^20 2^20 2^1420 1^431 1^431 0^120 1^431"
    ),
    "0.6": (
        "0^120 1^031 2^20 0^120 1^031 2^20 3^1431 1^031 2^20 3^1431 4^0564 0^20 3^1431 4^0564 "
        "2^20 1^13 3^0531 2^20 1^13 0^02 2^20 1^13"
    ),
    "grundys": (
        "0^120 0^120 1^031 0^120 2^20 1^031 0^120 2^20 1^031 0^120 2^20 1^031 3^1431 2^20 1^031 "
        "3^1431 2^20 4^0564 3^1431 0^20 4^0564 3^1431 0^20 4^0564 3^1431 0^20 4^0564 1^13 2^20 "
        "3^02"
    ),
}
# Misère Grundy values, from Martin Schneider's juvavum and from Lemoine and Viennot's Glop.
CRAM = {
    "1x2": 0, "1x3": 0, "1x4": 2, "1x5": 1, "2x2": 1, "2x3": 0, "2x4": 1, "2x5": 0, "3x3": 1,
    "3x4": 0, "3x5": 0, "4x4": 0, "3x6": 1, "3x7": 0, "4x5": 0, "3x8": 0, "4x6": 0, "5x5": 2,
    "3x9": 1,
}  # fmt: skip
LARGE_BOARDS = "3x8", "4x6", "5x5", "3x9"
NIM = game("nim")


@pytest.mark.parametrize("name", GENERA)
def test_genus_sequences(name):
    expected = GENERA[name].split()
    assert grundy.table(game(name), range(1, len(expected) + 1), of="genus").tolist() == expected
    assert grundy.genus(game(name).at(12)) == expected[11]


def test_what_a_genus_offers():
    kayles = game("kayles")
    wild, tame = grundy.genus(kayles.at(5)), grundy.genus(kayles.at(4, 2))
    assert (wild, wild.value, wild.exponents, wild.tame) == ("4^146", 4, (1, 4, 6), False)
    assert (tame, tame.tame, tame.form) == ("3^31", True, "*3")
    assert grundy.genus(game("0.123").at(6)).form == "{*2}"
    assert pickle.loads(pickle.dumps(wild)).exponents == (1, 4, 6)
    assert grundy.genus(kayles.at()) == "0^120"


def test_a_theorem_gives_the_genus_at_any_size():
    huge = 10**18
    assert grundy.genus(NIM.at(huge)) == f"{huge}^({huge},{huge + 2})"
    assert grundy.genus(NIM.at(grundy.copies(2, huge))) == "0^02"
    beside = game("take:1,2").at(huge + 1) + game("kayles").at(5)
    assert grundy.genus(beside) == grundy.genus(NIM.at(2) + game("kayles").at(5)) == "6^46"


def test_what_has_no_genus(budget_with):
    with pytest.raises(BadInput, match="round in circles"):
        grundy.genus(game({"a": ["b"], "b": ["a"]}).at("a"))
    with pytest.raises(BadInput, match="no misère form"):
        grundy.genus(game("treblecross").at(9))
    with pytest.raises(BadInput, match="not a position"):
        grundy.genus(5)
    with pytest.raises(OutOfReach, match="canonical forms"):
        grundy.genus(game("kayles").at(200), budget=budget_with(question_work=5e7))


def test_tables_of_the_genus(cli, write):
    assert cli("table kayles 1..2 --of genus --json").json == {"genus": ["1^031", "2^20"]}
    assert cli("table nim 9..10 --of genus --format csv").out == (
        'n,genus\n9,"9^(9,11)"\n10,"10^(10,8)"\n'
    )
    assert cli("table wythoff 1,1 --of genus").out.split()[-2:] == ["1^031", "2^20"]
    assert "1^031" in cli("table graph:" + write("g.txt", "a b\n") + " --of genus").out
    for line in "table nim 3 --format bfile", "table nim 3 --checkpoint here", "pattern nim":
        assert cli(f"{line} --of genus").status == 2


@pytest.mark.parametrize(
    "board",
    [pytest.param(b, marks=[pytest.mark.slow] * (b in LARGE_BOARDS)) for b in CRAM],
)
def test_misere_values_of_cram(board):
    position = game("cram").at(board)
    assert grundy.solve(position + NIM.at(CRAM[board]), misere=True).outcome == "P"
    if board not in LARGE_BOARDS:
        assert grundy.genus(position).exponents[0] == CRAM[board]


def test_pieces_of_a_board_have_the_form_of_the_board():
    chance, cram = random.Random(5), game("cram")
    whole = grundy.rule(lambda board: [parts[0] for parts in literal(cram)(board)])
    for _ in range(15):
        rows, columns = chance.choice([(3, 5), (4, 4), (2, 7), (5, 3), (1, 9)])
        drawn = "/".join("".join(chance.choices(".#", (3, 1), k=columns)) for _ in range(rows))
        ours, theirs = map(grundy.genus, (cram.at(drawn), whole.at(cram.admit(drawn))))
        assert (ours, ours.tame, ours.form) == (theirs, theirs.tame, theirs.form), drawn


@grundy.rule
def assorted(n):
    yield from (n - take for take in (2, 5) if take <= n)
    if n % 3 == 1:
        yield split(n // 3, n // 3, n // 4)


def brute_force(games):
    return misere_wins(
        lambda part: [
            tuple((part[0], p) for p in parts) for parts in literal(games[part[0]])(part[1])
        ]
    )


def assert_right(solution, games, wins):
    def won(position):
        return wins(tuple(sorted((games.index(rules), part) for rules, part in position)))

    expected = Counter(move for move in solution.position.moves() if not won(move.after))
    assert solution.outcome == "PN"[won(solution.position)], solution.position
    assert Counter(solution.winning_moves()) == expected, solution.position
    assert solution.winning_move_count == expected.total()


def test_the_search_over_forms_agrees_with_brute_force(monkeypatch):
    games = [*map(game, ("kayles", "0.07", "grundys", "0.123", "laskers", "take:1,3,4")), assorted]
    chance, wins = random.Random(1), brute_force(games)
    # With few steps, most pieces get no form. With little memory, the table is emptied.
    for steps, memory in (2000, 1 << 30), (0, 1 << 30), (30, 1 << 15):
        monkeypatch.setattr("grundy.engines.misere.forms_pieces._FORM_STEPS", steps)
        budget, sums = grundy.Budget(), Sums(games[0])
        budget.memory_limit = memory
        forms = FormSums(sums, NimHeaps(Request(grundy.Budget())))
        forms.allow(Allowance(budget, 1e12))
        for _ in range(120):
            kinds = chance.choices(range(len(games)), k=chance.randint(1, 3))
            parts = sorted((k, chance.randint(0, 18 // len(kinds) + 1)) for k in kinds)
            state = sums.position_of([(games[kind], heap) for kind, heap in parts])
            assert (forms.value(state) != 0) == wins(tuple(parts)), parts
        assert forms.search.nodes


def test_mixed_sums_and_their_moves():
    games = [game("kayles"), game("grundys"), assorted, NIM]
    chance, wins, solver = random.Random(2), brute_force(games), grundy.Solver(misere=True)
    position = games[0].at(9) + games[1].at(40) + game("cram").at("3x5") + NIM.at(3)
    assert "canonical forms" in solver.solve(position).method
    for _ in range(20):
        heaps = [chance.randint(1, 7), chance.randint(1, 9), chance.randint(0, 7), 2]
        assert_right(
            solver.solve(sum(g.at(n) for g, n in zip(games, heaps, strict=True))), games, wins
        )


def test_tame_sums_follow_the_genus_rule():
    games = [game("kayles"), game("wythoff"), game("take:2,3"), game("grundys")]
    chance, wins, solver = random.Random(3), brute_force(games), grundy.Solver(misere=True)
    for _ in range(60):
        pair = chance.randint(0, 3), chance.randint(0, 3)
        parts = chance.randint(1, 4), pair, chance.randint(0, 5), chance.randint(0, 7)
        solution = solver.solve(sum(g.at(p) for g, p in zip(games, parts, strict=True)))
        assert_right(solution, games, wins)
        assert "genus rule" in solution.method or sum(map(bool, parts)) < 3


def test_a_tame_sum_may_be_long_and_hold_huge_heaps():
    position = game("kayles").at(4, *[3, 2] * 5000, 2) + NIM.at(10**18) + game("wythoff").at((7, 9))
    solution = grundy.solve(position, misere=True)
    (move,) = solution.winning_moves()
    assert (solution.certainty, move.source) == ("proved", 10**18)
    assert grundy.solve(move.after, misere=True).outcome == "P"
    assert "has the genus 1^031, and is fickle" in grundy.explain(solution)


def test_a_wild_sum_may_hold_one_huge_nim_heap():
    rest = game("kayles").at(9) + game("grundys").at(13)
    solution = grundy.solve(rest + NIM.at(10**18), misere=True)
    assert [move.to for move in solution.winning_moves()] == [grundy.genus(rest).exponents[:1]]
    assert (solution.winning_move_count, solution.certainty) == (1, "proved")


@pytest.mark.parametrize("name", ["node-kayles", "arc-kayles"])
def test_pieces_of_a_graph_have_the_form_of_the_graph(name):
    chance, rules = random.Random(name), game(name)
    whole = grundy.rule(lambda graph: [parts[0] for parts in literal(rules)(graph)])
    for _ in range(10):
        position = rules.at([chance.sample(range(9), 2) for _ in range(9)])
        assert grundy.genus(position).form == grundy.genus(whole.at(position[0][1])).form


def test_a_row_of_coins_is_one_position():
    turtles = game("turning-turtles")
    for heads in (3,), (2, 3), (1, 4, 5):
        row, wins = turtles.for_misere(heads)[0], misere_wins(literal(turtles))
        assert bool(grundy.genus(turtles.at(*heads)).exponents[0]) == wins((row,))
        lone = grundy.solve(turtles.at(*heads), compound="conjunctive", misere=True)
        assert lone.outcome == "PN"[wins((row,))]


def test_misere_grundys_game():
    """Winning Ways: every third heap is P up to 45, and the next is 50."""
    outcomes = grundy.table(game("grundys"), 52, misere=True)
    assert [n for n in range(53) if not outcomes[n]] == [*range(3, 46, 3), 50]
