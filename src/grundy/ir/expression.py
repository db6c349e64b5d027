"""Exact integer expressions such as `10^18+7` or `n//2`. They are parsed, never passed to eval."""

import copy
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from grundy.core.errors import BadInput, excerpt
from grundy.core.integers import MAX_BITS, MAX_DIGITS, from_digits

MAX_NESTING = 100
MAX_TOKENS = 2000

_TOKEN = re.compile(
    r"\s*(?:(?P<number>[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<word>[A-Za-z_]+|\*\*|//|\S))"
)
_SPELLINGS = {"/": "//", "^": "**", "×": "*", "−": "-"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "//": 2, "%": 2, "**": 4}
_SIGN_PRECEDENCE = 3
_TOO_LARGE = f"the number has more than {MAX_DIGITS:,} digits"


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError("a negative power is not a whole number")
    if (abs(base).bit_length() - 1) * exponent > MAX_BITS:
        raise ArithmeticError(_TOO_LARGE)
    return _bounded(base**exponent)


def _bounded(number: int) -> int:
    if number.bit_length() > MAX_BITS:
        raise ArithmeticError(_TOO_LARGE)
    return number


Operations = Mapping[str, Callable[..., Any]]

_EXACT: Operations = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: _bounded(left * right),
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "min": min,
    "max": max,
    "isqrt": math.isqrt,
}


class Expression:
    """An integer expression, perhaps in `n`, held in postfix order."""

    def __init__(self, text: str, *, variable: bool = False) -> None:
        self.text = text.strip()
        self.postfix = tuple(_Parser(self.text, variable).parse())
        self.constant = "n" not in self.postfix

    def __call__(self, n: int = 0) -> int:
        try:
            return int(self.evaluate(n, _EXACT))
        except (ArithmeticError, ValueError) as error:
            cause = "division by zero" if isinstance(error, ZeroDivisionError) else error
            place = "" if self.constant else f" at n = {n}"
            raise BadInput(f"can't compute {excerpt(self.text)}{place}: {cause}") from None

    def with_postfix(self, postfix: list[int | str]) -> "Expression":
        """A part of this expression."""
        part = copy.copy(self)
        part.postfix, part.constant = tuple(postfix), "n" not in postfix
        return part

    def evaluate(self, n: Any, operations: Operations) -> Any:
        """The value under other arithmetic, such as that of arrays."""
        stack: list[Any] = []
        for item in self.postfix:
            if isinstance(item, int):
                stack.append(item)
            elif item == "n":
                stack.append(n)
            elif item == "isqrt":
                stack[-1] = operations[item](stack[-1])
            else:
                right = stack.pop()
                stack[-1] = operations[item](stack[-1], right)
        return stack[0]


class _Parser:
    def __init__(self, text: str, variable: bool) -> None:
        self.text = text
        self.variable = variable
        self.tokens: list[int | str] = []
        self.postfix: list[int | str] = []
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

    def parse(self) -> list[int | str]:
        self.binary(1, 0)
        if self.tokens:
            raise self.error("an operator is missing, or a bracket is unmatched")
        return self.postfix

    def accept(self, token: str) -> bool:
        found = bool(self.tokens) and self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"{token!r} is missing")

    def binary(self, least: int, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self.error(f"it is nested more than {MAX_NESTING} deep")
        self.operand(depth)
        while self.tokens and _PRECEDENCE.get(symbol := str(self.peek()), 0) >= least:
            self.tokens.pop()
            self.binary(_PRECEDENCE[symbol] + (symbol != "**"), depth + 1)
            self.postfix.append(symbol)

    def peek(self) -> str | None:
        token = self.tokens[-1]
        return token if isinstance(token, str) else None

    def operand(self, depth: int) -> None:
        if not self.tokens:
            raise self.error("a number is missing")
        token = self.tokens.pop()
        if isinstance(token, int) or (token == "n" and self.variable):
            self.postfix.append(token)
        elif token in ("-", "+"):
            self.postfix.append(0)
            self.binary(_SIGN_PRECEDENCE, depth + 1)
            self.postfix.append(token)
        elif token == "(":
            self.binary(1, depth + 1)
            self.expect(")")
        elif token in ("min", "max", "isqrt"):
            self.call(token, depth + 1)
        else:
            raise self.error(f"{excerpt(token)} is not expected here")

    def call(self, function: str, depth: int) -> None:
        self.expect("(")
        self.binary(1, depth)
        if function == "isqrt":
            self.postfix.append(function)
        else:
            while self.accept(","):
                self.binary(1, depth)
                self.postfix.append(function)
        self.expect(")")
