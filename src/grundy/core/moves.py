"""Find and count the options of a given value, without writing ranges out."""

from collections.abc import Hashable, Iterable, Iterator
from math import gcd
from typing import Protocol

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.options import WIN, Option, Parts, Step, distinct, parts_of, unlabel
from grundy.core.unlisted import size_of

_SHORT_RANGE = 64
_MOST_OVERLAPS = 100_000


class Values(Protocol):
    """What finding moves needs of a valuation."""

    budget: Budget
    patience: int | None

    def leaves(self, parts: Parts, target: int) -> bool: ...
    def heaps_with(self, value: int, span: range) -> Iterator[int]: ...
    def count_with(self, value: int, span: range) -> int: ...


def moves_to(options: Iterable[Option], target: int, values: Values) -> Iterator[Step]:
    def steps() -> Iterator[Step]:
        for found in _candidates(options, target, values):
            if isinstance(found, Step):
                yield found
            else:
                label, span = found
                yield from (Step((heap,), label) for heap in values.heaps_with(target, span))

    return distinct(steps())


def count_moves_to(options: Iterable[Option], target: int, values: Values) -> int:
    steps: list[Step] = []
    spans: dict[Hashable, list[range]] = {}
    for found in _candidates(options, target, values):
        if isinstance(found, Step):
            steps.append(found)
        else:
            spans.setdefault(found[0], []).append(found[1])

    def in_a_span(step: Step) -> bool:
        heap = step.parts[0] if size_of(step.parts) == 1 else None
        return type(heap) is int and any(heap in span for span in spans.get(step.label, ()))

    return sum(not in_a_span(step) for step in distinct(steps)) + sum(
        sign * values.count_with(target, span)
        for overlapping in spans.values()
        for sign, span in _inclusion_exclusion(_merged(overlapping))
    )


def _candidates(
    options: Iterable[Option], target: int, values: Values
) -> Iterator[Step | tuple[Hashable, range]]:
    """The steps that reach the target, and the long ranges that have yet to be asked."""
    for listed, labelled in enumerate(options, 1):
        if not listed % 16:
            values.budget.check()
            if values.patience is not None and listed > values.patience:
                raise Infeasible(f"the position has more than {values.patience:,} options")
        label, option = unlabel(labelled)
        if option is WIN:
            yield Step((), label, wins=True)
        elif type(option) is not range:
            if values.leaves(parts := parts_of(option), target):
                yield Step(parts, label)
        elif length(option) > _SHORT_RANGE:
            yield label, ascending(option)
        else:
            yield from (Step((heap,), label) for heap in option if values.leaves((heap,), target))


def ascending(span: range) -> range:
    return span if span.step > 0 else span[::-1]


def intersect(left: range, right: range) -> range:
    """The numbers in both of two ascending ranges."""
    common = gcd(left.step, right.step)
    if (right.start - left.start) % common:
        return range(0)
    cycle = right.step // common
    steps = (right.start - left.start) // common * pow(left.step // common, -1, cycle) % cycle
    member, step = left.start + steps * left.step, left.step * cycle
    least = max(left.start, right.start)
    return range(least + (member - least) % step, min(left.stop, right.stop), step)


def _merged(spans: list[range]) -> list[range]:
    """Join the ranges that lie on one progression and touch."""
    merged: list[range] = []
    for span in sorted(spans, key=lambda span: (span.step, span.start % span.step, span.start)):
        last = merged[-1] if merged else None
        if last is not None and last.step == span.step and span.start in last:
            merged[-1] = range(last.start, max(last.stop, span.stop), last.step)
        else:
            merged.append(span)
    return merged


def _inclusion_exclusion(spans: list[range]) -> list[tuple[int, range]]:
    """Signed ranges that cover each number of the union exactly once."""
    if all(span.step == 1 for span in spans):
        return [(1, span) for span in spans]
    terms: list[tuple[int, range]] = []
    for span in spans:
        overlaps = [(-sign, both) for sign, term in terms if (both := intersect(term, span))]
        terms += [(1, span), *overlaps]
        if len(terms) > _MOST_OVERLAPS:
            raise Infeasible("too many stepped ranges overlap")
    return terms
