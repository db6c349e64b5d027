"""The options of one component of a compound, sorted by their numbers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import cast

from grundy.core import moves
from grundy.core.allowance import Allowance
from grundy.core.convention import Convention
from grundy.core.errors import Infeasible
from grundy.core.integers import brief, length
from grundy.core.options import (
    Labelled,
    Option,
    Parts,
    Split,
    State,
    Step,
    distinct,
    expand,
    unlabel,
)
from grundy.core.stalling import patient_options
from grundy.core.valuation import Valuation
from grundy.planning.numbered import Numbered

_OPTION_WORK = 3000
_LONGEST_LISTED = 2000
# A long range is asked how many of its heaps have each number below this.
_SMALL_NUMBERS = 64
_SAMPLED_HEAPS = 1000


class Numbers:
    """A valuation of single components, extended to the parts that a move leaves."""

    def __init__(self, valuation: Valuation, convention: Convention, patience: int | None) -> None:
        self.valuation, self.plus = valuation, convention.plus
        self.budget, self.patience = valuation.budget, patience

    def of(self, parts: Parts) -> int:
        numbers = cast(Iterable[int], map(self.valuation.value, parts))
        return reduce(self.plus, numbers) if parts else 0

    def options(self, position: State) -> Iterable[Option]:
        return patient_options(self.valuation.game, position, self.patience)

    def leaves(self, parts: Parts, target: int) -> bool:
        return self.of(parts) == target

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        return self.valuation.heaps_with(value, span)

    def count_with(self, value: int, span: range) -> int:
        return self.valuation.count_with(value, span)


class SortedOptions:
    """`counts` has the number of moves to each number. `shortfall` says why some may be missing."""

    def __init__(self, numbers: Numbers, position: State, allowance: Allowance) -> None:
        self.numbers, self.allowance = numbers, allowance
        self.shortfall: Infeasible | None = None
        self.listed: dict[int, list[Step]] = {}
        self.spans: list[Option] = []
        try:
            for step in distinct(expand(self.short_options(position))):
                self.listed.setdefault(numbers.of(step.parts), []).append(step)
        except Infeasible as error:
            self.shortfall = error
            self.add_far_splits(position)
        self.counts = {number: len(steps) for number, steps in self.listed.items()}
        if self.spans:
            self.count_spans(numbers.of((position,)))

    def short_options(self, position: State) -> Iterator[Option]:
        patience = self.numbers.patience
        for count, labelled in enumerate(self.numbers.options(position)):
            option = unlabel(labelled)[1]
            size = length(option) if type(option) is range else 1
            if size > _LONGEST_LISTED:
                self.spans.append(labelled)
                continue
            self.allowance.spend(_OPTION_WORK * size)
            if size > 1 or not count % 256:
                self.numbers.budget.check()
                if self.allowance.left <= 0 or (patience is not None and count > patience):
                    raise Infeasible(f"only {count:,} options of a component were looked at")
            yield labelled

    def add_far_splits(self, position: State) -> None:
        """The move that lowers a suspense by 1 may be one of very few, among very many."""
        numbers, values = self.numbers, self.numbers.valuation
        assert isinstance(values.game, Numbered)
        if values.game.convention.plus is max and self.allowance.left > 0:
            with suppress(Infeasible):
                for step in values.game.splits_with(position, values, numbers.of((position,)) - 1):
                    if step not in (steps := self.listed.setdefault(numbers.of(step.parts), [])):
                        steps.append(step)

    def count_spans(self, own: int) -> None:
        numbers = self.numbers
        spans = [moves.ascending(unlabel(labelled)[1]) for labelled in self.spans]
        sampled = (h for s in spans for h in (*s[:_SAMPLED_HEAPS], *s[-_SAMPLED_HEAPS:]))
        left = sum(map(length, spans))
        with suppress(Infeasible):
            likely = sorted({numbers.of((heap,)) for heap in sampled})[:_SMALL_NUMBERS]
            for number in dict.fromkeys([max(0, own - 1), *likely, *range(_SMALL_NUMBERS)]):
                if left and (found := sum(numbers.count_with(number, span) for span in spans)):
                    self.counts[number] = moves.count_moves_to(self.among(number), number, numbers)
                    left -= found
        if left and length(max(spans, key=length)) * _OPTION_WORK < self.allowance.left / 16:
            self.list_spans()
        elif left:
            self.shortfall = Infeasible(f"{brief(left)} options of a component were not looked at")

    def list_spans(self) -> None:
        earlier = [step for steps in self.listed.values() for step in steps]
        spans, self.spans, self.listed = self.spans, [], {}
        for count, step in enumerate(distinct([*earlier, *expand(spans)])):
            if not count % 256:
                self.allowance.spend(256 * _OPTION_WORK)
                self.numbers.budget.check()
            self.listed.setdefault(self.numbers.of(step.parts), []).append(step)
        self.counts = {number: len(steps) for number, steps in self.listed.items()}

    def among(self, number: int) -> list[Option]:
        """Options that hold every move to a number."""
        steps = self.listed.get(number, ())
        return [*(Labelled(step.label, Split(*step.parts)) for step in steps), *self.spans]

    def steps_to(self, number: int) -> Iterable[Step]:
        if not self.spans:
            return self.listed[number]
        return moves.moves_to(self.among(number), number, self.numbers)
