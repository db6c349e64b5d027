"""Give up on Python code that runs on without producing anything, as a rule may at 10^18."""

import sys
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any, TypeVar

from grundy.core.errors import Infeasible
from grundy.core.offers import Interpreted
from grundy.core.options import Option, State
from grundy.core.ruleset import Ruleset

Item = TypeVar("Item")


class _Stalled(BaseException):
    """Not an Exception, so that the code being watched does not catch it."""


def patient_options(game: Ruleset, position: State, patience: int | None) -> Iterable[Option]:
    """A position's options, or Infeasible if they take longer than `patience` options should."""
    options, code = game.options(position), game.offer(Interpreted)
    if code is None or patience is None:
        return options
    return within_lines(iter(options), code.lines_an_option * patience)


def within_lines(items: Iterator[Item], lines: int) -> Iterator[Item]:
    """The items, or Infeasible once making them has run this many lines. Slow, but repeatable."""

    def trace(frame: FrameType, event: str, argument: object) -> Any:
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
