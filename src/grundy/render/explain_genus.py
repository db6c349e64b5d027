"""The argument for a misère sum of tame components."""

from collections.abc import Iterator
from itertools import islice

from grundy.core.integers import brief
from grundy.core.position import Move
from grundy.engines.misere.genus import tame_symbol
from grundy.questions.genus import text_of
from grundy.questions.solution import Solution
from grundy.questions.tame_sums import ByGenus
from grundy.render.answers import move_text

_MOST_COMPONENTS = 12


def genus_paragraphs(solution: Solution, move: Move | None) -> list[str]:
    """Empty, unless the genus rule gave the answer."""
    return solution._consult(lambda found: [*_lines(found, move)] if type(found) is ByGenus else [])


def _lines(found: ByGenus, move: Move | None) -> Iterator[str]:
    yield (
        "In misère play whoever can't move wins. Each component here is tame: it, and all that it "
        "leads to, is either fickle, with the values 0 and 1 in normal and misère play in some "
        "order, or firm, with the same value in both."
    )
    for _, game, position, _, kind in islice(found.terms(), _MOST_COMPONENTS):
        assert isinstance(kind, int)
        yield (
            f"{game.name:.40} {game.presentation.show(position):.60} has the genus "
            f"{text_of(tame_symbol(kind)):.80}, and is {'firm' if kind & 1 else 'fickle'}."
        )
    if (more := found.position.size - _MOST_COMPONENTS) > 0:
        yield f"... and {more:,} more components."
    which, goal = ("Some", 0) if found.kind & 1 else ("No", 1)
    yield (
        f"\n{which} component is firm, so the player to move loses exactly when the nim-sum of the "
        f"values is {goal}. It is {brief(found.kind >> 1)}, so this is "
        f"{'a P' if found.verdict.outcome == 'P' else 'an N'}-position."
    )
    if move is not None:
        yield f"The move {move_text(move)} leaves a P-position."
