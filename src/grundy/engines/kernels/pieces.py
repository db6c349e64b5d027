"""The connected pieces of one position, as rows of `parts`: two words, and a size."""

from grundy.engines.kernels.jit import Array, helper


@helper
def add_piece(parts: Array, first: int, end: int, low: int, high: int, size: int) -> int:
    """Add a piece to those in first..end, in order of size. Two equal pieces cancel."""
    for place in range(first, end):
        if parts[place, 0] == low and parts[place, 1] == high:
            for later in range(place + 1, end):
                for column in range(3):
                    parts[later - 1, column] = parts[later, column]
            return end - 1
    place = end
    while place > first and parts[place - 1, 2] > size:
        for column in range(3):
            parts[place, column] = parts[place - 1, column]
        place -= 1
    parts[place, 0], parts[place, 1], parts[place, 2] = low, high, size
    return end + 1
