"""What a law says of a position's options, where they are too many for Python to list."""

import numpy as np

from grundy.core.cells import UNKNOWN
from grundy.core.errors import Infeasible
from grundy.core.moves import ascending
from grundy.core.options import State
from grundy.engines.arrays import Array
from grundy.engines.rules.compiler import Stop
from grundy.engines.rules.listing import Listing, OptionLister
from grundy.ir.lift import Lifted
from grundy.laws.valuation import LawValuation
from grundy.planning.reached import Reached

_FUEL_A_PART, _BYTES_A_PART = 40, 200
_ROW_WORK, _ARRAY_WORK, _VALUE_WORK = 10, 40, 700
# Of options that are too many to value, this many are, in case one refutes the law.
_SAMPLE = 2048
_CHUNK = 1 << 16
# A period is applied to a whole array at once, and so to this many times more options.
_PERIOD_GAIN = 16


class CompiledOptions:
    """With `adds`, a split has the nim-sum of its parts' values. Otherwise it has no value."""

    def __init__(self, lifted: Lifted, values: LawValuation, adds: bool) -> None:
        self.lister, self.values, self.adds = OptionLister(lifted), values, adds
        self.work = 0

    def fill(self, reached: Reached, position: State, most: int) -> int:
        """Value up to about `most` options, and return the work that it took."""
        point = position if type(position) is tuple else (position,)
        room = min(most * _PERIOD_GAIN, 1 << 20, self.values.budget.memory_limit // _BYTES_A_PART)
        listing = self.lister(point, room * _FUEL_A_PART, room)
        self.work = room * _FUEL_A_PART - listing.fuel + _ROW_WORK * len(listing.parts)
        reached.wins = listing.wins
        reached.spans = [ascending(span) for span in listing.ranges if span]
        reached.any_move = bool(listing.options or reached.spans)
        try:
            if listing.options > _SAMPLE:
                self.add(
                    reached, listing, range(0, listing.options, listing.options // _SAMPLE | 1)
                )
            affordable = len(listing.parts) <= most or self.values.law.period is not None
            if listing.options <= _SAMPLE or (affordable and listing.stop == Stop.DONE):
                reached.complete = listing.stop == Stop.DONE
                for start in range(0, listing.options, _CHUNK):
                    self.values.budget.check()
                    self.add(reached, listing, range(listing.options)[start : start + _CHUNK])
        except OverflowError:
            raise Infeasible("the law's values are too large for an array") from None
        return self.work

    def add(self, reached: Reached, listing: Listing, options: range) -> None:
        """Note the values of some of the options, unless the check is settled."""
        if reached.move is not None:
            return
        first, stop = np.searchsorted(listing.owners, [options.start, options.stop])
        rows = np.arange(first, stop)
        if options.step > 1:
            rows = rows[listing.owners[rows] % options.step == 0]
        owners = (listing.owners[rows] - options.start) // options.step
        counts, cells = listing.counts[rows], self.cells(listing.parts[rows])
        self.work += _ARRAY_WORK * len(rows)

        def total(amounts: Array) -> Array:
            return np.bincount(owners, amounts, len(options))

        known = total(cells < 0) == 0
        if not self.adds:
            known &= total(counts) == 1
        if self.values.knows_values:
            sums = np.zeros(len(options), np.int64)
            np.bitwise_xor.at(sums, owners, cells * (counts & 1))
        else:
            sums = total(counts * (cells != 0)).astype(np.int64)
            known &= sums < 2
        reached.complete &= bool(known.all())
        reached.values.update(np.unique(sums[known]).tolist())
        for owner in np.flatnonzero(known & (sums == reached.sought))[:1]:
            parts = listing.parts[rows[owners == owner]].tolist()
            reached.move = tuple(tuple(part) if part[1:] else part[0] for part in parts)

    def cells(self, parts: Array) -> Array:
        law = self.values.law
        if parts.size and parts.min() < 0:
            raise Infeasible("an option is not a position")
        if (period := law.period) is not None and parts.shape[1] == 1:
            laps = np.maximum(parts[:, 0] - period.preperiod, 0) // period.length
            if int(laps.max(initial=0)) * abs(period.saltus) < 1 << 62:
                heaps = parts[:, 0] - laps * period.length
                return np.asarray(self.each(heaps) + laps * period.saltus)
        if parts.shape[1] == 1:
            return self.each(parts[:, 0])
        self.work += _VALUE_WORK * len(parts)
        return self.array([law.at(part) for part in zip(*parts.T.tolist(), strict=True)])

    def each(self, heaps: Array) -> Array:
        distinct, places = np.unique(heaps, return_inverse=True)
        self.work += _VALUE_WORK * len(distinct)
        return self.array([*map(self.values.law.at, distinct.tolist())])[places]

    def array(self, cells: list[int | None]) -> Array:
        return np.array([UNKNOWN if cell is None else cell for cell in cells], np.int64)
