"""The digest by which version 1.0 named a rule in its checkpoints. It must never change.

It is the same for some rules that differ, so it says only which old folders are worth checking.
"""

import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType, ModuleType


def first_fingerprint(subject: object) -> str:
    digest, pending = hashlib.sha256(), [subject]
    seen: dict[int, object] = {}  # holds its items, so that no id is used twice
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


def _text(item: object) -> str:
    if isinstance(item, int):
        return hex(item)
    if isinstance(item, ModuleType):
        return re.sub(r"^_grundy_rules_\w+\.", "", item.__name__)  # as it was then imported
    if hasattr(item, "tobytes"):
        return hashlib.sha256(item.tobytes()).hexdigest()
    return re.sub(r" at 0x[0-9a-f]+", "", ascii(item))


def _is_library(module: str | None) -> bool:
    top = (module or "").partition(".")[0]
    return top in sys.stdlib_module_names or top in ("grundy", "numpy")


def _parts(item: object) -> Sequence[object] | None:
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
