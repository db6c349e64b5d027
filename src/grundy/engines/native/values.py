"""What an expression stands for while a rule is being compiled.

A number is an LLVM value and a tuple is a tuple of such things. The rest are below.
"""

from array import array
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

from grundy.engines.native.machine import I64
from grundy.engines.native.source import Unsupported


@dataclass(frozen=True)
class Static:
    """An object that is known now, such as a function, a module or a list of constants."""

    item: Any


@dataclass(frozen=True)
class Compound:
    """A few values that are not a tuple: a `list`, a `range`, a `split`, or a float.

    The only floats are a `ratio` or a `root` on its way to being rounded.
    """

    kind: str
    items: tuple[Any, ...]


@dataclass(frozen=True)
class Buffer:
    """An array of our own, which is read and written unchecked."""

    pointer: Any
    item_type: Any


def lift(item: Any) -> Any:
    if type(item) in (int, bool):
        if not -(1 << 63) <= item < 1 << 63:
            raise Unsupported("it has a constant of more than 64 bits")
        return I64(int(item))
    if type(item) is tuple and len(item) <= 8:
        return tuple(map(lift, item))
    if type(item) is range:
        return Compound("range", tuple(map(lift, (item.start, item.stop, item.step))))
    return Static(item)


def as_number(value: Any) -> Any:
    if not isinstance(value, ir.Value):
        raise Unsupported(f"it computes with {describe(value)}, not an integer")
    return value


def describe(value: Any) -> str:
    if isinstance(value, Static):
        return f"a {type(value.item).__name__}"
    if isinstance(value, Compound):
        return "a float" if value.kind in ("ratio", "root") else f"a {value.kind}"
    return "a tuple" if isinstance(value, tuple) else "an integer"


def leaves(value: Any) -> list[Any]:
    """The numbers inside a value."""
    if isinstance(value, tuple | Compound):
        items = value if isinstance(value, tuple) else value.items
        return [leaf for item in items for leaf in leaves(item)]
    return [value] if isinstance(value, ir.Value) else []


def outline(value: Any) -> Any:
    """A value without its numbers. One variable may only hold values of one outline."""
    if isinstance(value, tuple):
        return tuple(map(outline, value))
    if isinstance(value, Compound):
        return value.kind, *map(outline, value.items)
    if isinstance(value, Static):
        return id(value.item)
    return None if isinstance(value, ir.Value) else id(value)


def refill(value: Any, numbers: list[Any]) -> Any:
    """The same outline around other numbers, which are taken from the front of the list."""
    if isinstance(value, tuple):
        return tuple(refill(item, numbers) for item in value)
    if isinstance(value, Compound):
        return Compound(value.kind, refill(value.items, numbers))
    return numbers.pop(0) if isinstance(value, ir.Value) else value


def packed(items: Any) -> tuple["array[int]", Any]:
    """A collection of integers, or of equal tuples of them, as an array and a sample row."""
    if getattr(items, "dtype", None) == "int64" and items.ndim == 1:
        items = items.tolist()
    if type(items) not in (list, tuple, set, frozenset):
        raise Unsupported(f"it looks into a {type(items).__name__}")
    rows = list(items)
    widths = {len(row) if type(row) is tuple else None for row in rows} or {None}
    numbers = [n for row in rows for n in (row if type(row) is tuple else [row])]
    if len(widths) > 1 or not all(type(n) in (int, bool) and abs(n) < 1 << 63 for n in numbers):
        raise Unsupported("it looks into a collection of something other than small integers")
    width = widths.pop()
    return array("q", [*numbers, 0]), I64(0) if width is None else (I64(0),) * width
