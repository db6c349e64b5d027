"""Routines of exported programs. They are written once, in a little Python, and read into the IR.

Every value is an integer. A name in capitals is a global, or a buffer if it is indexed.
"""

import ast
from collections.abc import Iterable, Mapping
from itertools import pairwise

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, indicator

_OPERATORS: Mapping[type, ir.Operator] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.BitXor: "^", ast.BitAnd: "&", ast.RShift: ">>",
}  # fmt: skip
_RELATIONS: Mapping[type, ir.Relation] = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


class Do(ir.Statement):
    """A call whose result is not wanted."""

    call: ir.Number


class Attempt(ir.Statement):
    """If `body` calls `fail`, however deeply, `rescue` runs in place of the rest of it."""

    body: ir.Block
    rescue: ir.Block


def do(function: str, *arguments: ir.Number) -> Do:
    return Do(ir.Call(function, arguments))


def routines(text: str) -> list[ir.Function]:
    """The functions that a text defines. One that runs to its end returns 0."""
    return [
        function(node.name, (a.arg for a in node.args.args), _block(node.body))
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef)
    ]


def function(name: str, parameters: Iterable[str], body: ir.Block) -> ir.Function:
    end = () if body and isinstance(body[-1], ir.Return) else (ir.Return(ZERO),)
    return ir.Function(name, tuple(parameters), (*body, *end))


def needed(functions: Iterable[ir.Function], *entries: str) -> tuple[ir.Function, ...]:
    """Those that the entries lead to, each after all that it calls."""
    waiting = {each.name: each for each in functions}

    def visit(name: str) -> list[ir.Function]:
        if (found := waiting.pop(name, None)) is None:
            return []
        calls = (node.function for node in ir.walk(found) if isinstance(node, ir.Call))
        return [*(earlier for called in calls for earlier in visit(called)), found]

    return tuple(each for name in entries for each in visit(name))


def _block(statements: list[ast.stmt]) -> ir.Block:
    return tuple(map(_statement, statements))


def _statement(node: ast.stmt) -> ir.Statement:
    match node:
        case ast.Assign([ast.Name(name)], value):
            return ir.Assign(name, _number(value))
        case ast.Assign([ast.Subscript(ast.Name(buffer), index)], value):
            return ir.Store(buffer, _number(index), _number(value))
        case ast.AugAssign(target, operator, value):
            return _statement(ast.Assign([target], ast.BinOp(target, operator, value)))
        case ast.Expr(call):
            return Do(_number(call))
        case ast.Return(ast.expr() as value):
            return ir.Return(_number(value))
        case ast.If(test, then, otherwise):
            return ir.If(_condition(test), _block(then), _block(otherwise))
        case ast.While(test, body):
            return ir.While(_condition(test), _block(body))
        case ast.For(ast.Name(name), ast.Call(ast.Name("range"), ends), body):
            start, stop = [ZERO, *map(_number, ends)][-2:]
            return ir.For(name, ir.Span(start, stop, ONE), _block(body))
        case ast.Try(body, [handler]):
            return Attempt(_block(body), _block(handler.body))
    raise TypeError(f"a routine can't hold {ast.unparse(node)}")


def _number(node: ast.expr) -> ir.Number:
    match node:
        case ast.Constant(int(value)):
            return ir.Constant(value)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return ir.Constant(-value)
        case ast.Name(name):
            return ir.Variable(name)
        case ast.Subscript(ast.Name(array), index):
            return ir.Item(array, _number(index))
        case ast.BinOp(left, operator, right):
            return ir.Binary(_OPERATORS[type(operator)], _number(left), _number(right))
        case ast.Call(ast.Name("abs"), [operand]):
            return ir.Unary("abs", _number(operand))
        case ast.Call(ast.Name("min" | "max" as name), [left, right]):
            return ir.Binary("min" if name == "min" else "max", _number(left), _number(right))
        case ast.Call(ast.Name(name), arguments):
            return ir.Call(name, tuple(map(_number, arguments)))
        case ast.IfExp(test, then, otherwise):
            return ir.Choice(_condition(test), _number(then), _number(otherwise))
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return indicator(_condition(node))
    raise TypeError(f"a routine can't hold {ast.unparse(node)}")


def _condition(node: ast.expr) -> ir.Condition:
    match node:
        case ast.Compare(first, relations, others):
            sides = pairwise(map(_number, [first, *others]))
            pairs = zip(relations, sides, strict=True)
            links = tuple(ir.Compare(_RELATIONS[type(sign)], *pair) for sign, pair in pairs)
            return ir.And(links) if links[1:] else links[0]
        case ast.BoolOp(operator, operands):
            kind = ir.And if isinstance(operator, ast.And) else ir.Or
            return kind(tuple(map(_condition, operands)))
        case ast.UnaryOp(ast.Not(), operand):
            return ir.Not(_condition(operand))
    return ir.Compare("!=", _number(node), ZERO)
