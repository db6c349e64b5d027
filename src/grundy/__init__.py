"""A solver of impartial games.

>>> import grundy
>>> grundy.solve(grundy.game("nim").at(3, 4, 5)).outcome
'N'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grundy.core.budget import Budget as Budget
    from grundy.core.errors import BadInput as BadInput
    from grundy.core.errors import GrundyError as GrundyError
    from grundy.core.errors import OutOfReach as OutOfReach
    from grundy.core.nimbers import Nimber as Nimber
    from grundy.core.options import WIN as WIN
    from grundy.core.options import move as move
    from grundy.core.options import split as split
    from grundy.core.values import mex as mex
    from grundy.core.values import nim_sum as nim_sum
    from grundy.engines.nim_product import nim_product as nim_product
    from grundy.games.rule import rule as rule
    from grundy.notation.games import game as game
    from grundy.questions.check import check as check
    from grundy.questions.count import count as count
    from grundy.questions.pattern import pattern as pattern
    from grundy.questions.sample import sample as sample
    from grundy.questions.solve import Solver as Solver
    from grundy.questions.solve import solve as solve
    from grundy.questions.table import table as table
    from grundy.render.explain import explain as explain
    from grundy.render.export import export as export
    from grundy.render.plot import plot as plot

__version__ = "1.0.0"

# Each name loads on first use, so that a small question does not wait for NumPy.
_HOMES = {
    "BadInput": "core.errors",
    "Budget": "core.budget",
    "GrundyError": "core.errors",
    "Nimber": "core.nimbers",
    "OutOfReach": "core.errors",
    "Solver": "questions.solve",
    "WIN": "core.options",
    "check": "questions.check",
    "count": "questions.count",
    "explain": "render.explain",
    "export": "render.export",
    "game": "notation.games",
    "mex": "core.values",
    "move": "core.options",
    "nim_product": "engines.nim_product",
    "nim_sum": "core.values",
    "pattern": "questions.pattern",
    "plot": "render.plot",
    "rule": "games.rule",
    "sample": "questions.sample",
    "solve": "questions.solve",
    "split": "core.options",
    "table": "questions.table",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'grundy' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"grundy.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
