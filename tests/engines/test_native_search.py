"""The compiled search gives what the search in Python gives, or hands the position back."""

import math
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest
from brute import mex

import grundy
from grundy import WIN, split
from grundy.core.allowance import Allowance
from grundy.core.cells import UNKNOWN, WINS_AT_ONCE
from grundy.core.convention import MISERE, NORMAL
from grundy.core.errors import Infeasible
from grundy.core.notes import shown
from grundy.engines.offers import Searchable
from grundy.engines.searches.native.keys import keys_for
from grundy.engines.searches.native.search import NativeSearch
from grundy.engines.searches.search import Search
from grundy.ir.objects.expansion import Functions, lift_expansion
from grundy.ir.source import Opaque
from grundy.planning.by_search import last_resort
from grundy.planning.queries import PositionQuery, Request, Turn
from grundy.planning.sums import Sums
from grundy.planning.workspace import Workspace
from tests.engines import object_rules
from tests.ir.evaluators import module_of
from tests.ir.random_rules import RuleWriter


def native_for(game, sample, budget=None, *, pruned=False, ended=0):
    keys = next(keys_for(sample))
    expansion = lift_expansion(Functions(*game.offer(Searchable)), keys.form, adds=not ended)
    budget = budget or grundy.Budget()
    return NativeSearch(expansion, keys, lambda p: p, budget, ended, pruned=pruned)


def unlimited(native):
    return Allowance(native.budget, math.inf)


def in_python(game, position, convention=NORMAL):
    """The cell of a position, or None after a mistake or a cycle."""
    search = Search(game, grundy.Budget(), convention)
    search.allow(Allowance(search.budget, 3e7))
    with suppress(grundy.BadInput, Infeasible):
        search.value(position)
        return None if search.loopy else search.memo[position]


def compare(game, positions, seen, text):
    plain, pruned = (native_for(game, positions, pruned=flag) for flag in (False, True))
    for position in positions:
        cell, expected = plain.cell(position, unlimited(plain)), in_python(game, position)
        seen["handed back" if cell is None else "valued"] += 1
        assert cell in (None, expected), (position, text)
        for value in (2, 0, 1) if cell is not None else ():
            answer = pruned.cell(position, unlimited(pruned), value)
            assert answer == cell or (answer == UNKNOWN and cell != value), (position, value, text)


@pytest.mark.parametrize("kind", ["text", "row", "frozenset"])
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 15), marks=pytest.mark.slow)])
def test_random_rules_on_strings_tuples_and_sets(kind, seeds):
    seen = Counter()
    for seed in seeds:
        text = object_rules.rule_source(seed, kind)
        with suppress(Opaque):
            game = grundy.rule(module_of(text)["game"])
            compare(game, [*object_rules.positions(seed, kind)], seen, text)
    assert seen["valued"] > len(seeds)


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 30), marks=pytest.mark.slow)])
def test_random_rules_on_integers_with_overflow(seeds):
    seen = Counter()
    for seed in seeds:
        text = RuleWriter(seed, coordinates := 1 + seed % 2).source()
        positions = [(n, n * 5 % 7) if coordinates > 1 else n for n in range(12)]
        with suppress(Opaque):
            compare(grundy.rule(module_of(text)["game"]), positions, seen, text)
    assert seen["valued"] > len(seeds) and seen["handed back"] > len(seeds)


def chain(free):
    for e in range(1, free.bit_length()):
        if free >> e & 1:
            after = free
            for multiple in range(e, free.bit_length(), e):
                after &= ~(1 << multiple)
            yield after


def erase(left):
    if isinstance(left, int):
        left = frozenset(range(1, left + 1))
    for k in sorted(left):
        yield grundy.move(f"erase {k}", frozenset(d for d in left if k % d))


def flips(s: str):
    for i in range(len(s) - 1):
        if s[i : i + 2] == "++":
            yield split(s[:i], s[i + 2 :])


def unequal_ends(row):
    for i in range(1, len(row)):
        if row[i - 1] != row[-1]:
            yield split(row[: i - 1], row[i:])


