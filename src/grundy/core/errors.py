"""The errors that grundy raises."""

import re
from collections.abc import Iterator
from contextlib import contextmanager


class GrundyError(Exception):
    """The root of every error that grundy raises."""

    def __init__(self, message: str = "") -> None:
        # A number may have 100,000 digits, even in the name of a game.
        super().__init__(re.sub(r"(\d{20})\d{160,}(\d{20})", r"\1...\2", message))


class BadInput(GrundyError, ValueError):
    """A game, position, rule or file is wrong. The message names the cause."""


class OutOfReach(GrundyError):
    """The question is sound but too large. The message says what was tried."""


class Infeasible(OutOfReach):
    """One method can't do the work, and has stopped in good order. Another method may."""


class LimitMet(OutOfReach):
    """The time or memory limit was met, so no other method should be tried."""


def excerpt(text: str, width: int = 60) -> str:
    """A user's text, quoted and short enough for a message."""
    return repr(text if len(text) <= width else text[: width - 3] + "...")


def user_error(error: BaseException, function: object, context: str) -> BadInput:
    """An exception from a user's code, with the innermost line of that code's own file."""
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    file = function if isinstance(function, str) else code and code.co_filename
    place = f"{file}, line {code.co_firstlineno}: " if code else ""
    frame = error.__traceback__
    while frame is not None:
        if frame.tb_frame.f_code.co_filename == file:
            place = f"{file}, line {frame.tb_lineno}: "
        frame = frame.tb_next
    return BadInput(f"{place}{context} raised {type(error).__name__}: {error!s:.300}")


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into a message that names the install command."""
    try:
        yield
    except ImportError as error:
        raise BadInput(
            f"{purpose} needs the {extra} extra ({error.name} is missing); "
            f'in a clone of grundy, run: pip install ".[{extra}]"'
        ) from None
