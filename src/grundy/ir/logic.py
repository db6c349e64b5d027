"""First-order statements, and a rule's moves as families that they can speak of."""

from __future__ import annotations

from typing import NamedTuple

from grundy.ir.nodes import Condition, Number, Option, Source


class Exists(Condition):
    """Whether some integers, as the variables `names`, make `body` true."""

    names: tuple[str, ...]
    body: Condition


class ForAll(Condition):
    names: tuple[str, ...]
    body: Condition


class Family(NamedTuple):
    """One option for each choice of integers `bound` that meets `guard`.

    The guard holds the bounds of the loops too. Its free variables, and the option's, are `bound`
    and the coordinates. At a position where no hazard of the rule applies, an operation in them
    that would fail may be given any value that depends only on its operands.
    """

    bound: tuple[str, ...]
    guard: Condition
    option: Option
    label: tuple[Number, ...] | None
    source: Source | None


class Hazard(NamedTuple):
    """Where some `bound` meet `guard`, the rule may raise, never return, or leave the IR."""

    bound: tuple[str, ...]
    guard: Condition
    reason: str
    source: Source | None


class Moves(NamedTuple):
    """A rule without its control flow, at positions whose coordinates are 0 or more.

    Wherever no hazard applies, these are all of its options. None is an `AnyHeap`.
    """

    coordinates: tuple[str, ...]
    families: tuple[Family, ...]
    hazards: tuple[Hazard, ...]
    # The arrays that the terms still read, being too long to spell out.
    arrays: dict[str, tuple[int, ...]]
