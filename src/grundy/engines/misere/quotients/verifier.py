"""The finite check, which shows that a candidate is right about every sum, or finds where not."""

from array import array
from bisect import bisect_right

from grundy.core.errors import Infeasible
from grundy.engines.misere.quotients import check_loops as loops
from grundy.engines.misere.quotients.candidates import LARGEST_ORDER, Candidate, least_sums
from grundy.engines.misere.quotients.check_loops import NEW, WORD_SHIFT, Check
from grundy.engines.misere.quotients.components import Components
from grundy.engines.misere.quotients.meter import STEPS_AT_ONCE, Meter, zeros
from grundy.engines.misere.quotients.monoid_loops import RECENT_SLOTS, Ints

_FIRST_RUN = 4


class Verifier:
    """Checks one candidate, once. After an exception it is of no further use."""

    def __init__(self, candidate: Candidate, components: Components, meter: Meter) -> None:
        self.candidate, self.components, self.meter = candidate, components, meter
        order = candidate.order
        width = (order - 1 >> WORD_SHIFT) + 1
        self.check = Check(
            order, candidate.table, width, zeros(order * width, "q"),
            zeros(len(candidate.classes) * width, "q"), zeros(order * order, "h"), zeros(order),
            zeros(RECENT_SLOTS * (3 + order)),
        )  # fmt: skip
        # The component that each step of the search added. There is no step 0.
        self.added_at = zeros(1)
        self.seen, self.found = zeros(order), zeros(order)
        self.everything = array("i", range(order))
        self.run = _FIRST_RUN
        for start in range(0, order, rows := STEPS_AT_ONCE // order):
            stop = min(order, start + rows)
            find = meter.loop(loops.find_partners, (stop - start) * order / 2)
            find(self.check, candidate.losing, start, stop)

    def least_failure(self, *, extensible: bool = False) -> list[int] | None:
        """The least sum that is labelled wrongly, with its last component first.

        Only an `extensible` check can go on to `extend`. Any other leaves out the contexts that
        the components to come can't make.
        """
        candidate, check = self.candidate, self.check
        failures, wanted = self._clashes()
        contexts = [self.everything] * len(wanted) if extensible else self._contexts(wanted)
        for component, within in zip(wanted, contexts, strict=True):
            if failures and component > min(failures)[0]:
                break
            if not self._add(component, within):
                found, scratch = zeros(len(self.added_at)), zeros(2 * check.order)
                trace = self.meter.loop(loops.least_failure, 20 * check.order)
                count = trace(check, candidate.classes, self.added_at, scratch, found)
                failures.append(list(found[:count]))
                break
        return min(failures, default=None)

    def extend(self, stop: int) -> bool:
        """Give classes to a few more components below `stop`. False if the next one has none."""
        candidate, check = self.candidate, self.check
        start = len(candidate.classes)
        stop, steps = self._run_from(start, stop, self.run, 4 * check.order)
        classes = array("i", candidate.classes) + zeros(stop - start)
        check.stuck.extend(zeros(max(0, stop * check.width - len(check.stuck)), "q"))
        end = self.meter.loop(loops.extend, steps)(
            check, self.components.options, candidate.plain, classes, start, stop, self.seen,
            self.found,
        )  # fmt: skip
        candidate.classes.extend(classes[start:end])
        self.run = 2 * (end - start) + _FIRST_RUN
        if end == stop:
            return True
        if classes[end] < 0 or not self._add(end, self.everything, classes[end]):
            return False
        candidate.classes.append(classes[end])
        return True

    def _clashes(self) -> tuple[list[list[int]], list[int]]:
        """The sums that move from P to P, and the components that are stuck in some new way."""
        candidate, check, components = self.candidate, self.check, self.components
        count, start = len(candidate.classes), 0
        stuck_before, verdicts = zeros(check.order * check.width, "q"), zeros(count)
        while start < count:
            stop, steps = self._run_from(start, count, count, check.order * check.width // 8)
            self.meter.loop(loops.find_stuck, steps)(
                check, components.options, candidate.plain, candidate.classes, start, stop,
                self.seen, self.found, stuck_before, verdicts,
            )  # fmt: skip
            start = stop
        failures = [
            sorted([component, *candidate.least_sum(context)], reverse=True)
            for component, context in enumerate(verdicts)
            if context >= 0
        ]
        return failures, [component for component in range(count) if verdicts[component] == NEW]

    def _run_from(self, start: int, stop: int, most: int, steps_each: int) -> tuple[int, int]:
        """The end of a run of components that is a bounded piece of work, and its steps."""
        sizes, stop = self.components.sizes, min(stop, start + most)
        stop = min(stop, start + 1 + STEPS_AT_ONCE // (max(sizes[start:stop]) + steps_each + 1))
        return stop, sum(sizes[start:stop]) + (stop - start) * steps_each

    def _contexts(self, wanted: list[int]) -> list[Ints]:
        """For each component, the submonoid that it and the later ones generate."""
        candidate = self.candidate
        backwards = array("i", [candidate.classes[component] for component in reversed(wanted)])
        sums, order = least_sums(candidate.plain, backwards, self.meter)
        found: list[Ints] = []
        for place in range(len(wanted)):
            size = bisect_right(sums.last, place, 1, order)
            found.append(found[-1] if found and len(found[-1]) == size else sums.element[:size])
        return found[::-1]

    def _add(self, component: int, contexts: Ints, x: int | None = None) -> bool:
        """Put any number of copies of a component on the sums so far. False if one then fails."""
        check, loop, order = self.check, self.meter.loop, self.check.order
        x = self.candidate.classes[component] if x is None else x
        if loop(loops.adds_nothing, order)(check, component, x):
            return True
        first, sources = True, order - check.touched.count(0)
        while True:
            step = len(self.added_at)
            if step > LARGEST_ORDER:
                raise Infeasible("the finite check takes too many steps")
            spread = loop(loops.spread, (sources + 4) * len(contexts) + 3 * order)
            if not spread(check, component, x, contexts, step, first):
                return True
            self.added_at.append(component)
            if loop(loops.has_failed, order)(check):
                return False
            first, sources = False, check.touched.count(step)
