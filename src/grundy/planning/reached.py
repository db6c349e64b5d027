"""What a law says of the options of one position."""

from grundy.core.options import Parts
from grundy.core.values import Value


class Reached:
    """Options are listed only until one has the value `sought`, which settles a check."""

    def __init__(self, sought: int) -> None:
        self.sought = sought
        self.values: set[Value] = set()
        self.spans: list[range] = []  # too long to list
        self.move: Parts | None = None  # to the value sought
        self.wins = self.any_move = False
        # Whether every option was listed, and had a value.
        self.complete = False
