"""A game's rule as programs that stand without grundy."""

from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product
from typing import NamedTuple

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.options import WIN, State, parts_of, unlabel
from grundy.core.ruleset import Ruleset
from grundy.engines.offers import Families, Program
from grundy.engines.takes.amounts import Amounts
from grundy.games.built_in_programs import built_in_program
from grundy.games.rule import Rule
from grundy.ir.arithmetic import TRUE
from grundy.ir.families import moves_of
from grundy.ir.family_loops import as_loops
from grundy.ir.fixed_takes import MOST_AMOUNTS, fixed_take
from grundy.ir.heap_moves import heap_families
from grundy.ir.lift import Lifted, Opaque
from grundy.ir.logic import Moves

_CORNER, _MOST_VISITED, _MOST_OPTIONS = 64, 20_000, 500_000


class RulePrograms(NamedTuple):
    options: Lifted
    # The same options, in loops that are easier to jump through where such can be had.
    jumping: Lifted
    valid: Lifted | None


def rule_programs(game: Ruleset, varied: Sequence[str]) -> RulePrograms:
    """Programs that serve all values of the varied parameters. Raises `Opaque`."""
    if not varied:
        return _programs(game, ())
    assert isinstance(game, Rule)
    one, other = (_programs(game.using(**dict.fromkeys(varied, k)), varied) for k in (2, 3))
    if any(x and y and (x.program, x.arrays) != (y.program, y.arrays) for x, y in zip(one, other)):  # noqa: B905
        raise Opaque("its code changes with the parameters")
    return one


def _programs(game: Ruleset, varied: Sequence[str]) -> RulePrograms:
    if (program := game.offer(Program)) is not None:
        options = jumping = program.options()
        with suppress(Opaque):
            jumping = _looped(moves_of(options, varied))
        return RulePrograms(options, jumping, program.validity())
    if (built_in := built_in_program(game)) is None:
        if (families := game.offer(Families)) is None:
            raise Opaque("this built-in game has no program")
        built_in = _looped(families.moves())
    return RulePrograms(built_in, built_in, None)


def _looped(moves: Moves) -> Lifted:
    return Lifted(as_loops(moves), {}, moves.arrays)


def is_subtraction(game: Ruleset, varied: Sequence[str]) -> bool:
    """Whether every heap is known to offer the same amounts, as far as they fit."""
    if isinstance(game, Rule):
        game = game.using(**dict.fromkeys(varied, 2))
    if (amounts := game.offer(Amounts)) is not None:
        return amounts.is_fixed
    program = game.offer(Program)
    if program is None or program.coordinates != 1 or program.validity() is not None:
        return False
    try:
        moves = moves_of(program.options(), varied)
        for family in heap_families(moves, TRUE):
            fixed_take(family, MOST_AMOUNTS, moves.arrays)
    except (Opaque, Infeasible):
        return False
    return True


def ends_near_zero(game: Ruleset, varied: Sequence[str], budget: Budget) -> bool:
    """Whether play from the smallest positions is seen to end, as a plain table loop needs."""
    if not game.space.may_cycle:
        return True
    if isinstance(game, Rule):
        game = game.using(**dict.fromkeys(varied, 2))
    count = game.coordinates or 1
    side = range(max(2, round(_CORNER ** (1 / count))))
    waiting: list[State] = list(
        filter(game.space.exists, product(*[side] * count) if count > 1 else side)
    )
    after: dict[State, set[State]] = {}
    left = _MOST_OPTIONS
    while waiting:
        budget.check()
        if (position := waiting.pop()) not in after:
            after[position] = parts = set[State]()
            for _, option in map(unlabel, islice(game.options(position), left)):
                found = (
                    () if option is WIN else option if type(option) is range else parts_of(option)
                )
                parts.update(islice(found, left))
                left -= 1
            waiting += parts
            if (left := left - len(parts)) <= 0 or len(after) > _MOST_VISITED:
                return False
    try:
        TopologicalSorter(after).prepare()
    except CycleError:
        return False
    return True
