"""Arrays of cells, for modules that must not load NumPy before they need it."""

from typing import TYPE_CHECKING, Any, TypeAlias

from grundy.core.cells import D_CELL, INFINITE_DRAW, NO_POSITION

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Integers, of a width that is chosen as the program runs.
Array: TypeAlias = "NDArray[Any]"


def as_outcomes(cells: Array, losing: int = 0) -> Array:
    """Cells of values as cells of outcomes, where the value `losing` is P."""
    outcomes: Array = (cells != losing).view("b")
    if cells.dtype.kind != "u":
        outcomes[cells == INFINITE_DRAW] = D_CELL
        outcomes[cells == NO_POSITION] = NO_POSITION
    return outcomes
