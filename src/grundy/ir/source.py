"""Find the syntax tree of a function, and be sure that it is the code that Python runs."""

import __future__

import ast
import inspect
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


class Opaque(Exception):
    """Only Python can run the rule. The reason completes "it runs in Python, because"."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.line = reason, line


def definition_of(function: FunctionType) -> tuple[Definition, list[str]]:
    """The definition, which is shared and must not be changed, and the lines of its file."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    if _definition("".join(lines), code) is None:
        # This reads a changed file again, and knows where a prompt keeps what was typed.
        with suppress(OSError):
            lines = inspect.findsource(function)[0]
    if (node := _definition("".join(lines), code)) is None:
        raise Opaque(f"the source of {code.co_name} can't be found")
    return node, lines


@lru_cache(64)
def _definition(text: str, code: CodeType) -> Definition | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
            # A notebook compiles a cell's statements one at a time.
            around = [node for node in module.body if (node.end_lineno or 0) >= code.co_firstlineno]
            if not any(_compiles_to(body, code) for body in (around[:1], module.body)):
                return None
    except (SyntaxError, ValueError):
        return None
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        == code.co_firstlineno
    ]
    if len(found) > 1:  # lambdas on one line
        ends = {(line, column) for _, line, _, column in code.co_positions()}
        found = [node for node in found if (node.end_lineno, node.end_col_offset) in ends]
    return found[0] if len(found) == 1 else None


def _compiles_to(body: list[ast.stmt], code: CodeType) -> bool:
    flags = code.co_flags & __future__.annotations.compiler_flag
    compiled = compile(ast.Module(body, []), code.co_filename, "exec", flags, dont_inherit=True)
    return code in nested(compiled)


def nested(code: CodeType) -> Iterator[CodeType]:
    """A code object, and all that are defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)
