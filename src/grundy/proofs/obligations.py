"""What has to be shown of a claim, in first-order terms that any prover can read.

If every statement of `obligations` holds, and those of `descents` do for some rank, then the law
is right, by induction on the rank.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Literal, NamedTuple

from grundy.core.cells import N_CELL, P_CELL, WINS_AT_ONCE
from grundy.core.convention import Flags
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import TRUE, ZERO
from grundy.ir.law_terms import all_of, any_of, binary, compare
from grundy.ir.logic import Exists, Family
from grundy.ir.nodes import Condition, Constant, Not, Number, Source, Variable
from grundy.proofs.claim import Claim
from grundy.proofs.number_rules import demands, total

Point = tuple[Number, ...]
# Numbers that are compared in lexicographic order.
Rank = Callable[[Point], Sequence[Number]]
Kind = Literal["safe", "served", "stays", "speaks", "wins", "avoids", "reaches", "ends"]

# No name that comes from Python has an apostrophe.
VALUE, _HEAP = Variable("value'"), Variable("heap'")


class Cell(Number):
    """What the claim's law gives at a position. It matters only where that is `Inside`."""

    position: Point


class Inside(Condition):
    """Whether `domain` holds at a position."""

    position: Point


class Way(NamedTuple):
    """That some integers `bound` meet `condition`, and so pick a suitable move of a family."""

    bound: tuple[str, ...]
    condition: Condition
    family: Family


class Obligation(NamedTuple):
    """For all integer coordinates and `bound` that meet `given`, one of `ways` is open.

    With no ways, that says that nothing meets `given`. `words` say what is to be shown, and
    `trouble` what a counterexample means.
    """

    kind: Kind
    words: str
    trouble: str
    source: Source | None
    bound: tuple[str, ...]
    given: Condition
    ways: tuple[Way, ...] = ()

    @property
    def counterexample(self) -> Condition:
        """What the coordinates and `bound` meet where the obligation fails."""
        return all_of([self.given, *(Not(_some(w.bound, w.condition)) for w in self.ways)])

    @property
    def refutes(self) -> bool:
        """Whether a counterexample shows the law to be wrong, if all earlier obligations hold."""
        return self.kind in ("wins", "avoids", "reaches")


def coordinates(claim: Claim) -> tuple[Variable, ...]:
    return tuple(map(Variable, claim.moves.coordinates))


def domain(claim: Claim) -> Condition:
    """The positions that a claim speaks of, in its coordinates."""
    natural = (compare(x, ">=", 0) for x in coordinates(claim))
    return all_of([*natural, claim.valid, claim.region])


def obligations(claim: Claim) -> list[Obligation]:
    """All but that play ends. They must be shown in order: each relies on those before it."""
    of_the_law = _of_the_law if claim.convention is None else _of_the_numbers
    return [*_of_the_rule(claim), *of_the_law(claim)]


def descents(claim: Claim, rank: Rank) -> list[Obligation]:
    """That each part left by a move ranks lower. `bound` starts with that part's coordinates."""
    after = tuple(Variable(f"after'{axis}") for axis in range(len(claim.moves.coordinates)))
    lower: Condition = any_of([])
    for old, new in reversed(list(zip(rank(coordinates(claim)), rank(after), strict=True))):
        falls = all_of([compare(new, "<", old), compare(old, ">=", 0)])
        lower = any_of([falls, all_of([compare(new, "<=", old), lower])])
    found = []
    for family in _families(claim):
        left = [
            all_of([there, *(compare(x, "==", y) for x, y in zip(after, part, strict=True))])
            for there, part in _parts(family)
        ]
        if left:
            bound = (*(x.name for x in after), *family.bound)
            given = all_of([_start(claim), family.guard, any_of(left), Not(lower)])
            words, trouble = "the move lowers the rank", "play was not shown to end"
            found.append(Obligation("ends", words, trouble, family.source, bound, given))
    return found


def _of_the_rule(claim: Claim) -> Iterator[Obligation]:
    start = _start(claim)
    for hazard in claim.moves.hazards:
        words, trouble = f"it never happens that {hazard.reason}", hazard.reason
        given = all_of([start, hazard.guard])
        yield Obligation("safe", words, trouble, hazard.source, hazard.bound, given)
    for family in _families(claim):
        source, bound, given = family.source, family.bound, all_of([start, family.guard])
        if why := _unserved(claim, family):
            yield Obligation("served", "the move is never made", why, source, bound, given)
        elif parts := _parts(family):
            leaves = any_of(all_of([there, Not(Inside(part))]) for there, part in parts)
            place = "a position" if claim.region == TRUE else "a position of the region"
            words, trouble = f"the move leads to {place}", f"a move does not lead to {place}"
            yield Obligation("stays", words, trouble, source, bound, all_of([given, leaves]))


