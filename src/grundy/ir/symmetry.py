"""Find the symmetry of a list of alternatives, so that one of each kind can stand for the rest."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, permutations, takewhile
from typing import Literal, NamedTuple

from grundy.ir.law_terms import Among, all_of, compare
from grundy.ir.nodes import And, Binary, Compare, Condition, Number, Or, Unary, Variable
from grundy.ir.terms import difference, linear, substitute

_MOST_ALTERNATIVES = 100
_MOST_PERMUTED = 5
_TURNED = {">": "<", ">=": "<="}


class Reduced(NamedTuple):
    """The alternatives are those `kept`, with the variables `moved` in each such way."""

    way: Literal["order", "rotation", "rotation and reflection"]
    moved: tuple[Variable, ...]
    kept: list[Condition]


def reduce_by_symmetry(
    condition: Or, variables: Sequence[Variable], say: Callable[[Condition], str]
) -> Reduced | None:
    """The symmetry that leaves the fewest alternatives, if any leaves fewer.

    Of those that are images of each other, the one kept is said first in the alphabet.
    """
    clauses = [clause for operand in condition.operands for clause in _spelled_out(operand)]
    if len(clauses) > _MOST_ALTERNATIVES:
        return None
    keys, best = {_key(clause): clause for clause in clauses}, None
    for group, orders in _groups(tuple(variables)):
        seen, kept = set[Hashable](), []
        for clause in clauses:
            if _key(clause) not in seen:
                moves = (dict(zip(group.moved, order, strict=True)) for order in orders)
                images = (_key(substitute(clause, move)) for move in moves)
                if len(orbit := list(takewhile(keys.__contains__, images))) < len(orders):
                    break
                seen.update(orbit)
                kept.append(min((keys[key] for key in set(orbit)), key=say))
        else:
            if len(kept) < len(best.kept if best else clauses):
                best = group._replace(kept=kept)
    return best


def _groups(
    variables: tuple[Variable, ...],
) -> Iterator[tuple[Reduced, list[tuple[Variable, ...]]]]:
    for size in range(min(len(variables), _MOST_PERMUTED), 1, -1):
        for moved in combinations(variables, size):
            yield Reduced("order", moved, []), list(permutations(moved))
    turns = [variables[n:] + variables[:n] for n in range(len(variables))]
    yield Reduced("rotation", variables, []), turns
    yield Reduced("rotation and reflection", variables, []), turns + [t[::-1] for t in turns]


def _spelled_out(condition: Condition) -> list[Condition]:
    if not isinstance(condition, Among) or len(condition.subjects) < 2:
        return [condition]
    pairs = (zip(condition.subjects, row, strict=True) for row in condition.rows)
    return [all_of(compare(x, "==", n) for x, n in row) for row in pairs]


def _key(node: Condition | Number) -> Hashable:
    """Equal for conditions that differ only in the order of their terms, and for no others."""
    match node:
        case And(operands):
            # Where two variables are equal, either may be written for the other.
            equal = [c for c in operands if isinstance(c, Compare) and _equates_variables(c)]
            same = {max(c.left, c.right, key=repr): min(c.left, c.right, key=repr) for c in equal}
            rest = (c if c in equal else substitute(c, same) for c in operands)
            return "and", frozenset(map(_key, rest))
        case Or(operands):
            return "or", frozenset(map(_key, operands))
        case Unary("abs", Binary("-", left, right)):
            return "abs", frozenset([left, right])
        case Compare(">" | ">=" as relation, left, right):
            return _TURNED[relation], _sum_key(right, left)
        case Compare("==" | "!=" as relation, left, right):
            return relation, frozenset([_sum_key(left, right), _sum_key(right, left)])
        case Compare(relation, left, right):
            return relation, _sum_key(left, right)
        case Among(subjects, rows):
            return tuple(map(_key, subjects)), rows
        case Binary("%", subject, modulus):
            weights, constant = linear(subject)
            return frozenset(weights.items()), constant, modulus
    return node


def _equates_variables(link: Compare) -> bool:
    return link.relation == "==" and {type(link.left), type(link.right)} == {Variable}


def _sum_key(left: Number, right: Number) -> Hashable:
    weights, constant = difference(left, right)
    return frozenset((_key(term), weight) for term, weight in weights.items()), constant
