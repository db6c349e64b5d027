"""The built-in game that a rule has been shown to be, and its values with the rule's own moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from grundy.core import moves
from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import brief
from grundy.core.options import Option, Parts, State, Step
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.valuation import Valuation
from grundy.core.values import Value
from grundy.engines.codes.code import Code
from grundy.engines.heaps.maximum_nim import fraction_taken
from grundy.engines.takes.amounts import Amounts
from grundy.games.nim import Nim
from grundy.games.subtraction import AllBut
from grundy.games.take_and_break import TakeAndBreak
from grundy.games.take_range import take_game
from grundy.ir.expression import Expression
from grundy.ir.heap_moves import Reach
from grundy.planning import costs
from grundy.planning.one_heap import HeapRule
from grundy.proofs.recognition import Excluded, Recognised, Shape, recognise

# Below this heap the rule lists its own moves, in its own order.
_LISTED_BELOW = 100
_PATIENCE = 50_000
_MOST_NAMED = 8


class Twin(NamedTuple):
    game: Ruleset
    recognised: Recognised
    labelled: bool

    def explained(self, evidence: Evidence) -> Evidence:
        return evidence._replace(source=f"the rule is {self.game.name}; {evidence.source}")

    def valuation(self, rule: Ruleset, values: Valuation, evidence: Evidence) -> Valuation:
        return _Borrowed(rule, self, values, self.explained(evidence))


def twin_of(rule: HeapRule, allowance: Allowance) -> Twin | None:
    labelled = any(family.label is not None for family in rule.families)
    if (found := recognise(*rule, allowance)) is not None:
        return Twin(_game(found.game), found, labelled)
    with suppress(Infeasible):
        if parts := fraction_taken(Reach(*rule)):
            most = f"n//{parts}"
            amounts = Amounts(spans=((Expression("1"), Expression(most, variable=True)),))
            shapes: dict[Shape, list[tuple[int, int | None]]] = {Shape(1, 0): [(1, None)]}
            return Twin(
                take_game(f"take:1..{most}", amounts), Recognised(amounts, shapes), labelled
            )
    return None


def _game(found: Amounts | Excluded | Code) -> Ruleset:
    if isinstance(found, Amounts):
        return take_game(f"the subtraction game {_listed(found)}", found)
    if isinstance(found, Excluded):
        name = f"the game of taking all but {_listed(found.amounts)}"
        return Nim("Nim") if found.amounts == Amounts() else AllBut(name, found.amounts)
    first, *rest = (f"{sum(1 << k for k in d.counts):X}" for d in found.digits + found.cycle)
    tail = f"({rest.pop()})" if found.cycle else ""
    kind = "octal" if found.most_parts <= 2 else "hexadecimal"
    return TakeAndBreak(f"the {kind} game {first}.{''.join(rest)}{tail}", found)


def _listed(amounts: Amounts) -> str:
    ends = sorted([*((n, n) for n in amounts.constants), *((a(), b()) for a, b in amounts.spans)])
    items = [brief(a) if a == b else f"{brief(a)}..{brief(b)}" for a, b in ends[:_MOST_NAMED]]
    return f"{{{', '.join(items + ['...'] * (len(ends) > _MOST_NAMED))}}}"


class _Borrowed(Valuation):
    def __init__(self, rule: Ruleset, twin: Twin, values: Valuation, evidence: Evidence) -> None:
        super().__init__(rule, values.budget, evidence)
        self.twin, self.theirs = twin, values
        self.total, self.period = values.total, values.period

    def covers(self, position: State) -> bool:
        return type(position) is int and position >= 0 and self.theirs.covers(position)

    def covered_values(self, positions: Sequence[State]) -> Sequence[Value] | None:
        if {*map(type, positions)} - {int} or min(positions, default=0) < 0:
            return None
        return self.theirs.covered_values(positions)

    def value(self, position: int) -> Value:
        return self.theirs.value(position)

    def values(self, positions: Sequence[int]) -> Sequence[Value]:
        return self.theirs.values(positions)

    def run(self, span: range) -> Sequence[int]:
        return self.theirs.run(span)

    def leaves(self, parts: Parts, target: int) -> bool:
        return self.theirs.leaves(parts, target)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        return self.theirs.heaps_with(value, span)

    def count_with(self, value: int, span: range) -> int:
        return self.theirs.count_with(value, span)

    def reason(self, position: int) -> str:
        return self.theirs.reason(position)

    def listing(self, heap: int) -> Iterator[Option] | None:
        """The rule's options, where only it can say how they are written."""
        if heap >= _LISTED_BELOW and not self.twin.labelled:
            return None
        self.patience = None if heap < costs.HUGE_POSITION else _PATIENCE
        return iter(patient_options(self.game, heap, self.patience))

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        if (options := self.listing(position)) is not None:
            yield from moves.moves_to(options, target, self)
            return
        for step in self.theirs.moves_to(position, target):
            heaps = tuple(filter(None, step.parts))
            for empty in self.twin.recognised.paddings(position - sum(heaps), len(heaps)):
                yield Step((0,) * empty + heaps)

    def count_moves_to(self, position: int, target: int) -> int | None:
        if (options := self.listing(position)) is not None:
            return moves.count_moves_to(options, target, self)
        if self.twin.recognised.is_one_to_one:
            return self.theirs.count_moves_to(position, target)
        count = sum(1 for _ in islice(self.moves_to(position, target), _PATIENCE))
        return count if count < _PATIENCE else None
