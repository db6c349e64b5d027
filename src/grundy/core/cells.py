"""What the cells of a table hold."""

from grundy.core.values import INSTANT_WIN, Infinite, Unvalued, Value

# The extent of a table along each coordinate.
Shape = tuple[int, ...]

# The cells of a table of outcomes.
P_CELL, N_CELL, D_CELL = 0, 1, 2
OUTCOME_LETTERS = "PND"

# Cells without a value. Only tables with a signed type hold these.
NO_POSITION = -1
WINS_AT_ONCE = -2
INFINITE_WIN = -3
INFINITE_DRAW = -4
UNKNOWN = -5


def cell_for(value: Value) -> int:
    """A value as a table holds it. Among outcomes, 1 stands for any N."""
    if isinstance(value, Infinite):
        return INFINITE_WIN if 0 in value.exits else INFINITE_DRAW
    if isinstance(value, Unvalued):
        return WINS_AT_ONCE if value is INSTANT_WIN else N_CELL
    return value
