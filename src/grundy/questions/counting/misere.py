"""Counts in misère play: of single components by their law, and of sums by a quotient."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from grundy.core.cells import NO_POSITION, cell_for
from grundy.core.errors import BadInput, Infeasible
from grundy.core.offers import Tame
from grundy.core.options import State
from grundy.core.unlisted import MOST_PARTS, Each
from grundy.core.values import Quantity
from grundy.engines.counting.offers import Columns
from grundy.engines.counting.work import long_work
from grundy.engines.misere.quotients.counting import SumCounter
from grundy.planning.by_box import admitted
from grundy.planning.planner import Planner
from grundy.planning.queries import LawQuery, PositionQuery, Request
from grundy.planning.sizes import Box, places_in
from grundy.planning.viewpoint import Viewpoint, viewpoint
from grundy.questions.counting import methods
from grundy.questions.counting.listing import Scattered, Table
from grundy.questions.counting.methods import Sizes
from grundy.questions.counting.selection import Selection, Source, Tally, census_of, volume
from grundy.questions.counting.sources import TABLE, Candidate, Sources
from grundy.questions.counting.sums import MOST_BITS, Sums, from_census, too_long, with_total
from grundy.questions.quotient_sums import census_of_classes, quotient_of
from grundy.questions.table import tabulate

_FEW, _HOPELESS = 4096, 1 << 32


class MisereSources(Sources):
    """The outcomes of single components."""

    @cached_property
    def view(self) -> Viewpoint:
        return viewpoint(self.game, "outcomes", misere=True)

    @cached_property
    def planner(self) -> Planner:
        return self.view.planner(Request(self.budget))

    @property
    def columns(self) -> Columns | None:
        return None

    def no_components(self, counted: bool) -> Tally:
        return Tally(0, int(counted))

    def scattered(self, heaps: Sequence[int], of: Quantity) -> Scattered:
        cells = dict.fromkeys(heaps, NO_POSITION)
        for heap in filter(self.game.space.exists, reversed(heaps)):
            self.budget.check()
            found = self.planner.value(PositionQuery(heap, self.view.tabulated, alone=False))
            cells[heap] = int(cell_for(found.valuation.value(heap)) != self.view.losing)
            self.evidence.append(found.evidence)
        return Scattered([*cells], [*cells.values()], of, self.budget)

    def _candidates(self, box: Box, of: Quantity, reasons: list[str]) -> Iterator[Candidate]:
        size, table = volume(box), (lambda: self._table(box, of), TABLE)
        if size <= _FEW or self.game.coordinates != len(box):
            yield table
            return
        found = None
        with suppress(Infeasible):
            found = self.planner.laws(LawQuery(of, self.view.losing))
        if found is None:
            reasons.append("no law of its misère outcomes was found")
        else:
            yield from ((make, found.evidence) for make in self._from_a_law(found.laws[0], box))
        yield from [table] * (size <= _HOPELESS)

    def _table(self, box: Box, of: Quantity) -> Source:
        return Table(tabulate(self.game, box, of, True, None, self.budget).cells, of, self.budget)


def of_sums(sources: Sources, box: Box, sizes: Sizes, sums: Sums) -> Tally:
    if any(side[-1] < sources.game.space.first for side in box):
        return sources.no_components(0 in sums.heaps and not sums.total)
    if sources.game.space.joins:
        raise BadInput(
            f"in misère play the heads of {sources.game.name} make one row, and not a sum, "
            "so only single ones are counted"
        )
    by_nim = sources.game.offer(Tame) is not None
    return (_by_nims_rule if by_nim else _by_the_quotient)(sources, box, sizes, sums)


def _by_nims_rule(sources: Sources, box: Box, sizes: Sizes, sums: Sums) -> Tally:
    """As in normal play, but for the sums with no value above 1, whose outcomes change places."""
    normal, budget = Sources(sources.game, sources.budget), sources.budget
    losing, winning, _ = methods.of_sums(normal, box, sizes, sums)
    if sums.total is None:
        counts = (methods.of_one(each, Selection(box), sizes, None).P for each in (normal, sources))
        small = from_census(census_of(Counter(dict(enumerate(counts))), budget), sums, budget)
    else:
        heaps = [heap for heap in sizes or _listed(box[0]) if heap <= sums.total]
        values = normal.scattered(heaps, "values").by_size(box) if heaps else Counter()
        small = with_total({at: n for at, n in values.items() if at[1] in (0, 1)}, sums, budget)
    sources.evidence += normal.evidence
    return Tally(losing - small.P + small.N, winning - small.N + small.P)


def _by_the_quotient(sources: Sources, box: Box, sizes: Sizes, sums: Sums) -> Tally:
    game, (heaps, total, unordered, modulus) = sources.game, sums
    whole_range = sizes is None and total is None and len(box) == 1 == game.coordinates
    if whole_range and not game.space.has_gaps and volume(box) > MOST_PARTS:
        terms: list[State] = [Each(box[0])]
    else:
        terms = [*_positions(sources, box, sizes, total)]
    whole = quotient_of(sources.planner.workspace, [(game, terms)], "this count")
    classes, one = whole.classes_of(game), Counter[tuple[int, int]]()
    for term in terms:
        if type(term) is Each:
            one.update({(0, x): n for x, n in census_of_classes(term, classes).items()})
        else:
            one[0 if total is None else _size(term), classes.value(term)] += 1
    if total is not None and (least := min(one, default=(0, 0))[0]):
        heaps = range(heaps.start, min(heaps.stop, total // least + 1))
    if not heaps:
        return Tally(0, 0)
    bits = heaps[-1] * max(0, one.total() - 1).bit_length()
    if modulus is None and not unordered and total is None and bits > MOST_BITS:
        raise too_long(bits)
    work = long_work(sources.budget, "so many heaps, classes and totals are too much work")
    counter = SumCounter(whole.verified.quotient, total or 0, modulus, work)
    found = (counter.unordered if unordered else counter.ordered)(one, heaps)
    sources.evidence.append(whole.evidence)
    ways = [
        (whole.verified.quotient.losing[x], n)
        for (size, x), n in found.items()
        if size == (total or 0)
    ]
    return Tally(sum(n for loses, n in ways if loses), sum(n for loses, n in ways if not loses))


def _positions(sources: Sources, box: Box, sizes: Sizes, total: int | None) -> Iterator[State]:
    game = sources.game
    if sizes is None and volume(box) > MOST_PARTS:
        raise Infeasible(f"a misère count of {game.name} would have to list too many components")
    for place in places_in(box, game) if sizes is None else sizes:
        sources.budget.check()
        position = admitted(game, place)
        if position is not None and (total is None or _size(place) <= total):
            yield position


def _listed(side: range) -> range:
    if volume((side,)) > MOST_PARTS:
        raise Infeasible("a misère count with so large a total would have to list too many heaps")
    return side


def _size(position: State) -> int:
    return sum(position) if type(position) is tuple else int(position)
