"""Join comparisons that share a side, as in a = c ≠ b or 1 ≤ a ≤ 3."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from grundy.ir.nodes import Compare, Constant, Number, Relation, Variable

_TURNED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def chains(comparisons: Iterable[Compare]) -> Iterator[list[Compare]]:
    """The same conjunction as runs of comparisons, each starting where the one before ends."""
    listed = list(comparisons)
    classes: list[list[Number]] = []
    for equation in (c for c in listed if c.relation == "=="):
        sides = [equation.left, equation.right]
        shared = next((equal for equal in classes if set(equal) & set(sides)), None)
        if shared is None:
            classes.append(sides)
        else:
            shared += [side for side in sides if side not in shared]
    others = [c for c in listed if c.relation != "=="]
    others.sort(key=lambda c: isinstance(c.right, Constant))
    for equal in classes:
        if all(isinstance(side, Variable) for side in equal):
            equal.sort(key=repr)
        equal.sort(key=lambda side: isinstance(side, Constant))
        ends = [] if isinstance(equal[-1], Constant) else equal
        links = [Compare("==", *pair) for pair in pairwise(equal)]
        tails = _take_from(others, ends, "<>!")
        yield links + [Compare(tail.relation, equal[-1], tail.right) for tail in tails]
    while others:
        first = others.pop(0)
        yield next(_pairs(first, others), [first])


def _pairs(first: Compare, others: list[Compare]) -> Iterator[list[Compare]]:
    """`first` with another inequality that runs on from it, which is taken from `others`."""
    for link in (first, _turned(first)) if first.relation != "!=" else ():
        for after in _take_from(others, [link.right], link.relation[0]):
            yield [link, after] if "<" in link.relation else [_turned(after), _turned(link)]


def _take_from(others: list[Compare], sides: list[Number], signs: str) -> Iterator[Compare]:
    """A comparison that can be written to start with one of `sides`, in one of some directions."""
    for other in others:
        for link in other, _turned(other):
            if (
                link.left in sides
                and not isinstance(link.left, Constant)
                and link.relation[0] in signs
            ):
                others.remove(other)
                yield link
                return


def _turned(link: Compare) -> Compare:
    return Compare(_TURNED[link.relation], link.right, link.left)
