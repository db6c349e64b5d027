"""The loops of the quotient search, compiled."""

from collections.abc import Callable

from grundy.engines.kernels.jit import lean_kernel, plain_helper
from grundy.engines.misere.quotients import check_loops, monoid_loops

# What the loops call. The plain functions stay as they are, for small work.
for _called in (
    monoid_loops.times, monoid_loops.halving_class, monoid_loops.remember_halvings,
    check_loops.is_stuck, check_loops.find_wins, check_loops.clash,
    check_loops.turn_wins_to_stuck, check_loops.fits_once, check_loops.adds_nothing,
):  # fmt: skip
    plain_helper(_called)
plain_helper(monoid_loops.option_classes, inline=False)

_LOOPS: list[Callable[..., object]] = [
    monoid_loops.option_classes, monoid_loops.find_least_sums, monoid_loops.label,
    monoid_loops.find_actions, monoid_loops.merge, monoid_loops.merge_actions,
    monoid_loops.multiply_out, check_loops.find_partners, check_loops.find_stuck,
    check_loops.adds_nothing, check_loops.spread, check_loops.has_failed,
    check_loops.least_failure, check_loops.extend,
]  # fmt: skip
COMPILED = {loop: lean_kernel(loop) for loop in _LOOPS}
