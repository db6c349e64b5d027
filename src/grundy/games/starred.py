"""Read `split(*[x] * k)` as `copies`, and `split(*range(a, b))` as `each`."""

import ast
import copy
from collections.abc import Callable, Iterable
from contextlib import suppress
from dis import opmap
from types import CellType, CodeType, FunctionType
from typing import Any

from grundy.core.options import Split
from grundy.core.unlisted import FEW_PARTS, MOST_PARTS, Copies, Each, Term

Function = Callable[..., Any]


def without_listing(function: Function) -> Function:
    """The same function, but with the starred arguments of its splits left unlisted."""
    if type(function) is not FunctionType or not _has_starred_call(function.__code__):
        return function
    read, rewritten = None, function

    def call(*position: object, **keywords: object) -> object:
        nonlocal read, rewritten
        # A notebook may give a function new code or defaults.
        if read is not function.__code__:
            rewritten, read = _rewritten(function), function.__code__
        if rewritten is not function:
            rewritten.__defaults__ = function.__defaults__
            rewritten.__kwdefaults__ = function.__kwdefaults__
        return rewritten(*position, **keywords)

    return call


def _has_starred_call(code: CodeType) -> bool:
    inner = (item for item in code.co_consts if type(item) is CodeType)
    return opmap["CALL_FUNCTION_EX"] in code.co_code[::2] or any(map(_has_starred_call, inner))


def _repeated(left: Any, right: Any) -> Any:
    items, times = (right, left) if type(left) is int else (left, right)
    # Copies of several items would come in another order, which shows only where they are listed.
    if type(items) in (list, tuple) and type(times) is int and times > FEW_PARTS:
        plain = not any(isinstance(item, Copies | Each) for item in items)
        if plain and (len(items) == 1 or len(items) * times > MOST_PARTS):
            return [Copies(item, times) for item in items]
    return left * right


def _spread(items: Iterable[Term]) -> Iterable[Term]:
    return [Each(items)] if type(items) is range and items[FEW_PARTS:] else items


_HELPERS: dict[str, Function] = {"<repeated>": _repeated, "<spread>": _spread}


def _rewritten(function: FunctionType) -> FunctionType:
    from grundy.ir.source import Opaque, definition_of

    code = function.__code__
    try:
        definition = copy.deepcopy(definition_of(function)[0])
    except Opaque:
        return function
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    if not _rewrite(definition, function, cells):
        return function
    cells |= {name: CellType(helper) for name, helper in _HELPERS.items()}
    # Only the code of the inner function is taken, so nothing here is run.
    module = ast.parse("def outer(): pass")
    outer = module.body[0]
    assert isinstance(outer, ast.FunctionDef)
    outer.args.args = [ast.arg(name) for name in cells]
    definition.args.defaults = []
    definition.args.kw_defaults = [None] * len(definition.args.kwonlyargs)
    if isinstance(definition, ast.FunctionDef):
        definition.name, definition.decorator_list = "<rule>", []
    outer.body = [ast.Expr(definition) if isinstance(definition, ast.Lambda) else definition]
    compiled = compile(ast.fix_missing_locations(module), code.co_filename, "exec")
    inner = _last_code(_last_code(compiled)).replace(co_name=code.co_name)
    if set(inner.co_names) != set(code.co_names):  # as where a class mangles names
        return function
    closure = tuple(cells[name] for name in inner.co_freevars)
    return FunctionType(inner, function.__globals__, closure=closure)


def _last_code(code: CodeType) -> CodeType:
    return [item for item in code.co_consts if type(item) is CodeType][-1]


def _rewrite(definition: ast.AST, function: FunctionType, cells: dict[str, CellType]) -> bool:
    """Change the tree in place, and say whether it had a starred split."""
    nodes = list(ast.walk(definition))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}

    outside = function.__globals__

    def meaning(node: ast.expr) -> object:
        match node:
            case ast.Attribute(owner, "split"):
                return getattr(meaning(owner), "split", None)
            case ast.Name(name) if name not in own:
                with suppress(ValueError):  # a cell may still be empty
                    return cells[name].cell_contents if name in cells else outside.get(name)
        return None

    splits = (node for node in nodes if isinstance(node, ast.Call) and meaning(node.func) is Split)
    stars = [item for call in splits for item in call.args if isinstance(item, ast.Starred)]
    starred = [star.value for star in stars]
    # A list may be given a name first, if nothing else reads it.
    read = {name.id for name in names if isinstance(name.ctx, ast.Load) and name not in starred}
    read |= {n for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for n in node.names}
    read |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    only_starred = {value.id for value in starred if isinstance(value, ast.Name)} - read
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)]) if name in only_starred:
                node.value = _unmultiplied(node.value)
    for star in stars:
        star.value = _call("<spread>", _unmultiplied(star.value))
    return bool(stars)


def _unmultiplied(node: ast.expr) -> ast.expr:
    is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    return _call("<repeated>", node.left, node.right) if is_product else node  # type: ignore[attr-defined]


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [*arguments], []), arguments[0])
