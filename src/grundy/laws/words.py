"""Small pieces of the formulas that laws print."""

from collections.abc import Iterable

from grundy.core.cells import OUTCOME_LETTERS
from grundy.core.values import Quantity

COORDINATES = "abcdefgh"


def say(cell: int, of: Quantity) -> str:
    if cell < 0:
        return "-"
    return OUTCOME_LETTERS[cell] if of == "outcomes" else str(cell)


def listing(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def affine(*terms: tuple[int, str]) -> str:
    """A sum such as `2k - 1`, from (coefficient, name) pairs. The constant's name is empty."""
    text = ""
    for factor, name in terms:
        if factor:
            size = "" if abs(factor) == 1 and name else str(abs(factor))
            times = "·" if size and name[:1].isdigit() else ""
            plus, minus = (" + ", " - ") if text else ("", "-")
            sign = minus if factor < 0 else plus
            text += f"{sign}{size}{times}{name}"
    return text or "0"
