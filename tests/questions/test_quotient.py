import random
import re
import subprocess
import sys
from functools import reduce
from itertools import product

import pytest
from brute import literal, misere_wins
from published_quotients import DAWSONS_KAYLES, NOTAKTO_P, NOTAKTO_RELATIONS, QUOTIENTS
from quotient_checker import octal_options, verify, verify_octal

import grundy
from grundy.core.policy import Policy

LONG = ["0.644", "0.4107"]
LINES = [7, 56, 448, 73, 146, 292, 273, 84]


@grundy.rule
def notakto(board):
    if all(board & line != line for line in LINES):
        yield from (board | 1 << cell for cell in range(9) if not board >> cell & 1)


@grundy.rule
def kayles(n):
    for take in 1, 2:
        for left in range(n - take + 1):
            yield grundy.split(left, n - take - left)


def as_json(found):
    return {key: getattr(found, key) for key in ("order", "p_count", "P", "table", "pretending")}


def verify_literally(found, components):
    """`components` are the pairs of a game and a position that `pretending` is for."""
    classes = dict(zip(components, found.pretending, strict=True))

    def class_of(game, parts):
        return reduce(lambda x, part: found.table[x][classes[game, part]], parts, 0)

    options = [{class_of(g, parts) for parts in literal(g)(p)} for g, p in components]
    verify(as_json(found), [*map(frozenset, options)])


