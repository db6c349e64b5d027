"""The law behind a table: proved where a theorem applies, and otherwise conjectured."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, OUTCOME_LETTERS, P_CELL, Shape
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.integers import natural
from grundy.core.period import Period
from grundy.core.summary import Summary
from grundy.core.values import Certainty, Quantity, check_quantity
from grundy.laws.finders import find_laws
from grundy.laws.law import Law
from grundy.laws.periodic import Periodic, least_period
from grundy.laws.shifted import Shifted
from grundy.planning.law_method import LawMethod
from grundy.planning.law_trial import law_survives
from grundy.questions.explorer import FULL, QUICK, Explorer, Folder, as_outcomes, no_table
from grundy.questions.sizes import Box, Size, as_box
from grundy.questions.table import tabulate, viewpoint

_LOSING_SHOWN = 50
_FAR = (1 << 63) - 1
_MOST_LEADING_GAPS = 4096


@dataclass(frozen=True, repr=False)
class Pattern(Summary):
    """`kind` is "none" where no law was found. `checked_to` is the last position relied on."""

    of: Quantity
    kind: str
    certainty: Certainty | None
    method: str
    checked_to: int | tuple[int, ...]
    formula: str
    preperiod: int | None = None
    period: int | None = None
    saltus: int | None = None
    # Other laws that fit, longest last.
    alternatives: tuple[str, ...] = ()
    # Where no law was found: the largest value, the first P-positions, and how many there are.
    largest_value: int | None = None
    p_positions: tuple[Any, ...] | None = None
    p_position_count: int | None = None
    # Where the values have no law: that of the outcomes, if they have one.
    outcomes: "Pattern | None" = None
    _law: Law | None = field(default=None, compare=False)

    def predict(self, position: int | tuple[int, ...]) -> int | str | None:
        """The value, or the letter of the outcome, that the law gives; None where it gives none."""
        count = len(self.checked_to) if isinstance(self.checked_to, tuple) else 1
        numbers = [
            natural(n, "a coordinate")
            for n in (position if isinstance(position, tuple) else [position])
        ]
        if len(numbers) != count:
            raise BadInput(f"the pattern has {count} coordinates, not {len(numbers)}")
        place = tuple(numbers) if count > 1 else numbers[0]
        cell = None if self._law is None else self._law.at(place)
        if cell is None or cell < 0:
            return None
        return OUTCOME_LETTERS[cell] if self.of == "outcomes" else cell

    def _rows(self) -> list[tuple[str, str]]:
        rows = [(self.of, self.formula), ("certainty", self.certainty), ("method", self.method)]
        rows += [("checked to", str(self.checked_to))]
        return [(name, text) for name, text in rows if text]


def pattern(
    subject: Game | Iterable[int],
    *,
    of: Quantity = "values",
    misere: bool = False,
    upto: Size | None = None,
    checkpoint: Folder = None,
    budget: Budget | None = None,
) -> Pattern:
    """The law of a game's table, of a bare sequence from heap 0, or of a dict by heap.

    The search has a budget of about ten seconds' worth, which `upto` replaces.
    """
    check_quantity(of)
    budget, box = budget or Budget(), None if upto is None else as_box(upto)
    if isinstance(subject, Game):
        return _of_game(subject, of, misere, box, checkpoint, budget)
    if misere or checkpoint is not None:
        raise BadInput("a bare sequence has no rules, so it has no misère form and no checkpoint")
    if isinstance(subject, Mapping) and subject:
        heaps = [natural(heap, "each key of a table of values") for heap in subject]
        if max(heaps) - min(heaps) > 100 * len(heaps):
            raise BadInput("the keys of a table of values must be heaps that lie close together")
        terms = map(subject.get, range(min(heaps), max(heaps) + 1))
        return sequence_pattern(terms, min(heaps), of, box, budget)
    return sequence_pattern(subject, 0, of, box, budget)


def sequence_pattern(
    terms: Iterable[Any], offset: int, of: Quantity, box: Box | None, budget: Budget
) -> Pattern:
    """The same for a sequence whose first term has index `offset`."""
    if isinstance(terms, str | Set) or not isinstance(terms, Iterable):
        raise BadInput(f"{terms!r:.60} is neither a game nor a sequence; try grundy.game(...)")
    if (
        isinstance(terms, np.ndarray)
        and terms.dtype.kind in "iub"
        and terms.size
        and terms.min() >= NO_POSITION
    ):
        listed = terms
    else:
        listed = np.array(
            [NO_POSITION if t is None else natural(t, "each term", NO_POSITION) for t in terms],
            object,
        )
    if not listed.size:
        raise BadInput("the sequence has no terms")
    if int(listed.max()) >> 61 > 0:
        raise BadInput("a term is above 2^61, which is too large for the table of a game")
    cells = listed.astype(np.int64)
    if box is not None:
        if len(box) != cells.ndim or box[0].stop <= offset:
            raise BadInput("the size to check up to does not fit the sequence")
        cells = cells[tuple(slice(side.stop - offset) for side in box)]
    shift = offset if offset > min(_MOST_LEADING_GAPS, len(cells) // 16) else 0
    if offset > shift:
        cells = np.concatenate([np.full(offset, NO_POSITION), cells])
    return _from_cells(cells, of, 0, budget, shift)


def _from_cells(cells: Any, of: Quantity, losing: int, budget: Budget, shift: int = 0) -> Pattern:
    sample = cells if of == "values" else as_outcomes(cells, losing)
    laws = find_laws(sample, of, budget)
    outcomes = (
        None if laws or of == "outcomes" else _from_cells(cells, "outcomes", losing, budget, shift)
    )
    if shift:
        laws = [Shifted(law, shift) for law in laws]
    return _conjectured(laws, of, sample, outcomes, shift)


def _of_game(
    game: Game, of: Quantity, misere: bool, box: Box | None, checkpoint: Folder, budget: Budget
) -> Pattern:
    source, needed, losing = viewpoint(game, of, misere)
    of = "outcomes" if misere else of
    if game.coordinates is None and game.form not in ("whole row", "any"):
        raise no_table(game)
    known = source.law()
    if known is not None and (found := _proved(known, str(source.theorem), 0, of, losing)):
        return found
    rows = source.coordinates is None or (box is not None and len(box) != source.coordinates)
    if box is not None and (rows or (len(box) > 1 and any(side.start for side in box))):
        inner = tabulate(game, box, of, misere, checkpoint, budget).cells
        budget.require(8 * int(np.prod([float(side.stop) for side in box])), "a table from 0")
        cells = np.pad(
            inner.astype(np.int64), [(side.start, 0) for side in box], constant_values=NO_POSITION
        )
        return (
            _from_cells(cells, of, 0, budget)
            if of == "values"
            else _conjectured(find_laws(cells, of, budget), of, cells, None)
        )
    if source.coordinates is None:
        raise BadInput(f"{game.name} has rows of any length; say which with --upto, as in 7,7,7")
    explorer = Explorer(source, budget, needed, box)

    def trusted(quantity: Quantity) -> list[Law]:
        laws = explorer.laws(quantity, losing)
        if box is not None or losing:
            return laws
        return [
            law
            for law in laws
            if holds_far_out(law, quantity, source, explorer.table.shape, budget)
        ]

    with explorer.saving(checkpoint):
        for allowance in _allowances(source, box):
            explorer.explore(allowance)
            if (proof := explorer.proof) is not None:
                found = _proved(Periodic(proof.period), proof.theorem, proof.checked_to, of, losing)
                if found is not None:
                    return found
            if laws := trusted(of):
                break
    outcomes = None
    if not laws and of == "values":
        outcomes = _conjectured(trusted("outcomes"), "outcomes", explorer.sample("outcomes"), None)
    return _conjectured(laws, of, explorer.sample(of, losing), outcomes)


def _allowances(game: Game, box: Box | None) -> Iterator[float]:
    """A conjecture may end the search early only where no proof could follow."""
    if box is None and not game.provable:
        yield from (QUICK, FULL // 8)
    yield FULL


def holds_far_out(law: Law, of: Quantity, game: Game, shape: Shape, budget: Budget) -> bool:
    """Whether a law survives being tested against the rule on the way to 2^63."""
    method = LawMethod(game, budget, law, of, "")
    far = [_FAR - _FAR // 3 * (len(shape) - 1 - axis) // len(shape) for axis in range(len(shape))]
    # A small state stays small.
    place = tuple(
        n if 4 * extent > max(shape) else extent // 8 for n, extent in zip(far, shape, strict=True)
    )
    position = place if len(shape) > 1 else place[0]
    try:
        return not game.exists(position) or law_survives(method, position, shape)
    except (BadInput, Infeasible):
        return True  # a rule need not work that far out


def _proved(law: Law, theorem: str, checked_to: int, of: Quantity, losing: int) -> Pattern | None:
    if of == "outcomes":
        if law.period is None:
            return None
        law = Periodic(_outcome_period(law.period, losing))
    return _with_law([law], of, "proved", theorem, checked_to)


def _outcome_period(period: Period, losing: int) -> Period:
    start, length = period.preperiod, period.length
    if period.saltus:
        # Two laps on, every value is above 1.
        start, length = start + 2 * length, 1
        values = np.array(period.run(range(start + 1)))
    else:
        values = np.asarray(period.values[: period.end])
    return least_period(as_outcomes(values, losing), start, length)


def _with_law(
    laws: list[Law], of: Quantity, certainty: Certainty, method: str, checked_to: Any
) -> Pattern:
    law, period = laws[0], laws[0].period
    start, length, saltus = (
        (period.preperiod, period.length, period.saltus) if period else [None] * 3
    )
    others = tuple(other.formula(of) for other in laws[1:])
    return Pattern(
        of,
        law.kind,
        certainty,
        method,
        checked_to,
        law.formula(of),
        start,
        length,
        saltus,
        others,
        _law=law,
    )


def _conjectured(
    laws: list[Law], of: Quantity, cells: Any, outcomes: Pattern | None, shift: int = 0
) -> Pattern:
    shape = (laws and laws[0].checked_shape) or cells.shape
    last = tuple(extent - 1 for extent in shape) if cells.ndim > 1 else shape[0] - 1 + shift
    if laws:
        return _with_law(
            laws, of, "conjectured", "fitted to a quarter of the table or less, tested on all", last
        )
    count, losing = 0, list[Any]()
    for start in range(0, cells.size, 1 << 20):
        found = np.flatnonzero(cells.reshape(-1)[start : start + (1 << 20)] == P_CELL)
        count += len(found)
        places = np.transpose(
            np.unravel_index(found[: _LOSING_SHOWN - len(losing)] + start, cells.shape)
        )
        losing += [tuple(p) if cells.ndim > 1 else p[0] + shift for p in places.tolist()]
    return Pattern(
        of, "none", None, "every finder", last, "no pattern found",
        largest_value=int(cells.max()) if of == "values" and cells.max() >= 0 else None,
        p_positions=tuple(losing),
        p_position_count=count,
        outcomes=outcomes if outcomes is not None and outcomes.kind != "none" else None,
    )  # fmt: skip
