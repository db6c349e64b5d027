"""Exact integer expressions such as `10^18+7` or `n//2`. They are parsed, never passed to eval."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar, cast

from grundy.core.errors import BadInput, excerpt
from grundy.core.integers import MAX_BITS, MAX_DIGITS, from_digits
from grundy.ir.arithmetic import BINARY, UNARY, ZERO, result_bits
from grundy.ir.nodes import Binary, Constant, Number, Operator, Unary, Variable

MAX_NESTING = 100
MAX_TOKENS = 2000

_TOKEN = re.compile(
    r"\s*(?:(?P<number>[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<word>[A-Za-z_]+|\*\*|//|\S))"
)
_SPELLINGS = {"/": "//", "^": "**", "×": "*", "−": "-"}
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


_EXACT: Mapping[str, Callable[..., int]] = {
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
            return int(self.evaluate(n, _EXACT))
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


class _Parser:
    def __init__(self, text: str, variable: bool) -> None:
        self.text = text
        self.variable = variable
        self.tokens: list[int | str] = []
        for match in _TOKEN.finditer(text):
            word = match["word"]
            self.tokens.append(_SPELLINGS.get(word, word) if word else self.number(match["number"]))
            if len(self.tokens) > MAX_TOKENS:
                raise self.error(f"it has more than {MAX_TOKENS} parts")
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
        if self.tokens:
            raise self.error("an operator is missing, or a bracket is unmatched")
        return tree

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
            tree = Binary(symbol, tree, right)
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
                return Binary(token, ZERO, self.binary(_SIGN_PRECEDENCE, depth + 1))
            case "(":
                tree = self.binary(1, depth + 1)
            case "isqrt":
                self.expect("(")
                tree = Unary(token, self.binary(1, depth + 1))
            case "min" | "max":
                self.expect("(")
                tree = self.binary(1, depth + 1)
                while self.accept(","):
                    tree = Binary(token, tree, self.binary(1, depth + 1))
            case _:
                raise self.error(f"{excerpt(token)} is not expected here")
        self.expect(")")
        return tree
