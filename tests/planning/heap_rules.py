"""Rules of one heap from their source, and their values and moves by brute force."""

import linecache
from functools import reduce
from operator import xor

import grundy
from grundy.core.allowance import Allowance
from grundy.core.convention import NORMAL
from grundy.core.options import distinct, expand, unordered
from grundy.planning.queries import Request, Turn
from grundy.planning.workspace import Workspace

PRELUDE = "from math import isqrt\nfrom grundy import move, split\n"


def rule_of(body, constants=""):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    text = f"{PRELUDE}{constants}\ndef game(n):\n{lines}"
    name = f"<heap rule {hash(text)}>"
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    exec(compile(text, name, "exec"), module := {})
    return grundy.rule(module["game"])


def attempt(strategy, game, query, convention=NORMAL):
    budget = grundy.Budget()
    whole = Allowance(budget, budget.policy.question_work)
    return strategy(Workspace(game, convention, Request(budget)), query, Turn(whole, whole, whole))


def worth(step, values):
    return reduce(xor, (values[part] for part in step.parts), 0)


def brute_values(game, size, ended=0):
    values = []
    for heap in range(size):
        seen = {worth(step, values) for step in expand(game.options(heap))}
        values.append(min(set(range(len(seen) + 1)) - seen) if seen else ended)
    return values


def assert_agrees(valuation, values, heaps):
    """The values are true, and the moves to some of them are the rule's own, each once."""
    for heap in heaps:
        assert valuation.value(heap) == values[heap], heap
        steps = list(distinct(expand(valuation.game.options(heap))))
        for target in {0, 1, values[heap] // 2, values[heap] + 1}:
            true = {(unordered(s.parts), s.label) for s in steps if worth(s, values) == target}
            found = [(unordered(s.parts), s.label) for s in valuation.moves_to(heap, target)]
            assert set(found) == true, (heap, target)
            assert len(found) == len(true) == valuation.count_moves_to(heap, target), (heap, target)
