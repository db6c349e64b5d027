"""Facts about a function that its syntax alone gives."""

import ast
from collections.abc import Iterable, Iterator
from copy import deepcopy

from grundy.ir import nodes as ir
from grundy.ir.source import Opaque

OPERATORS: dict[type, ir.Operator] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
}  # fmt: skip
RELATIONS: dict[type, ir.Relation] = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


def unsupported(node: ast.AST, verb: str = "uses") -> Opaque:
    return Opaque(f"it {verb} `{ast.unparse(node).splitlines()[0]:.50}`")


def names_in(nodes: Iterable[ast.AST], context: type = ast.expr_context) -> list[str]:
    inside = (inner for node in nodes for inner in ast.walk(node))
    return [n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def variables(nodes: Iterable[ast.AST], bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """The names that are read or assigned other than as the target of an enclosing loop."""
    for node in nodes:
        match node:
            case ast.Name(name, context) if name not in bound or isinstance(context, ast.Store):
                yield name
            case ast.For(target, items, body, otherwise):
                own = frozenset(names_in([target]))
                yield from own & bound
                yield from variables([items, *otherwise], bound)
                yield from variables(body, bound | own)
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                first, clauses = node.generators[0].iter, node.generators
                own = frozenset(names_in(clause.target for clause in clauses))
                yield from variables([first], bound)
                yield from set(names_in([node])) - own - bound
            case _:
                yield from variables(ast.iter_child_nodes(node), bound)


def appends_as_yields(body: list[ast.stmt], *, sets: bool) -> list[ast.stmt] | None:
    """Rewrite `found = []`, `found.append(x)`, `return found` as a generator, if that is all."""
    match body[-1]:
        case ast.Return(ast.Name(name)) if name in names_in(body[:-1]):
            start = next(place for place, node in enumerate(body) if name in names_in([node]))
        case _:
            return None
    match body[start]:
        case ast.Assign([ast.Name(target)], items) | ast.AnnAssign(ast.Name(target), _, items) if (
            target == name and items is not None
        ):
            is_set = sets and ast.unparse(items) == "set()"
        case _:
            return None
    if not (is_set or isinstance(items, ast.List | ast.ListComp)):
        return None
    add, add_all = ("add", "update") if is_set else ("append", "extend")

    def given(produce: ast.expr, place: ast.stmt) -> ast.stmt:
        return ast.copy_location(ast.Expr(produce), place)

    class Rewrite(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), verb), [item], [])) if (
                    owner == name and verb in (add, add_all)
                ):
                    return given(ast.Yield(item) if verb == add else ast.YieldFrom(item), node)
                case ast.AugAssign(ast.Name(owner), ast.Add(), more) if (
                    owner == name and not is_set
                ):
                    return given(ast.YieldFrom(more), node)
                case ast.Return(ast.Name(owner)) if owner == name:
                    return ast.copy_location(ast.Return(None), node)
                case ast.Return(ast.List([])) if node.lineno < body[start].lineno:
                    return ast.copy_location(ast.Return(None), node)
                case ast.Return():
                    return ast.Expr(ast.Name(name, ast.Load()))  # spoils the rewriting
            return self.generic_visit(node)

    first = [] if is_set else [given(ast.YieldFrom(items), body[start])]
    module = ast.Module(deepcopy([*body[:start], *first, *body[start + 1 :]]), [])
    Rewrite().visit(module)
    return None if name in names_in([module]) else module.body
