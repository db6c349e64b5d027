"""Runs a user's file as Python runs a script, but keeps the modules beside it to itself.

The file and its siblings go in a private package, named after their folder and their contents.
So two folders may each have a `steps.py`, and an edit gives a new package.
"""

import builtins
import hashlib
import importlib
import linecache
import re
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from types import ModuleType

from grundy.core.errors import BadInput, GrundyError, user_error
from grundy.notation.text import read_text

_PREFIX = "_grundy_rules_"
_LOADING: "dict[str, RLock]" = {}


def source_digest(path: str) -> str:
    """The SHA-256 of a file, and of the modules beside it that it may come to import."""
    folder, digest = Path(path).resolve().parent, hashlib.sha256()
    files = [Path(path).resolve()]
    for file in files:
        digest.update(file.read_bytes())
        lines = re.findall(r"(?m)^.*import(?:.*\\\n)*.*", read_text(file))
        for word in dict.fromkeys(re.findall(r"\w{1,100}", " ".join(lines))):
            named = [folder / f"{word}.py", *sorted((folder / word).rglob("*.py"))]
            files += [
                other
                for other in named
                if word != "grundy" and other.is_file() and other not in files
            ]
    return digest.hexdigest()


def run_file(path: str) -> ModuleType:
    """The module of a file, which is run unless it has been as it stands. Raises BadInput."""
    source, file = read_text(path), Path(path).resolve()
    package = (
        _PREFIX
        + hashlib.sha256(ascii((path, file, source, source_digest(path))).encode()).hexdigest()[:16]
    )
    name = f"{package}.__rules__"
    # Another thread must not find the module while it is half run.
    with _LOADING.setdefault(name, RLock()):
        return sys.modules.get(name) or _run_as(name, path, file, source)


def _run_as(name: str, path: str, file: Path, source: str) -> ModuleType:
    package = name.partition(".")[0]
    if _Importer not in sys.meta_path:
        sys.meta_path.insert(0, _Importer)
    importlib.invalidate_caches()
    sys.modules[package] = ModuleType(package)
    sys.modules[package].__path__ = [str(file.parent)]
    sys.modules[package].__file__ = str(file)
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = path, package
    try:
        _execute(module, source)
    except BaseException as error:
        del sys.modules[name]
        if isinstance(error, SyntaxError):
            raise BadInput(f"{error.filename}, line {error.lineno}: {error.msg}") from None
        if isinstance(error, Exception | SystemExit) and not isinstance(error, GrundyError):
            raise user_error(error, path, "loading the file") from error
        raise
    return module


def _execute(module: ModuleType, source: str) -> None:
    path, package = str(module.__file__), module.__name__.partition(".")[0]
    # Lifting a rule needs its text, also where Python itself could not decode the file.
    linecache.cache[path] = len(source), None, [line + "\n" for line in source.split("\n")], path
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(_import, package)}
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))


class _Importer(SourceFileLoader):
    """Finds the siblings of a user's file, and runs them from their source as it ran the file."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = cls(name, spec.loader.path)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        _execute(module, read_text(self.path))


def _full_name(package: str, name: str) -> str:
    """What an absolute import means to a file of the package."""
    top, home = name.partition(".")[0], sys.modules[package]
    if not top or top == "grundy" or top in sys.builtin_module_names:
        return name
    if f"{package}.{top}" not in sys.modules:
        if (spec := PathFinder.find_spec(f"{package}.{top}", home.__path__)) is None:
            return name
        # A plain folder hides no installed module, and nor does the user's file itself.
        if spec.origin in (None, home.__file__) and (top in sys.modules or find_spec(top)):
            return name
    return f"{package}.{name}"


def _import(
    package: str,
    name: str,
    globals: Mapping[str, object] | None = None,
    locals: Mapping[str, object] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    full = name if level else _full_name(package, name)
    module = __import__(full, globals, locals, fromlist or (), level)
    if module is importlib:
        module = ModuleType("importlib")
        vars(module).update(
            __getattr__=partial(getattr, importlib),
            import_module=lambda name, package=None, home=package: importlib.import_module(
                _full_name(home, name), package
            ),
        )
    return module if fromlist or full == name else sys.modules[f"{package}.{name.split('.')[0]}"]
