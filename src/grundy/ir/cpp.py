"""A lowered law as C++11 over `num`, a signed integer of 128 bits, with Python's arithmetic."""

import re
from collections.abc import Iterator, Sequence

from grundy.core.errors import Infeasible
from grundy.ir import nodes
from grundy.ir.lowering import Lowered
from grundy.ir.nodes import walk
from grundy.ir.routines import Attempt, Do

_FUNCTIONS = {
    "//": "quotient", "%": "residue", "**": "power", "<<": "shift_left", ">>": "shift_right",
    "min": "lesser", "max": "greater", "gcd": "common_divisor", "abs": "magnitude",
}  # fmt: skip

# Each may use those before it.
_LIBRARY = {
    "quotient(num a, num b)": "return a / b - (a % b != 0 && (a < 0) != (b < 0));",
    "residue(num a, num b)": "return a - quotient(a, b) * b;",
    "power(num a, num b)": "return b ? (b & 1 ? a : 1) * (b > 1 ? power(a * a, b / 2) : 1) : 1;",
    "shift_left(num a, num b)": "return a ? a * ((num)1 << (int)b) : 0;",
    "shift_right(num a, num b)": "return a >> (b < 127 ? (int)b : 127);",
    "lesser(num a, num b)": "return a < b ? a : b;",
    "greater(num a, num b)": "return a < b ? b : a;",
    "magnitude(num a)": "return a < 0 ? -a : a;",
    "common_divisor(num a, num b)": "return b ? common_divisor(b, a % b) : magnitude(a);",
    "bit_length(num a)": "return a ? 1 + bit_length(a / 2) : 0;",
    "bit_count(num a)": "return a ? (a & 1) + bit_count(a / 2) : 0;",
    "times_root(num k, num square)": """// floor(|k| sqrt(square)). The squares may wrap around, but their difference is small.
    __extension__ typedef unsigned __int128 wrapping;
    num root = (num)((double)magnitude(k) * __builtin_sqrt((double)square));
    for (;;) {
        num excess = (num)((wrapping)square * k * k - (wrapping)root * root);
        if (0 <= excess && excess <= 2 * root) return root;
        root += quotient(excess, 2 * root + 1);
    }""",  # noqa: E501
    "power_mod(num a, num b, num n)": (
        "return b ? (b & 1 ? a : 1) * power_mod(a * a % n, b / 2, n) % n : 1;"
    ),
    "least_prime(num n)": """// Miller and Rabin's test, which these bases make exact, then Pollard's rho.
    static const int bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    if (n < 2) return 1;
    for (int p : bases) if (n % p == 0) return p;
    bool prime = true;
    for (int p : bases) {
        num half = n - 1, x = power_mod(p, half, n);
        while (x == 1 && half % 2 == 0) x = power_mod(p, half /= 2, n);
        prime = prime && (x == 1 || (x == n - 1 && half < n - 1));
    }
    if (prime) return n;
    for (num shift = 1;; shift++) {
        num slow = 2, fast = 2, factor = 1;
        while (factor == 1) {
            slow = (slow * slow + shift) % n;
            for (int step = 0; step < 2; step++) fast = (fast * fast + shift) % n;
            factor = common_divisor(slow - fast, n);
        }
        if (factor < n) return lesser(least_prime(factor), least_prime(n / factor));
    }""",  # noqa: E501
    "prime_count(num limit)": """// What a sieve leaves of 2..v in low[v], and of 2..n / d in high[d].
    long long n = (long long)limit, root = (long long)times_root(1, limit);
    long long *low = new long long[2 * root + 2], *high = low + root + 1;
    for (long long v = 1; v <= root; v++) low[v] = v - 1, high[v] = n / v - 1;
    for (long long p = 2; p <= root; p++) {
        if (low[p] == low[p - 1]) continue;
        for (long long d = 1; d <= root && n / d >= p * p; d++)
            high[d] -= (d * p <= root ? high[d * p] : low[n / d / p]) - low[p - 1];
        for (long long v = root; v >= p * p; v--) low[v] -= low[v / p] - low[p - 1];
    }
    num count = high[1];
    delete[] low;
    return count;""",  # noqa: E501
}


def wrapped(numbers: Sequence[int]) -> str:
    """Numbers for the inside of a list or an array."""
    rows = (",".join(map(str, numbers[start : start + 32])) for start in range(0, len(numbers), 32))
    return ",\n    ".join(rows)


def to_cpp(lowered: Lowered) -> str:
    """The arrays and functions. Infeasible is raised for a constant that is too large."""
    text = "".join(map(_function, lowered.functions))
    for signature, body in reversed(_LIBRARY.items()):
        if re.search(rf"\b{signature.partition('(')[0]}\(", text):
            text = f"\nstatic num {signature} {{\n    {body}\n}}\n{text}"
    for name, items in lowered.arrays.items():
        bits = max(map(abs, items)).bit_length()
        if bits > 63:
            raise Infeasible("a value of this law is too large for C++; export it as Python")
        kind = "short" if bits < 16 else "long long"
        text = f"static const {kind} {name}[] = {{{wrapped(items)}}};\n{text}"
    return text


