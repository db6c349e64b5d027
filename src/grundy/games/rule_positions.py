"""What a rule may give as a position."""

from operator import index

from grundy.core.errors import BadInput
from grundy.core.options import WIN, Labelled, Split, State

_EXACT_FLOATS = 1 << 53


def is_beyond_floats(position: State) -> bool:
    """Whether a position has a number so large that `/` would round."""
    if type(position) is not tuple:
        return type(position) is int and position >= _EXACT_FLOATS
    for number in position:  # noqa: SIM110 (a search calls this for each position)
        if type(number) is int and number >= _EXACT_FLOATS:
            return True
    return False


def coordinate(number: State) -> int:
    if isinstance(number, float) and number >= _EXACT_FLOATS:
        raise BadInput(
            f"{number!r} is a float, rounded at this size; use integers, and // to divide"
        )
    try:
        whole = int(number) if isinstance(number, float) and number.is_integer() else index(number)
    except TypeError:
        raise BadInput(f"the coordinate {number!r:.40} is not a whole number") from None
    if whole < 0:
        raise BadInput(f"the coordinate {whole} is negative")
    return int(whole)


def any_position(part: State) -> State:
    if isinstance(part, Split | Labelled | range) or part is WIN:
        raise BadInput(f"{part!r:.60} is an option, and can't be part of a split")
    if hasattr(part, "__index__") or (isinstance(part, float) and part.is_integer()):
        return coordinate(part)
    if isinstance(part, float):
        raise BadInput(f"{part!r} is not a whole number; divide with //, or use a Fraction")
    try:
        hash(part)
    except TypeError:
        raise BadInput(
            f"{part!r:.60} is not hashable, so it can't be a position; use a tuple or a "
            "frozenset for one position, and grundy.split for several"
        ) from None
    return part
