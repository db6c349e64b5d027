"""What a prover is asked, and what it may answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from grundy.core.convention import Convention
from grundy.core.errors import Infeasible
from grundy.core.values import Quantity
from grundy.ir.law_terms import Definition
from grundy.ir.logic import Moves
from grundy.ir.nodes import And, Condition, Source

ALWAYS = And(())


class Claim(NamedTuple):
    """That a law gives the true cell of every position in a region.

    A position is a tuple of integers from 0 up that meets `valid`. The conditions are in the
    coordinates of `moves`, and the law's variables stand for those in order. A proof shows that at
    each position of the region the law is not silent, no hazard applies, and every option is a
    position of the region; that play ends; and that the law obeys the mex rule there.
    """

    moves: Moves
    valid: Condition
    law: Definition
    of: Quantity
    # The cell of a position with no move: 0, or 1 in misère play, where no move may split.
    ended: int = 0
    region: Condition = ALWAYS
    # What is assumed of any inputs that are left in the moves and the law. They are integers, and
    # the claim is for all that meet it.
    assuming: Condition = ALWAYS
    # Set where the cells are a compound's numbers, which obey its rule in place of the mex rule.
    convention: Convention | None = None
    # For those: what else is to be shown at each position. It may speak of the law's cell.
    corollary: Condition = ALWAYS


class Proved(NamedTuple):
    # Such as "machine proof by SMT (Z3)".
    method: str
    # Gives the text that another tool needs to repeat the proof.
    certificate: Callable[[], str]
    # The argument in sentences: why play ends, the move that wins, and why no move keeps the law.
    argument: Callable[[], list[str]]
    # Set where the proof is only for positions whose coordinates are all below this. Play from
    # them has been shown to stay below it.
    below: int | None = None


class Refuted(NamedTuple):
    """The law differs at `position` from what its own cells for the options give."""

    position: tuple[int, ...]
    reason: str
    inputs: tuple[tuple[str, int], ...] = ()


class Unproved(NamedTuple):
    """`reason` says what stood in the way. With `final`, more work would not help."""

    reason: str
    source: Source | None = None
    final: bool = True

    def __str__(self) -> str:
        return self.reason if self.source is None else f"{self.reason} ({self.source})"


Verdict = Proved | Refuted | Unproved


def certificate_text(certificate: Callable[[], str] | None) -> str:
    if certificate is None:
        raise Infeasible(
            "there is no certificate: nothing was proved by machine, or this result is a copy"
        )
    return certificate()
