"""Go through the outcomes of a game of cones, keeping only the last few rows."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from math import prod

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.notes import note
from grundy.engines.rules.outcomes.cones import Cone, Vector
from grundy.engines.rules.outcomes.rows import OutcomeSweep, Rows, words_for
from grundy.engines.rules.shapes.store import strides

_WORDS_AT_ONCE = 1 << 17
_LINK_WORK, _WORD_WORK, _LOSS_WORK = 6, 0.3, 8


class ConeSweep(OutcomeSweep):
    method = "a bit for each line, 64 cells at a time"

    def __init__(self, cones: Collection[Cone], misere: bool) -> None:
        self.cones, self.misere = cones, misere

    @staticmethod
    def suits(cone: Cone) -> bool:
        return sum(not any(step[:-1]) for step in cone.steps) <= 1

    def work(self, shape: Shape) -> float:
        links = sum(2 + len(cone.steps) for cone in self.cones)
        # Unless a ray runs along the rows, a fixed share of each may be P.
        sparse = any(not any(cone.least[:-1]) and _along(cone.steps) for cone in self.cones)
        losses = links * _LOSS_WORK * (1 if sparse else shape[-1] / 16)
        return prod(shape[:-1]) * (links * (_LINK_WORK + _WORD_WORK * words_for(shape)) + losses)

    def rows(self, shape: Shape, budget: Budget) -> Iterator[Rows]:
        from grundy.engines.rules.outcomes.cone_kernel import BACK, WINNING, losing_rows

        def fits(amounts: Vector) -> bool:
            return all(map(int.__lt__, amounts, shape))

        def link(target: int, steps: frozenset[Vector], amounts: Vector) -> None:
            back = sum(map(int.__mul__, amounts, strides(shape[:-1])))
            links.add((target, sheets.index(steps), back, amounts[-1], *amounts[:-1]))

        cones = [
            Cone(c.least, frozenset(filter(fits, c.steps))) for c in self.cones if fits(c.least)
        ]
        links, within = set[Vector](), set[Vector]()
        sheets = list({cone.steps for cone in cones if any(cone.least[:-1]) or _across(cone.steps)})
        for sheet, steps in enumerate(sheets):
            for step in _across(steps):
                link(sheet, steps, step)
        for least, steps in cones:
            if any(least[:-1]):
                link(WINNING, steps, least)
                continue
            within.add((least[-1], _along(steps)))
            for amounts in (tuple(map(int.__add__, least, step)) for step in _across(steps)):
                if fits(amounts):
                    link(WINNING, steps, amounts)
        words, total = words_for(shape), prod(shape[:-1])
        ring = 1 << max((each[BACK] for each in links), default=0).bit_length()
        budget.require(8 * words * (ring * len(sheets) + 2), "the last rows of the outcomes")
        settings = (
            np.array(shape, np.int64),
            np.array(sorted(links), np.int64).reshape(-1, len(shape) + 3),
            np.array(sorted(within), np.int64).reshape(-1, 2),
            np.array(list(map(_along, sheets)), np.int64),
            self.misere,
            np.zeros((len(sheets), ring, words), np.int64),
            np.zeros(len(shape) - 1, np.int64),
            np.zeros(words, np.int64),
        )
        note(f"outcomes by {self.method}")
        at_once = max(1, _WORDS_AT_ONCE // words)
        for first in range(0, total, at_once):
            budget.report("finding outcomes", first * shape[-1], prod(shape))
            losing = np.empty((min(at_once, total - first), words), np.int64)
            losing_rows(first, *settings, losing)
            yield Rows(first, losing)


def _across(steps: frozenset[Vector]) -> list[Vector]:
    """The steps that lead to an earlier row."""
    return [step for step in steps if any(step[:-1])]


def _along(steps: frozenset[Vector]) -> int:
    """The step that stays in its row, or 0."""
    return sum(step[-1] for step in steps if not any(step[:-1]))
