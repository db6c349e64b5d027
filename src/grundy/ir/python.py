"""A lowered law as Python: its source, and the function that the source defines."""

from collections.abc import Callable, Iterator
from typing import cast

from grundy.core.cells import UNKNOWN
from grundy.core.errors import Infeasible
from grundy.core.factors import least_prime
from grundy.ir import nodes
from grundy.ir.law_terms import Definition
from grundy.ir.lowering import Lowered, lower
from grundy.ir.nodes import walk
from grundy.ir.prime_counts import prime_count
from grundy.ir.routines import Attempt, Do

_POWER, _ATOM = 12, 13
_LEVELS = {"|": 5, "^": 6, "&": 7, "<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "//": 10, "%": 10}

# An exported program can count on no library. These bases make the test exact below 3·10^23.
_LIBRARY = {
    "least_prime": """

def least_prime(n):
    from math import gcd

    bases = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37
    if n < 2 or any(n % p == 0 for p in bases):
        return 1 if n < 2 else min(p for p in bases if n % p == 0)
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    powers = [pow(p, n >> twos, n) for p in bases]
    if all(x == 1 or any(pow(x, 1 << k, n) == n - 1 for k in range(twos)) for x in powers):
        return n
    for shift in range(1, n):
        slow, fast, factor = 2, 2, 1
        while factor == 1:
            slow, fast = (slow * slow + shift) % n, ((fast * fast + shift) ** 2 + shift) % n
            factor = gcd(slow - fast, n)
        if factor < n:
            return min(least_prime(factor), least_prime(n // factor))
""",
    "prime_count": """

def prime_count(n):
    from math import isqrt

    root = isqrt(n)
    left = {v: v - 1 for v in [n // d for d in range(1, root + 1)] + list(range(root, 0, -1))}
    for p in range(2, root + 1):
        if left[p] > left[p - 1]:
            for v in left:
                if v < p * p:
                    break
                left[v] -= left[v // p] - left[p - 1]
    return left[n]
""",
}


def to_function(definition: Definition) -> Callable[..., int]:
    """A function of the definition's parameters. It keeps no state, and copies no array.

    It is silent at a number that it would have to factorise, and can't.
    """
    lowered = lower(definition)
    namespace = {**lowered.arrays, "least_prime": least_prime, "prime_count": prime_count}
    exec(imports(lowered) + _functions(lowered), namespace)
    law = cast("Callable[..., int]", namespace["law"])

    def unless_too_hard(*numbers: int) -> int:
        try:
            return law(*numbers)
        except Infeasible:
            return UNKNOWN

    return unless_too_hard if "least_prime" in _called(lowered) else law


def _called(lowered: Lowered) -> set[str]:
    return {node.function for node in walk(lowered.functions) if isinstance(node, nodes.Call)}


def imports(lowered: Lowered) -> str:
    used = {
        n.operator for n in walk(lowered.functions) if isinstance(n, nodes.Unary | nodes.Binary)
    }
    names = [name for name in ("gcd", "isqrt") if name in used]
    return f"from math import {', '.join(names)}\n" if names else ""


def to_python(lowered: Lowered) -> str:
    """The functions, which need `imports` and the arrays."""
    called = _called(lowered)
    return "".join(text for name, text in _LIBRARY.items() if name in called) + _functions(lowered)


def _functions(lowered: Lowered) -> str:
    return "".join(
        f"\n\ndef {function.name}({', '.join(function.parameters)}):\n"
        + "".join(f"{line}\n" for line in (*_globals(function), *_block(function.body)))
        for function in lowered.functions
    )


def _globals(function: nodes.Function) -> list[str]:
    names = {n.name for n in walk(function) if isinstance(n, nodes.Assign) and n.name.isupper()}
    return [f"    global {', '.join(sorted(names))}"] * bool(names)


def _block(block: nodes.Block) -> Iterator[str]:
    lines = [line for statement in block for line in _statement(statement)]
    return (f"    {line}" for line in lines or ["pass"])


def _statement(statement: nodes.Statement, keyword: str = "if") -> Iterator[str]:
    match statement:
        case nodes.Assign(name, value):
            yield f"{name} = {_text(value)}"
        case nodes.Store(array, index, value):
            yield f"{array}[{_text(index)}] = {_text(value)}"
        case Do(call):
            yield _text(call)
        case Attempt(body, rescue):
            yield from ("try:", *_block(body), "except ArithmeticError:", *_block(rescue))
        case nodes.For(name, nodes.Span(start, stop, step), body):
            ends = (start, stop) if step == nodes.Constant(1) else (start, stop, step)
            yield from (f"for {name} in range({', '.join(map(_text, ends))}):", *_block(body))
        case nodes.Return(value):
            yield f"return {_text(value)}"
        case nodes.While(condition, body):
            yield from (f"while {_text(condition)}:", *_block(body))
        case nodes.If(condition, then, otherwise):
            yield from (f"{keyword} {_text(condition)}:", *_block(then))
            if len(otherwise) == 1 and isinstance(otherwise[0], nodes.If):
                yield from _statement(otherwise[0], "elif")
            elif otherwise:
                yield from ("else:", *_block(otherwise))
        case _:
            raise TypeError(f"{type(statement).__name__} is not part of a lowered law")


def _text(node: nodes.Node, least: int = 0) -> str:
    """An expression, in brackets if it binds less tightly than `least`."""
    text, level = _expression(node)
    return text if level >= least else f"({text})"


def _expression(node: nodes.Node) -> tuple[str, int]:
    match node:
        case nodes.Constant(value):
            # Python refuses very long numbers in decimal.
            return hex(value) if value.bit_length() > 256 else str(value), _POWER - (value < 0)
        case nodes.Variable(name):
            return name, _ATOM
        case nodes.Item(array, index):
            return f"{array}[{_text(index)}]", _ATOM
        case nodes.Unary("-" | "~" as sign, operand):
            return f"{sign}{_text(operand, _POWER)}", _POWER - 1
        case nodes.Unary("bit_length" | "bit_count" as method, operand):
            return f"{_text(operand, _ATOM)}.{method}()", _ATOM
        case nodes.Binary("**", left, right):
            return f"{_text(left, _POWER)} ** {_text(right, _POWER)}", _POWER - 1
        case nodes.Binary(symbol, left, right) if symbol in _LEVELS:
            level = _LEVELS[symbol]
            return f"{_text(left, level)} {symbol} {_text(right, level + 1)}", level
        case nodes.Unary() | nodes.Binary():
            operands = (part for part in node.fields if isinstance(part, nodes.Node))
            return f"{node.operator}({', '.join(map(_text, operands))})", _ATOM
        case nodes.Call(function, arguments):
            return f"{function}({', '.join(map(_text, arguments))})", _ATOM
        case nodes.Choice(condition, then, otherwise):
            return f"{_text(then, 1)} if {_text(condition, 1)} else {_text(otherwise)}", 0
        case nodes.Compare(relation, left, right):
            return f"{_text(left, 5)} {relation} {_text(right, 5)}", 4
        case nodes.Not(operand):
            return f"not {_text(operand, 3)}", 3
        case nodes.And(operands):
            return " and ".join(_text(operand, 2) for operand in operands) or "True", 2
        case nodes.Or(operands):
            return " or ".join(_text(operand, 1) for operand in operands) or "False", 1
    raise TypeError(f"{type(node).__name__} is not part of a lowered law")
