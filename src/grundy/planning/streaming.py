"""Go on past the memory limit, for a game whose table can stream."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from grundy.core.advice import advice
from grundy.core.errors import Infeasible, LimitMet
from grundy.core.notes import note
from grundy.engines.codes.offers import Streamer
from grundy.engines.tables.table import Table

if TYPE_CHECKING:
    from grundy.engines.codes.stream import Stream


def is_called_for(table: Table, stop: int) -> bool:
    """Whether a whole table would leave its kernels and its readers too little memory."""
    return stop * table.width > table.budget.memory_limit // 2


def stream_to(
    stop: int, streamer: Streamer, table: Table, grow: Callable[[int], bool], stream: Stream | None
) -> Stream | None:
    """A stream that holds the heaps before `stop`, or has a proof. None if a whole table must do.

    `grow` extends the whole table, and says whether that has proved a period. Where a stream
    meets a heap that it can't settle, the table grows, and another stream starts from its end.
    """
    from grundy.engines.codes.stream import Unverified

    budget = table.budget
    head = 4 * budget.policy.engines.stream_prefix
    while is_called_for(table, 4 * head) and head > 1 << 13:
        head //= 2
    if stream is None and (grow(min(head, 1 << 16)) or not streamer.suits(table)):
        return None
    head = max(head, table.size + table.size % 2)
    obstacle: Infeasible | None = None
    while head <= table.size + 1 or not is_called_for(table, head):
        if stream is None and grow(head):
            return None
        try:
            stream = stream or streamer.stream(table)
            stream.grow(stop)
        except Unverified as error:
            if error.heap * table.width > budget.memory_limit:
                hint = advice("; a larger {} goes further", "memory_limit")
                raise LimitMet(f"streaming stopped: {error}{hint}") from None
            obstacle, stream, head = error, None, max(2 * head, 1 << error.heap.bit_length())
        except Infeasible as error:
            obstacle, head = error, 2 * head
        else:
            return stream
    note(f"the table is kept whole, as {obstacle or 'the memory limit is too small to stream in'}")
    return None
