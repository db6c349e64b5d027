"""The law behind a table: proved where a theorem applies, and otherwise conjectured."""

import math
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape
from typing import cast

import numpy as np

from grundy.core.advice import advice, never_advising
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, INFINITE_DRAW, NO_POSITION, OUTCOME_LETTERS, P_CELL, Shape
from grundy.core.compounds import MEASURES
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import certainty_of, method_of
from grundy.core.game import Game
from grundy.core.integers import natural
from grundy.core.summary import Summary
from grundy.core.values import Certainty, Measure, Quantity, check_quantity
from grundy.engines.arrays import Array, as_outcomes
from grundy.laws.finders import find_laws
from grundy.laws.known import shifted
from grundy.laws.law import Law
from grundy.laws.parametric import ParametricLaw
from grundy.planning.by_law import FITTED
from grundy.planning.queries import Folder, GaveUp, LawQuery, Laws, Request
from grundy.planning.sizes import Box, Size, as_box, no_table
from grundy.planning.viewpoint import Viewpoint, viewpoint
from grundy.proofs.claim import Proved, Unproved, certificate_text
from grundy.questions.table import tabulate

# A position in a table.
Place = int | tuple[int, ...]
_LOSING_SHOWN = 50
_MOST_LEADING_GAPS = 4096


@dataclass(frozen=True, repr=False)
class Pattern(Summary):
    """`kind` is "none" where no law was found. `checked_to` is the last position relied on."""

    of: Measure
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
    p_positions: tuple[Place, ...] | None = None
    p_position_count: int | None = None
    # Where the values have no law: that of the outcomes, if they have one.
    outcomes: "Pattern | None" = None
    # Where the law is proved only for positions whose coordinates are all below a bound.
    proved_below: int | None = None
    _certificate: Callable[[], str] | None = field(default=None, compare=False)
    _law: Law | ParametricLaw | None = field(default=None, compare=False)
    _varied: tuple[str, ...] = ()
    # The sentences of the machine's proof, where there is one.
    _argument: Callable[[], list[str]] = field(default=list, compare=False)

    def predict(self, position: int | tuple[int, ...], **parameters: int) -> int | str | None:
        """The value, or the letter of the outcome, that the law gives; None where it gives none.

        Each parameter that was varied needs a value, as in `predict(100, k=5)`.
        """
        if parameters.keys() != set(self._varied):
            wanted = ", ".join(self._varied) or "none"
            given = ", ".join(parameters) or "none"
            raise BadInput(f"the pattern's parameters are {wanted}, but it was given {given}")
        law, point = self._law, tuple(natural(parameters[name], name) for name in self._varied)
        law = law.instance(point) if isinstance(law, ParametricLaw) else law
        count = len(self.checked_to) if isinstance(self.checked_to, tuple) else 1
        numbers = [
            natural(n, "a coordinate")
            for n in (position if isinstance(position, tuple) else [position])
        ]
        if len(numbers) != count:
            raise BadInput(f"the pattern has {count} coordinates, not {len(numbers)}")
        place = tuple(numbers) if count > 1 else numbers[0]
        cell = None if law is None else law.at(place)
        if cell is None or cell < 0:
            return None
        return OUTCOME_LETTERS[cell] if self.of == "outcomes" else cell

    def certificate(self) -> str:
        """The machine proof of the law, or else of that of the outcomes, as SMT-LIB or JSON.

        Raises OutOfReach where there is none.
        """
        return certificate_text(self._certificate)

    def __getstate__(self) -> dict[str, object]:
        """The law without the tables and the provers that it came from."""
        law = self._law.detached() if isinstance(self._law, Law) else self._law
        return vars(self) | {"_law": law, "_certificate": None, "_argument": list}

    def _rows(self) -> list[tuple[str, str]]:
        rows = [(self.of, self.formula), ("certainty", self.certainty), ("method", self.method)]
        rows += [("checked to", str(self.checked_to))]
        return [(name, text) for name, text in rows if text]

    def _repr_latex_(self) -> str | None:
        return None if self._law is None else self._law.latex()

    def _repr_html_(self) -> str:
        """Jupyter prefers this, and typesets what is between dollar signs in it."""
        table, latex = super()._repr_html_(), self._repr_latex_()
        return (
            table.replace(f">{escape(self.formula)}<", f">{escape(latex)}<", 1) if latex else table
        )


