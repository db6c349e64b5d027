"""One walk over all that a function can reach: its code, helpers, classes, modules and data."""

import copyreg
import dis
import marshal
import os
import re
import sys
import types
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, NamedTuple

# Any Python object. The walk finds out what it is.
Item = Any
# Plain data that describes an item, and the items that it holds.
Description = tuple[Item, Iterable[Item]]

ATOMS = frozenset({int, bool, float, complex, str, bytes, type(None), type(...)})
_STANDARD_FOLDER = os.path.dirname(os.__file__)
_LIBRARIES = ("grundy", "numpy", "numba")
_IMMUTABLE_TYPE, _VARARGS, _VARKEYWORDS = 1 << 8, 4, 8
# What Python notes in a class without a bearing on how it behaves.
_CLASS_NOTES = re.compile(r"__(module|doc|dict|weakref|firstlineno|slotnames|annotat\w+)__")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+", re.IGNORECASE)
_MISSING = object()
_LAZY_IMPORT = getattr(types, "LazyImportType", None)  # from Python 3.15


_MANY, _PLAIN_DEPTH = 64, 3


class _Code(NamedTuple):
    """What a code object, with those nested in it, does and names."""

    text: bytes
    constants: tuple[Item, ...]
    paths: tuple[tuple[str, ...], ...]  # a global, and the attributes read straight from it
    attributes: frozenset[str]  # with its strings, which `getattr` could take
    imports: tuple[tuple[str, Item, int], ...]


