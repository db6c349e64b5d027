"""Conway's genus, and the tame games, whose sums play as misère Nim does.

The genus is the Grundy value, with the misère Grundy values of the game plus 0, 1, 2, ... Nim heaps
of size 2 as its exponents. Those end by alternating between some x and x ^ 2.
"""

from itertools import count
from typing import NamedTuple

from grundy.core.convention import Convention
from grundy.core.values import least_missing
from grundy.engines.misere.forms import Forms

# A tame game's *kind* is twice its Grundy value, plus 1 if it is firm. A fickle game has the value
# 0 or 1, and the other as its misère value. A firm game's two values are equal.
WILD = -1


def kind_of_heap(size: int) -> int:
    return 2 * size + (size > 1)


def misere_value(kind: int) -> int:
    return kind >> 1 ^ ~kind & 1


def kind_of_sum(left: int, right: int) -> int:
    """A sum of tame games is tame, and is firm if either is."""
    return WILD if WILD in (left, right) else left ^ right | left & right & 1


def kind_with_options(kinds: set[int]) -> int:
    if WILD in kinds:
        return WILD
    normal = least_missing({kind >> 1 for kind in kinds})
    misere = least_missing(set(map(misere_value, kinds))) if kinds else 1
    return 2 * normal + 1 if normal == misere else 2 * normal if normal + misere == 1 else WILD


class WildMet(Exception):
    """Some position is not tame, and so none that leads to it is."""


def _tame_with_options(kinds: set[int]) -> int:
    if (kind := kind_with_options(kinds)) == WILD:
        raise WildMet
    return kind


KINDS = Convention(0, kind_of_sum, _tame_with_options)


class Symbol(NamedTuple):
    """`exponents` stop at the first two that alternate for ever."""

    value: int
    exponents: tuple[int, ...]
    tame: bool

    def exponent(self, place: int) -> int:
        if place < len(self.exponents):
            return self.exponents[place]
        return self.exponents[(place - len(self.exponents)) % 2 - 2]


def tame_symbol(kind: int) -> Symbol:
    value = kind >> 1
    return Symbol(value, (value, value ^ 2) if kind & 1 else (value ^ 1, value ^ 2, value), True)


class Genera:
    """The genus of each form. A game counts as tame if its form is."""

    def __init__(self, forms: Forms) -> None:
        self.forms, self.kinds, self.symbols = forms, [0], [tame_symbol(0)]
        # The many forms have few symbols, and few sets of them.
        self.known: dict[frozenset[Symbol], Symbol] = {}

    def of(self, form: int) -> Symbol:
        forms = self.forms
        for options in forms.options[len(self.symbols) : form + 1]:
            forms.spend(len(options))
            kind = kind_with_options({self.kinds[x] for x in options})
            symbols = frozenset(map(self.symbols.__getitem__, options))
            if symbols not in self.known:
                self.known[symbols] = _wild_symbol(symbols) if kind == WILD else tame_symbol(kind)
            self.kinds.append(kind)
            self.symbols.append(self.known[symbols])
        return self.symbols[form]


def _wild_symbol(options: frozenset[Symbol]) -> Symbol:
    """A move in one of the added heaps leaves one heap fewer, with or without a heap of 1."""
    settled, found = max(len(option.exponents) for option in options), list[int]()
    for place in count():
        seen = {option.exponent(place) for option in options}
        found.append(least_missing(seen | {found[-1], found[-1] ^ 1} if found else seen))
        if place > settled and found[-1] == found[-3]:
            break
    while len(found) > 2 and found[-1] == found[-3]:
        found.pop()
    return Symbol(least_missing({option.value for option in options}), tuple(found), False)
