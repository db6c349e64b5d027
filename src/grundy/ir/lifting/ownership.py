"""Which local names may be read as plain values, though Python shares or rebinds them."""

import ast
from collections.abc import Iterator

from grundy.ir.lifting.syntax import names_in

# Whatever these are given, they keep no reference to it.
_COPYING = frozenset({
    "all", "any", "bool", "frozenset", "len", "list", "max", "min", "set", "sorted", "sum", "tuple",
})  # fmt: skip
_READING = frozenset({"copy", "count", "index", "join"})


def lasts(assignment: ast.stmt, name: str, function: ast.AST) -> bool:
    """Whether this is a name's only assignment, and all its uses follow in the same block."""
    for block in (field for node in ast.walk(function) for _, field in ast.iter_fields(node)):
        if isinstance(block, list) and assignment in block:
            later = block[block.index(assignment) + 1 :]
            return names_in([function]).count(name) == 1 + names_in(later, ast.Load).count(name)
    return False


def is_unshared(name: str, function: ast.AST, *, is_rule: bool) -> bool:
    """Whether a list or a set can be reached only through this name, and never by a running loop.

    To change it in place is then to assign a changed copy. What a rule yields is read at once.
    """
    for node in ast.walk(function):
        match node:
            case ast.For(target, items, body) if name in names_in([target]) or (
                name in names_in([items]) and (_keeps(items, name) or _walks(items, name, body))
            ):
                return False
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(
                ast.Name(target), _, ast.expr() as value
            ) if target == name:
                if not _is_new(value):
                    return False
            case ast.Assign(targets, value):
                if name in names_in(targets, ast.Store) or _holds(value, name):
                    return False
            case ast.AnnAssign(_, _, ast.expr() as value) | ast.AugAssign(_, _, value):
                if _holds(value, name):
                    return False
            case ast.Yield(ast.expr() as value) | ast.YieldFrom(value) if not is_rule:
                if _holds(value, name):
                    return False
    return True


def _is_new(value: ast.expr) -> bool:
    match value:
        case ast.Call(ast.Name(function)):
            return function in ("list", "sorted", "set")
        case ast.Call(ast.Attribute(_, "copy")) | ast.Subscript(_, ast.Slice()):
            return True
    return isinstance(value, ast.List | ast.ListComp | ast.Set | ast.SetComp | ast.BinOp)


def _holds(value: ast.AST, name: str) -> bool:
    """Whether a value might be, or contain, the object of this name."""
    match value:
        case ast.Name(own):
            return own == name
        case ast.Subscript(ast.Name()) | ast.Starred(ast.Name()) | ast.Compare():
            return False
        case ast.Call(ast.Name(function), [ast.Name()]) if function in _COPYING:
            return False
        case ast.Call(ast.Attribute(_, method)) if method in _READING:
            return False
        case ast.BinOp(left, _, right):
            return any(_holds(side, name) for side in (left, right) if type(side) is not ast.Name)
        case ast.comprehension(_, items):
            return _keeps(items, name)
    return any(_holds(child, name) for child in ast.iter_child_nodes(value))


def _keeps(items: ast.expr, name: str) -> bool:
    """Whether an item of an iterable might be, or contain, the object of this name."""
    match items:
        case ast.Name():
            return False
        case ast.Call(ast.Name("enumerate" | "zip" | "reversed"), rows):
            return any(_keeps(row, name) for row in rows)
    return _holds(items, name)


def _walks(items: ast.expr, name: str, body: list[ast.stmt]) -> bool:
    """Whether a loop might change the object while it still reads it."""
    is_listed = isinstance(items, ast.Call) and ast.unparse(items.func) in ("range", *_COPYING)
    return not is_listed and name in changed_in(body)


def changed_in(body: list[ast.stmt]) -> Iterator[str]:
    """The names whose objects some statements may change in place."""
    for node in (inner for statement in body for inner in ast.walk(statement)):
        match node:
            case (
                ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
                | ast.AugAssign(ast.Name(name))
            ):
                yield name


def builtins_relied_on(function: ast.AST) -> set[str]:
    """The names that `is_unshared` took for Python's own."""
    return set(names_in([function])) & {*_COPYING, "range", "enumerate", "zip", "reversed"}