def _of_the_law(claim: Claim) -> Iterator[Obligation]:
    start, cell, outcomes = _start(claim), Cell(coordinates(claim)), claim.of == "outcomes"
    served = [family for family in _families(claim) if not _unserved(claim, family)]
    wins = tuple(Way(f.bound, f.guard, f) for f in served if isinstance(f.option, ir.Win))
    moves = [family for family in served if not isinstance(family.option, ir.Win)]

    def whole(
        kind: Kind, words: str, trouble: str, given: Condition, ways: Sequence[Way] = ()
    ) -> Obligation:
        bound = (VALUE.name,) if VALUE in ir.walk(given) else ()
        return Obligation(kind, words, trouble, None, bound, all_of([start, given]), tuple(ways))

    odd = any_of([compare(cell, "<", 0), *[compare(cell, ">", N_CELL)] * outcomes])
    silent = all_of([odd, compare(cell, "!=", WINS_AT_ONCE)]) if wins else odd
    noun = "outcome" if outcomes else "value"
    words, trouble = f"the law gives each position's {noun}", f"the law gives no {noun}"
    yield whole("speaks", words, trouble, silent)

    if wins:
        marked = compare(cell, "==", WINS_AT_ONCE)
        words, trouble = "WIN is offered where the law says so", "WIN is not offered"
        yield whole("wins", words, trouble, marked, wins)
        unmarked = compare(cell, "==", P_CELL) if outcomes else Not(marked)
        for bound, guard, family in wins:
            words, trouble = "the law knows where WIN is offered", "WIN is offered"
            given = all_of([start, guard, unmarked])
            yield Obligation("wins", words, trouble, family.source, bound, given)

    # The law's cell is fixed for outcomes, which spares a prover the comparison of two terms.
    kept = Constant(P_CELL) if outcomes else cell
    holds = compare(cell, "==", P_CELL) if outcomes else compare(cell, ">=", 0)
    for family in moves:
        words, trouble = (
            ("the move never leads from P to P", "a move leads from P to P")
            if outcomes
            else ("the move never keeps the value", "a move keeps the value")
        )
        given = all_of([start, holds, family.guard, _worth(claim, family, kept)])
        yield Obligation("avoids", words, trouble, family.source, family.bound, given)

    playable: Condition = TRUE
    if claim.ended:
        playable = any_of(_some(family.bound, family.guard) for family in moves)
        words, trouble = "the law is right where there is no move", "there is no move"
        ways = [Way(family.bound, family.guard, family) for family in moves]
        yield whole("reaches", words, trouble, compare(cell, "!=", claim.ended), ways)
    target = Constant(P_CELL) if outcomes else VALUE
    ways = [Way(f.bound, all_of([f.guard, _worth(claim, f, target)]), f) for f in moves]
    if outcomes:
        words, trouble = "every N-position has a move to P", "no move leads from N to P"
        given = all_of([compare(cell, "==", N_CELL), playable])
        yield whole("reaches", words, trouble, given, [*ways, *wins])
    else:
        words, trouble = "every smaller value is reached", "some smaller value is not reached"
        given = all_of([compare(0, "<=", VALUE), compare(VALUE, "<", cell), playable])
        yield whole("reaches", words, trouble, given, ways)


def _of_the_numbers(claim: Claim) -> Iterator[Obligation]:
    convention, start, cell = claim.convention, _start(claim), Cell(coordinates(claim))
    assert convention is not None
    silent: Condition = compare(cell, "<", 0)
    if isinstance(convention.form, Flags):
        silent = any_of([silent, compare(cell, ">", convention.form.largest)])
    words, trouble = "the law gives each position's number", "the law gives no number"
    yield Obligation("speaks", words, trouble, None, (), all_of([start, silent]))
    moves = [family for family in _families(claim) if not _unserved(claim, family)]
    totals = [total(convention, [(p, Cell(p)) for _, p in _parts(family)]) for family in moves]
    # Each demand is made once for each family's option, and once so that there is at least one.
    for own, *each in zip(
        *(demands(convention, cell, t, VALUE) for t in (ZERO, *totals)), strict=True
    ):
        given = all_of([start, own.given])
        ways = [
            Way(f.bound, all_of([f.guard, d.option]), f) for f, d in zip(moves, each, strict=True)
        ]
        some, none = f"some move {own.words}", f"no move {own.words}"
        if own.quantifier == "some":
            free = (VALUE.name,) if VALUE in ir.walk(given) else ()
            yield Obligation("reaches", some, none, None, free, given, tuple(ways))
        for bound, meets, family in ways if own.quantifier == "no" else ():
            yield Obligation("avoids", none, some, family.source, bound, all_of([given, meets]))
    if claim.corollary != TRUE:
        fails = all_of([start, Not(claim.corollary)])
        yield Obligation("avoids", "the guess follows", "the guess is wrong", None, (), fails)


