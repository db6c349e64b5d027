"""What a function is made of: its numbers, and a digest that changes with its behaviour."""

import hashlib
import re
import sys
from collections.abc import Iterator
from numbers import Integral
from types import CodeType, FunctionType, ModuleType
from typing import Any

_COLLECTIONS = (list, tuple, set, frozenset, dict)


def fingerprint(subject: Any) -> str:
    """Covers the code, and the globals, helpers and closures that it reads, but not its layout."""
    digest, pending = hashlib.sha256(), [subject]
    seen: dict[int, Any] = {}  # holds its items, so that no id is used twice
    while pending:
        item = pending.pop()
        parts = _parts(item)
        if parts is not None and id(item) in seen:
            continue
        if not isinstance(item, tuple | frozenset):
            seen[id(item)] = item
        digest.update(
            f"{type(item).__name__}:{_text(item) if parts is None else len(parts)};".encode()
        )
        pending += parts or []
    return digest.hexdigest()


def numbers_in(subject: Any) -> set[int]:
    """The whole numbers that the same parts hold, except in long collections, which are data."""
    numbers, pending, seen = set(), [subject], {}
    while pending:
        item = pending.pop()
        if isinstance(item, Integral) or (isinstance(item, float) and item.is_integer()):
            numbers.add(abs(int(item)))
        elif id(item) not in seen and not (isinstance(item, _COLLECTIONS) and len(item) > 200):
            seen[id(item)] = item
            pending += _parts(item) or []
    return numbers


def _text(item: Any) -> str:
    if isinstance(item, int):
        return hex(item)
    if isinstance(item, ModuleType):
        return item.__name__
    if hasattr(item, "tobytes"):
        return hashlib.sha256(item.tobytes()).hexdigest()
    return re.sub(r" at 0x[0-9a-f]+", "", ascii(item))


def _is_library(module: str | None) -> bool:
    top = (module or "").partition(".")[0]
    return top in sys.stdlib_module_names or top in ("grundy", "numpy")


def _parts(item: Any) -> list[Any] | None:
    """What an item is made of, or None if its own text says it all."""
    if isinstance(item, list | tuple):
        return list(item)
    if isinstance(item, set | frozenset):
        return sorted(item, key=_text)
    if isinstance(item, dict):
        return [part for pair in item.items() for part in pair]
    if isinstance(item, CodeType):
        return [item.co_code, item.co_names, item.co_consts]
    if isinstance(item, FunctionType) and not _is_library(item.__module__):
        names = sorted(set(_names(item.__code__)))
        used = {name: item.__globals__[name] for name in names if name in item.__globals__}
        modules = [
            m for m in used.values() if isinstance(m, ModuleType) and not _is_library(m.__name__)
        ]
        members = [
            vars(module)[name] for module in modules for name in names if name in vars(module)
        ]
        closure = [cell.cell_contents for cell in item.__closure__ or ()]
        return [item.__code__, item.__defaults__, item.__kwdefaults__, used, members, closure]
    if hasattr(item, "__wrapped__") and not isinstance(item, ModuleType):
        return [item.__wrapped__, getattr(item, "keywords", None)]
    if isinstance(item, type):
        own = {name: part for name, part in vars(item).items() if not name.startswith("__")}
        return None if _is_library(item.__module__) else [own]
    if hasattr(item, "__dict__") and not _is_library(type(item).__module__):
        return [type(item), vars(item)]
    return None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
