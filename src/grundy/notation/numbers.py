"""Integers, lists of them, and sizes."""

import re

from grundy.core.errors import BadInput, excerpt
from grundy.core.options import State
from grundy.ir.expression import Expression
from grundy.notation.text import tidy

_GROUPED_THOUSANDS = re.compile(r"(^|,)\d{1,3}(,\d{3})*,0\d\d($|,)")
_NUMERIC = re.compile(r"[-+(\s]*\d[\d\s_.eE^*+\-/%()]*")
_BYTE_UNITS = "KMGT"


def read_integer(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 600:
        return int(text)
    text = tidy(text)
    if len(split_commas(unbracket(text))) > 1:
        grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", text)
        remedy = f"write {text.replace(',', '_'):.60}" if grouped else "put spaces between heaps"
        raise BadInput(f"{excerpt(text)} has a comma, but one number is expected here; {remedy}")
    return Expression(text)()


def unbracket(text: str) -> str:
    """Text without the one pair of brackets around all of it, if there is one."""
    if text[:1] + text[-1:] not in ("()", "[]", "{}"):
        return text
    depth = 0
    for bracket in re.findall(r"[(\[{}\])]", text[1:-1]):
        depth += 1 if bracket in "([{" else -1
        if depth < 0:
            return text
    return text[1:-1].strip()


def split_commas(text: str) -> list[str]:
    """The pieces between the commas that are outside brackets."""
    if not any(bracket in text for bracket in "([{"):
        return text.split(",")
    pieces, depth, start = [], 0, 0
    for mark in re.finditer(r"[(\[{}\]),]", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and not depth:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [*pieces, text[start:]]


def read_numbers(text: str) -> tuple[int, ...]:
    text = unbracket(tidy(text))
    if ",0" in text and _GROUPED_THOUSANDS.search(text):
        raise BadInput(
            f"{excerpt(text)} seems to group thousands with commas, but here a comma separates "
            "numbers; write 1000 or 1_000"
        )
    pieces = split_commas(text.removesuffix(",")) if text else []
    return tuple(read_integer(piece.strip()) for piece in pieces)


def read_size(text: str) -> tuple[range, ...]:
    """`N` or `A..B`, once for each coordinate."""
    text = unbracket(tidy(text))
    if ".." not in text:
        sides = [(0, last) for last in read_numbers(re.sub(r"(?<=\d)\s*[xX×]\s*(?=\d)", ",", text))]
    else:
        halves = (piece.rpartition("..") for piece in split_commas(text))
        sides = [(read_integer(a) if dots else 0, read_integer(b)) for a, dots, b in halves]
    if not sides or not all(0 <= first <= last for first, last in sides):
        raise BadInput(
            f"the size {excerpt(text)} is empty or negative; write N or A..B with 0 ≤ A ≤ B, "
            "once for each coordinate, as in 100 or 1..9,1..9"
        )
    return tuple(range(first, last + 1) for first, last in sides)


def read_bytes(text: str) -> int:
    """An amount of memory such as `2G`, `1.5GiB` or `1e9`."""
    match = re.fullmatch(r"(\d{1,30})(?:\.(\d{1,9}))?\s*([KMGT]?)I?B?", tidy(text).upper())
    if match is None:
        try:
            return read_integer(text)
        except BadInput:
            raise BadInput(
                f"can't read {excerpt(text)} as memory; write it like 2G or 500M"
            ) from None
    whole, fraction, unit = match[1], match[2] or "", match[3]
    scale = 1024 ** (_BYTE_UNITS.index(unit) + 1) if unit else 1
    return int(int(whole + fraction) * scale // 10 ** len(fraction))


def read_anything(text: str, depth: int = 0) -> State:
    """A number, a tuple where there are commas, or else the text itself."""
    inner = unbracket(tidy(text))
    pieces = split_commas(inner)
    if len(pieces) > 1 or (not inner and text.strip()):
        if depth > 20:
            raise BadInput("a position is nested more than 20 deep")
        if all(_NUMERIC.fullmatch(piece) for piece in pieces):
            return read_numbers(inner)
        return tuple(read_anything(piece, depth + 1) for piece in pieces if piece.strip())
    return read_integer(inner) if _NUMERIC.fullmatch(inner) else text.strip()
