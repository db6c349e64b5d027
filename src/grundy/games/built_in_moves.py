"""The moves of subtraction games and codes, as families that a prover can read."""

from grundy.engines.codes.code import Code
from grundy.engines.takes.amounts import Amounts
from grundy.games.amount_families import K, Sequence
from grundy.ir.expression import Expression
from grundy.ir.law_terms import all_of, binary, compare, plus
from grundy.ir.logic import Family, Moves
from grundy.ir.nodes import (
    Binary,
    Condition,
    Constant,
    Number,
    Parts,
    Position,
    Unary,
    Variable,
    walk,
)
from grundy.ir.source import Opaque

N, _PART = Variable("n"), Variable("a")
_MOST_FAMILIES = 200


def _family(guard: list[Condition], *heaps: Number) -> Family:
    option = Parts(tuple(Position((heap,)) for heap in heaps))
    bound = tuple(name.name for name in (K, _PART) if name in walk(tuple(guard)))
    return Family(bound, all_of(guard), option, None, None)


def _moves(families: list[Family]) -> Moves:
    if len(families) > _MOST_FAMILIES:
        raise Opaque("it has too many kinds of move")
    return Moves((N.name,), tuple(families), (), {})


def _never_failing(expression: Expression) -> Number:
    for node in walk(expression.tree) if not expression.constant else ():
        match node:
            case Binary("//" | "%", _, Constant(divisor)) if divisor:
                pass
            case Binary("//" | "%" | "**", _, _) | Unary():
                raise Opaque(f"{expression.text} may have no value at some heap")
    return Constant(expression()) if expression.constant else expression.tree


def subtraction_moves(amounts: Amounts) -> Moves:
    """Raises Opaque for amounts that have no formula."""
    takes: list[tuple[Number, list[Condition]]] = [(Constant(a), []) for a in amounts.constants]
    for least, most in (map(_never_failing, span) for span in amounts.spans):
        takes.append((K, [compare(1, "<=", K), compare(least, "<=", K), compare(K, "<=", most)]))
    terms = [family.term for family in amounts.families if isinstance(family, Sequence)]
    takes += [(term, [compare(0, "<=", K)]) for term in terms if term is not None]
    if amounts.divisors or len(terms) - terms.count(None) < len(amounts.families):
        raise Opaque("its amounts have no formula that a prover can use")
    return _moves([_family([*guard, compare(a, "<=", N)], Binary("-", N, a)) for a, guard in takes])


def code_moves(code: Code) -> Moves:
    """Raises Opaque for a code that may leave more than two heaps."""
    if code.most_parts > 2:
        raise Opaque("a move may leave more than two heaps")
    families = []
    for place, digit in enumerate(code.digits + code.cycle):
        repeats = place >= len(code.digits)
        take = plus(binary(len(code.cycle) * repeats, "*", K), place)
        rest, laps = Binary("-", N, take), [compare(0, "<=", K)] * repeats
        if digit.allows(0):
            families.append(_family([*laps, compare(rest, "==", 0)]))
        if digit.allows(1):
            families.append(_family([*laps, compare(rest, ">", 0)], rest))
        if digit.allows(2):
            other = Binary("-", rest, _PART)
            order = compare(
                _PART, "==" if digit.modifier == "=" else "<" if digit.modifier else "<=", other
            )
            families.append(_family([*laps, compare(1, "<=", _PART), order], _PART, other))
    return _moves(families)
