from .core.budget import Budget as Budget
from .core.errors import BadInput as BadInput
from .core.errors import GrundyError as GrundyError
from .core.errors import OutOfReach as OutOfReach
from .core.nimbers import Nimber as Nimber
from .core.options import WIN as WIN
from .core.options import move as move
from .core.options import split as split
from .core.unlisted import copies as copies
from .core.unlisted import each as each
from .core.values import mex as mex
from .core.values import nim_sum as nim_sum
from .engines.nim_product import nim_product as nim_product
from .games.rule import rule as rule
from .notation.games import game as game
from .notation.games import tartan as tartan
from .questions.check import check as check
from .questions.count import count as count
from .questions.pattern import pattern as pattern
from .questions.sample import sample as sample
from .questions.solve import Solver as Solver
from .questions.solve import solve as solve
from .questions.table import table as table
from .render.explain import explain as explain
from .render.export import export as export
from .render.plot import plot as plot

__version__: str
