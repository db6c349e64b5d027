"""How every kernel is compiled and cached."""

import ast
import pickle
import sys
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import grundy.engines.numba_clock  # noqa: F401 (first, to time the import of Numba)

# isort: split
import numba
from numba.core import caching, serialize
from numba.core.base import BaseContext
from numba.core.codegen import Codegen
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

from grundy.engines.kernels.pipeline import Helper, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., object])

# Numba refers to them only weakly.
_PLAIN_HELPERS: list[Helper] = []


@cache
def _sources(module: str) -> frozenset[bytes]:
    """The source of a module, and of all that it imports from its own top-level package."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported = [
        inner if (inner := f"{node.module}.{alias.name}") in sys.modules else str(node.module)
        for node in ast.parse(source).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    package = module.partition(".")[0] + "."
    return frozenset([source]).union(*(_sources(n) for n in imported if n.startswith(package)))


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Cache files in which anything damaged counts as missing, and so is written anew.

    Numba writes the index first, so after a failed write it may name the code of another key.
    """

    def _load_index(self) -> dict[tuple[object, ...], str]:
        with suppress(Exception):
            return dict(super()._load_index())
        return {}

    def save(self, key: Hashable, code: object) -> None:
        entry = serialize.dumps((self._source_stamp, key, code))
        super().save(key, (zlib.crc32(entry), entry))

    def load(self, key: Hashable) -> object:
        with suppress(Exception):
            checksum, entry = super().load(key)
            if zlib.crc32(entry) == checksum:
                *origin, code = pickle.loads(entry)
                return code if origin == [self._source_stamp, key] else None
        return None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, made to watch imported helpers too, and to do without a failed write."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        sources = b"".join(sorted(_sources(function.__module__) | _sources(__name__)))
        stamp = zlib.crc32(sources), numba.__version__, numba.config.BOUNDSCHECK
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def has_code(self, codegen: Codegen) -> bool:
        return any(key[1] == codegen.magic_tuple() for key in self._cache_file._load_index())

    def load_overload(self, signature: object, context: BaseContext) -> object:
        """Numba would first load all of its compiler, though only its allocator can be needed."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError, ValueError):
            super().save_overload(signature, compiled)


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use, without the GIL, and cache on disk where a folder is writable."""
    options |= {"nogil": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(error_model="numpy", pipeline_class=KernelCompiler, **options)(function)
    with suppress(RuntimeError, OSError):
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def is_built(function: Callable[..., object]) -> bool:
    """Whether a kernel is loaded or cached, for some types of its arguments."""
    if not isinstance(function, Dispatcher) or function.overloads:
        return True
    files = vars(function)["_cache"]
    return isinstance(files, _Cache) and files.has_code(function.targetctx.codegen())


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so counts no references. It compiles twice as fast."""
    return kernel(function, _nrt=False)


def helper(function: Function) -> Function:
    """A function that only kernels call. It must not allocate, and so counts no references."""
    return cast(Function, Helper(function))


def plain_helper(function: Callable[..., object], *, inline: bool = True) -> None:
    """Let kernels call a function that stays as it is for Python, as they would a `helper`."""
    compiled = Helper(function, inline=inline)
    compiled.typingctx.insert_global(function, compiled._numba_type_)
    _PLAIN_HELPERS.append(compiled)
