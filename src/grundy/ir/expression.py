"""Exact integer expressions such as `10^18+7` or `n//2`. They are parsed, never passed to eval."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar, cast

from grundy.core.errors import BadInput, excerpt
from grundy.core.integers import MAX_BITS, MAX_DIGITS, from_digits
from grundy.ir.arithmetic import BINARY, UNARY, ZERO, result_bits
from grundy.ir.nodes import (
    And,
    Binary,
    Compare,
    Condition,
    Constant,
    Not,
    Number,
    Operator,
    Or,
    Relation,
    Unary,
    Variable,
)

MAX_NESTING = 100
MAX_TOKENS = 2000
# Terms in given names are read by recursion, so they are kept shorter.
MAX_NAMED_TOKENS = 200

_TOKEN = re.compile(
    r"\s*(?:(?P<number>[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<word>[^\W\d]\w*|\*\*|//|[<>=!]=|\S))"
)
_SPELLINGS = {"/": "//", "^": "**", "×": "*", "−": "-"}
_RELATIONS: Mapping[int | str, Relation] = {
    "==": "==", "=": "==", "!=": "!=", "≠": "!=", "<": "<", ">": ">",
    "<=": "<=", "≤": "<=", ">=": ">=", "≥": ">=",
}  # fmt: skip
_PRECEDENCE: dict[int | str, int] = {"+": 1, "-": 1, "*": 2, "//": 2, "%": 2, "**": 4}
_SIGN_PRECEDENCE = 3
_TOO_LARGE = f"the number has more than {MAX_DIGITS:,} digits"


N = Variable("n")
Value = TypeVar("Value")


def _bounded(symbol: str, left: int, right: int) -> int:
    too_large = symbol == "**" and result_bits(symbol, left, right) > MAX_BITS
    if too_large or (number := BINARY[symbol](left, right)).bit_length() > MAX_BITS:
        raise ArithmeticError(_TOO_LARGE)
    return number


EXACT: Mapping[str, Callable[..., int]] = {
    **BINARY,
    "*": partial(_bounded, "*"),
    "**": partial(_bounded, "**"),
    "isqrt": UNARY["isqrt"],
}


class Expression:
    """An integer expression, perhaps in `n`. Its `tree` is as written, with -x as 0 - x."""

    def __init__(self, text: str, *, variable: bool = False, tree: Number | None = None) -> None:
        self.text = text.strip()
        self.tree = tree or _Parser(self.text, variable).parse()
        # Each node comes after its operands, so that no depth needs recursion.
        self._steps: list[int | str] = []
        pending = [self.tree]
        while pending:
            step, *operands = cast("tuple[int | str, *tuple[Number, ...]]", pending.pop().fields)
            self._steps.append(step)
            pending += operands
        self._steps.reverse()
        self.constant = "n" not in self._steps

    def __call__(self, n: int = 0) -> int:
        try:
            return int(self.evaluate(n, EXACT))
        except (ArithmeticError, ValueError) as error:
            cause = "division by zero" if isinstance(error, ZeroDivisionError) else error
            place = "" if self.constant else f" at n = {n}"
            raise BadInput(f"can't compute {excerpt(self.text)}{place}: {cause}") from None

    def part(self, tree: Number) -> "Expression":
        """A part of this expression, whose errors quote the whole."""
        return Expression(self.text, tree=tree)

    @property
    def numbers(self) -> list[int]:
        """The numbers that are written in it."""
        return [step for step in self._steps if isinstance(step, int)]

    def evaluate(self, n: Value, operations: Mapping[str, Callable[..., Value]]) -> Value | int:
        """The value under other arithmetic, such as that of arrays."""
        stack: list[Value | int] = []
        for step in self._steps:
            if isinstance(step, int):
                stack.append(step)
            elif step == "n":
                stack.append(n)
            elif step == "isqrt":
                stack[-1] = operations[step](stack[-1])
            else:
                right = stack.pop()
                stack[-1] = operations[step](stack[-1], right)
        return stack[0]


def read_term(text: str, names: Mapping[str, Variable]) -> Number:
    """An expression in some names, with its constant parts computed."""
    return _NamedParser(text, names, "an expression such as 2*{} + 1").parse()


def read_condition(text: str, names: Mapping[str, Variable]) -> Condition:
    """Comparisons of expressions in some names, chained or joined by `and`, `or` and `not`."""
    parser = _NamedParser(text, names, "a condition such as 1 <= {0} < 100 and {0} % 2 == 0")
    condition = parser.either()
    parser.finish()
    return condition


class _Parser:
    most_tokens = MAX_TOKENS

    def __init__(self, text: str, variable: bool) -> None:
        self.text = text
        self.variable = variable
        self.tokens: list[int | str] = []
        for match in _TOKEN.finditer(text):
            word = match["word"]
            self.tokens.append(_SPELLINGS.get(word, word) if word else self.number(match["number"]))
            if len(self.tokens) > self.most_tokens:
                raise self.error(f"it has more than {self.most_tokens} parts")
        self.tokens.reverse()

    def error(self, cause: str) -> BadInput:
        form = "an expression such as n//2" if self.variable else "a number such as 12 or 10^18+7"
        return BadInput(f"can't read {excerpt(self.text)}: {cause}; write {form}")

    def number(self, text: str) -> int:
        mantissa, _, exponent = text.lower().replace("_", "").partition("e")
        whole, _, fraction = mantissa.partition(".")
        if len(exponent) > 8 or len(mantissa) + max(0, int(exponent or 0)) > MAX_DIGITS:
            raise self.error(_TOO_LARGE)
        number = from_digits(whole + fraction)
        shift = int(exponent or 0) - len(fraction)
        if shift >= 0:
            return int(number * 10**shift)
        quotient, remainder = divmod(number, 10 ** min(-shift, len(mantissa)))
        if remainder:
            raise self.error("it is not a whole number")
        return int(quotient)

    def parse(self) -> Number:
        tree = self.binary(1, 0)
        self.finish()
        return tree

    def finish(self) -> None:
        if self.tokens:
            raise self.error("an operator is missing, or a bracket is unmatched")

    def joined(self, symbol: Operator, left: Number, right: Number) -> Number:
        return Binary(symbol, left, right)

    def accept(self, token: str) -> bool:
        found = bool(self.tokens) and self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"{token!r} is missing")

    def binary(self, least: int, depth: int) -> Number:
        if depth > MAX_NESTING:
            raise self.error(f"it is nested more than {MAX_NESTING} deep")
        tree = self.operand(depth)
        while self.tokens and _PRECEDENCE.get(self.tokens[-1], 0) >= least:
            symbol = cast("Operator", self.tokens.pop())
            right = self.binary(_PRECEDENCE[symbol] + (symbol != "**"), depth + 1)
            tree = self.joined(symbol, tree, right)
        return tree

    def operand(self, depth: int) -> Number:
        if not self.tokens:
            raise self.error("a number is missing")
        match token := self.tokens.pop():
            case int():
                return Constant(token)
            case "n" if self.variable:
                return N
            case "-" | "+":
                return self.joined(token, ZERO, self.binary(_SIGN_PRECEDENCE, depth + 1))
            case "(":
                tree = self.binary(1, depth + 1)
            case "isqrt":
                self.expect("(")
                tree = Unary(token, self.binary(1, depth + 1))
            case "min" | "max":
                self.expect("(")
                tree = self.binary(1, depth + 1)
                while self.accept(","):
                    tree = self.joined(token, tree, self.binary(1, depth + 1))
            case _:
                raise self.error(f"{excerpt(token)} is not expected here")
        self.expect(")")
        return tree


class _NamedParser(_Parser):
    most_tokens = MAX_NAMED_TOKENS

    def __init__(self, text: str, names: Mapping[str, Variable], form: str) -> None:
        self.names, self.form = names, form.format(next(iter(names)))
        super().__init__(text, False)

    def error(self, cause: str) -> BadInput:
        return BadInput(f"can't read {excerpt(self.text)}: {cause}; write {self.form}")

    def finish(self) -> None:
        if self.tokens:
            raise self.error(f"{excerpt(str(self.tokens[-1]))} is not expected here")

    def joined(self, symbol: Operator, left: Number, right: Number) -> Number:
        match left, symbol, right:
            case _, "//" | "%", Constant(0):
                raise self.error("it divides by zero")
            case _, "**", Constant(exponent) if exponent < 0:
                raise self.error("a negative power is not a whole number")
            case Constant(first), _, Constant(second):
                try:
                    return Constant(EXACT[symbol](first, second))
                except ArithmeticError as error:
                    raise self.error(str(error)) from None
            case _, "**", _ if not isinstance(left, Constant) and not isinstance(right, Constant):
                if "^" in self.text:
                    raise self.error("^ may be meant as xor(x, y), or as the power x**y")
        return Binary(symbol, left, right)

    def operand(self, depth: int) -> Number:
        match self.tokens[-2:]:
            case ["(", "abs"]:
                self.tokens.pop()
                tree = self.operand(depth)
                return Constant(abs(tree.value)) if type(tree) is Constant else Unary("abs", tree)
            case ["(", "gcd" | "xor" as function]:
                del self.tokens[-2:]
                tree = self.binary(1, depth + 1)
                while self.accept(","):
                    following = self.binary(1, depth + 1)
                    tree = self.joined("^" if function == "xor" else "gcd", tree, following)
                self.expect(")")
                return tree
            case ["(", "isqrt" | "min" | "max"]:
                pass
            case [*_, str(name)] if name in self.names:
                self.tokens.pop()
                return self.names[name]
            case [*_, str(name)] if name.isidentifier():
                known = ", ".join(self.names)
                raise self.error(f"{excerpt(name)} is not one of the coordinates ({known})")
        match tree := super().operand(depth):
            case Unary("isqrt", Constant(square)) if square >= 0:
                return Constant(UNARY["isqrt"](square))
        return tree

    def either(self) -> Condition:
        options = [self.both()]
        while self.accept("or"):
            options.append(self.both())
        return Or(tuple(options)) if options[1:] else options[0]

    def both(self) -> Condition:
        parts = [self.simple()]
        while self.accept("and"):
            parts.append(self.simple())
        return And(tuple(parts)) if parts[1:] else parts[0]

    def simple(self) -> Condition:
        if self.accept("not"):
            return Not(self.simple())
        if self.opens_condition():
            self.expect("(")
            inner = self.either()
            self.expect(")")
            return inner
        left, links = self.binary(1, 0), list[Condition]()
        while self.tokens and self.tokens[-1] in _RELATIONS:
            relation, right = _RELATIONS[self.tokens.pop()], self.binary(1, 0)
            links.append(Compare(relation, left, right))
            left = right
        if not links:
            raise self.error("a comparison is missing")
        return And(tuple(links)) if links[1:] else links[0]

    def opens_condition(self) -> bool:
        """Whether brackets come next, with a comparison inside."""
        depth = 0
        for token in reversed(self.tokens):
            depth += (token == "(") - (token == ")")
            if depth <= 0 or token in _RELATIONS:
                return depth > 0
        return False
