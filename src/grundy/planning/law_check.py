"""Check a law at one position: its value there must be the mex of its values for the options."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import length
from grundy.core.moves import ascending
from grundy.core.options import WIN, Parts, State, parts_of, unlabel
from grundy.core.stalling import patient_options
from grundy.core.valuation import MoveFinder
from grundy.core.values import INSTANT_WIN, POSITIVE, Value
from grundy.ir.lift import Lifted
from grundy.laws.valuation import LawValuation
from grundy.planning.reached import Reached

if TYPE_CHECKING:
    from grundy.planning.compiled_options import CompiledOptions

_OPTION_WORK, _VALUE_WORK, _COUNT_WORK = 4000, 1000, 20_000
# More options than this are listed by compiled code, where there is any.
_MOST_INTERPRETED = 300
# Once compiled code has had to take over this often, it takes over sooner.
_MOST_IN_VAIN = 64
_COMPILED_GAIN = 20
_SHORT_RANGE = 200
_FEW_VALUES, _VALUES_SOUGHT = 64, 8


class LawCheck:
    """`ended` is the value of a position with no move. `work` counts what the checks have cost."""

    def __init__(self, values: LawValuation, ended: int, lifted: Lifted | None) -> None:
        self.values, self.ended, self.lifted = values, ended, lifted
        self.work = self.interpreted_in_vain = 0

    @cached_property
    def compiled(self) -> CompiledOptions | None:
        if self.lifted is None:
            return None
        from grundy.planning.compiled_options import CompiledOptions

        return CompiledOptions(self.lifted, self.values, adds=not self.ended)

    def holds_at(self, position: State, most: int) -> bool | None:
        """None where that takes more than `most` options, or the law or the rule has no answer."""
        self.values.budget.check()
        self.work += 5 * _OPTION_WORK
        try:
            value = self.values.value(position)
            sought = value if isinstance(value, int) else 0
            patience = _MOST_INTERPRETED
            if self.interpreted_in_vain > _MOST_IN_VAIN:
                patience //= 10
            if self.lifted is None:
                patience = min(most, max(most // _COMPILED_GAIN, 10 * _MOST_INTERPRETED))
            reached, ran_out = self.listed(position, sought, patience)
            if ran_out and most > patience and self.compiled is not None:
                reached = Reached(sought)
                self.interpreted_in_vain += 1
                self.work += self.compiled.fill(reached, position, most)
            return self.judge(position, value, reached, most)
        except (Infeasible, BadInput):
            return None

    def listed(self, position: State, sought: int, patience: int) -> tuple[Reached, bool]:
        """The options as the game gives them, and whether they are more than `patience`."""
        reached, valued, left = Reached(sought), True, patience
        try:
            for labelled in patient_options(self.values.game, position, patience):
                self.work += _OPTION_WORK
                option, left = unlabel(labelled)[1], left - 1
                if type(option) is range:
                    reached.spans += [ascending(option)] if option else []
                elif option is WIN:
                    reached.wins = True
                else:
                    valued &= self.add(reached, parts_of(option))
                reached.any_move |= option != range(0)
                if reached.wins or reached.move is not None or left < 0:
                    return reached, reached.move is None and not reached.wins
                if not left % 256:
                    self.values.budget.check()
        except Infeasible:
            self.work += left * _OPTION_WORK
            return reached, True
        reached.complete = valued
        return reached, False

    def add(self, reached: Reached, parts: Parts) -> bool:
        """Note the value of an option, and return whether the law gives it one."""
        self.work += _VALUE_WORK * len(parts)
        try:
            if self.values.knows_values:
                value = self.values.sum_value(parts)
            else:
                value = 0 if self.values.leaves(parts, 0) else POSITIVE
        except Infeasible:
            return False
        reached.values.add(value)
        if value == reached.sought:
            reached.move = parts
        return True

    def open_spans(self, reached: Reached, most: int) -> None:
        """List the ranges that are short, or that the law can't count in. Sample those too long."""
        spans, reached.spans = reached.spans, []
        for span in spans:
            if span[_SHORT_RANGE:]:
                with suppress(Infeasible):
                    self.work += _COUNT_WORK
                    if self.values.count_with(reached.sought, span):
                        reached.move = (next(self.values.heaps_with(reached.sought, span)),)
                    reached.spans.append(span)
                    continue
            if length(span) > max(most // 4, _SHORT_RANGE):
                span, reached.complete = span[:: length(span) // _SHORT_RANGE | 1], False
            most -= length(span)
            for heap in span:
                if reached.move is not None:
                    return
                reached.complete &= self.add(reached, (heap,))

    def judge(self, position: State, value: Value, reached: Reached, most: int) -> bool | None:
        if reached.wins:
            return value is INSTANT_WIN or value is POSITIVE
        if value is INSTANT_WIN:
            return False if reached.complete else None
        if self.ended and reached.complete and not reached.any_move:
            return value is POSITIVE
        if reached.move is None:
            self.open_spans(reached, most)
        move = reached.move
        if move is None and not reached.complete:
            move = self.found_move(position, reached.sought)
        if value is POSITIVE:
            # P-positions may be too scarce to meet by chance, so try the one that this relies on.
            return move is not None and all(self.stands(part, most) for part in move)
        if move is not None or not isinstance(value, int):
            return move is None
        if reached.complete and value > len(reached.values) + sum(map(length, reached.spans)):
            return False
        return all(self.has(position, reached, target) for target in self.targets(value, reached))

    def stands(self, part: State, most: int) -> bool:
        is_p = self.values.value(part) == 0
        return not is_p or self.holds_at(part, min(most, _MOST_INTERPRETED)) is not False

    def found_move(self, position: State, target: int) -> Parts | None:
        """A move by the game's own way of finding them. Raises Infeasible if it has none."""
        if self.values.game.offer(MoveFinder) is None:
            raise Infeasible("there are too many options")
        self.work += 50 * _COUNT_WORK
        step = next(self.values.moves_to(position, target), None)
        return None if step is None else step.parts

    def has(self, position: State, reached: Reached, target: int) -> bool:
        if target in reached.values:
            return True
        self.work += _COUNT_WORK * len(reached.spans)
        if any(self.values.count_with(target, span) for span in reached.spans):
            return True
        return not reached.complete and self.found_move(position, target) is not None

    def targets(self, value: int, reached: Reached) -> Iterator[int]:
        """The smaller values to look for: all, or else some, with those next to a range."""
        if value <= _FEW_VALUES or (reached.complete and not reached.spans):
            yield from range(value)
            return
        few = range(_VALUES_SOUGHT)
        yield from chain(few, (value - 1 - k for k in few), (value * k // len(few) for k in few))
        for span in reached.spans[:_FEW_VALUES]:
            for heap in span[0] - 1, span[0] + 1, span[-1] - 1, span[-1] + 1:
                if heap >= 0 and 0 <= (cell := self.values.cell(heap) or 0) < value:
                    yield cell
