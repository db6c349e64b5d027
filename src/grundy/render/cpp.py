"""Translate the small part of Python that laws are written in to C++."""

import ast
import textwrap

from grundy.laws.law import Program

_SYMBOLS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "/", ast.Mod: "%",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "&&", ast.Or: "||", ast.USub: "-", ast.Invert: "~", ast.Not: "!",
}  # fmt: skip


def wrapped(numbers: list[int]) -> str:
    """Numbers for the inside of a list or an array."""
    rows = (",".join(map(str, numbers[start : start + 32])) for start in range(0, len(numbers), 32))
    return ",\n    ".join(rows)


def to_cpp(program: Program) -> str:
    """Arrays and functions over `num`, a signed integer of 128 bits."""
    arrays = [
        f"static const {'short' if max(map(abs, [0, *items])) < 1 << 15 else 'long long'} "
        f"{name}[] = {{{wrapped(items or [0])}}};\n"
        for name, items in program.constants.items()
    ]
    return "".join([*arrays, *map(_statement, ast.parse(program.functions).body)])


def _block(body: list[ast.stmt], lead: str = "") -> str:
    return "{\n" + textwrap.indent(lead + "".join(map(_statement, body)), "    ") + "}"


def _statement(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name, arguments, body):
            parameters = [argument.arg for argument in arguments.args]
            stored = (
                n.id
                for n in ast.walk(node)
                if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            )
            local = ", ".join(name for name in dict.fromkeys(stored) if name not in parameters)
            signature = ", ".join(f"num {parameter}" for parameter in parameters)
            lead = local and f"num {local};\n"
            return f"\nstatic num {name}({signature}) {_block(body, lead)}\n"
        case ast.Assign([target], value):
            return f"{_expression(target)} = {_expression(value)};\n"
        case ast.AugAssign(target, operator, value):
            return f"{_expression(target)} {_SYMBOLS[type(operator)]}= {_expression(value)};\n"
        case ast.Return(ast.expr() as value):
            return f"return {_expression(value)};\n"
        case ast.While(test, body):
            return f"while ({_expression(test)}) {_block(body)}\n"
        case ast.If(test, body, otherwise):
            rest = f" else {_block(otherwise)}" if otherwise else ""
            return f"if ({_expression(test)}) {_block(body)}{rest}\n"
    raise NotImplementedError(ast.dump(node))


def _operand(node: ast.expr) -> str:
    plain = isinstance(node, ast.Name | ast.Constant | ast.Call | ast.Subscript)
    return _expression(node) if plain else f"({_expression(node)})"


def _expression(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Constant(int(number)):
            high, low = divmod(number, 1 << 62)
            return f"(((num){high} << 62) + {low})" if high else str(number)
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return f"{_operand(left)} {_SYMBOLS[type(operator)]} {_operand(right)}"
        case ast.BoolOp(operator, operands):
            return f" {_SYMBOLS[type(operator)]} ".join(map(_operand, operands))
        case ast.UnaryOp(operator, operand):
            return f"{_SYMBOLS[type(operator)]}{_operand(operand)}"
        case ast.IfExp(test, body, otherwise):
            return f"{_operand(test)} ? {_operand(body)} : {_operand(otherwise)}"
        case ast.Call(function, arguments):
            return f"{_expression(function)}({', '.join(map(_expression, arguments))})"
        case ast.Subscript(array, index):
            return f"(num){_expression(array)}[(long long){_operand(index)}]"
    raise NotImplementedError(ast.dump(node))
