"""Check a law of a compound's numbers at one position, against its numbers for the options."""

from functools import reduce
from itertools import chain

from grundy.core.convention import Convention, Race
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import length
from grundy.core.options import Parts, State, parts_of, unlabel
from grundy.core.stalling import patient_options
from grundy.laws.valuation import LawValuation
from grundy.planning.law_check import LawCheck

_OPTION_WORK = 5000
_MOST_OPTIONS = 5000
_SAMPLED = 100


class NumberCheck(LawCheck):
    def __init__(self, values: LawValuation, convention: Convention) -> None:
        super().__init__(values, 0, None)
        self.convention = convention

    def holds_at(self, position: State, most: int) -> bool | None:
        self.values.budget.check()
        self.work += 5 * _OPTION_WORK
        seen: set[int] = set()
        try:
            number = self.number((position,))
        except Infeasible:
            return None
        try:
            if self.gather(position, seen, min(most, _MOST_OPTIONS)):
                return self.convention.from_options(seen) == number
        except (Infeasible, BadInput):
            pass
        # Some options are enough to show a better move than the law allows for.
        if isinstance(self.convention.form, Race) and number:
            return None if self.convention.from_options(seen | {number - 1}) == number else False
        return False if seen and not number else None

    def number(self, parts: Parts) -> int:
        self.work += _OPTION_WORK
        cells = [self.values.cell(part) for part in parts]
        numbers = [cell for cell in cells if cell is not None and cell >= 0]
        if len(numbers) < len(cells) or not self.values.knows_values:
            raise Infeasible("the law gives no number there")
        return reduce(self.convention.plus, numbers) if numbers else 0

    def gather(self, position: State, seen: set[int], left: int) -> bool:
        """Add the numbers of some options to `seen`, and say whether those were all."""
        complete = True
        for labelled in patient_options(self.values.game, position, left):
            if left <= 0:
                return False
            option, left = unlabel(labelled)[1], left - 1
            if type(option) is not range:
                seen.add(self.number(parts_of(option)))
                continue
            heaps = list(option[: max(left, _SAMPLED)])
            if len(heaps) < length(option):
                spread = option[:: length(option) // _SAMPLED | 1]
                heaps, complete = [*chain(option[:_SAMPLED], spread, option[-_SAMPLED:])], False
            seen.update(self.number((heap,)) for heap in heaps)
            left -= len(heaps)
        return complete