@never_advising("proved")
def pattern(
    subject: Game | Iterable[int],
    *,
    of: Measure = "values",
    misere: bool = False,
    upto: Size | None = None,
    checkpoint: Folder = None,
    vary: str | Iterable[str] = (),
    budget: Budget | None = None,
) -> Pattern:
    """The law of a game's table, of a bare sequence from heap 0, or of a dict by heap.

    The search has a budget of about ten seconds' worth, which `upto` replaces. `vary` names integer
    parameters of a rule, which then stay in the law.
    """
    check_quantity(of, *MEASURES)
    budget, box = budget or Budget(), None if upto is None else as_box(upto)
    if names := parameter_names(vary):
        if upto is not None or checkpoint is not None:
            raise BadInput("varying makes its own small tables, so it takes no size or checkpoint")
        return varied_pattern(subject, names, cast(Quantity, of), misere, budget)
    if isinstance(subject, Game):
        return game_pattern(subject, of, misere, box, checkpoint, budget, tested=box is None)
    if misere or checkpoint is not None:
        raise BadInput("a bare sequence has no rules, so it has no misère form and no checkpoint")
    if of in MEASURES:
        raise BadInput(f"a bare sequence has no rules, so it has no {of}")
    of = cast(Quantity, of)
    if isinstance(subject, Mapping) and subject:
        heaps = [natural(heap, "each key of a table of values") for heap in subject]
        if max(heaps) - min(heaps) > 100 * len(heaps):
            raise BadInput("the keys of a table of values must be heaps that lie close together")
        terms = map(subject.get, range(min(heaps), max(heaps) + 1))
        return sequence_pattern(terms, min(heaps), of, box, budget)
    return sequence_pattern(subject, 0, of, box, budget)


def sequence_pattern(
    terms: Iterable[int | None], offset: int, of: Quantity, box: Box | None, budget: Budget
) -> Pattern:
    """The law of a sequence whose first term has index `offset`. None marks a gap."""
    check_quantity(of)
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
    return table_pattern(listed.astype(np.int64), offset, of, box, budget)


