"""The bitmaps and plans that `witness_kernel` works from, over a sliding window of heaps."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.codes import witness_kernel as witness
from grundy.engines.codes.scan import Moves
from grundy.engines.codes.witness_plan import witness_plan

LARGEST_LEFT, _LONGEST_RUN = 1 << 15, 1 << 17
_MOST_BITMAP_BYTES = 64 << 20
_MOST_PLAN_BYTES = 32 << 20
_LONGEST_PLAN = 2048
_RECENT = 1 << 14


class Bitmaps:
    """A row of bits for each value, for the heaps from `origin` up to `end`."""

    def __init__(
        self, values: Array, moves: Moves, wanted: Array, room: int, farthest: int
    ) -> None:
        """Index `values` in about `room` bytes, with a plan for each `wanted` value.

        The plans use only left parts below `farthest`.
        """
        known = len(values)
        row_count = len(wanted)
        row_bits = min(room // 2, _MOST_BITMAP_BYTES) * 8 // row_count
        window = min(known, LARGEST_LEFT, row_bits // 2, farthest)
        longest_take = moves.longest_take
        self.behind = int(window + longest_take + 64)
        # How many heaps may be added at once.
        self.reach = max(min(row_bits // 2, 4 * known, _LONGEST_RUN), 8 * witness.LANES)
        # An odd number of cache lines a row keeps the rows from evicting each other.
        lines = (self.behind + self.reach + 4 * witness.LANES) // 512 | 1
        self.rows = np.zeros((row_count, lines * 64), np.uint8)
        self.origin = (known - self.behind) // 64 * 64
        self.end = max(1, self.origin)
        self.extend_to(values, known)

        recent = values[max(1, known - min(known // 2, _RECENT)) : known]
        shares = np.bincount(recent, minlength=row_count)[:row_count] / len(recent)
        if moves.unequal.any():
            window = min(window, (known - longest_take) // 2)
        plan_terms = min(room // 2, _MOST_PLAN_BYTES) // 64 // max(1, wanted.sum())
        longest = min(
            _LONGEST_PLAN, plan_terms, known // 16, 16 * int(np.count_nonzero(shares)) + 256
        )
        lefts = values[: max(window, 0)]
        plan = witness_plan(lefts, moves.splits, shares, wanted, lines * 64, longest)
        words = self.rows.view(np.int64)
        self.index = witness.Witnesses(self.rows, words, *plan, np.full(row_count, 100.0))

    def make_room(self, first: int, stop: int) -> None:
        """Slide the window so that it serves the heaps from `first` to `stop`."""
        if stop - self.origin + 2 * witness.LANES <= self.rows.shape[1] * 8:
            return
        dropped = (first - self.behind - self.origin) // 64 * 8
        used = (self.end - self.origin) // 8 + 1
        self.rows[:, : used - dropped] = self.rows[:, dropped:used]
        self.rows[:, used - dropped : used] = 0
        self.origin += dropped * 8

    def extend_to(self, values: Array, stop: int) -> None:
        """Take in the heaps up to `stop`, or take back those from `stop` on."""
        if stop != self.end:
            witness.toggle(self.rows, values, min(self.end, stop), max(self.end, stop), self.origin)
        self.end = stop