@pytest.mark.parametrize(
    "code", [pytest.param(code, marks=[pytest.mark.slow] * (code in LONG)) for code in QUOTIENTS]
)
def test_published_quotients(cli, code):
    *figures, losing_heaps = QUOTIENTS[code]
    answer = cli(f"quotient {code} --json").json
    assert [answer[key] for key in ("order", "p_count", "preperiod", "period")] == figures
    assert (answer["certainty"], answer["stopped"]) == ("proved", None)
    verify_octal(code, answer)
    chance, wins = random.Random(code), misere_wins(literal(grundy.game(code)))
    for _ in range(40):
        heaps = sorted(chance.choices(range(1, 22 // (count := chance.randint(2, 6))), k=count))
        x = reduce(lambda x, heap: answer["table"][x][answer["pretending"][heap]], heaps, 0)
        assert (x not in answer["P"]) == wins(tuple(heaps))
    outcomes = grundy.table(grundy.game(code), 100, misere=True)
    assert [heap for heap in range(101) if outcomes[heap] == 0] == losing_heaps


@pytest.mark.parametrize(
    "rows", [DAWSONS_KAYLES[:4], pytest.param(DAWSONS_KAYLES[4:], marks=pytest.mark.slow)]
)
def test_dawsons_kayles_grows_at_the_published_heaps(cli, tmp_path, rows):
    for heap, order, p_count in rows:
        before, answer = (
            cli(f"quotient 0.07 --upto {n} --json --checkpoint", tmp_path).json
            for n in (heap - 1, heap)
        )
        assert before["order"] == max([1] + [row[1] for row in DAWSONS_KAYLES if row[0] < heap])
        assert (answer["order"], answer["p_count"], answer["checked_to"]) == (order, p_count, heap)
        assert answer["period"] is answer["preperiod"] is None
    verify_octal("0.07", answer)


@pytest.mark.parametrize("code", ["0.77", "0.123", "0.71", "0.72", "0.1232"])
def test_by_another_check_every_n_position_has_a_move_to_p(cli, code):
    """Plambeck and Siegel's check, which keeps the least sets of options for each class."""
    answer = cli(f"quotient {code} --json").json
    table, losing, least = answer["table"], set(answer["P"]), {}
    pairs = zip(answer["pretending"], octal_options(code, answer), strict=True)
    heaps = [*dict.fromkeys((x, moves) for x, moves in pairs if moves)]
    for x, moves in (pending := [*heaps]):
        if not any(known <= moves for known in least.setdefault(x, [])):
            assert x in losing or moves & losing
            least[x].append(moves)
            pending += [
                (table[x][y], {table[y][e] for e in moves} | {table[x][e] for e in others})
                for y, others in heaps
            ]


def test_the_checker_rejects_what_is_wrong(cli):
    answer = cli("quotient 0.123 --json").json
    wrong = [answer | {"P": sorted({*answer["P"]} ^ {x})} for x in range(answer["order"])]
    for heap, step in product(range(1, 12), (1, 7)):
        classes = answer["pretending"][:]
        classes[heap] = (classes[heap] + step) % answer["order"]
        wrong.append(answer | {"pretending": classes})
    for changed in *wrong, answer | {"period": 4}, answer | {"preperiod": 4}:
        with pytest.raises(AssertionError):
            verify_octal("0.123", changed | {"p_count": len(changed["P"])})


def test_notakto():
    found = grundy.quotient(notakto.at(0))
    assert (found.order, found.p_count, found.period) == (18, 4, None)
    verify_literally(found, [position[0] for position in found.positions])
    spellings = [str.maketrans("abcd", "".join(letters)) for letters in product("abcd", repeat=4)]
    rules, losing = NOTAKTO_RELATIONS.split(", "), set(found.P)
    assert any(
        {element_of(found, word.translate(names)) for word in NOTAKTO_P} == losing
        and all(
            len({element_of(found, w) for w in r.translate(names).split(" = ")}) == 1 for r in rules
        )
        for names in spellings
    )


def exponents(word):
    counts = dict.fromkeys("abcdefghij", 0)
    for letter, power in re.findall(r"([a-z])(?:\^(\d+))?", word):
        counts[letter] += int(power or 1)
    return counts


def element_of(found, word):
    letters = [letter for letter, count in exponents(word).items() for _ in range(count)]
    return reduce(lambda x, letter: found.table[x][found.elements.index(letter)], letters, 0)


@pytest.mark.parametrize("code", ["0.77", "0.123", "0.71", "0.1232", "0.3"])
def test_the_presentation_rewrites_every_product_to_its_name(code):
    found = grundy.quotient(grundy.game(code))
    relations = found.presentation[1:-1].split(" | ")[1].split(", ")
    rules = [[*map(exponents, relation.split(" = "))] for relation in relations]
    for x, y in product(range(found.order), repeat=2):
        word = exponents(found.elements[x] + found.elements[y].strip("1"))
        while rule := next((r for r in rules if all(word[k] >= r[0][k] for k in word)), None):
            word = {k: word[k] - rule[0][k] + rule[1][k] for k in word}
        assert word == exponents(found.elements[found.table[x][y]])


GAMES = ["nim", "take:2,5,6", "take:3..5", "take:squares", "grundys", "laskers", "0.8F", "0.1A"]
GAMES += ["0.[7]", "0.4!7?", "0.3C=", "take:proper_divisors", "turning-turtles", "4.7", "0.0"]


@pytest.mark.parametrize("name", GAMES)
def test_other_heap_games(name):
    game = grundy.game(name)
    found = grundy.quotient(game, 7 if "turtles" not in name else 4)
    assert found.stopped is None
    heaps = [heap for heap, x in enumerate(found.pretending) if x is not None]
    if "turtles" in name:
        assert heaps == [1, 2, 3, 4]
    else:
        found.pretending = [found.pretending[heap] for heap in heaps]
        verify_literally(found, [(game, heap) for heap in heaps])


def test_random_codes_with_plain_and_with_compiled_loops(budget_with):
    chance, solved = random.Random(18), 0
    for _ in range(25):
        code = chance.choice("0004") + "." + "".join(chance.choices("01234567", k=2)) + "3"
        plain = grundy.quotient(grundy.game(code), 9, budget=budget_with(search_work=3e7))
        budget = budget_with(compiled_quotient_work=0)
        compiled = grundy.quotient(grundy.game(code), plain.checked_to, budget=budget)
        assert as_json(plain) == as_json(compiled)
        verify_octal(code, as_json(plain) | vars(plain))
        solved += plain.stopped is None
    assert solved > 15


def test_a_rule_has_a_period_only_where_it_is_shown_to_be_a_code():
    found, built_in = grundy.quotient(kayles), grundy.quotient(grundy.game("kayles"))
    assert (found.period, found.table, found.pretending) == (
        12,
        built_in.table,
        built_in.pretending,
    )
    assert "the rule is the octal game 0.77" in found.method

    @grundy.rule
    def changes_late(n):
        yield from (n - take for take in (1, 2, 3) if take <= n and (take < 3 or n > 500))

    found = grundy.quotient(changes_late, 60)
    assert (found.order, found.period, found.checked_to) == (6, None, 60)


def test_positions_boxes_and_graphs(cli):
    graph = grundy.game({0: [1, 2], 1: [2, 3], 2: [3], 3: [], 4: [0]})
    mixed = grundy.game("cram").at("2x3") + grundy.game("0.123").at(9)
    for found in (
        grundy.quotient(grundy.game("wythoff"), (3, 2)),
        *map(grundy.quotient, (graph, mixed)),
    ):
        verify_literally(found, [position[0] for position in found.positions])
    assert "cram 3x3" in cli("quotient cram 3x3").out


def test_a_growing_quotient_ends_with_the_last_one_verified(cli):
    result = cli("quotient 0.6 --json", policy=Policy(table_work=1e8))
    answer = result.json
    assert answer["period"] is None and "budget" in answer["stopped"] and "last" in result.err
    verify_octal("0.6", answer)
    timed = cli("quotient 0.26 --json --time-limit 0.3")
    verify_octal("0.26", timed.json)
    assert "time limit" in timed.json["stopped"]
    small = grundy.quotient(grundy.game("0.07"), 30, budget=grundy.Budget(memory_limit=20_000))
    assert small.order == 24 and "memory" in small.stopped


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cram", "say where play starts"),
        ("wythoff --upto 3", "has 2 coordinates"),
        ("kayles 5 --upto 3", "takes no size"),
        ("treblecross", "no misère form"),
        ("graph:g.txt", "play can return"),
        ("kayles --checkpoint g.txt", "can't keep a checkpoint"),
    ],
)
def test_bad_input(cli, write, line, words):
    write("g.txt", "a b\nb a\n")
    result = cli(f"quotient {line}")
    assert result.status == 2 and words in result.err


def test_kayles_needs_no_numpy():
    script = (
        "import sys, grundy; game = grundy.game('kayles'); grundy.quotient(game).presentation;"
        "solution = grundy.solve(game.at(10**18, 25, 17), misere=True);"
        "print([solution.winning_move_count, 'numpy' in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[2, False]\n"