def _function(function: nodes.Function) -> str:
    assigned = dict.fromkeys(n.name for n in walk(function.body) if isinstance(n, nodes.Assign))
    local = ", ".join(f"{x} = 0" for x in assigned if not (x in function.parameters or x.isupper()))
    lines = [f"    num {local};"] * bool(local) + list(_block(function.body))
    signature = ", ".join(f"num {parameter}" for parameter in function.parameters)
    return "\n".join([f"\nstatic num {function.name}({signature}) {{", *lines, "}\n"])


def _block(block: nodes.Block) -> Iterator[str]:
    return (f"    {line}" for statement in block for line in _statement(statement))


def _statement(statement: nodes.Statement, keyword: str = "if") -> Iterator[str]:
    match statement:
        case nodes.Assign(name, value):
            yield f"{name} = {_expression(value)};"
        case nodes.Store(array, index, value):
            yield f"{array}[{_expression(index)}] = {_expression(value)};"
        case Do(call):
            yield f"{_expression(call)};"
        case Attempt(body, rescue):
            yield from ("try {", *_block(body), "} catch (int) {", *_block(rescue), "}")
        case nodes.For(x, nodes.Span(start, stop, nodes.Constant(step) as stride), body):
            first = f"num {x}_end = {_expression(stop)}, {x} = {_expression(start)}"
            head = f"{first}; {x} {'<' if step > 0 else '>'} {x}_end; {x} += {_expression(stride)}"
            yield from (f"for ({head}) {{", *_block(body), "}")
        case nodes.Return(value):
            yield f"return {_expression(value)};"
        case nodes.While(condition, body):
            yield from (f"while ({_expression(condition)}) {{", *_block(body), "}")
        case nodes.If(condition, then, otherwise):
            yield from (f"{keyword} ({_expression(condition)}) {{", *_block(then))
            if len(otherwise) == 1 and isinstance(otherwise[0], nodes.If):
                yield from _statement(otherwise[0], "} else if")
            else:
                yield from ("} else {", *_block(otherwise), "}") if otherwise else "}"
        case _:
            raise TypeError(f"{type(statement).__name__} is not part of a lowered law")


def _operand(node: nodes.Node) -> str:
    text = _expression(node)
    called = isinstance(node, nodes.Binary | nodes.Unary) and node.operator in _FUNCTIONS
    plain = called or text.isalnum() or isinstance(node, nodes.Call | nodes.Item)
    return text if plain else f"({text})"


def _expression(node: nodes.Node) -> str:
    match node:
        case nodes.Constant(value):
            if value.bit_length() > 120:
                raise Infeasible("a number in this law is too large for C++; export it as Python")
            high, low = divmod(value, 1 << 62)
            return f"(num){high} * {1 << 62} + {low}" if value.bit_length() > 62 else str(value)
        case nodes.Variable(name):
            return name
        case nodes.Item(array, index):
            return f"(num){array}[(long long){_operand(index)}]"
        case nodes.Unary("-" | "~" as sign, operand):
            return f"{sign}{_operand(operand)}"
        case nodes.Unary(
            "isqrt", nodes.Binary("*", square, nodes.Binary("**", factor, nodes.Constant(2)))
        ) if isinstance(square, nodes.Constant):
            return f"times_root({_expression(factor)}, {_expression(square)})"
        case nodes.Unary("isqrt", operand):
            return f"times_root(1, {_expression(operand)})"
        case nodes.Unary(name, operand):
            return f"{_FUNCTIONS.get(name, name)}({_expression(operand)})"
        case nodes.Binary(symbol, left, right) if symbol in _FUNCTIONS:
            return f"{_FUNCTIONS[symbol]}({_expression(left)}, {_expression(right)})"
        case nodes.Binary(symbol, left, right):
            wide = any(isinstance(side, nodes.Variable | nodes.Binary) for side in (left, right))
            return f"{'' if wide else '(num)'}{_operand(left)} {symbol} {_operand(right)}"
        case nodes.Call(function, arguments):
            return f"{function}({', '.join(map(_expression, arguments))})"
        case nodes.Choice(condition, then, otherwise):
            return f"{_operand(condition)} ? {_operand(then)} : {_operand(otherwise)}"
        case nodes.Compare(relation, left, right):
            return f"{_operand(left)} {relation} {_operand(right)}"
        case nodes.Not(operand):
            return f"!{_operand(operand)}"
        case nodes.And(operands):
            return " && ".join(map(_operand, operands)) or "true"
        case nodes.Or(operands):
            return " || ".join(map(_operand, operands)) or "false"
    raise TypeError(f"{type(node).__name__} is not part of a lowered law")
