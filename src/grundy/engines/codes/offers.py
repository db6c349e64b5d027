"""What a code may offer the planner, besides its table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from grundy.engines.tables.table import Table

if TYPE_CHECKING:
    from grundy.engines.codes.stream import Stream


class Streamer(NamedTuple):
    """Goes on from a table of values in bounded memory, or raises Infeasible."""

    stream: "Callable[[Table], Stream]"
    # Whether a short table gives any hope of that.
    suits: Callable[[Table], bool]
