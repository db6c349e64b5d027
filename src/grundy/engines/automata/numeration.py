"""Ways of writing natural numbers in which an automaton can add."""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

_LARGEST_UNIT = 16


class Numeration(NamedTuple):
    """Greedy digits, the highest first, for place values 1, a, ... with U(i+1) = a U(i) + b U(i-1).

    With b = 0 this is base a. With b = 1 it is Ostrowski's numeration for [a; a, a, ...], which is
    Fibonacci's for a = 1 and Pell's for a = 2. With b = -1 and a > 2 it takes the places of
    Ostrowski's numeration for [a - 1; 1, a - 2, 1, a - 2, ...] in pairs.
    """

    a: int
    b: int = 0

    def __str__(self) -> str:
        if not self.b:
            return f"base {self.a}"
        places = ", ".join(map(str, self.places(5)))
        named = {(1, 1): "Fibonacci numeration", (2, 1): "Pell numeration"}
        return named.get(self, f"Ostrowski numeration with places {places}, ...")

    @property
    def radix(self) -> int:
        """How many digits there are."""
        return self.a + (self.b == 1)

    @property
    def discriminant(self) -> int:
        """The ratio of the place values tends to (a + √discriminant) / 2."""
        return self.a**2 + 4 * self.b

    def places(self, count: int) -> list[int]:
        places = [0, 1]
        while len(places) <= count:
            places.append(self.a * places[-1] + self.b * places[-2])
        return places[1 : count + 1]

    def digits(self, number: int) -> list[int]:
        """The digits of a number, with no leading zero."""
        digits: list[int] = []
        for place in reversed(self.places(2 * number.bit_length() + 1)):
            digit, number = divmod(number, place)
            if digit or digits:
                digits.append(digit)
        return digits

    def number(self, digits: Sequence[int]) -> int:
        return sum(
            d * place for d, place in zip(digits[::-1], self.places(len(digits)), strict=True)
        )

    def word(self, numbers: Sequence[int]) -> list[int]:
        """Numbers read together. A letter has a digit of each, with the first number's highest."""
        rows = [self.digits(number) for number in numbers]
        word = [0] * max(map(len, rows), default=0)
        for row in rows:
            padded = [0] * (len(word) - len(row)) + row
            word = [letter * self.radix + d for letter, d in zip(word, padded, strict=True)]
        return word

    def numbers(self, word: Sequence[int], count: int) -> tuple[int, ...]:
        """The `count` numbers that a word spells."""
        radix = self.radix
        return tuple(
            self.number([letter // radix**track % radix for letter in word])
            for track in reversed(range(count))
        )


def for_root(square: int) -> Numeration | None:
    """The numeration with fewest digits in which ⌊n √square⌋ is regular, unless it has too many."""
    for a in range(1, _LARGEST_UNIT + 1):
        for numeration in [Numeration(a, 1), Numeration(a, -1)][: 1 + (a > 2)]:
            product = square * numeration.discriminant
            if isqrt(product) ** 2 == product:
                return numeration
    return None
