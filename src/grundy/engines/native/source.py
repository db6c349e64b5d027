"""Find the syntax tree of a function, and be sure that it is the code that Python runs."""

import __future__

import ast
import inspect
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

_FUTURE_FLAGS = __future__.annotations.compiler_flag


class Unsupported(Exception):
    """The rule uses something that only Python can run. The message says what."""


def remember_source(path: str, text: str) -> None:
    """Have a file's text at hand even where Python itself could not decode the file."""
    linecache.cache[path] = len(text), None, [line + "\n" for line in text.split("\n")], path


def body_of(function: Any) -> list[ast.stmt]:
    if not isinstance(function, FunctionType):
        raise Unsupported(f"{getattr(function, '__name__', function)!s:.40} is not plain Python")
    code = function.__code__
    if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise Unsupported(f"{code.co_name} takes *args or **kwargs")
    for _attempt in "cached", "fresh":
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        if (node := _definition(text, code)) is not None:
            return [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        linecache.checkcache(code.co_filename)
    raise Unsupported(f"the source of {code.co_name} can't be found")


def _definition(text: str, code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
            # A notebook compiles a cell's statements one at a time.
            around = [node for node in module.body if (node.end_lineno or 0) >= code.co_firstlineno]
            if not any(_compiles_to(body, code) for body in (module.body, around[:1])):
                return None
    except (SyntaxError, ValueError):
        return None
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        == code.co_firstlineno
    ]
    return found[0] if len(found) == 1 else None


def _compiles_to(body: list[ast.stmt], code: CodeType) -> bool:
    flags = code.co_flags & _FUTURE_FLAGS
    compiled = compile(ast.Module(body, []), code.co_filename, "exec", flags, dont_inherit=True)
    return code in nested(compiled)


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def appends_as_yields(body: list[ast.stmt]) -> list[ast.stmt] | None:
    """Rewrite `found = []`, `found.append(x)`, `return found` as a generator, if that is all."""
    last = body[-1]
    if not (isinstance(last, ast.Return) and isinstance(last.value, ast.Name)):
        return None
    name = last.value.id
    starts = [node for node in body if ast.unparse(node) in (f"{name} = []", f"{name} = set()")]
    if not starts or _mentions(body[: body.index(starts[0])], name):
        return None

    class Rewrite(ast.NodeTransformer):
        plain = True

        def visit_Expr(self, node: ast.Expr) -> ast.AST:
            match node.value:
                case ast.Call(ast.Attribute(ast.Name(owner), verb), [item], []) if owner == name:
                    if verb in (("append",) if "[" in ast.unparse(starts[0]) else ("add",)):
                        return ast.Expr(ast.Yield(item))
                    if verb == "extend":
                        return ast.Expr(ast.YieldFrom(item))
            return node

        def visit_Return(self, node: ast.Return) -> ast.AST:
            self.plain &= node.value is not None and ast.unparse(node.value) == name
            return ast.Return(None)

    rewrite = Rewrite()
    copies = [ast.parse(ast.unparse(node)).body[0] for node in body if node is not starts[0]]
    rewritten = [rewrite.visit(node) for node in copies]
    return rewritten if rewrite.plain and not _mentions(rewritten, name) else None


def _mentions(body: list[ast.stmt], name: str) -> bool:
    nodes = (node for statement in body for node in ast.walk(statement))
    return any(isinstance(node, ast.Name) and node.id == name for node in nodes)