def heaps(*sizes):
    for i, size in enumerate(sizes):
        for part in range(1, (size + 1) // 2):
            yield (*sizes[:i], part, size - part, *sizes[i + 1 :])


def walk(state):
    here, unseen = state
    for there in unseen:
        if (here + 1) % (there + 1) == 0 or (there + 1) % (here + 1) == 0:
            yield there, unseen - {there}


def nim_with_a_catch(a, b):
    if a == b == 3:
        yield WIN
    for x in range(a):
        yield split((x, b), (0, x % 3))
    for y in range(b):
        yield a, y


def kayles(n):
    return [split(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)]


def runs(n):
    for k in range(1, min(n, 4)):
        yield split(*range(n - k, n), *[n // 2] * k)


def halves(n):
    """Its square overflows until the heap is small."""
    if n * n > 1:
        yield from (n // 2, n // 3)


def round_and_round(row):
    if row and row[0]:
        yield (*row[1:], row[0])
        yield (row[0] - 1, *row[1:])


def back_and_forth(members):
    if len(members) == 2:
        yield frozenset(5 - member for member in members if member < 6)
    for member in members:
        yield members - {member}


def far_apart(a, b):
    if b:
        yield from ((a * 1000, b - 1), (a + 1, b // 2))


RULES = [
    (erase, 12),
    (flips, "+++++-++++++" * 7),
    (unequal_ends, (1, 2, 2, 2**40, 1, 3) * 5),
    (heaps, (9, 7)),
    (walk, (1, frozenset(range(9)))),
    (nim_with_a_catch, (70, 5)),
    (halves, 2**70),
    (far_apart, (1, 9)),
    (round_and_round, (2, 1, 2)),
    (back_and_forth, frozenset({0, 1, 2, 7})),
    (grundy.rule(heaps, canonical=lambda *sizes: tuple(sorted(n for n in sizes if n > 2))), (17,)),
    (grundy.rule(flips, valid=lambda s: s != "+-+"), "++++-+++"),
    (grundy.rule(flips, canonical=lambda s: s.strip("-")), "-+++++-++++-"),
]


def answer(position, budget, **settings):
    """All that a solution says, or else the error; and the notes."""
    notes = []
    with shown(notes.append, verbose=True):
        try:
            found = grundy.solve(position, budget=budget, **settings)
            said = found.outcome, found.value, found.method, [*map(str, found.winning_moves())]
        except grundy.BadInput as error:
            said = str(error)
    return said, "\n".join(notes)


@pytest.mark.parametrize(("rule", "position"), RULES, ids=lambda x: str(getattr(x, "__name__", "")))
@pytest.mark.parametrize("of", ["values", "outcomes"])
def test_a_solution_is_the_same_compiled_or_not(rule, position, of, budget_with):
    game = rule if hasattr(rule, "at") else grundy.rule(rule)
    plain, compiled = (
        answer(
            game.at(position), budget_with(compiled_search_work=work, search_step_work=500), of=of
        )
        for work in (math.inf, 0)
    )
    assert compiled[0] == plain[0]
    assert "searched as native" not in plain[1]
    if game.space.shape_holding(position) is None:
        assert "searched as native" in compiled[1]


@pytest.mark.parametrize(
    ("rule", "position"),
    [(erase, frozenset(range(1, 13))), (nim_with_a_catch, (70, 5)), (runs, 40), (chain, 2**13 - 2)],
)
def test_native_code_does_all_of_an_ordinary_game(rule, position):
    compare(grundy.rule(rule), [position], seen := Counter(), rule)
    assert seen == {"valued": 1}


def test_published_values():
    # The values of the chains of Codeforces 317D, as its solutions list them.
    game = grundy.rule(chain)
    native = native_for(game, [2])
    values = [native.cell(2 ** (n + 1) - 2, unlimited(native)) for n in range(1, 21)]
    assert values == [1, 2, 1, 4, 3, 2, 1, 5, 6, 2, 1, 8, 7, 5, 9, 8, 7, 3, 4, 7]


def test_large_values():
    def subtract(n):
        yield range(n)

    native = native_for(grundy.rule(subtract), [5])
    heaps = [300, 61, 62, 63, 64]
    assert [native.cell(n, unlimited(native)) for n in heaps] == heaps


def test_a_piece_of_a_long_string_is_read_once():
    def cut(s: str):
        for i in range(len(s)):
            yield split(s[:i], s[i + 1 :])

    def work(length):
        text = "".join(chr(300 + n * n % 1009) for n in range(length))
        native = native_for(grundy.rule(cut), [text])
        allowance = unlimited(native)
        assert native.cell(text, allowance) == length % 2
        return allowance.spent

    # There are n^3 options, and reading each would make that n^4.
    assert work(120) < 9 * work(60)


def test_misere_values_of_one_component():
    game = grundy.rule(chain)
    native = native_for(game, [2], ended=1)
    value = cache(lambda n: mex(map(value, chain(n))) if n > 1 else 1)
    assert all(native.cell(n, unlimited(native)) == value(n) for n in range(300))
    assert in_python(game, 2**9 - 2, MISERE) == value(2**9 - 2)


@pytest.mark.parametrize(
    "position",
    [
        grundy.rule(flips).at("+" * 21, "+++-++"),
        grundy.rule(erase).at(frozenset(range(1, 11))),
        grundy.rule(flips).at("+++++") + grundy.rule(kayles).at(9),
    ],
)
def test_misere_play_is_the_same_compiled_or_not(position, budget_with):
    def searched(work):
        sums, budget = Sums(position[0][0]), budget_with(compiled_search_work=work)
        space, state = Workspace(sums, MISERE, Request(budget)), sums.position_of([*position])
        allowance = Allowance(budget, math.inf)
        query = PositionQuery(state, "outcomes", alone=True)
        found = last_resort(space, query, Turn(allowance, allowance, allowance)).valuation
        assert (work == 0) == bool(found.search.native and found.search.native.options > 50)
        return [found.value(after) for after in (state, *sums.options(state))]

    assert searched(0) == searched(math.inf)


@pytest.mark.parametrize("pruned", [False, True])
def test_a_search_that_is_cut_short_goes_on_or_gives_way(pruned, budget_with):
    game = grundy.rule(chain)
    native = native_for(game, [2], budget_with(search_step_work=300), pruned=pruned)
    for position in 2**16 - 2, 2**15 - 2, 2**15 - 2:
        with pytest.raises(Infeasible, match="did not finish"):
            native.cell(position, Allowance(native.budget, 3100), 5)
    assert native.depth > 0 and native.cell(2**15 - 2, unlimited(native), 5) == 5
    assert native.cell(2**16 - 2, unlimited(native), 9) == 9


def test_the_memory_limit_progress_and_cancelling(budget_with):
    game, start = grundy.rule(erase), frozenset(range(1, 60))
    native = native_for(game, [start], budget_with(memory_limit=4 << 20))
    with pytest.raises(grundy.OutOfReach, match="over the memory limit of 4 MiB"):
        native.cell(start, unlimited(native))
    assert 1 << 20 < native.memory <= 4 << 20
    native = native_for(game, [start], budget_with(memory_limit=4 << 20))
    native.is_frugal = True
    assert native.cell(start, unlimited(native)) is None and native.memory < 100

    def progress(task, done, total):
        if done > 100_000:
            budget.cancel()

    budget = budget_with(progress=progress, compiled_search_work=0)
    with pytest.raises(KeyboardInterrupt):
        grundy.solve(game.at(start), budget=budget)


def test_a_position_that_never_ends_is_left_to_python():
    def spin(n):
        while n == 3:
            pass
        yield range(n)

    native = native_for(grundy.rule(spin), [5])
    assert [native.cell(n, unlimited(native)) for n in (2, 5)] == [2, None]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("for x in p:\n  yield p - {x}\n  break", "order of a set"),
        ("last = 0\n for x in p:\n  yield p - {last}\n  last = x", "order of a set"),
        ("for i, x in enumerate(p): yield p - {i}", "order of a set"),
        ("yield frozenset(list(p)[1:])", "order of a set"),
        ("y = 0\n for x in p:\n  if x > 2:\n   y = x\n   break\n yield p - {y}", "order of a set"),
        ("y = 0\n for x in p:\n  if x: y = 1\n  if x > 2: break\n yield p - {y}", "order of a set"),
        ("y = 0\n for x in p: y = 2 * y + x\n yield p - {y}", "order of a set"),
        ("q = set(p)\n r = q\n r |= {1}\n yield frozenset(q)", "it uses `r |="),
        ("q = set(p)\n for x in q: q.discard(x)\n yield frozenset(q)", "it uses `q.discard"),
        ("yield p - {len(str(1 in p))}", "may be a bool"),
    ],
)
def test_what_could_differ_from_python_is_refused(body, reason):
    game = grundy.rule(module_of(f"def game(p):\n {body}\n")["game"])
    with pytest.raises(Opaque, match=reason):
        native_for(game, [frozenset({1})])


def test_a_table_whose_cells_lead_to_sets_is_searched_natively(budget_with):
    notes, game = [], grundy.rule(erase)
    with shown(notes.append, verbose=True):
        values = grundy.table(game, 16, budget=budget_with(compiled_search_work=0))
    assert values.tolist() == [in_python(game, n) for n in range(17)]
    assert "erase is searched as native code" in notes


def test_a_plain_and_a_pruned_search_take_turns(budget_with):
    game, word = grundy.rule(unequal_ends), (1, 2, 2, 5, 1, 3) * 6
    budget = budget_with(compiled_search_work=0, plain_search_work=1e4, search_step_work=1000)
    said, notes = answer(game.at(word), budget)
    assert said[1] == in_python(game, word) and notes.count("searched as native") == 2


def test_short_play_on_a_huge_mask_gets_a_turn_before_the_table(budget_with):
    budget = budget_with(compiled_search_work=0, first_work=1e5, search_step_work=1000)
    said, notes = answer(grundy.rule(chain).at(2**41 - 2**28), budget)
    assert said[1] == 1 and "a compiled search" in notes.partition("a table")[0]


def test_a_win_hides_no_mistake_that_another_order_of_a_set_would_meet():
    def win_or_fail(members):
        for member in members:
            if member == 1:
                yield WIN
                return
            yield members - {member, 8 // (8 - member)}

    native = native_for(grundy.rule(win_or_fail), [frozenset({1})])
    cells = [native.cell(frozenset({1, other}), unlimited(native)) for other in (2, 8)]
    assert cells == [WINS_AT_ONCE, None]


def test_a_quick_question_compiles_nothing():
    assert "native" not in answer(grundy.rule(flips).at("+" * 12), grundy.Budget())[1]
