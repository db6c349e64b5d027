"""What the operators mean, and constructors that simplify without hiding a failure."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from grundy.ir import nodes as ir
from grundy.ir.nodes import And, Binary, Choice, Condition, Constant, Not, Number, Or

ZERO, ONE = Constant(0), Constant(1)
TRUE, FALSE = And(()), Or(())
_MOST_FOLDED_BITS = 4096


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError("a negative power is not a whole number")
    return int(base**exponent)


UNARY: Mapping[str, Callable[[int], int]] = {
    "-": operator.neg, "~": operator.invert, "abs": abs, "isqrt": math.isqrt,
    "bit_length": int.bit_length, "bit_count": int.bit_count,
}  # fmt: skip
BINARY: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv,
    "%": operator.mod, "**": _power, "<<": operator.lshift, ">>": operator.rshift,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "min": min, "max": max, "gcd": math.gcd,
}  # fmt: skip
RELATIONS: Mapping[str, Callable[[int, int], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def result_bits(symbol: str, left: int, right: int) -> int:
    """Roughly how long a result is, found without computing it."""
    if symbol == "**":
        return max(abs(left).bit_length() - 1, 0) * max(right, 0)
    if symbol == "<<":
        return left.bit_length() + max(right, 0) if left else 0
    return left.bit_length() + right.bit_length()


def is_total(root: object) -> bool:
    """Whether an expression or a block is sure to end without failing or escaping."""
    for node in ir.walk(root):
        match node:
            case Binary("//" | "%", _, Constant(divisor)) if divisor:
                pass
            case Binary("**" | "<<" | ">>", _, Constant(count)) if count >= 0:
                pass
            case Binary("//" | "%" | "**" | "<<" | ">>") | ir.Unary("isqrt"):
                return False
            case ir.Item() | ir.Index() | ir.Call() | ir.While() | ir.Fail() | ir.Escape():
                return False
    return True


def unary(symbol: ir.UnaryOperator, operand: Number) -> Number:
    if isinstance(operand, Constant):
        with suppress(ValueError):
            return Constant(UNARY[symbol](operand.value))
    return ir.Unary(symbol, operand)


def binary(symbol: ir.Operator, left: Number, right: Number) -> Number:
    match left, symbol, right:
        case Constant(a), _, Constant(b) if result_bits(symbol, a, b) <= _MOST_FOLDED_BITS:
            with suppress(ArithmeticError, ValueError):
                return Constant(BINARY[symbol](a, b))
        case (_, "+" | "-", Constant(0)) | (_, "*" | "//", Constant(1)):
            return left
        case (Constant(0), "+", _) | (Constant(1), "*", _):
            return right
    return Binary(symbol, left, right)


def compare(relation: ir.Relation, left: Number, right: Number) -> Condition:
    if isinstance(left, Constant) and isinstance(right, Constant):
        return TRUE if RELATIONS[relation](left.value, right.value) else FALSE
    return ir.Compare(relation, left, right)


def negation(condition: Condition) -> Condition:
    if isinstance(condition, Not):
        return condition.operand
    return FALSE if condition == TRUE else TRUE if condition == FALSE else Not(condition)


def joined(kind: type[And] | type[Or], conditions: Iterable[Condition]) -> Condition:
    """A flat `And` or `Or`."""
    flat = [part for c in conditions for part in (c.operands if isinstance(c, kind) else [c])]
    decided = bool(flat) and flat[0] in (TRUE, FALSE)
    return flat[0] if len(flat) == 1 or decided else kind(tuple(flat))


def indicator(condition: Condition) -> Number:
    """1 if the condition holds, and otherwise 0."""
    return (
        ONE if condition == TRUE else ZERO if condition == FALSE else Choice(condition, ONE, ZERO)
    )


def is_indicator(number: Number) -> bool:
    return number in (ZERO, ONE) or (
        isinstance(number, Choice) and number.fields[1:] == (ONE, ZERO)
    )


def nonzero(number: Number) -> Condition:
    if isinstance(number, Choice) and is_indicator(number):
        return number.condition
    return compare("!=", number, ZERO)


def choice(condition: Condition, then: Number, otherwise: Number) -> Number:
    if condition in (TRUE, FALSE):
        return then if condition == TRUE else otherwise
    if otherwise == ZERO and is_indicator(then):
        return indicator(joined(And, [condition, nonzero(then)]))
    if then == ONE and is_indicator(otherwise):
        return indicator(joined(Or, [condition, nonzero(otherwise)]))
    return Choice(condition, then, otherwise)
