"""Integers of any size as text, past Python's own limit of 4300 digits."""

from operator import index
from typing import Any

from grundy.core.errors import BadInput

MAX_DIGITS = 100_000
MAX_BITS = 332_193

_SAFE_DIGITS = 600  # below the least limit that Python can be set to
_SAFE = 10**_SAFE_DIGITS


def digits(number: int) -> str:
    """`str(number)` at any size."""
    if -_SAFE < number < _SAFE:
        return str(number)
    if number < 0:
        return "-" + digits(-number)
    half = number.bit_length() * 3 // 20
    high, low = divmod(number, 10**half)
    return digits(high) + digits(low).zfill(half)


def from_digits(text: str) -> int:
    """`int(text)` for a string of decimal digits of any length."""
    if len(text) <= _SAFE_DIGITS:
        return int(text)
    half = len(text) // 2
    return int(from_digits(text[:-half]) * 10**half + from_digits(text[-half:]))


def brief(number: int) -> str:
    """A number short enough for a message."""
    text = digits(number)
    return text if len(text) <= 40 else f"{text[:12]}...{text[-6:]} ({len(text)} digits)"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{digits(number)} {noun}s"


def natural(number: Any, what: str, least: int = 0) -> int:
    """`number` as a plain int, or an error that calls it `what`."""
    try:
        whole = index(number)
    except TypeError:
        raise BadInput(f"{what} must be a whole number, not {number!r:.60}") from None
    if whole < least:
        raise BadInput(f"{what} must be at least {least}, not {brief(whole)}")
    return whole


def length(span: range) -> int:
    """`len(span)` at any size."""
    return (span[-1] - span[0]) // span.step + 1 if span else 0
