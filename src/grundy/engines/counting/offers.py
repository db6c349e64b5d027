"""What a game may tell `count` about its P-positions."""

from typing import NamedTuple

EVERY_HEAP = slice(None)


class Columns(NamedTuple):
    """A row is P when each binary column of `heaps` has a multiple of `modulus` ones."""

    modulus: int
    heaps: slice = EVERY_HEAP
