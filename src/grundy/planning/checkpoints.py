"""What `solve` keeps in a checkpoint: each game's board searches, or else its table."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path

from grundy.core.notes import note
from grundy.core.values import Quantity
from grundy.engines.boards.piece_search import PieceSearch
from grundy.planning.planner import Planner
from grundy.planning.queries import GaveUp
from grundy.planning.strategies import STRATEGIES

# The strategies that draw their answers from the game's table.
_FROM_THE_TABLE = ("by_table.", "by_law.", "by_search.down_to_the_table")


def note_nothing_kept(subject: str) -> None:
    note(f"the method for {subject:.80} keeps nothing in a checkpoint", warning=True)


@contextmanager
def saving_all(planners: Sequence[Planner], of: Quantity, folder: Path) -> Iterator[None]:
    """The first game has the folder, and each later one a folder inside it."""
    with ExitStack() as stack:
        for number, planner in enumerate(planners, 1):
            own = folder if number == 1 else folder / f"game-{number}"
            stack.enter_context(_saving(planner, of, own))
        yield


def _saving(planner: Planner, of: Quantity, folder: Path) -> AbstractContextManager[None]:
    space = planner.workspace
    for valuation in space.direct:
        if isinstance(valuation, PieceSearch):
            return valuation.pieces.saving(folder, space.game.name)
    if space.game.coordinates is not None and space.total is None:
        return _saving_the_table(planner, of, folder)
    note_nothing_kept(space.game.name)
    return nullcontext()


@contextmanager
def _saving_the_table(planner: Planner, of: Quantity, folder: Path) -> Iterator[None]:
    with planner.saving(of, folder):
        try:
            yield
        finally:
            answered = {a.strategy for a in planner.trace if not isinstance(a.result, GaveUp)}
            tabular = {s.name for s in STRATEGIES if s.function.startswith(_FROM_THE_TABLE)}
            if answered and not answered & tabular:
                note_nothing_kept(planner.workspace.game.name)
