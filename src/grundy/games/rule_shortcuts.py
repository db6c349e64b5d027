"""The winning moves of a user's rule, without the checks and the tracing that most don't need."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from grundy.core import moves
from grundy.core.errors import BadInput, Infeasible, LimitMet
from grundy.core.options import Labelled, Option, Split, State, Step, distinct
from grundy.core.stalling import within_lines
from grundy.core.valuation import Shortcuts, Valuation
from grundy.engines.offers import Program

_MOST_OPTIONS = 4096
_MOST_LINES = 100_000
_SHORT_LOOP = 64
_FEW_OPTIONS = 16


class RuleShortcuts(Shortcuts):
    """At anything unusual these give None, and the checked options then say what is wrong."""

    def __init__(
        self,
        call: Callable[[State], Iterable[Option]],
        check: Callable[[State], State],
        checked: Callable[[Option, bool], Option],
        program: Program | None,
    ) -> None:
        self.call, self.check, self.checked, self.program = call, check, checked, program

    @cached_property
    def is_brief(self) -> bool:
        """Whether the rule has only short loops, so that it ends soon wherever it is called."""
        from grundy.ir import nodes as ir
        from grundy.ir.source import Opaque

        try:
            nodes = list(ir.walk(self.program.options().program)) if self.program else None
        except Opaque:
            return False
        laps = 1
        for node in nodes or ():
            match node:
                case ir.For(_, ir.Span(ir.Constant(start), ir.Constant(stop), ir.Constant())):
                    laps *= max(1, abs(stop - start))
                case ir.For() | ir.While():
                    return False
        return nodes is not None and laps <= _SHORT_LOOP

    def first_options(self, position: State) -> list[Option]:
        options = self.call(position)
        if type(options) is str:
            raise TypeError
        return [options] if type(options) is range else [*islice(options, _MOST_OPTIONS)]

    def few_options(self, position: State, values: Valuation) -> list[Option] | None:
        try:
            if values.patience is None or self.is_brief:
                options = self.first_options(position)
            else:
                options = next(within_lines(map(self.first_options, [position]), _MOST_LINES))
        except LimitMet:
            raise
        except (Exception, SystemExit):
            return None
        return options if len(options) < _MOST_OPTIONS else None

    def steps(self, options: list[Option], target: int, values: Valuation) -> list[Step] | None:
        check, value, known, found = self.check, values.value, values.at_hand, []
        if known and len(options) > _FEW_OPTIONS and set(map(type, options)) == {tuple}:
            with suppress(TypeError):  # the check below names what can't be hashed
                options = [option for option in options if known.get(option, target) == target]
        for option in options:
            label: Hashable = None
            if type(option) is Labelled:
                label, option = option.label, option.option
            if type(option) is int and option in known:
                if known[option] == target:
                    found.append(Step((option,), label))
            elif type(option) is Split:
                if values.leaves(parts := self.checked(option, True).parts, target):
                    found.append(Step(parts, label))
            elif type(option) not in (int, tuple) or check(option) is not option:
                return None
            elif value(option) == target:
                found.append(Step((option,), label))
        return found and [*distinct(found)]

    def proved_steps(self, position: State, target: int, values: Valuation) -> list[Step] | None:
        """For a brief rule whose options a proof has checked."""
        cell, found = values.proved_cell, []
        if cell is None or not self.is_brief:
            return None
        options = self.call(position)
        for option in (options,) if type(options) is range else options:
            label: Hashable = None
            if type(option) is Labelled:
                label, option = option.label, option.option
            if type(option) is not tuple and type(option) is not int:
                return None
            if cell(option) == target:
                found.append(Step((self.check(option),), label))
        return found if len(found) < 2 else [*distinct(found)]

    def winning_counts(
        self, positions: Sequence[State], total: int, values: Valuation
    ) -> list[int] | None:
        """As `proved_steps`, without making the steps."""
        cell, call, counts = values.proved_cell, self.call, []
        if cell is None or not self.is_brief:
            return None
        for position in positions:
            if (value := cell(position)) is None or value < 0:
                return None
            options, target, found = call(position), value ^ total, set[object]()
            for option in (options,) if type(options) is range else options:
                label, left = (
                    (option.label, option.option) if type(option) is Labelled else (None, option)
                )
                if type(left) is not tuple and type(left) is not int:
                    return None
                if cell(left) == target:
                    found.add((label, left))
            counts.append(len(found))
        return counts

    def moves_to(self, position: State, target: int, values: Valuation) -> list[Step] | None:
        if (steps := self.proved_steps(position, target, values)) is not None:
            return steps
        if not values.is_exact:
            return None
        # Listing all the options costs little where they are few, or have been listed before.
        if not (values.has_computed(position) if values.patience is None else self.is_brief):
            return None
        options = self.few_options(position, values)
        try:
            return None if options is None else self.steps(options, target, values)
        except (Infeasible, BadInput):
            return None

    def count(self, position: State, target: int, values: Valuation) -> int | None:
        if (steps := self.proved_steps(position, target, values)) is not None:
            return len(steps)
        if not values.is_exact or (options := self.few_options(position, values)) is None:
            return None
        try:
            if (steps := self.steps(options, target, values)) is not None:
                return len(steps)
            return moves.count_moves_to([self.checked(o, True) for o in options], target, values)
        except BadInput:
            return None

    def short_list(self, position: State, values: Valuation) -> list[Option] | None:
        options = self.few_options(position, values)
        try:
            return None if options is None else [self.checked(o, True) for o in options]
        except BadInput:
            return None
