"""Laws that are not fitted: those of theorems, of proved periods and of bare tables."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, partial

from grundy.core.cells import D_CELL, INFINITE_DRAW, N_CELL, NO_POSITION, P_CELL, WINS_AT_ONCE
from grundy.core.period import Computed, Period
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import LONGEST_SHOWN, all_of, binary, compare, plus
from grundy.ir.nodes import Binary, Constant, Number, Variable, walk
from grundy.laws.law import Law, N, coordinates

_MOST_EQUATIONS = 4
_MOST_REWRITES = 1000
_LONGEST_LISTED = 1 << 16


class _Periodic(Law):
    """The period answers by itself, so that a small question generates no code."""

    period: Period

    def at(self, position: int | tuple[int, ...]) -> int:
        return self.period.at(position[0] if isinstance(position, tuple) else position)

    def heaps_with(self, cell: int, span: range) -> Iterator[int]:
        return self.period.heaps_with(cell, span)


def periodic_law(period: Period, of: Quantity) -> Law:
    term = partial(_periodic_term, period, of)
    return _Periodic("periodic", of, term, period=period, counter=period.count_with)


def _periodic_term(period: Period, of: Quantity) -> Number:
    from grundy.laws.strips import Strip

    if period.length > LONGEST_SHOWN:
        table = terms.Lookup(terms.prefix(period.values, period.end), N)
        return terms.Repeats((period.length,), (period.preperiod,), period.saltus, table)
    lap = period.values[period.preperiod : period.end]
    slopes = [period.saltus * (value >= 0) for value in lap]
    return Strip(period.values, period.preperiod, slopes).term(N, of)


def formula_law(
    term: Number, names: Sequence[str], of: Quantity, kind: str, period: Period | None = None
) -> Law:
    """The law that a term in the variables `names` states. A long period is never listed."""
    counter = period.count_with if period and period.end <= _LONGEST_LISTED else None
    return Law(kind, of, term, tuple(map(Variable, names)), period=period, counter=counter)


def fraction_term(k: int) -> Number:
    """The values where a move takes from 1 to n // k."""
    quotient, residue, zero = binary(N, "//", k), binary(N, "%", k), Constant(0)
    # All the steps that keep the quotient, at once.
    stride = plus(quotient, 1)
    jump = binary(binary(plus(residue, quotient), "//", stride), "*", stride)
    step = terms.Shortcut(
        terms.Recur(1, plus(Binary("-", N, quotient), -1), zero),
        terms.Recur(1, Binary("-", N, jump), zero),
    )
    return terms.cases([(compare(residue, "==", 0), quotient)], step)


def fraction_law(k: int) -> Law:
    from grundy.laws.rewrites import Rewrite, Rewriting

    if k == 1:
        return periodic_law(Period([0], 0, 1, 1), "values")
    term = fraction_term(k)
    if k > _MOST_REWRITES:
        return Law("recurrence", "values", term)
    steps = (Rewrite(k, r, 1, k - 1, r - 1, 0, 0) for r in range(1, k))
    rules = Rewriting([Rewrite(k, 0, 0, 0, 0, 1, 0), *steps])
    stated = rules.term if k <= _MOST_EQUATIONS else term
    return Law("recurrence", "values", stated, counter=rules.count_with)


def outcomes_of(law: Law, losing: int) -> Law | None:
    """The outcomes under a law of values, where `losing` is P. None unless they are as plain."""
    period = law.period
    if period and (isinstance(law, _Periodic) or period.end <= _LONGEST_LISTED):
        found = periodic_law(_outcome_period(period, losing), "outcomes")
    else:
        term = law.statement.body
        if any(type(node).__module__ == terms.__name__ for node in walk(term)):
            return None
        plain = terms.losing_if(compare(term, "==", losing))
        found = _one_block(term, losing) or Law(law.kind, "outcomes", plain, law.variables)
    found.names, found.checked_shape = law.names, law.checked_shape
    return found


def _one_block(term: Number, losing: int) -> Law | None:
    """The outcomes of ⌊(n mod size) / width⌋: one block of P in each period, which is least."""
    match (
        term
        if isinstance(term, Binary) and term.operator == "//"
        else Binary("//", term, Constant(1))
    ):
        case Binary(_, Binary("%", Variable(), Constant(size)), Constant(width)) if (
            0 < width < size
        ):
            block = range(losing * width, min(size, (losing + 1) * width))
        case _:
            return None
    if not block:
        return periodic_law(Period([N_CELL], 0, 1), "outcomes")
    residue = binary(N, "%", size)
    bounds = [compare(block.start, "<=", residue)] * bool(losing)
    within = all_of([*bounds, compare(residue, "<", block.stop)])
    stated = terms.losing_if(compare(residue, "==", losing) if width == 1 else within)
    period = Period(Computed(partial(_outside, block), size), 0, size)
    return Law("periodic", "outcomes", stated, period=period)


def _outside(block: range, heap: int) -> int:
    return P_CELL if heap in block else N_CELL


def _outcome_period(period: Period, losing: int) -> Period:
    """The least preperiod and period of the outcomes."""
    start, length = period.preperiod, period.length
    values = period.values[: period.end]
    if period.saltus:
        # So many laps on, every value is above the losing one.
        start += (losing + 1) * length
        values = period.run(range(start + length))
    cells = {losing: P_CELL, INFINITE_DRAW: D_CELL, NO_POSITION: NO_POSITION & 255}
    if isinstance(values, memoryview | array) and values.itemsize == 1:
        signed = memoryview(values).format == "b"
        decoded = array("b" if signed else "B", bytes(range(256)))
        data = bytes(values).translate(bytes(cells.get(value, N_CELL) for value in decoded))
    else:
        data = bytes(map(cache(lambda value: cells.get(value, N_CELL)), values))
    lap, view = data[start:], memoryview(data)
    length = (lap + lap).find(lap, 1)
    start = bisect_left(
        range(start), True, key=lambda n: data.startswith(view[n:start], n + length)
    )
    return Period(array("b", data[: start + length]), start, length)


def table_law(cells: Array, box: Sequence[range], of: Quantity) -> Law:
    """The cells of a box, and silence outside it."""
    variables = coordinates(len(box))
    inside, place = [], terms.number(0)
    for x, side in zip(variables, box, strict=True):
        inside += [compare(side.start, "<=", x), compare(x, "<", side.stop)]
        place = plus(binary(len(side), "*", place), x, -side.start)
    flat = cells.astype("q").ravel()
    flat[flat < WINS_AT_ONCE] = NO_POSITION
    table = terms.Lookup(terms.prefix(flat.tolist(), flat.size), place)
    return Law("table", of, terms.cases([(all_of(inside), table)], terms.SILENT), variables)


def shifted(law: Law, first: int) -> Law:
    """The law of the same sequence, where its first term has index `first`."""
    period = law.period
    if period is not None:
        values = Computed(partial(_moved, period, first), first + period.end)
        period = Period(values, first + period.preperiod, period.length, period.saltus)
    moved = Law(law.kind, law.of, terms.Shift(first, law.statement.body), period=period)
    moved.names, moved.checked_shape = law.names, law.checked_shape
    return moved


def _moved(period: Period, first: int, heap: int) -> int:
    return period.at(heap - first) if heap >= first else NO_POSITION
