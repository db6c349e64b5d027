"""The nodes that state laws, and constructors that keep terms as a person would write them.

A law's value is a cell of a table. Among outcomes 0 is P and 1 is N. NO_POSITION marks a position
that does not exist, and UNKNOWN one that the law does not cover.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import combinations, product
from typing import Final, Literal

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL, UNKNOWN, WINS_AT_ONCE
from grundy.core.period import Computed
from grundy.ir.nodes import (
    And,
    Binary,
    Choice,
    Compare,
    Condition,
    Constant,
    Input,
    Node,
    Number,
    Operator,
    Or,
    Relation,
    Variable,
)

# The words of a law leave out the entries of a longer Lookup.
LONGEST_SHOWN = 64
FIBONACCI: Final = "Fibonacci"

# What gives the words for a part of a node.
Say = Callable[[Number | Condition], str]


class Definition(Node):
    """A law: its cell as a term in its inputs and coordinates."""

    parameters: tuple[Input | Variable, ...]
    body: Number


class Bound(Number):
    """The k ≥ 0 of the nearest Some, Rank, Residues or OverPrimes around it."""


class Cases(Number):
    """The value of the first case whose guard holds."""

    cases: tuple[tuple[Condition, Number], ...]
    otherwise: Number


class Except(Number):
    """`general`, unless `subject` is the first of one of the pairs: then it is the second."""

    general: Number
    subject: Number
    pairs: tuple[tuple[int, int], ...]


class Residues(Number):
    """The term of the one (modulus, residue, term) for which subject = modulus k + residue.

    Of any two moduli, one divides the other.
    """

    subject: Number
    branches: tuple[tuple[int, int, Number], ...]


class Lookup(Number):
    entries: Sequence[int]
    index: Number


class Recur(Number):
    """factor g(argument) + rest, where g is the law itself, of one coordinate.

    It stands only as a whole branch of the law, and its argument is less than the coordinate.
    """

    factor: int
    argument: Number
    rest: Number


class Repeats(Number):
    """g(p + steps) = g(p) + saltus wherever p ≥ starts on the axes that step; `base` is the rest.

    Cells without a value do not rise.
    """

    steps: tuple[int, ...]
    starts: tuple[int, ...]
    saltus: int
    base: Number


class Symmetric(Number):
    """`body`, with the two coordinates in ascending order."""

    body: Number


class Shift(Number):
    """A law of one coordinate, moved to start at `first`."""

    first: int
    body: Number


class Shortcut(Number):
    """Two terms that are equal: one to read, and one that is quicker to compute."""

    stated: Number
    computed: Number


class Surd(Number):
    """⌊factor (whole + sign √square) / divisor⌋, for an irrational root and a factor ≥ 0."""

    whole: int
    sign: int
    square: int
    divisor: int
    factor: Number


class Recurrent(Number):
    """x(index), where x(k) = constant + weights[0] x(k - 1) + ... after the seeds."""

    seeds: tuple[int, ...]
    weights: tuple[int, ...]
    constant: int
    index: Number


class Rank(Number):
    """How many numbers are below `limit`, of those listed and of terms that rise with k."""

    listed: tuple[int, ...]
    terms: tuple[Number, ...]
    limit: Number


class Trailing(Number):
    """How many times a number ≥ 0 ends in a bit. Zero ends in none."""

    bit: int
    operand: Number


class Automaton(Number):
    """The output of a finite automaton that reads some numbers ≥ 0 together, highest digit first.

    The numbers are written in `base`, or in Zeckendorf's form (1, 2, 3, 5, ...) for FIBONACCI, and
    padded with zeros to one length. The digits of one place make a letter: they are its own digits,
    with the first operand's highest. State 0 is the start, and letter 0 stays there. Zeckendorf's
    form has no two ones in a row, and where those would lead means nothing.
    """

    base: int | Literal["Fibonacci"]
    transitions: tuple[tuple[int, ...], ...]  # by state, then by letter
    outputs: tuple[int, ...]
    operands: tuple[Number, ...]

    @property
    def radix(self) -> int:
        """How many digits there are."""
        return 2 if self.base == FIBONACCI else self.base

    def phrase(self, say: Say) -> str:
        outputs = ", ".join(map(_output, self.outputs))
        return (
            f"the output of the state to which {self.reading(say)} take state 0 "
            f"({self.moves()}, and their outputs are {outputs})"
        )

    def reading(self, say: Say) -> str:
        names = {2: "binary", 3: "ternary", 10: "decimal", FIBONACCI: "Zeckendorf"}
        read = ", ".join(map(say, self.operands))
        read = f"({read})" if self.operands[1:] else read
        return f"the {names.get(self.base, f'base {self.base}')} digits of {read}, highest first,"

    def moves(self) -> str:
        letters = product(map(str, range(self.radix)), repeat=len(self.operands))
        rows = (f"({', '.join(map(str, row))})" for row in self.transitions)
        return (
            f"on the digits ({', '.join(map(''.join, letters))}), "
            f"states 0..{len(self.outputs) - 1} go to {', '.join(rows)}"
        )


def _output(cell: int) -> str:
    return str(cell) if cell >= 0 else {NO_POSITION: "none", WINS_AT_ONCE: "WIN"}.get(cell, "∞")


class Accepts(Compare):
    """That an automaton's output is 0. Only its words set it apart from any other comparison."""

    relation: Literal["=="]
    left: Automaton
    right: Constant

    def phrase(self, say: Say) -> str:
        machine = self.left
        ends = " or ".join(str(state) for state, cell in enumerate(machine.outputs) if not cell)
        return f"{machine.reading(say)} take state 0 to {ends} ({machine.moves()})"


