"""The heap games whose quotients go heap by heap, because their moves are those of a code."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from grundy.core.allowance import Allowance
from grundy.core.convention import MISERE
from grundy.core.ruleset import Ruleset
from grundy.engines.codes.code import Code
from grundy.engines.misere.quotients.components import Coded
from grundy.engines.offers import Program
from grundy.games.subtraction import Take
from grundy.games.take_and_break import TakeAndBreak, partitions
from grundy.planning.one_heap import heap_rule
from grundy.planning.queries import Request
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.planning.twin import Twin

# Stands for a heap that only a period reaches.
ANY_HEAP = 1 << 62
_LARGEST_AMOUNT = 1 << 14


class HeapCode(NamedTuple):
    coded: Coded
    # The built-in game, where this is the code of a user's rule.
    twin: Twin | None = None


def own_code(game: Ruleset) -> HeapCode | None:
    """The code of a built-in game. A finite subtraction game has one too."""
    if isinstance(game, TakeAndBreak):
        return HeapCode(Coded(game.code, partitions))
    if isinstance(game, Take) and (top := game.amounts.largest) and top <= _LARGEST_AMOUNT:
        digits = [0] * (top + 1)
        for option in game.options(top):
            for left in option if isinstance(option, range) else [option]:
                digits[top - left] = 3
        return HeapCode(Coded(Code.from_bits(digits), partitions))
    return None


def recognised_code(game: Ruleset, allowance: Allowance) -> HeapCode | None:
    """The code of a user's rule, if its text shows that it has that code's moves at every heap."""
    if game.offer(Program) is None:
        return None
    if (rule := heap_rule(Workspace(game, MISERE, Request(allowance.budget)))) is None:
        return None
    from grundy.planning.twin import twin_of

    twin = twin_of(rule, allowance)
    found = twin and own_code(twin.game)
    return found and found._replace(twin=twin)