class Walk:
    """Yields each item that `subject` reaches, once, as (item, description).

    A description is bytes, which refer to other items by their places in the walk. If `portable`,
    they are the same in every process. Python's and grundy's own code is named but not entered,
    and so are installed packages unless `installed`.
    """

    def __init__(self, subject: object, *, portable: bool = False, installed: bool = True) -> None:
        self.portable, self.installed = portable, installed
        self.items: list[Item] = [subject]  # keeps them alive, so that no id is used twice
        self.places = {id(subject): 0}
        self.attributes: set[str] = set()
        # Modules held as values, of which any attribute may be read, and the names tried so far.
        self.namespaces: list[tuple[Item, set[str]]] = []
        self.enters_sets = True

    def __iter__(self) -> Iterator[tuple[Item, bytes]]:
        for place, item in enumerate(self.items):
            label, parts = self.describe(item)
            yield item, marshal.dumps((label, [*map(self.refer, parts)]), 2)
            if place + 1 == len(self.items) and self.namespaces:
                members = [self.new_members(*namespace) for namespace in self.namespaces]
                if any(members):
                    self.refer(members)

    def refer(self, part: Item) -> object:
        if type(part) is _LAZY_IMPORT:
            part = _imported(part)
        if type(part) in ATOMS:
            return part
        place = self.places.setdefault(id(part), len(self.items))
        if place == len(self.items):
            self.items.append(part)
        return [place]

    def new_members(self, namespace: Item, tried: set[str]) -> dict[str, Item]:
        members = namespace if namespace is os.environ else vars(namespace)
        names = self.attributes
        if not names.isdisjoint(("getattr", "vars", "__dict__")) and not (
            namespace is os.environ or self.is_library(members)
        ):
            names = names | {name for name in members if not name.startswith("__")}
        fresh = sorted(names - tried - {"__name__", "__dict__"})
        tried.update(fresh)
        found = {name: members[name] for name in fresh if name in members}
        if "__getattr__" in members and self.is_library(members):
            found |= {n: getattr(namespace, n) for n in fresh if n in members.get("__all__", ())}
        elif "__getattr__" in members and fresh:
            found["__getattr__"] = members["__getattr__"]
        return dict(sorted(found.items()))

    def is_library(self, module: Mapping[str, Item]) -> bool:
        top, file = str(module.get("__name__")).partition(".")[0], str(module.get("__file__"))
        if top in sys.stdlib_module_names:
            return file.startswith(_STANDARD_FOLDER) or not file.endswith(".py")
        return top in _LIBRARIES or (not self.installed and "-packages" in file)

    def is_library_class(self, kind: type) -> bool:
        if kind.__flags__ & _IMMUTABLE_TYPE:
            return True
        home = getattr(sys.modules.get(kind.__module__), "__dict__", {})
        return self.is_library(home) and home.get(kind.__name__) is kind

    def describe(self, item: Item) -> Description:
        kind = type(item)
        if kind in ATOMS:
            return "atom", [item]
        if kind is tuple or kind is list:
            return ((kind.__name__, item), ()) if _is_plain(item) else (kind.__name__, item)
        if kind is dict or kind is MappingProxyType:
            if len(item) > 8:
                return "dict", ([*item], [*item.values()])
            return "pairs", [*item, *item.values()]
        if kind is set or kind is frozenset:
            return kind.__name__, [self.members(item)]
        if kind is FunctionType:
            return self.function(item)
        if kind is CodeType:
            return _read(item).text, _read(item).constants
        if issubclass(kind, ModuleType) or item is os.environ:
            self.namespaces.append((item, set()))
            named = item is not os.environ and self.is_library(vars(item))
            return ("module", item.__name__ if named else None), ()
        if issubclass(kind, type):
            if self.is_library_class(item):
                return ("class", item.__module__, item.__qualname__), ()
            own = {k: v for k, v in vars(item).items() if not _CLASS_NOTES.fullmatch(k)}
            return ("class", item.__name__), (kind, item.__bases__, own)
        if self.is_library_class(kind):
            return "library object", (kind, *self.library_state(item))
        return "object", (kind, *self.state(item))

    def members(self, items: Collection[Item]) -> list[Item]:
        """A set's members, in an order that does not depend on their hashes if `portable`."""
        if not self.portable:
            return [*items]
        if {int}.issuperset(map(type, items)):
            return sorted(items)
        if _is_plain(items):
            return sorted(items, key=lambda item: marshal.dumps(item, 2))
        return sorted(items, key=_outline) if self.enters_sets else [len(items)]

    def function(self, function: FunctionType) -> Description:
        home, code = function.__globals__, function.__code__
        closure = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not yet assigned
                closure[name] = cell.cell_contents
        if self.is_library(home):
            return (home["__name__"], code.co_qualname), [closure]
        facts = _read(code)
        self.attributes |= facts.attributes
        read: dict[str, Item] = {}
        for name, *attributes in facts.paths:
            found = home.get(name, _MISSING)
            if type(found) is _LAZY_IMPORT:
                found = _imported(found)
            if found is _MISSING and name in ("globals", "eval", "exec"):
                read |= {key: value for key, value in home.items() if not key.startswith("_")}
                read |= {key: home[key] for key in sorted(facts.attributes) if key in home}
            for attribute in attributes:
                if not isinstance(found, ModuleType) or attribute == "__dict__":
                    break
                found, name = getattr(found, attribute, _MISSING), f"{name}.{attribute}"
            if found is not _MISSING and name != "__name__":
                read[name] = found
        for name, names, level in facts.imports:
            with suppress(Exception, SystemExit):  # the function meets that itself, if it matters
                load = function.__builtins__["__import__"]  # type: ignore[attr-defined, unused-ignore]
                read[f"import {name}"] = load(name, home, None, names, level)
        positional = reversed(code.co_varnames[: code.co_argcount])
        defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
        held = read, closure, defaults, function.__kwdefaults__, vars(function)
        return facts.text, [facts.constants or None, *(part or None for part in held)]

    def state(self, item: Item) -> Iterator[Item]:
        """What an instance of a user's class holds."""
        with suppress(AttributeError):
            yield object.__getattribute__(item, "__dict__")
        for base in type(item).__mro__[:-1]:
            if base is dict:
                yield dict(item.items())
            elif base in (list, tuple, deque, set, frozenset):
                yield (set if base in (set, frozenset) else list)(base.__iter__(item))
            elif base in (int, float, complex, str, bytes):
                yield vars(base)["__getnewargs__"](item)
            elif base.__flags__ & _IMMUTABLE_TYPE:
                yield from self.library_state(item)
            slots = {}
            for name, slot in vars(base).items():
                if type(slot) is MemberDescriptorType and "__slots__" in vars(base):
                    with suppress(AttributeError):
                        slots[name] = slot.__get__(item)
            yield slots

    def library_state(self, item: Item) -> Iterable[Item]:
        """What an instance of one of Python's, NumPy's or grundy's classes holds."""
        kind = type(item)
        if kind is MethodType:
            return item.__func__, item.__self__
        if kind is BuiltinFunctionType:
            owner = item.__self__
            return item.__qualname__, item.__module__ if isinstance(owner, ModuleType) else owner
        if isinstance(item, property):
            return item.fget, item.fset, item.fdel
        if isinstance(item, cached_property):
            return [item.func]
        if kind is MemberDescriptorType or kind is GetSetDescriptorType:
            return [item.__name__]
        if kind.__module__.startswith("grundy."):
            # A game or a solver also holds what it has worked out, which is no part of it.
            if hasattr(item, "__wrapped__"):
                return item.__wrapped__, item.extras, item.keywords
            if hasattr(kind, "admit"):
                return repr(item), item.key
            if hasattr(kind, "solve"):
                return [{k: v for k, v in vars(item).items() if type(v) in (bool, str)}]
        if hasattr(item, "__wrapped__"):
            return [item.__wrapped__]
        if hasattr(item, "__array_interface__"):
            cells = item.tolist() if item.dtype.hasobject else item.tobytes()
            return item.shape, str(item.dtype), cells
        if kind is memoryview:
            return item.shape, item.format, item.tobytes()
        if isinstance(item, Iterator):
            return ()
        if isinstance(item, type({}.keys()) | type({}.values()) | type({}.items())):
            return [[*item]]
        try:
            reducer = copyreg.dispatch_table.get(kind)
            recipe = reducer(item) if reducer else item.__reduce_ex__(4)
        except Exception:  # it can't be pickled
            return [_ADDRESS.sub("", repr(item))]
        if isinstance(recipe, str):
            return [recipe]
        return [[*part] if isinstance(part, Iterator) else part for part in recipe]


