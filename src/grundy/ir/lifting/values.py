"""What a Python expression stands for while it is lifted: a number, a tuple, or one of these."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from grundy.ir.nodes import Number, Span
from grundy.ir.source import Opaque

Kind = Literal[
    "list", "set", "range", "repeat", "split", "move", "string", "ratio", "root", "section",
    # Only in the programs of `objects`.
    "text", "letter", "row", "numbers", "letters", "frozenset", "members", "many",
]  # fmt: skip
_NOUNS = {
    "ratio": "float", "root": "float", "repeat": "list", "text": "string", "letter": "string",
    "row": "tuple", "numbers": "list", "letters": "list", "members": "set", "section": "collection",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Static:
    """An object that is known now, such as a function, a module or a list of constants."""

    item: Any
    name: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.item is other.item


@dataclass(frozen=True)
class Compound:
    """A few values that are not a tuple.

    A `repeat` is `[x] * k`. A `string` holds the numbers that are written in it. The only floats
    are a `ratio` or a `root` on its way to being rounded. A `section` is a constant collection that
    was looked up in another: a reader of items, with where its own start and stop.
    """

    kind: Kind
    items: tuple[Value, ...]


@dataclass(frozen=True)
class Primitive:
    """An operation on words that a compiler provides to grundy's own routines."""

    name: str

    def __call__(self, *words: int) -> int:
        raise TypeError(f"only compiled code can call {self.name}")


# What a `Static` holds for an array of grundy's own, which only compiled code is given.
BUFFER = object()

Value: TypeAlias = "Number | tuple[Value, ...] | Static | Compound"


def describe(value: Value) -> str:
    if isinstance(value, Static):
        return f"a {type(value.item).__name__}"
    if isinstance(value, Compound):
        return "a " + _NOUNS.get(value.kind, value.kind)
    return "a tuple" if isinstance(value, tuple) else "an integer"


def as_number(value: Value) -> Number:
    if not isinstance(value, Number):
        raise Opaque(f"it computes with {describe(value)}, not an integer")
    return value


def as_span(value: Value) -> Span | None:
    is_range = isinstance(value, Compound) and value.kind == "range"
    return Span(*leaves(value)) if is_range else None


def leaves(value: Value) -> Iterator[Number]:
    """The numbers inside a value."""
    if isinstance(value, Number):
        yield value
    elif not isinstance(value, Static):
        for item in value if isinstance(value, tuple) else value.items:
            yield from leaves(item)


def mapped(value: Value, change: Callable[[Number], Number]) -> Value:
    """The same shape around other numbers."""
    if isinstance(value, tuple):
        return tuple(mapped(item, change) for item in value)
    if isinstance(value, Compound):
        return Compound(value.kind, tuple(mapped(item, change) for item in value.items))
    return change(value) if isinstance(value, Number) else value
