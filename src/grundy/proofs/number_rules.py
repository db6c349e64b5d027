"""The rule by which a compound's numbers follow from the options', in terms that provers read."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from grundy.core.convention import Convention, Flags, Foreclosure, Race
from grundy.ir.arithmetic import TRUE, ZERO
from grundy.ir.law_terms import all_of, any_of, binary, compare, plus
from grundy.ir.nodes import Choice, Condition, Constant, Not, Number


class Demand(NamedTuple):
    """Where a position meets `given`, `some` option or `no` option meets `option`."""

    quantifier: Literal["some", "no"]
    words: str
    given: Condition
    option: Condition


def _among(number: Number, numbers: Sequence[int]) -> Condition:
    return any_of(compare(number, "==", n) for n in numbers)


def demands(convention: Convention, own: Number, option: Number, value: Number) -> Iterator[Demand]:
    """All that ties a position's number to its options'. `value` stands for any integer."""
    form, live = convention.form, compare(own, ">", 0)
    yield Demand("no", "can be made where the game has ended", compare(own, "==", 0), TRUE)
    if isinstance(form, Race):
        best = plus(own, -1)
        wins, best_wins = (
            compare(binary(n, "%", 2), "==", int(form.misere)) for n in (option, best)
        )
        shorter, longer = compare(option, "<", best), compare(option, ">", best)
        to_win, to_lose = (shorter, longer) if form.hurries else (longer, shorter)
        better = any_of(
            [all_of([best_wins, wins, to_win]), all_of([Not(best_wins), any_of([wins, to_lose])])]
        )
        yield Demand("no", f"is better than the {form.name} allows for", live, better)
        yield Demand("some", f"lowers the {form.name} by 1", live, compare(option, "==", best))
    elif isinstance(form, Flags):
        numbers = range(1, form.largest + 1)
        for place, goal in enumerate(form.goals):
            flagged = _among(own, [n for n in numbers if n - 1 >> place & 1])
            meets = _among(option, sorted(goal))
            yield Demand("no", "leads from P to P", all_of([live, Not(flagged)]), meets)
            yield Demand("some", "leads from N to P", flagged, meets)
        yield Demand("some", "can be made until the game has ended", live, TRUE)
    else:
        assert isinstance(form, Foreclosure)
        valued, ends = compare(own, ">=", form.first), compare(option, "==", 0)
        if not form.misere:
            yield Demand("no", "ends a component that has a value", valued, ends)
            yield Demand("some", "ends a component that has none", compare(own, "==", 1), ends)
        yield Demand("no", "keeps the value", valued, compare(option, "==", own))
        yield Demand("some", "can be made until the game has ended", live, TRUE)
        smaller = all_of([compare(form.first, "<=", value), compare(value, "<", own)])
        yield Demand("some", "reaches each smaller value", smaller, compare(option, "==", value))


def total(convention: Convention, parts: Sequence[tuple[Sequence[Number], Number]]) -> Number:
    """The number of an option, from the coordinates and the number of each of its parts."""
    if not parts:
        return ZERO
    empty = [
        all_of([compare(place[0], "==", 0), compare(cell, "==", 0)])
        if convention.is_short and len(place) == 1
        else any_of([])
        for place, cell in parts
    ]
    found = parts[0][1]
    for k, (_, cell) in enumerate(parts[1:], 1):
        joined = _plus(convention, found, cell)
        if convention.is_short:
            joined = Choice(empty[k], found, Choice(all_of(empty[:k]), cell, joined))
        found = joined
    return found


def _plus(convention: Convention, left: Number, right: Number) -> Number:
    if convention.plus in (min, max):
        return binary(left, "min" if convention.plus is min else "max", right)
    if isinstance(form := convention.form, Foreclosure):
        least = binary(left, "min", right)
        nim_sum = binary(plus(left, -form.first), "^", plus(right, -form.first))
        return Choice(compare(least, "<", form.first), least, plus(nim_sum, form.first))
    assert isinstance(form, Flags)
    # Every sum of numbers is among those of one component or of two.
    singles = range(form.largest + 1)
    numbers = sorted({*singles, *(convention.plus(a, b) for a in singles for b in singles)})
    found: Number = ZERO
    for number in numbers[1:]:
        ways = (
            all_of([compare(right, "==", b), _among(left, lefts)])
            for b in singles
            if (lefts := [a for a in numbers if convention.plus(a, b) == number])
        )
        found = Choice(any_of(ways), Constant(number), found)
    return found
