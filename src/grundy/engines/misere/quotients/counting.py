"""Count the sums of each class, by multiplying in the algebra of a monoid."""

from collections import Counter
from collections.abc import Mapping

from grundy.engines.counting.work import Work
from grundy.engines.misere.quotients.candidates import Candidate

# How many there are of each size and class. Where no total is asked for, every size is 0.
Series = Mapping[tuple[int, int], int]
_TERM_WORK, _WORD_WORK = 250, 2


class SumCounter:
    """Counts are right modulo `modulus`, if there is one. Sums above `total` are left out."""

    def __init__(self, monoid: Candidate, total: int, modulus: int | None, work: Work) -> None:
        self.monoid, self.total, self.modulus, self.work = monoid, total, modulus, work

    def ordered(self, one: Series, heaps: range) -> Series:
        """The sequences of components, of each length in a range."""
        return self._times(
            self._powers(one, heaps.start)[0], self._powers(one, heaps.stop - heaps.start)[1]
        )

    def unordered(self, one: Series, heaps: range) -> Series:
        """The multisets of components, of each size in a range."""
        self.work.spend(_TERM_WORK * heaps.stop * len(one))
        layers: list[Series] = [{} if count else {(0, 0): 1} for count in range(heaps.stop)]
        for term, kinds in one.items():
            if kinds <= heaps[-1] // 2 + 1:
                for _ in range(kinds):
                    for count in range(1, heaps.stop):
                        more = self._times(layers[count - 1], {term: 1})
                        layers[count] = self._plus(layers[count], more)
                continue
            # The multisets of each size from these components alone.
            own: list[Series] = [{(0, 0): 1}]
            ways = 1
            for count in range(1, heaps.stop):
                ways = ways * (kinds + count - 1) // count
                own.append(dict.fromkeys(self._times(dict.fromkeys(own[-1], 1), {term: 1}), ways))
            layers = [
                self._plus(*(self._times(layers[count - n], own[n]) for n in range(count + 1)))
                for count in range(heaps.stop)
            ]
        return self._plus(*layers[heaps.start :])

    def _powers(self, base: Series, exponent: int) -> tuple[Series, Series]:
        """A power, and the sum of all those below it."""
        power: Series = {(0, 0): 1}
        below: Series = {}
        for bit in f"{exponent:b}":
            power, below = self._times(power, power), self._plus(below, self._times(below, power))
            if bit == "1":
                power, below = self._times(power, base), self._plus(below, power)
        return power, below

    def _times(self, left: Series, right: Series) -> Series:
        words = [max(series.values(), default=0).bit_length() // 30 + 1 for series in (left, right)]
        product_work = _WORD_WORK * max(words) * min(words) ** 0.6
        self.work.spend((len(left) * len(right) + 4) * (_TERM_WORK + product_work))
        found, order, table = Counter[tuple[int, int]](), self.monoid.order, self.monoid.table
        for (size, x), ways in left.items():
            self.work.budget.check()
            for (other, y), more in right.items():
                if size + other <= self.total:
                    found[size + other, table[x * order + y]] += ways * more
        return self._reduced(found)

    def _plus(self, *terms: Series) -> Series:
        self.work.spend(_TERM_WORK * sum(map(len, terms)))
        found = Counter[tuple[int, int]]()
        for series in terms:
            found.update(series)
        return self._reduced(found)

    def _reduced(self, series: Series) -> Series:
        modulus = self.modulus
        return series if modulus is None else {at: n % modulus for at, n in series.items()}
