"""CPython, the interpreter and compiled code agree on random rules."""

from array import array
from collections import Counter
from contextlib import suppress

import pytest

from grundy.core.cells import NO_POSITION, UNKNOWN
from grundy.engines.rules.kernel import GapKernel, RuleKernel, Stop
from grundy.engines.rules.listing import OptionLister
from grundy.ir.interpreter import Interpreter
from grundy.ir.lift import Opaque, lift, lift_predicate
from tests.ir import evaluators as by
from tests.ir.random_rules import RuleWriter


def lifted_rules(seeds):
    for seed in seeds:
        coordinates = 1 + seed % 2
        text = RuleWriter(seed, coordinates).source()
        module = by.module_of(text)
        with suppress(Opaque):
            lifted = lift(module["game"], {}, coordinates)
            positions = [(n, n * 5 % 7)[:coordinates] for n in range(14)]
            if "range(" not in text.rpartition("def game")[2]:
                positions += [(2**40 + 1, 3)[:coordinates], (2**63 - 1, 2**33)[:coordinates]]
            yield text, module, lifted, positions


def test_the_interpreter_does_what_python_does():
    seen = Counter()
    for text, module, lifted, positions in lifted_rules(range(150)):
        interpreter = Interpreter(*lifted)
        for position in positions:
            found = by.by_interpreter(interpreter, position)
            seen[found if isinstance(found, str) else "options"] += 1
            if found != by.UNKNOWABLE:
                assert found == by.by_python(module["game"], position), (position, text)
    assert seen["options"] > 800 and seen[by.RAISES] > 200 > seen[by.UNKNOWABLE] > 0


def test_a_compiled_listing_is_what_python_yields():
    listed = 0
    for text, module, lifted, positions in lifted_rules(range(200, 220)):
        lister = OptionLister(lifted)
        for position in positions:
            if (found := by.by_lister(lister, position)) != by.UNKNOWABLE:
                assert found == by.by_python(module["game"], position), (position, text)
                listed += 1
    assert listed > 80


@pytest.mark.parametrize("ended", [0, 1])
def test_a_compiled_table_holds_the_mex_of_what_python_yields(ended):
    filled = 0
    for _, module, lifted, (position, *_) in lifted_rules(
        range(300 + 20 * ended, 310 + 20 * ended)
    ):
        shape = (70,) if len(position) == 1 else (9, 6)
        filled += by.check_table(RuleKernel(lifted, ended), module["game"], shape, ended)
    assert filled > 100


def test_compiled_gaps_are_where_the_predicate_is_false():
    seen = Counter()
    for seed in range(400, 410):
        test = by.module_of(RuleWriter(seed, 2).source())["test"]
        with suppress(Opaque):
            kernel, cells = GapKernel(lift_predicate(test, {}, 2)), array("i", [UNKNOWN]) * 35
            for index in range(35):
                if (
                    kernel.fill(memoryview(cells), (5, 7), index, index + 1, by.FUEL)[0]
                    == Stop.DONE
                ):
                    assert cells[index] == (UNKNOWN if test(*divmod(index, 7)) else NO_POSITION)
                    seen[cells[index]] += 1
    assert seen[UNKNOWN] > 20 and seen[NO_POSITION] > 20
