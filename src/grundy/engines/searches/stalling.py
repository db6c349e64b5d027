"""Give up on Python code that runs on without producing anything, as a rule may at 10^18."""

import sys
from collections.abc import Iterator
from typing import Any, TypeVar

from grundy.core.errors import Infeasible

Item = TypeVar("Item")


class _Stalled(BaseException):
    """Not an Exception, so that the code being watched does not catch it."""


def within_lines(items: Iterator[Item], lines: int) -> Iterator[Item]:
    """The items, or OutOfReach once making them has run this many lines. Slow, but repeatable."""

    def trace(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise _Stalled
        return trace

    while True:
        earlier = sys.gettrace()
        try:
            sys.settrace(trace)
            item = next(items)
        except StopIteration:
            return
        except (_Stalled, MemoryError):
            raise Infeasible("the rule takes too long to list its options there") from None
        finally:
            sys.settrace(earlier)
        yield item
