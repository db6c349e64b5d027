"""What stands in for a kernel that is not cached gives the same values, for the same work."""

import random
from array import array
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import grundy
from grundy.core.allowance import Allowance
from grundy.core.thresholds import Thresholds
from grundy.engines.counting.sieve import Sieve
from grundy.engines.counting.sieve_kernel import OPERATORS
from grundy.engines.graphs.digraph import Digraph
from grundy.engines.kernels import deferral
from grundy.engines.offers import OutcomeTabulator, Tabulator

SOON = dict.fromkeys(
    [
        "compiled_table_work",
        "compiled_quotient_work",
        "compiled_graph_size",
        "compiled_search_work",
    ],
    0,
)


@pytest.fixture
def lost(monkeypatch):
    """Makes the cache look empty, and gives the work that is done in place of kernels."""
    monkeypatch.setattr(deferral, "is_built", lambda kernel: False)
    monkeypatch.setattr(deferral, "_lost", lost := Counter())
    return lost


@pytest.fixture
def same_either_way(lost, budget_with):
    """Asks with kernels, without them, and with a patience that ends half way."""

    def check(ask, **thresholds):
        def answer(patience):
            lost.clear()
            return ask(budget_with(**SOON | thresholds, deferred_work=patience))

        compiled = answer(0)
        assert not lost.total()
        assert answer(1e12) == compiled
        assert lost.total()
        assert answer(lost.total() / 2) == compiled

    return check


def growth(name, offer, sizes):
    def ask(budget):
        table, works = grundy.game(name).offer(offer).table(budget), []
        for size in sizes:
            table.grow((size,))
            works.append(table.work)
        return table.array().tolist(), works

    return ask


@pytest.mark.parametrize("name", ["0.6", "4!.0", "0.64=4", "0.165", "0.f6", "0.3f", "4.[3]"])
def test_codes(same_either_way, name):
    same_either_way(growth(name, Tabulator, [100, 200, 400]))


def test_blocks_stand_in_for_guesses(same_either_way):
    same_either_way(growth("0.354", Tabulator, [3000, 6000]), rare_heap_work=0, sparse_gap=1)


@pytest.mark.parametrize("amounts", ["squares", "divisors", "1..n//2", "2,n//3..n//2,7..9"])
def test_takes(same_either_way, amounts):
    same_either_way(growth(f"take:{amounts}", Tabulator, [1, 100, 400, 700, 1000]))


@pytest.mark.parametrize("amounts", ["squares", "primes"])
def test_the_sieve_of_outcomes(same_either_way, amounts):
    same_either_way(growth(f"take:{amounts}", OutcomeTabulator, [70_000, 100_000, 140_000]))


def solution(position, **options):
    def ask(budget):
        found = grundy.solve(position, budget=budget, **options)
        return found.outcome, found.method, list(map(str, found.winning_moves()))

    return ask


@pytest.mark.slow
def test_boards(same_either_way):
    same_either_way(solution(grundy.game("cram").at("3x5")), compiled_piece_cells=10)
    same_either_way(solution(grundy.game("chomp").at("4x5")), compiled_chomp_options=0)


def test_shapes(same_either_way):
    ladder = grundy.game("node-kayles").at(nx.ladder_graph(7))
    same_either_way(solution(ladder), compiled_piece_cells=5, shaped_piece_cells=5)


@pytest.mark.slow
def test_quotients(same_either_way):
    def ask(budget):
        found = grundy.quotient(grundy.game("0.123"), budget=budget)
        return found.period, found.table, found.pretending

    same_either_way(ask)


def test_sums_of_forms(same_either_way, monkeypatch):
    from grundy.engines.misere.forms_search import SumSearch

    loses, spent = SumSearch.loses, []

    def watched(search, root, allowance):
        own = Allowance(allowance.budget, 1e12)
        spent.append((loses(search, root, own), own.spent, search.nodes))
        return spent[-1][0]

    def ask(budget):
        spent.clear()
        return grundy.table(grundy.game("grundys"), 50, misere=True, budget=budget).tolist(), [
            *spent
        ]

    monkeypatch.setattr(SumSearch, "loses", watched)
    same_either_way(ask)
    assert spent


def test_graphs(same_either_way):
    sources, targets = (array("i", random.Random(n).choices(range(300), k=500)) for n in (1, 2))

    def ask(budget):
        labels = Digraph(300, sources, targets).solve(budget)
        return labels.values, labels.depths

    same_either_way(ask)


@pytest.mark.parametrize("operator", OPERATORS)
def test_prime_terms(same_either_way, operator):
    def ask(budget):
        sieve = Sieve(2000, None, budget)
        return sieve._sieved(operator, np.arange(64) + 1, 1, range(2000)).tolist()

    same_either_way(ask)


def test_nim_products(lost):
    numbers = [0, 1, 2**64 - 1, *(random.Random(n).getrandbits(n) for n in range(1, 65))]
    expected = [int(grundy.Nimber(a) * b) for a, b in zip(numbers, numbers[::-1], strict=True)]
    assert grundy.nim_product(numbers, numbers[::-1]).tolist() == expected
    assert (by_numpy := lost.total())
    lost["grundy.engines.nim_product_kernel"] = 10**12
    assert grundy.nim_product(numbers, numbers[::-1]).tolist() == expected
    assert lost.total() == 10**12 != by_numpy


def test_many_small_questions_do_compile_in_the_end(lost):
    allowed = [deferral.Deferral(len, Thresholds()).allows(5e8) for _ in range(20)]
    assert allowed == [True] * 7 + [False] * 13


def test_a_long_question_does_not_begin_without_its_kernel(lost):
    patience = deferral.Deferral(len, Thresholds())
    assert not patience.allows(1, foreseen=1e10)
    assert not patience.allows(1)
