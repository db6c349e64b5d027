"""A user's rule as a coin game: each option is the coins that turn besides the head."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import brief, natural
from grundy.core.options import Parts, Step, as_parts, expand
from grundy.core.unlisted import Each
from grundy.core.valuation import Theorem
from grundy.engines.offers import Program, direct
from grundy.engines.rules.coin_table import LONGEST, CoinTable, Runs
from grundy.games.coins import CoinGame, runs_of

if TYPE_CHECKING:
    from grundy.games.rule import Rule

_MOST_REPEATS = 200_000


class RuleCoins(CoinGame):
    """Every option is checked for what the Tartan theorem needs, and given once."""

    def __init__(self, rule: Rule) -> None:
        if rule.coordinates != 1 or rule.spreads:
            raise rule.mistake("a coin game is a rule of one number, the place of the head")
        rule.require_settings()
        self.rule, self.name = rule, rule.name
        self.space = CoinGame.space._replace(first=0, valid=rule.space.valid)
        self.program = rule.offer(Program)

    @property
    def key(self) -> Hashable:
        return self.rule

    def runs(self, head: int) -> Iterator[Runs]:
        seen, repeats = set[Runs](), 0
        for step in expand(self.rule.options(head)):
            if (runs := self.checked(head, step)) not in seen:
                seen.add(runs)
                repeats = 0
                yield runs
            elif (repeats := repeats + 1) > _MOST_REPEATS:
                raise Infeasible(f"{self.name} goes on repeating its moves at {brief(head)}")

    def checked(self, head: int, step: Step) -> Runs:
        if step.wins:
            raise self.rule.mistake("a coin game can't offer WIN", brief(head))
        try:
            runs = runs_of(step.parts, below=head)
            if self.space.valid is not None and type(step.parts) is tuple:
                for coin in step.parts:  # of a range of options, only the ends were checked
                    self.rule.check(coin)
        except BadInput as error:
            raise self.rule.mistake(str(error), brief(head)) from None
        return runs

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return map(_coins, self.runs(head))

    def admit(self, position: int) -> Hashable:
        return natural(self.rule.admit(position), f"a coin of {self.name}")

    def strategies(self) -> Iterable[object]:
        return [direct(self, TabulatedCoins)]

    def __repr__(self) -> str:
        return repr(self.rule)


def _coins(runs: Runs) -> Parts:
    return as_parts(tuple(map(Each, runs)))


class TabulatedCoins(Theorem):
    name = "a table of the coins"
    total = False

    def __init__(self, game: RuleCoins, budget: Budget) -> None:
        super().__init__(game, budget)
        self.table = CoinTable(game, game.runs, game.program, budget)
        self.moves = lru_cache(8)(self._moves)

    def covers(self, position: int) -> bool:
        return position < LONGEST

    def value(self, position: int) -> int:
        return self.table.xor_over(range(position, position + 1))

    def box_value(self, box: Each) -> int:
        return self.table.xor_over(box.sides[0])

    def _moves(self, head: int) -> dict[int, list[Runs]]:
        found: dict[int, list[Runs]] = {}
        for runs, value in self.table.moves(head):
            found.setdefault(value, []).append(runs)
        return found

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        return (Step(_coins(runs)) for runs in self.moves(position).get(target, ()))