def _imported(lazy: Item) -> Item:
    """What the name of a `lazy import` will hold once it is used."""
    with suppress(Exception, SystemExit):  # the function meets that itself, if it matters
        return lazy.resolve()
    return None


def _is_plain(items: Collection[Item]) -> bool:
    """Whether they are all atoms, or tuples of atoms. Many items may be lists of them too."""
    nested = {tuple, list} if len(items) > _MANY else {tuple}
    for _ in range(_PLAIN_DEPTH):
        if ATOMS.issuperset(kinds := set(map(type, items))):
            return True
        if not kinds <= nested:
            return False
        items = [*chain.from_iterable(items)]
    return False


def _outline(item: Item) -> list[bytes]:
    """The start of an item's description, by which to sort it."""
    walk = Walk(item, portable=True)
    walk.enters_sets = False
    return [description for _, description in islice(walk, 30)]


@lru_cache(maxsize=4096)
def _read(code: CodeType) -> _Code:
    inner = [_read(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    paths: list[list[str]] = []
    attributes = {c for c in code.co_consts if isinstance(c, str)}
    attributes |= {"getattr", "vars"}.intersection(code.co_names)
    imports, arguments, on_path = [], [], False
    for step in dis.get_instructions(code):
        if step.opname == "EXTENDED_ARG":
            continue
        arguments.append(step.argval)
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            if on_path and not step.is_jump_target:
                paths[-1].append(step.argval)
            else:
                on_path = False
            attributes.add(step.argval)
            continue
        on_path = step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
        if on_path:
            paths.append([step.argval])
        elif step.opname == "IMPORT_NAME":
            imports.append((step.argval, arguments[-2], arguments[-3]))
    stars = code.co_flags & (_VARARGS | _VARKEYWORDS)
    counts = code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount, stars
    names = code.co_names, code.co_varnames[: sum(counts[1:3])], code.co_freevars
    body = code.co_code, code.co_exceptiontable, [facts.text for facts in inner]
    constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
    return _Code(
        marshal.dumps((counts, names, body), 2),
        (*constants, *chain.from_iterable(facts.constants for facts in inner)),
        tuple(sorted({*map(tuple, paths)}.union(*(facts.paths for facts in inner)))),
        frozenset(attributes).union(*(facts.attributes for facts in inner)),
        (*imports, *chain.from_iterable(facts.imports for facts in inner)),
    )