def table_pattern(
    cells: Array, offset: int, of: Quantity, box: Box | None, budget: Budget
) -> Pattern:
    """The law of the cells of a table. Only one with a single coordinate has an `offset`."""
    if box is not None:
        if len(box) != cells.ndim or box[0].stop <= offset:
            raise BadInput("the size to check up to does not fit the sequence")
        cells = cells[tuple(slice(side.stop - offset) for side in box)]
    shift = offset if offset > min(_MOST_LEADING_GAPS, len(cells) // 16) else 0
    if offset > shift:
        cells = np.concatenate([np.full(offset, NO_POSITION), cells])
    return _from_cells(cells, of, budget, shift)


def _from_cells(cells: Array, of: Quantity, budget: Budget, shift: int = 0) -> Pattern:
    sample = cells if of == "values" else as_outcomes(cells)
    if not (laws := find_laws(sample, of, budget)) and of == "values":
        laws = find_laws(as_outcomes(cells), "outcomes", budget)
    shape = (laws and laws[0].checked_shape) or cells.shape
    laws = [shifted(law, shift) for law in laws] if shift else laws
    found = _lawful(Laws(laws, FITTED, (shape[0] + shift, *shape[1:]))) if laws else None
    return found if found and found.of == of else _lawless(of, sample, found, shift)


def game_pattern(
    game: Game,
    of: Measure,
    misere: bool,
    box: Box | None,
    checkpoint: Folder,
    budget: Budget,
    tested: bool,
) -> Pattern:
    """The law of a game's table. One that is `tested` has been tried far beyond the table."""
    view = viewpoint(game, of, misere)
    found = _pattern_from(view, game, misere, box, checkpoint, budget, tested)
    return found if view.convention.form is None else replace(found, of=view.measure)


def _pattern_from(
    view: Viewpoint,
    game: Game,
    misere: bool,
    box: Box | None,
    checkpoint: Folder,
    budget: Budget,
    tested: bool,
) -> Pattern:
    if game.coordinates is None and not game.space.rows:
        raise no_table(game)
    if box is not None and (
        len(box) != game.coordinates or (len(box) > 1 and any(side.start for side in box))
    ):
        inner = tabulate(game, box, view.measure, misere, checkpoint, budget).cells
        budget.require(8 * int(np.prod([float(side.stop) for side in box])), "a table from 0")
        padding = [(side.start, 0) for side in box]
        cells = np.pad(inner.astype(np.int64), padding, constant_values=NO_POSITION)
        if view.of == "outcomes":
            cells[cells == D_CELL] = INFINITE_DRAW
        result = _from_cells(cells, view.of, budget)
        return result if result.kind != "none" else _with_parity(result, cells, view)
    if game.coordinates is None:
        raise BadInput(
            f"{game.name} has rows of any length"
            + advice("; give a size for each heap with {}, as in 7,7,7", "upto")
        )
    planner = view.planner(Request(budget, upto=box))
    with planner.saving(view.tabulated, checkpoint):
        found = planner.laws(LawQuery(view.of, view.losing, tested))
    lawful = None if found is None else _lawful(found)
    if found is not None and lawful is not None and found.proof is None:
        lawful = replace(lawful, _certificate=partial(_certify, view, found.laws[0], budget))
    if lawful is not None and lawful.of == view.of:
        return lawful
    growing = planner.workspace.table(view.tabulated)
    cells = growing.sample(view.of, view.losing)
    reasons = (a.result.reason for a in reversed(planner.trace) if isinstance(a.result, GaveUp))
    withheld = next((reason for reason in reasons if "fits the table, but" in reason), None)
    result = _with_parity(_lawless(view.of, cells, lawful), cells, view)
    if (stream := growing.stream) is not None:
        largest = stream.largest if view.of == "values" else None
        zeros, count = tuple(stream.first_zeros), stream.zero_count
        result = replace(result, checked_to=stream.size - 1, largest_value=largest)
        result = replace(result, p_positions=zeros, p_position_count=count)
    return replace(result, method=withheld) if withheld else result


def _with_parity(lawless: Pattern, cells: Array, view: Viewpoint) -> Pattern:
    """Remoteness and suspense tell the P-positions by their parity, and not by being 0."""
    if (form := view.convention.form) is None:
        return lawless
    outcomes = np.where(cells < 0, NO_POSITION, (cells & 1) ^ form.misere)
    return replace(_lawless("outcomes", outcomes, None), largest_value=lawless.largest_value)


def parameter_names(vary: str | Iterable[str]) -> tuple[str, ...]:
    names = tuple(vary) if isinstance(vary, Iterable) and not isinstance(vary, str) else (vary,)
    if not all(isinstance(name, str) for name in names):
        raise BadInput(f"vary takes the names of parameters, as in ['k'], not {vary!r:.60}")
    return names


def varied_pattern(
    game: object, names: tuple[str, ...], of: Quantity, misere: bool, budget: Budget
) -> Pattern:
    """The law of a rule, with some of its parameters in it."""
    from grundy.planning.varying import NoLaw, varied_law

    check_quantity(of)
    if not isinstance(game, Game):
        raise BadInput(f"only a rule has parameters to vary, not {game!r:.60}")
    of = "outcomes" if misere else of
    found = varied_law(game, names, of, misere, budget)
    last = _last_place(found.shape)
    if isinstance(found, NoLaw):
        other = varied_pattern(game, names, "outcomes", False, budget) if of == "values" else None
        outcomes = other if other and other.kind != "none" else None
        return Pattern(
            of, "none", None, found.reason, last, "no pattern found",
            outcomes=outcomes, _varied=names,
            _certificate=outcomes._certificate if outcomes else None,
        )  # fmt: skip
    law, evidence = found.law, [found.evidence]
    plain = Pattern(of, law.kind, certainty_of(evidence), method_of(evidence), last, law.formula())
    return _with_proof(replace(plain, _law=law, _varied=names), found.proof)


def _certify(view: Viewpoint, law: Law, budget: Budget) -> str:
    """Prove by machine a law that a theorem has given, so that another tool can repeat it."""
    from grundy.planning.proving import LawProofs

    work = budget.policy.question_work if budget.time_limit is None else math.inf
    proofs = LawProofs(view.game, law, view.losing or view.convention.ended)
    verdict = proofs.everywhere(Allowance(budget, work))
    if not isinstance(verdict, Proved):
        raise Infeasible(f"the law rests on a theorem, and no prover could repeat it: {verdict}")
    return verdict.certificate()


def _last_place(shape: Shape) -> Place:
    return tuple(extent - 1 for extent in shape) if len(shape) > 1 else shape[0] - 1


def _lawful(found: Laws) -> Pattern:
    (law, *others), evidence = found.laws, [found.evidence]
    plain = Pattern(
        law.of, law.kind, certainty_of(evidence), method_of(evidence), _last_place(found.shape),
        law.formula(), alternatives=tuple(other.formula() for other in others), _law=law,
    )  # fmt: skip
    plain = _with_proof(plain, found.proof)
    if (period := law.period) is None:
        return plain
    return replace(plain, preperiod=period.preperiod, period=period.length, saltus=period.saltus)


def _with_proof(plain: Pattern, proof: Proved | Unproved | None) -> Pattern:
    if isinstance(proof, Proved):
        return replace(
            plain,
            proved_below=proof.below,
            _certificate=proof.certificate,
            _argument=proof.argument,
        )
    return replace(plain, method=f"{plain.method}; no proof, as {proof}") if proof else plain


def _lawless(of: Quantity, cells: Array, outcomes: Pattern | None, shift: int = 0) -> Pattern:
    last = _last_place((len(cells) + shift, *cells.shape[1:]))
    count, losing = 0, list[Place]()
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
        outcomes=outcomes,
        _certificate=outcomes._certificate if outcomes else None,
    )  # fmt: skip
