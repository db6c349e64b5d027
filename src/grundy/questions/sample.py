"""Seeded test positions for problem setters, half of them P."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from grundy.core.advice import advice, never_advising
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.integers import length, natural
from grundy.core.notes import note
from grundy.core.position import Position
from grundy.planning.sizes import Box, Size, as_box, require_game, show_box
from grundy.questions.solve import Solver

_TRIES = 400
_POOL = 2000
_MOST_NUMBERS = 50_000_000


@never_advising("upto", "of", "proved")
def sample(
    game: Game, heaps: int, within: Size, count: int, *, seed: int = 0, budget: Budget | None = None
) -> list[Position]:
    """`count` positions of `heaps` components from `within`, of which `count // 2` are P.

    For a game whose position is one whole row, `heaps` is the length of the row.
    """
    require_game(game)
    heaps, count = natural(heaps, "the number of heaps", 1), natural(count, "the count")
    if heaps * count > _MOST_NUMBERS:
        raise BadInput(f"a sample may have up to {_MOST_NUMBERS:,} heaps in all")
    sampler = _Sampler(game, heaps, as_box(within), random.Random(seed), budget or Budget())
    wanted = ["P"] * (count // 2) + ["N"] * (count - count // 2)
    sampler.random.shuffle(wanted)
    positions = [sampler.find(outcome) for outcome in wanted]
    if sampler.conjectured:
        note("that half of these are P is conjectured, not proved", warning=True)
    return positions


class _Sampler:
    def __init__(
        self, game: Game, heaps: int, box: Box, chance: random.Random, budget: Budget
    ) -> None:
        self.game, self.random, self.budget = game, chance, budget
        self.solver = Solver(of="outcomes", budget=budget)
        self.valuer = Solver(budget=budget)
        self.conjectured = False
        self.described = f"{heaps} heaps in the range {show_box(box)}"
        whole_row = game.presentation.form == "whole row"
        if not whole_row and game.coordinates is None:
            raise BadInput(
                f"the positions of {game.name} are not numbers, so a range can't give them"
            )
        numbers = heaps if whole_row else game.coordinates or 1
        if len(box) not in (1, numbers):
            raise BadInput(f"the range has {len(box)} coordinates, and {game.name} takes {numbers}")
        self.box = box * (numbers // len(box))
        self.heaps, self.bare = (1, False) if whole_row else (heaps, numbers == 1)

    def component(self) -> Any:
        for attempt in range(_TRIES):
            if (
                self.game.presentation.form == "whole row"
                and attempt
                and length(self.box[0]) >= len(self.box)
                and length(self.box[0]) < 1 << 62
            ):
                numbers = self.random.sample(self.box[0], len(self.box))
            else:
                numbers = [self.random.randrange(side.start, side.stop) for side in self.box]
            with suppress(BadInput):
                return self.game.admit(numbers[0] if self.bare else tuple(numbers))
        raise BadInput(f"{self.game.name} seems to have no position of {self.described}")

    def fits(self, part: Any) -> bool:
        numbers = part if type(part) is tuple else (part,)
        return len(numbers) == len(self.box) and all(map(range.__contains__, self.box, numbers))

    def find(self, outcome: str) -> Position:
        for attempt in range(_TRIES):
            self.budget.check()
            parts = [self.component() for _ in range(self.heaps)]
            for candidate in self.candidates(parts, attempt) if outcome == "P" else [parts]:
                position = Position(((self.game, tuple(candidate)),))
                solution = self.solver.solve(position)
                if solution.outcome == outcome:
                    self.conjectured |= solution.certainty == "conjectured"
                    return position
        raise Infeasible(
            f"no {outcome}-position of {self.game.name} with {self.described} turned up in "
            f"{_TRIES} tries; there may be none"
            + advice(", so try a wider {}", "within")
            + advice(" or another {}", "heaps")
        )

    def candidates(self, parts: list[Any], attempt: int) -> Iterator[list[Any]]:
        """Likely P-positions near a random one, the least artificial first."""
        yield parts
        try:
            solution = self.solver.solve(Position(((self.game, tuple(parts)),)))
            moves = list(islice(solution.winning_moves(), 8))
            for move in self.random.sample(moves, len(moves)):
                if len(move.to) == 1 and self.fits(move.to[0]):
                    yield [part for _, part in move.after]
        except Infeasible:
            pass
        rest = self.valuer.solve(Position(((self.game, tuple(parts[1:])),))).value
        if matching := self.pool.get(rest):
            yield self.random.sample([self.random.choice(matching), *parts[1:]], len(parts))
        if attempt > _TRIES // 4:
            odd = self.pool.get(0, parts)[: len(parts) % 2]
            yield self.random.sample(odd + parts[: len(parts) // 2] * 2, len(parts))

    @cached_property
    def pool(self) -> dict[int | None, list[Any]]:
        """Some components by their value: random ones, and the smallest."""
        parts = [self.component() for _ in range(_POOL)]
        parts += (
            [heap for heap in self.box[0][:_POOL] if self.game.space.exists(heap)]
            if self.bare
            else []
        )
        by_value: dict[int | None, list[Any]] = defaultdict(list)
        solver = self.solver if self.heaps == 1 else self.valuer
        for part in dict.fromkeys(parts):
            by_value[solver.solve(Position(((self.game, (part,)),))).value].append(part)
        return by_value
