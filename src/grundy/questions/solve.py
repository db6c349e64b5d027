"""Who wins a sum of games, and how."""

from functools import reduce
from operator import xor
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.options import Parts
from grundy.core.position import Position
from grundy.core.values import (
    POSITIVE,
    Quantity,
    Value,
    add_values,
    check_quantity,
    outcome_of,
    sum_of,
)
from grundy.questions.analyst import Analyst, Request
from grundy.questions.sizes import Size, as_box
from grundy.questions.solution import Group, Solution, Verdict


def solve(
    position: Position,
    *,
    misere: bool = False,
    proved: bool = False,
    of: Quantity = "values",
    upto: Size | None = None,
    budget: Budget | None = None,
) -> Solution:
    """Solve a position such as `game("nim").at(3, 4, 5)`.

    `proved` refuses an answer that rests on a fitted law. With `of="outcomes"` no value is
    needed, so less work may do. `upto` sets how far to tabulate, in place of the default budget.
    """
    return Solver(misere=misere, proved=proved, of=of, upto=upto, budget=budget).solve(position)


class Solver:
    """Solves many positions with the same settings, and keeps its tables between them."""

    def __init__(
        self,
        *,
        misere: bool = False,
        proved: bool = False,
        of: Quantity = "values",
        upto: Size | None = None,
        budget: Budget | None = None,
    ) -> None:
        check_quantity(of)
        self._misere = misere
        self._request = Request(
            budget or Budget(), of, proved, None if upto is None else as_box(upto)
        )
        self._analysts: dict[Game, Analyst] = {}
        self._misere_games: dict[Game, Any] = {}

    def solve(self, position: Position) -> Solution:
        if not isinstance(position, Position):
            raise BadInput(f"{position!r:.60} is not a position; make one with game.at(...)")
        if self._misere:
            position = position.for_misere()
            if not all(game.tameness for game, parts in position.groups if parts):
                return self._misere_search(position)
        alone = len(position) == 1 and not self._misere
        groups = [self._evaluate(game, parts, alone) for game, parts in position.groups if parts]
        verdict = _tame_verdict(groups) if self._misere else _normal_verdict(groups)
        return Solution(position, self._misere, groups, verdict)

    def _analyst(self, game: Game, request: Request) -> Analyst:
        if game not in self._analysts:
            # One number serves every coordinate, so that it can suit all the games of a sum.
            upto = request.upto
            if upto is not None and len(upto) == 1:
                upto *= game.coordinates or 1
            self._analysts[game] = Analyst(game, request._replace(upto=upto))
        return self._analysts[game]

    def _evaluate(self, game: Game, positions: Parts, alone: bool) -> Group:
        analyst = self._analyst(game, self._request)
        self._request.budget.check()
        if analyst.total is None and len(positions) > 1:
            # The largest heap goes first, so that the table is sized once.
            heaps = set(map(type, positions)) == {int}
            order = sorted(set(positions), reverse=True) if heaps else dict.fromkeys(positions)
            chosen = {}
            for position in order:
                chosen[position] = analyst.method_for(position, alone)
                if analyst.total is not None:
                    break
            else:
                methods = [chosen[position] for position in positions]
                return Group(
                    game,
                    positions,
                    methods,
                    [m.value(p) for m, p in zip(methods, positions, strict=True)],
                )
        method = analyst.method_for(positions[0], alone)
        return Group(game, positions, [method] * len(positions), method.values(positions))

    def _misere_search(self, position: Position) -> Solution:
        from grundy.questions.misere import InSum, Misere

        components = list(position)
        misere = self._misere_games.setdefault(components[0][0], Misere(components[0][0]))
        key = misere.key(components)
        analyst = self._analyst(misere, self._request._replace(of="outcomes"))
        whole = analyst.method_for(key, alone=True)
        groups = [
            Group(
                game,
                (part,),
                [InSum(game, misere, whole, components[:place] + components[place + 1 :])],
                [0],
            )
            for place, (game, part) in enumerate(components)
        ]
        verdict = Verdict(
            outcome_of(whole.value(key)), None, lambda _: 0, literal=True, theorem="misère play"
        )
        return Solution(position, True, groups, verdict)


def _normal_verdict(groups: list[Group]) -> Verdict:
    total, others = 0, list[Value]()
    for group in groups:
        try:
            total = reduce(xor, group.values, total)
        except TypeError:
            total = reduce(xor, (v for v in group.values if isinstance(v, int)), total)
            others += [value for value in group.values if not isinstance(value, int)]
    whole = sum_of([total, *others])
    if whole is POSITIVE and (total or len(others) > 1):
        group = next(group for group in groups if POSITIVE in group.values)
        raise Infeasible(
            f"a sum needs the value of each part, and that of {group.game.name} is out of reach "
            "here, though its outcome alone is known; a larger --upto goes further"
        )

    def rest(value: Value) -> Value:
        if isinstance(value, int):
            return add_values(whole, value)
        remaining = list(others)
        remaining.remove(value)
        return sum_of([total, *remaining])

    # A law of outcomes gives no value, not even the 0 of a P-position.
    guessed = any(
        not m.knows_values and m.certainty != "proved" for g in groups for m in g.methods[:1]
    )
    value = whole if isinstance(whole, int) and not guessed else None
    return Verdict(outcome_of(whole), value, rest, None if others else total)


def _tame_verdict(groups: list[Group]) -> Verdict:
    """Play as in Nim, except that with no value above 1 left, the nim-sum must be 1."""
    values = [value for group in groups for value in group.values if isinstance(value, int)]
    if len(values) < sum(len(group.values) for group in groups):
        raise Infeasible("misère play needs the value of each part, and one is out of reach")
    total, large = reduce(xor, values, 0), sum(value > 1 for value in values)

    def rest(value: Any) -> int:
        return int(total ^ value ^ (large == (value > 1)))

    theorem = "; ".join(dict.fromkeys(str(group.game.tameness) for group in groups))
    return Verdict(
        "N" if total ^ (not large) else "P",
        None,
        rest,
        total if large > 1 else None,
        theorem=theorem,
    )
