"""Turn each form of a count into questions for its sources."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import brief, length
from grundy.engines.counting.offers import EVERY_HEAP, Columns
from grundy.ir.law_terms import all_of, any_of, compare, fold
from grundy.laws.law import coordinates
from grundy.planning.sizes import Box
from grundy.questions.counting.listing import Listing
from grundy.questions.counting.rows import by_columns
from grundy.questions.counting.selection import Census, Selection, Source, Tally, volume
from grundy.questions.counting.sources import Sources
from grundy.questions.counting.sums import Sums, from_census, with_total
from grundy.questions.table import short_period

# The heaps allowed, in ascending order, or None for all of the box.
Sizes = Sequence[int] | None
_LONGEST_ROW, _LONGEST_LISTED_ROW, _MOST_LISTED_ROWS = 100_000, 32, 1 << 24
_LONGEST_SERIES = 1 << 22


def of_one(sources: Sources, selection: Selection, sizes: Sizes, total: int | None) -> Tally:
    """Single components."""
    box, columns = selection.box, sources.columns
    if sizes is not None and sources.game.space.rows:
        allowed = (any_of(compare(x, "==", n) for n in sizes) for x in coordinates(len(box)))
        selection, sizes = selection._replace(where=all_of([*allowed, selection.where])), None
    if columns is not None and selection == Selection(box):
        return by_columns(columns, [box], total, sources.budget)
    if any(side[-1] < sources.game.space.first for side in box):
        return Tally(0, 0)
    if total is not None:
        adds_up = compare(fold("+", coordinates(len(box))), "==", total)
        selection = selection._replace(where=all_of([adds_up, selection.where]))
    if sizes is not None:
        return sources.scattered(sizes, "outcomes").tally(selection)
    return sources.answer(box, "outcomes", lambda source: source.tally(selection))


def of_sums(sources: Sources, box: Box, sizes: Sizes, sums: Sums) -> Tally:
    """Sums of several components."""
    budget, (heaps, total, unordered, _) = sources.budget, sums

    def together(source: Source) -> Tally:
        if length(heaps) > 8:
            raise Infeasible("")
        each = [source.sums(box, count, total, unordered) for count in heaps]
        return Tally(*map(sum, zip(*each, strict=True)))

    def without_total(source: Source) -> Census | Tally:
        try:
            return source.census(box)
        except Infeasible:
            with suppress(Infeasible):
                return together(source)
            raise

    def given_total(source: Source) -> Census | Tally:
        if not isinstance(source, Listing):
            return together(source)
        assert total is not None
        if total > _LONGEST_SERIES or (sizes is None and volume(box) > 4 * _LONGEST_SERIES):
            raise Infeasible(f"a total of {brief(total)} is too large to list its parts")
        return with_total(source.by_size(box), sums, budget)

    if any(side[-1] < sources.game.space.first for side in box):
        return sources.no_components(0 in heaps and not total)
    if total is not None and sizes is None and not unordered and _is_nim(sources, box, heaps):
        with suppress(Infeasible):
            return by_columns(Columns(2), (box * count for count in heaps), total, budget)
    ask = without_total if total is None else given_total
    if sizes is None:
        found = sources.answer(box, "values", ask)
    else:
        found = ask(sources.scattered(sizes, "values"))
    return found if isinstance(found, Tally) else from_census(found, sums, budget)


def of_rows(sources: Sources, side: range, sizes: Sizes, sums: Sums) -> Tally:
    """Positions that are each one row of heaps."""
    game, (heaps, total, unordered, _) = sources.game, sums
    columns = sources.columns
    if unordered and (columns is None or columns.heaps != EVERY_HEAP):
        raise BadInput(f"the rows of {game.name} are counted in order, so they can't be unordered")
    if columns is not None and sizes is None and not unordered and heaps[-1] <= _LONGEST_ROW:
        return by_columns(columns, ((side,) * count for count in heaps), total, sources.budget)
    if heaps[-1] > _LONGEST_LISTED_ROW or length(side) ** heaps[-1] > _MOST_LISTED_ROWS:
        raise Infeasible(f"so many rows of {game.name} would have to be listed, and can't be")
    found = [sources.no_components(0 in heaps and not total)]
    for count in filter(None, heaps):
        where = all_of(compare(x, "<=", y) for x, y in pairwise(coordinates(count)) if unordered)
        found.append(of_one(sources, Selection((side,) * count, where), sizes, total))
    return Tally(*map(sum, zip(*found, strict=True)))


def _is_nim(sources: Sources, box: Box, heaps: range) -> bool:
    """Whether each heap is known to be its own value, and they are few enough for a row."""
    if len(box) > 1 or heaps[-1] > _LONGEST_ROW or sources.game.space.valid is not None:
        return False
    period = short_period(sources.game, sources.budget)
    if period is None or period.saltus != period.length or period.end > _LONGEST_ROW:
        return False
    return list(period.run(range(period.end))) == list(range(period.end))
