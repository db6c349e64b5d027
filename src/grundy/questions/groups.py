"""The components of one game in a sum, valued together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import NamedTuple, TypeVar

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import length
from grundy.core.moves import ascending
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import MOST_PARTS, Copies, Each, Term, Unlisted, chunks, few_copies
from grundy.core.valuation import LONGEST_LISTED_RANGE, Valuation
from grundy.core.values import Quantity, Value
from grundy.planning.planner import Planner
from grundy.planning.queries import PositionQuery

Item = TypeVar("Item")
_MANY_COMPONENTS = 256
# Seconds of counting moves: before its pace is judged, and the most that may then be left.
_TRIAL, _LONGEST_COUNT = 0.5, 10.0


class Group(NamedTuple):
    """Terms of one game, with a valuation and a value for each.

    The value of `copies` is that of one copy, and the value of `each` is that of all its cells.
    """

    game: Ruleset
    positions: Sequence[Term]
    valuations: Sequence[Valuation]
    values: Sequence[Value]
    # Where some terms are runs: the number of components before each term, and in all.
    starts: Sequence[int] | None = None

    @property
    def is_uniform(self) -> bool:
        return self.valuations.count(self.valuations[0]) == len(self.valuations)

    def summands(self, tame: bool = False) -> Sequence[Value]:
        """Values with the same sum. With `tame`, none, one or more are above 1, as in the group."""
        if self.starts is None:
            return self.values
        found: list[Value] = []
        large = 0
        for term, valuation, value in zip(*self[1:4], strict=True):
            found += [value] * (few_copies(term.size) if type(term) is Copies else 1)
            if tame and large < 2 and type(term) is Each:
                large = term.size - sum(_cells_with(small, term, valuation) for small in (0, 1))
                found += [2, 2] * (large > 1)
        return found


def _cells_with(value: int, box: Each, valuation: Valuation) -> int:
    if len(box.sides) == 1:
        return valuation.count_with(value, ascending(box.sides[0]))
    return valuation.values(tuple(Unlisted((box,), box.size))).count(value)


def evaluate(
    planner: Planner, parts: Sequence[State], of: Quantity, alone: bool, evidence: set[Evidence]
) -> Group:
    """Value some components, and add what that rests on to `evidence`."""
    if type(parts) is not Unlisted:
        return _listed(planner, parts, of, alone, evidence)
    try:
        return _unlisted(planner, parts, evidence)
    except Infeasible:
        if parts.size > MOST_PARTS:
            raise
    return _listed(planner, tuple(parts), of, alone, evidence)


def _listed(
    planner: Planner, positions: Sequence[State], of: Quantity, alone: bool, evidence: set[Evidence]
) -> Group:
    space, count = planner.workspace, len(positions)
    if count == 1:
        valuation, source, _ = planner.value(PositionQuery(positions[0], of, alone))
        evidence.add(source)
        return Group(space.game, positions, [valuation], [valuation.value(positions[0])])
    while True:
        if (total := space.total) and (values := total.covered_values(positions)) is not None:
            evidence.add(planner.value(PositionQuery(positions[0], of, alone)).evidence)
            return Group(space.game, positions, [total] * count, values)
        from grundy.planning.sharing import plan_all

        if found := plan_all(planner, positions, of):
            break
    evidence.update(valued.evidence for valued in found.values())
    known = {position: valued.valuation.value(position) for position, valued in found.items()}
    valuations = [found[position].valuation for position in positions]
    return Group(space.game, positions, valuations, [*map(known.__getitem__, positions)])


def _unlisted(planner: Planner, parts: Unlisted, evidence: set[Evidence]) -> Group:
    """A box is planned for at its greatest cell."""
    tops = [
        t.greatest if type(t) is Each else t.position if type(t) is Copies else t
        for t in parts.terms
    ]
    game, _, valuations, known, _ = _listed(planner, tops, "values", False, evidence)
    values = list(known)
    for number, (term, valuation) in enumerate(zip(parts.terms, valuations, strict=True)):
        if not number % 64:
            valuation.budget.check()
        if type(term) is Each:
            values[number] = valuation.box_value(term)
            if not isinstance(values[number], int):
                raise Infeasible(f"some component of {term!r:.80} has no finite value")
    # Where play has cycles, all the winning moves must be put in order.
    if any(v.meets_cycles(top) for v, top in dict(zip(valuations, tops, strict=True)).items()):
        raise parts.too_many()
    return Group(game, parts.terms, valuations, values, parts.starts)


def paced(components: Sequence[Item], budget: Budget) -> Iterator[Item]:
    """Each in turn. With no time limit, raises Infeasible once the rest would take too long."""
    is_judged = budget.time_limit is None and len(components) >= _MANY_COMPONENTS
    began = budget.processor_seconds() if is_judged else 0
    for done, component in enumerate(components, 1):
        budget.check()
        yield component
        spent = budget.processor_seconds() - began if is_judged and not done % 16 else 0
        if spent > _TRIAL and spent * (len(components) - done) > _LONGEST_COUNT * done:
            raise Infeasible("the moves of so many components would take too long to count")


def disjoint(spans: list[range]) -> Iterator[tuple[range, int]]:
    """Ranges of step 1 as pieces that do not overlap, with the number that cover each."""
    changes = Counter(span.start for span in spans)
    changes.subtract(span.stop for span in spans)
    depth = 0
    for start, stop in pairwise(sorted(changes)):
        if depth := depth + changes[start]:
            yield range(start, stop), depth


def hopeful(box: Each, valuation: Valuation, total: int | None) -> Iterator[int]:
    """The places in a box, less those that are seen to have no move that changes it by `total`."""
    side = box.sides[0]
    if total and box.sides[1:] and (places := valuation.hopeful_places(box, total)) is not None:
        yield from places
        return
    if total and len(box.sides) == 1 and valuation.winning_count_in(side[:0], total) is not None:
        pending = [side]
        while pending:
            valuation.budget.check()
            if valuation.winning_count_in(ascending(piece := pending.pop()), total):
                if half := length(piece) // 2:
                    pending += [piece[half:], piece[:half]]
                else:
                    yield (piece[0] - side[0]) // side.step
        return
    yield from hopeful_among(box.listed(), valuation, total, min(box.size, LONGEST_LISTED_RANGE))
    if box.size > LONGEST_LISTED_RANGE:
        raise Infeasible(f"only the first {LONGEST_LISTED_RANGE:,} of {box!r:.80} were looked at")


def hopeful_among(
    positions: Iterator[State], valuation: Valuation, total: int | None, count: int
) -> Iterator[int]:
    def pieces() -> Iterator[Iterator[int]]:
        start = 0
        for chunk in chunks(positions):
            valuation.budget.check()
            places = range(start, min(start := start + len(chunk), count))
            counts = valuation.winning_counts(chunk, total) if total else None
            yield iter(places) if counts is None else compress(places, counts)
            if start >= count:
                return

    return chain.from_iterable(pieces())
