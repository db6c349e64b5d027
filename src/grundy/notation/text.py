"""Text as people type and save it."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from os import PathLike
from typing import BinaryIO, cast

from grundy.core.budget import ambient
from grundy.core.errors import BadInput

FilePath = str | PathLike[str]

# Only look-alikes are mapped. Unicode's own folding would read 10² as 102.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\u202f\u2009、−–‘’“”", "    ,--''\"\"", "\u200b\ufeff"
)
_WRAPPING = re.compile(r"^```[a-z]*$|\Asep=.$", re.MULTILINE)
_NO_CONTENT = re.compile(rf"{_WRAPPING.pattern}|[,;\s]+")
# A spreadsheet's errors, such as #N/A, are not comments.
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")
MAX_FILE_BYTES = 2**31 - 1


def tidy(text: str) -> str:
    """Full-width and other look-alike characters as plain ones, without space around."""
    return (text if text.isascii() else text.translate(_PLAIN).replace("…", "..")).strip()


def _decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    # A byte order mark decides, and otherwise the first of these that fits.
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""


def _marked_encoding(start: bytes) -> str | None:
    if start.isascii():  # no mark is, and the library is slow to load
        return None
    from bs4.dammit import EncodingDetector

    return EncodingDetector.strip_byte_order_mark(start.ljust(4))[1]


def _open(path: FilePath) -> BinaryIO:
    try:
        return open(path, "rb")
    except (OSError, ValueError) as error:
        raise BadInput(f"can't read {path!s:.200}: {getattr(error, 'strerror', error)}") from None


def require_room(size: int, path: FilePath) -> None:
    """Raise LimitMet before a step of reading that could not be stopped at the memory limit."""
    if (budget := ambient.get()) is not None:
        budget.require(size, f"reading {path}")


def read_bytes(path: FilePath) -> bytes:
    data = io.BytesIO()
    with _open(path) as file:
        while data.write(file.read(1 << 22)):
            if data.tell() > MAX_FILE_BYTES:
                raise BadInput(f"{path} is larger than 2 GiB")
            require_room(3 * data.tell(), path)
    return data.getvalue()


def read_text(path: FilePath) -> str:
    """A whole file of UTF-8, UTF-16 with a mark, or Windows text, with plain line ends."""
    return as_text(read_bytes(path), path)


def as_text(data: bytes, path: FilePath) -> str:
    text = _decode(data).rstrip("\x1a")
    del data
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadInput(f"{path} is not a text file: line {line} has a NUL; save it as UTF-8 text")
    return text


def without_wrapping(text: str) -> str:
    """Blank lines in place of Markdown's fences, and of the line that tells Excel the separator."""
    return _WRAPPING.sub("", text) if "`" in text or text.startswith("sep=") else text


def lines_of(text: str) -> Iterator[str]:
    """The items of `text.split("\\n")`, without holding them all."""
    start = 0
    while (end := text.find("\n", start + (1 << 16))) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def read_lines(path: str, longest: int = MAX_FILE_BYTES) -> Iterator[str | None]:
    """The lines of a file, or of stdin for `-`, that are not blank, as they arrive.

    A spreadsheet's empty rows and a wrapping count as blank.
    A line of `longest` characters or more is passed over, and None stands for it.
    """
    with nullcontext(sys.stdin.buffer) if path == "-" else _open(path) as binary:
        buffered = (
            binary
            if isinstance(binary, io.BufferedReader)
            else io.BufferedReader(cast(io.RawIOBase, binary))
        )
        marked = _marked_encoding(buffered.peek(4)[:4])
        # Latin-1 keeps the bytes of a stream with no mark, until a whole line can be decoded.
        file = io.TextIOWrapper(buffered, marked or "latin-1", "replace")
        try:
            while line := file.readline(longest):
                if len(line) == longest and line[-1] != "\n":
                    while file.readline(1 << 16)[-1:] not in ("\n", ""):
                        pass
                    yield None
                    continue
                line = line if marked or line.isascii() else _decode(line.encode("latin-1"))
                line = line.strip().strip("\ufeff\x1a")
                if line and not (line[0] in ",;`s" and _NO_CONTENT.fullmatch(line)):
                    yield line
        finally:
            file.detach()