def _start(claim: Claim) -> Condition:
    return all_of([claim.assuming, Inside(coordinates(claim))])


def _some(bound: tuple[str, ...], condition: Condition) -> Condition:
    return Exists(bound, condition) if bound else condition


def _families(claim: Claim) -> Iterator[Family]:
    """The families of moves, with a range of heaps as one more bound variable."""
    for family in claim.moves.families:
        if isinstance(family.option, ir.AnyHeap):
            family = family._replace(
                bound=(*family.bound, _HEAP.name),
                guard=all_of([family.guard, _within(_HEAP, family.option.span)]),
                option=ir.Parts((ir.Position((_HEAP,)),)),
            )
        yield family


def _within(x: Number, span: ir.Span) -> Condition:
    up = all_of([compare(span.start, "<=", x), compare(x, "<", span.stop)])
    down = all_of([compare(span.stop, "<", x), compare(x, "<=", span.start)])
    step = span.step
    if isinstance(step, Constant):
        between, step = up if step.value > 0 else down, Constant(abs(step.value))
    else:
        rises = compare(step, ">", 0)
        between = any_of([all_of([rises, up]), all_of([Not(rises), down])])
    offset = binary(binary(x, "-", span.start), "%", step)
    return between if offset == ZERO else all_of([between, compare(offset, "==", 0)])


def _unserved(claim: Claim, family: Family) -> str | None:
    """Why the law's cells would not give the worth of a family's options."""
    if claim.convention is not None:
        kinds = set(map(type, family.option.parts)) if type(family.option) is ir.Parts else {None}
        return None if kinds <= {ir.Position} else "a move wins at once or leaves a run of parts"
    if not isinstance(family.option, ir.Parts):
        return "a rule that offers WIN has no misère form" if claim.ended else None
    parts = family.option.parts
    if any(isinstance(part, ir.Each) for part in parts):
        return "a move splits into a whole range of parts"
    if parts[1:] or any(isinstance(part, ir.Copies) for part in parts):
        if claim.ended:
            return "a move splits, and misère sums don't follow from their parts"
        if claim.of == "outcomes":
            return "a move splits, and the outcome of a sum needs the values of its parts"
    return None


def _parts(family: Family) -> list[tuple[Condition, Point]]:
    """Each position that a move may leave, after the condition for it to be left."""
    found: list[tuple[Condition, Point]] = []
    for part in family.option.parts if isinstance(family.option, ir.Parts) else ():
        if isinstance(part, ir.Position):
            found.append((TRUE, part.coordinates))
        elif isinstance(part, ir.Copies):
            found.append((compare(part.count, ">", 0), part.position.coordinates))
    return found


def _worth(claim: Claim, family: Family, target: Number) -> Condition:
    """That by the law a family's option has the cell `target`, which is not negative."""
    assert isinstance(family.option, ir.Parts)
    cells: list[Number] = []
    for part in family.option.parts:
        if isinstance(part, ir.Copies):
            odd = compare(binary(part.count, "%", 2), "==", 1)
            cells.append(ir.Choice(odd, Cell(part.position.coordinates), ZERO))
        elif isinstance(part, ir.Position):
            cells.append(Cell(part.coordinates))
    total = reduce(lambda a, b: binary(a, "^", b), cells) if cells else Constant(claim.ended)
    equal = compare(total, "==", target)
    if isinstance(total, Cell) or not any(f.option == ir.Win() for f in claim.moves.families):
        return equal
    # An option with a part that offers WIN is left out of the mex.
    valued = (
        compare(Cell(part), ">=", 0)
        if there == TRUE
        else any_of([Not(there), compare(Cell(part), ">=", 0)])
        for there, part in _parts(family)
    )
    return all_of([*valued, equal])
