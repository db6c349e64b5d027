"""Every estimate by which the planner chooses. Work is in nominal nanoseconds."""

import math

from grundy.core.cells import Shape
from grundy.core.policy import SECOND

# An option of a whole sum, which is sorted afresh each time.
SUM_OPTION = 750

# The cells that a table may have in the first round, and at last.
FIRST_ROUND_CELLS = 1 << 20
MOST_CELLS = 1 << 28
# In several coordinates, the finders could not go through more within the budget.
MOST_FITTED_CELLS = 1 << 22
# The cells of the small tables in which a law that can be proved is sought first.
FIRST_LOOKS = (1 << 11, 1 << 13, 1 << 15)
# The part of a table's budget that goes to a law that no theorem will give, with the fitting.
FITTED_SHARE = 0.65
# A coordinate of a position is small up to this, if the small ones make no more states together.
WIDEST_STRIP = 33
MOST_STRIP_STATES = 400
# A forecast falls far short where the cost grows exponentially, so a step may pass it by this share
# of the table's whole allowance.
TABLE_OVERRUN = 0.5
# What a cell may spend on a search of its own, where the question may never need that cell.
OPTIONAL_CELL = SECOND
# The finders run again once a table is this many times as large, or as costly.
REFIT_GROWTH = 4

# From this size of table, a position may be slow to give even its first options.
HUGE_POSITION = 10**7
PROBED_OPTIONS = 200
# A search that is this deep when it stops is descending by small steps, as a table does better.
HOPELESS_DEPTH = 10_000
# So is one that has filled most of a box, with this many cells and this many options for each.
DENSE_CELLS, DENSE_OPTIONS = 100, 200

# In misère play with splits, a search gets to about this heap, and to sums of so many tokens.
SEARCHED_HEAP, SEARCHED_SUM_TOKENS = 44, 100
# Beyond those, a quotient has this share of a question's work at once.
QUOTIENT_SHARE = 0.6
# The heaps of a rule that has no code are listed for a quotient below this one.
MOST_LISTED_HEAPS = 3000
# After so many answers by one strategy, a long run of questions is expected.
MANY_ANSWERS = 16
# An answer that had to wait for a search and a table to fail counts as so many.
REPLANNING = 4
# A search that failed at one position is not tried at another that is smaller by one part in this.
NEARLY = 10

# The genus rule has its first turn at once for components with no more cells than this below them.
SMALL_WALK = 2000
# The part of its first turn that the search over forms leaves to a search of the sum as it stands.
PLAIN_SUM_SHARE = 1 / 8
# That search has this many first turns at once, up to a heap that it would hardly reach alone.
FORMS_FIRST_TURNS, FORMS_LONE_HEAP = 12, 256
# A misère table of a game that splits is filled by the plain search up to this heap.
PLAIN_MISERE_TABLE = 20


def fitting(shape: Shape) -> float:
    """Running every finder on a table."""
    cells = math.prod(shape)
    if len(shape) == 1:
        return min(cells, 1 << 24) * 30
    return min(cells, MOST_FITTED_CELLS) * 150 + min(cells, 1 << 15) * 5000


def attempt_seconds(work: float) -> float:
    """The processor time after which one attempt ends, whatever it has counted."""
    return 3 * work / SECOND + 0.5


def at_least(work: float, seconds: float) -> float:
    """Counted work, unless the processor's time shows that a rule did far more than was counted."""
    return max(work, seconds * SECOND / 3)


def question_seconds(work: float) -> float:
    """The processor time after which a whole question ends, whatever it has counted."""
    return work / SECOND + 0.5
