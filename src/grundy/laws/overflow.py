"""Keep a law with parameters within 128 bits, where each number that it is given is below 2^63."""

from bisect import bisect_left
from collections.abc import Iterator

from grundy.ir.law_terms import SILENT, Definition, any_of, cases, compare
from grundy.ir.nodes import Binary, Constant, Input, Node, Number, Unary, walk
from grundy.laws.constants import value_at
from grundy.laws.law import coordinates
from grundy.laws.parametric import ParametricLaw

# The bounds on a term in the parameters, on one that is a factor or a base of some other term, and
# on a coordinate whose square may be multiplied by such a factor.
_ALONE, _AS_A_FACTOR, _UNDER_A_ROOT = 1 << 100, 1 << 30, 1 << 44
_LARGEST = (1 << 63) - 1


def without_overflow(law: ParametricLaw) -> tuple[Definition, str]:
    """The law's statement, silent beyond some limits; and those limits in words."""
    body = law.statement.body
    bounded = list(_bounded(body, _ALONE))

    def overflows(size: int) -> bool:
        values = ((value_at(t, law.inputs, (size,) * len(law.inputs)), most) for t, most in bounded)
        return any(value is None or abs(value) > most for value, most in values)

    limits: list[tuple[Number, str, int]] = []
    if overflows(_LARGEST):
        most = bisect_left(range(1, _LARGEST), True, key=overflows)
        limits += [(x, x.name, most) for x in law.inputs]
    if any(isinstance(node, Unary) and node.operator == "isqrt" for node in walk(body)):
        pairs = zip(coordinates(len(law.names)), law.names, strict=True)
        limits += [(x, name, _UNDER_A_ROOT) for x, name in pairs]
    beyond = any_of(compare(x, ">", most) for x, _, most in limits)
    words = " and ".join(f"{name} ≤ {most}" for _, name, most in limits)
    return law.stating(cases([(beyond, SILENT)], body)), words


def _bounded(item: object, most: int) -> Iterator[tuple[Number, int]]:
    """Each largest term in the parameters alone, with its bound."""
    if isinstance(item, Number) and all(
        isinstance(node, Input | Constant | Binary | Unary) for node in walk(item)
    ):
        if any(isinstance(node, Input) for node in walk(item)):
            yield item, most
    elif isinstance(item, Node | tuple):
        multiplies = isinstance(item, Binary) and item.operator in ("*", "**", "<<")
        for part in item.fields if isinstance(item, Node) else item:
            yield from _bounded(part, _AS_A_FACTOR if multiplies else most)
