"""Count the P and N positions of K heaps, by the Walsh-Hadamard transform of the value counts.

With W(w) the sum over heaps of (-1)^(w . value), the share of P-positions among ordered choices
is the mean of W^K over all masks w. A spectrum says how many masks have each W.
"""

from collections import Counter
from dataclasses import dataclass
from math import comb

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, WINS_AT_ONCE
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import certainty_of
from grundy.core.game import Game
from grundy.core.integers import brief, digits, length, natural
from grundy.core.period import Period
from grundy.core.summary import Summary
from grundy.core.values import Certainty
from grundy.engines.walsh import rising_spectrum, spectrum
from grundy.planning.planner import Planner
from grundy.planning.queries import PositionQuery, Request
from grundy.planning.sizes import Box, Size, as_box, no_table, require_game
from grundy.questions.table import tabulate

_HOPELESS = 1 << 36
_CHUNK = 1 << 22
_MOST_BITS = 1 << 20
_MOST_UNORDERED_WORK = 10**12


@dataclass(frozen=True, repr=False)
class Count(Summary):
    P: int
    N: int
    certainty: Certainty

    def _rows(self) -> list[tuple[str, str]]:
        return [("P", digits(self.P)), ("N", digits(self.N)), ("certainty", self.certainty)]


def count(
    game: Game,
    heaps: int,
    within: Size,
    *,
    unordered: bool = False,
    modulus: int | None = None,
    budget: Budget | None = None,
) -> Count:
    """How many sums of `heaps` components, each from `within`, are P and how many N."""
    require_game(game)
    heaps, budget = natural(heaps, "the number of heaps"), budget or Budget()
    modulus = None if modulus is None else natural(modulus, "the modulus", 1)
    if game.coordinates is None and not game.space.rows:
        raise no_table(game)
    masks, valued, choices, certainty = _census(game, as_box(within), budget)
    mask_count, bits = masks.total(), heaps * choices.bit_length()
    if unordered:
        bits = min(bits, choices * heaps.bit_length())
        if bits > _MOST_BITS or heaps * (bits + 5000) * len(masks) > _MOST_UNORDERED_WORK:
            raise Infeasible(
                f"an unordered count of {brief(heaps)} heaps is out of reach; ordered counts "
                "with --mod go further"
            )
        every = comb(choices + heaps - 1, heaps) if choices else int(not heaps)
        losing = sum(n * _multisets(w, valued, heaps, budget) for w, n in masks.items())
    elif modulus is not None:
        # Working modulo modulus * mask_count keeps the division exact for any modulus.
        every = pow(choices, heaps, modulus)
        losing = sum(n * pow(w, heaps, modulus * mask_count) for w, n in masks.items())
    elif bits > _MOST_BITS and choices > 1:
        raise Infeasible(f"the count has about {brief(bits * 3 // 10)} digits; --mod goes further")
    else:
        every, losing = choices**heaps, 0
        for w, n in masks.items():
            budget.check()
            losing += n * w**heaps
    losing //= mask_count
    if modulus is None:
        return Count(losing, every - losing, certainty)
    return Count(losing % modulus, (every - losing) % modulus, certainty)


def _census(game: Game, box: Box, budget: Budget) -> tuple[Counter[int], int, int, Certainty]:
    """The spectrum, how many positions have a value, how many there are, and the certainty."""
    if (
        game.coordinates == 1 == len(box)
        and box[0].stop > budget.policy.engines.tabulated_count_heaps
    ):
        period, certainty = _period(game, box[0][-1], budget)
        if period is not None and period.saltus.bit_count() <= 1:
            return (*_periodic_census(game, period, box[0], budget), certainty)
        if length(box[0]) > _HOPELESS:
            raise Infeasible(
                f"so long a range needs a period whose saltus is 0 or a power of 2, and none is "
                f"known for {game.name}; count a shorter --range"
            )
    cells = tabulate(game, box, "values", False, None, budget).cells.ravel()
    counts: Counter[int] = Counter()
    for start in range(0, len(cells), _CHUNK):
        values, times = np.unique(cells[start : start + _CHUNK], return_counts=True)
        counts.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
    return (*_from_counts(game, counts, budget), "proved")


def _period(game: Game, last: int, budget: Budget) -> tuple[Period | None, Certainty]:
    planner = Planner(game, Request(budget))
    found = planner.value(PositionQuery(last, "values", alone=False))
    period = found.valuation.period
    if period is not None:
        budget.require(40 * min(period.end, last), f"a period of {brief(period.length)} heaps")
    return period, certainty_of([found.evidence])


def _periodic_census(
    game: Game, period: Period, heaps: range, budget: Budget
) -> tuple[Counter[int], int, int]:
    early = heaps[: max(0, period.preperiod - heaps.start)]
    late = heaps[len(early) :]
    laps, extra = divmod(length(late), period.length)
    lap = period.run(late[: period.length])
    if period.saltus:
        climbs = [(value, 1) for value in period.run(early)]
        climbs += [(value, laps + (place < extra)) for place, value in enumerate(lap)]
        if min(climbs)[0] >= 0:
            return (
                rising_spectrum(climbs, period.saltus, budget.check),
                length(heaps),
                length(heaps),
            )
        raise Infeasible(f"{game.name} has heaps without a value, and too many to tabulate")
    counts = Counter(period.run(early)) + Counter(lap[:extra])
    counts.update({value: times * laps for value, times in Counter(lap).items()})
    return _from_counts(game, counts, budget)


def _from_counts(game: Game, counts: Counter[int], budget: Budget) -> tuple[Counter[int], int, int]:
    if min(counts) < WINS_AT_ONCE:
        raise BadInput(f"{game.name} has cycles that allow draws, and count tells only P from N")
    valued = {value: times for value, times in counts.items() if value >= 0}
    return spectrum(valued, budget), sum(valued.values()), counts.total() - counts[NO_POSITION]


def _multisets(surplus: int, choices: int, heaps: int, budget: Budget) -> int:
    """The coefficient of x^heaps in 1 / ((1 - x)^p (1 + x)^q), for p - q and p + q as given."""
    before, current = 0, 1
    for size in range(heaps):
        if not size % 256:
            budget.check()
        before, current = current, (surplus * current + (choices + size - 1) * before) // (size + 1)
    return current
