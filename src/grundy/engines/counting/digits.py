"""Count the points of a box that an automaton accepts, by dynamic programming on their digits."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import comb, prod

from grundy.core.errors import Infeasible
from grundy.engines.automata.automaton import Automaton
from grundy.engines.automata.numeration import Numeration
from grundy.engines.counting.work import Work

# The exponent of each track.
Monomial = tuple[int, ...]
# A state of the automaton, and a bit for each end of the box that the digits so far are equal to.
_Place = tuple[int, int]
_MOST_VALUES = 1 << 18
_MOST_BITS = 10_000
_STEP = 400


class DigitWalk:
    """The first tracks range over the box. Any others must be functions of those."""

    def __init__(
        self, automaton: Automaton, numeration: Numeration, box: Sequence[range], work: Work
    ) -> None:
        if max(side.stop for side in box).bit_length() > _MOST_BITS:
            raise Infeasible("the numbers have too many digits")
        self.work, self.tracks = work, automaton.tracks
        self.accepting: list[bool] = automaton.accepting.tolist()
        self.letters = list(product(range(numeration.radix), repeat=automaton.tracks))
        rows = automaton.table.tolist()
        dead = {s for s, row in enumerate(rows) if not self.accepting[s] and set(row) == {s}}
        self.edges = [[edge for edge in enumerate(row) if edge[1] not in dead] for row in rows]
        ends = [numeration.digits(end) for side in box for end in (side[0], side[-1])]
        # A function's extra digits can't outnumber the states, or they could be repeated.
        size = max(map(len, ends)) + len(rows) * (automaton.tracks > len(box))
        self.ends = [[0] * (size - len(digits)) + digits for digits in ends]
        self.places = numeration.places(size)[::-1]
        self.start = 0, (1 << len(ends)) - 1

    def total(self, polynomial: Mapping[Monomial, int]) -> int:
        """The sum of a polynomial over the points. Each place keeps the sums of its monomials."""
        one = (0,) * self.tracks
        monomials = sorted({one}.union(*map(_divisors, polynomial)))
        pairs = [
            (i, monomials.index(low), high, low)
            for i, high in enumerate(monomials)
            for low in _divisors(high)
        ]
        sums: dict[_Place, list[int]] = {self.start: [int(each == one) for each in monomials]}
        for index, worth in enumerate(self.places):
            after: dict[_Place, list[int]] = defaultdict(lambda: [0] * len(monomials))
            shifts: dict[int, list[tuple[int, int, int]]] = {}
            for place, letter, following in self._steps(index, list(sums), len(pairs)):
                if letter not in shifts:
                    gains = [worth * digit for digit in self.letters[letter]]
                    factors = ((i, j, _binomial(high, low, gains)) for i, j, high, low in pairs)
                    shifts[letter] = [each for each in factors if each[2]]
                before, into = sums[place], after[following]
                for i, j, factor in shifts[letter]:
                    into[i] += factor * before[j]
            sums = after
        ended = [each for (state, _), each in sums.items() if self.accepting[state]]
        return sum(
            weight * each[monomials.index(monomial)]
            for monomial, weight in polynomial.items()
            for each in ended
        )

    def count(self) -> int:
        return self.total({(0,) * self.tracks: 1})

    def histogram(self) -> Counter[int]:
        """How many of the points have each number on the last track."""
        found: dict[_Place, dict[int, int]] = {self.start: {0: 1}}
        for index, worth in enumerate(self.places):
            if (size := sum(map(len, found.values()))) > _MOST_VALUES:
                raise Infeasible("there are too many different values")
            after: dict[_Place, dict[int, int]] = defaultdict(lambda: defaultdict(int))
            for place, letter, following in self._steps(
                index, list(found), size // (len(found) + 1)
            ):
                gain, into = worth * self.letters[letter][-1], after[following]
                for value, times in found[place].items():
                    into[value + gain] += times
            found = after
        counts = Counter[int]()
        for (state, _), values in found.items():
            counts.update(values if self.accepting[state] else {})
        return counts

    def _steps(
        self, index: int, places: list[_Place], cost: int
    ) -> Iterator[tuple[_Place, int, _Place]]:
        """Each place, a letter that keeps within the box, and where that leads."""
        steps = sum(len(self.edges[state]) for state, _ in places)
        self.work.spend(_STEP * steps * (1 + cost // 3))
        masks: dict[int, tuple[int, int]] = {}
        for place in places:
            state, tight = place
            for letter, following in self.edges[state]:
                if letter not in masks:
                    masks[letter] = self._masks(index, self.letters[letter])
                passed, equal = masks[letter]
                if not tight & passed:
                    yield place, letter, (following, tight & equal)

    def _masks(self, index: int, digits: Sequence[int]) -> tuple[int, int]:
        """The ends that some digits lie beyond, and those that they equal."""
        passed = equal = 0
        for bit, end in enumerate(self.ends):
            gap = digits[bit // 2] - end[index]
            passed |= (gap > 0 if bit % 2 else gap < 0) << bit
            equal |= (not gap) << bit
        return passed, equal


def _divisors(monomial: Monomial) -> Iterator[Monomial]:
    return product(*(range(exponent + 1) for exponent in monomial))


def _binomial(high: Monomial, low: Monomial, gains: Sequence[int]) -> int:
    """The coefficient of x^low in (x + gains)^high."""
    return prod(comb(h, k) * gain ** (h - k) for h, k, gain in zip(high, low, gains, strict=True))