class Balanced(Compare):
    """The comparison that `balanced` makes, with what its words need."""

    relation: Literal["=="]
    left: Number
    right: Constant
    modulus: int
    numbers: tuple[Number, ...]

    def phrase(self, say: Say) -> str:
        numbers = ", ".join(map(say, self.numbers))
        return (
            f"in each binary place of {numbers}, the count of ones is a multiple of {self.modulus}"
        )


class Among(Condition):
    subjects: tuple[Number, ...]
    rows: tuple[tuple[int, ...], ...]


class Some(Condition):
    """Whether the comparisons all hold for some k ≥ 0.

    The last is x == t, x <= t or x < t, where t rises with k and x is free of k. If any k will do,
    so does the least that meets the last.
    """

    comparisons: tuple[Compare, ...]


K = Bound()
ABSENT = Constant(NO_POSITION)
SILENT = Constant(UNKNOWN)
Operand = Number | int


def default_names(count: int) -> tuple[str, ...]:
    """The names of coordinates that have none of their own."""
    letters = "abcdefgh"
    if count > len(letters):
        return tuple(f"a{place + 1}" for place in range(count))
    return ("n",) if count == 1 else tuple(letters[:count])


def prefix(values: Sequence[int], size: int) -> Sequence[int]:
    """The first values, as the entries of a Lookup. Many are not copied."""
    return tuple(values[:size]) if size <= LONGEST_SHOWN else Computed(values.__getitem__, size)


def number(operand: Operand) -> Number:
    return operand if isinstance(operand, Number) else Constant(operand)


def binary(left: Operand, operator: Operator, right: Operand) -> Number:
    """The operation, or its other operand where one makes no difference."""
    match number(left), operator, number(right):
        case (Constant(0), "*", _) | (_, "*", Constant(0)) | (_, "%", Constant(1)):
            return Constant(0)
        case (Constant(1), "*", other) | (other, "*" | "//" | "**", Constant(1)):
            return other
    return Binary(operator, number(left), number(right))


def fold(operator: Operator, parts: Iterable[Number]) -> Number:
    """The operation on all the parts, or 0 if there are none."""
    listed = list(parts)
    return reduce(partial(Binary, operator), listed) if listed else Constant(0)


def plus(*operands: Operand) -> Number:
    """A sum with one constant, which comes last unless nothing else is positive."""
    constant, added, taken = 0, list[Number](), list[Number]()
    for term in map(number, operands):
        match term:
            case Binary("+" | "-" as sign, term, Constant(value)):
                constant += value if sign == "+" else -value
        match term:
            case Constant(value):
                constant += value
            case Binary("*", Constant(factor), rest) if factor < 0:
                taken.append(binary(-factor, "*", rest))
            case _:
                added.append(term)
    if not added:
        added, constant = [Constant(constant)], 0
    (added if constant > 0 else taken).extend([Constant(abs(constant))] if constant else [])
    total = added[0]
    for term in added[1:]:
        total = Binary("+", total, term)
    for term in taken:
        total = Binary("-", total, term)
    return total


def line(slope: int, variable: Number, constant: int) -> Number:
    return plus(binary(slope, "*", variable), constant)


def compare(left: Operand, relation: Relation, right: Operand) -> Compare:
    return Compare(relation, number(left), number(right))


def all_of(conditions: Iterable[Condition]) -> Condition:
    parts = [p for c in conditions for p in (c.operands if isinstance(c, And) else [c])]
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = [p for c in conditions for p in (c.operands if isinstance(c, Or) else [c])]
    return parts[0] if len(parts) == 1 else Or(tuple(parts))


def one_of(subject: Number, values: Iterable[int]) -> Condition:
    """Whether a number is one of some that ascend. The number must not be negative."""
    match listed := list(values):
        case []:
            return Or(())
        case [value]:
            return compare(subject, "==", value)
        case [low, _, _, *_] if listed[-1] - low + 1 == len(listed):
            above = [compare(low, "<=", subject)] if low else []
            return all_of([*above, compare(subject, "<=", listed[-1])])
    return Among((subject,), tuple((value,) for value in listed))


def accepts(automaton: Automaton) -> Condition:
    return Accepts("==", automaton, Constant(0))


def balanced(modulus: int, numbers: Sequence[Number]) -> Condition:
    """Whether in each binary place a multiple of `modulus` of the numbers have a one."""

    def at_least(ones: int) -> Number:
        return fold("|", (fold("&", some) for some in combinations(numbers, ones)))

    if modulus == 2:
        return compare(fold("^", numbers), "==", 0)
    multiples = range(0, len(numbers), modulus)
    between = fold("|", (Binary("^", at_least(n + 1), at_least(n + modulus)) for n in multiples))
    return Balanced("==", between, Constant(0), modulus, tuple(numbers))


def cases(pairs: Iterable[tuple[Condition, Operand]], otherwise: Operand) -> Number:
    kept = tuple((guard, number(value)) for guard, value in pairs if guard != Or(()))
    return Cases(kept, number(otherwise)) if kept else number(otherwise)


def unless(absent: Condition, term: Number) -> Number:
    """A term for the positions that exist."""
    return cases([(absent, ABSENT)], term)


def losing_if(condition: Condition) -> Number:
    """The outcome that is P where a condition holds, and N elsewhere."""
    if condition in (And(()), Or(())):
        return Constant(P_CELL if condition == And(()) else N_CELL)
    return Choice(condition, Constant(P_CELL), Constant(N_CELL))
