"""Text as people type and save it."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from os import PathLike
from typing import Any, BinaryIO

from grundy.core.errors import BadInput

FilePath = str | PathLike[str]

# Only look-alikes are mapped. Unicode's own folding would read 10² as 102.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\u202f\u2009、−–‘’“”", "    ,--''\"\"", "\u200b\ufeff"
)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
MAX_FILE_BYTES = 2**31 - 1


def _as_windows_text(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("grundy-windows", _as_windows_text)


def tidy(text: str) -> str:
    """Full-width and other look-alike characters as plain ones, without space around."""
    return (text if text.isascii() else text.translate(_PLAIN).replace("…", "..")).strip()


def _encoding(head: bytes) -> tuple[str, str]:
    """The encoding that a file starts in, and how to treat bytes that do not fit it."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, "replace"
    even, odd = head[0:200:2].count(0), head[1:200:2].count(0)
    if max(even, odd) > 2 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be", "replace"
    return "utf-8-sig", "grundy-windows"


def _open(path: FilePath) -> BinaryIO:
    try:
        return open(path, "rb")
    except (OSError, ValueError) as error:
        raise BadInput(f"can't read {path!s:.200}: {getattr(error, 'strerror', error)}") from None


def read_text(path: FilePath) -> str:
    """A whole file in any common encoding, with plain line ends."""
    with _open(path) as file:
        data = file.read(1 << 16)
        encoding = _encoding(data)
        if "\0" in data.decode(*encoding):
            raise BadInput(f"{path} is not a text file; save it as plain text or CSV")
        while len(data) <= MAX_FILE_BYTES and (more := file.read(max(len(data), 1 << 28))):
            data += more
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is larger than 2 GiB")
    text = data.decode(*encoding).rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_lines(path: str) -> Iterator[str]:
    """The lines of a file, or of stdin for `-`, that are not blank, as they arrive."""
    with nullcontext(sys.stdin.buffer) if path == "-" else _open(path) as binary:
        buffered = binary if isinstance(binary, io.BufferedReader) else io.BufferedReader(binary)  # type: ignore[type-var]
        file = io.TextIOWrapper(buffered, *_encoding(buffered.peek(200)))
        try:
            yield from filter(None, (line.strip().strip("\ufeff\x1a") for line in file))
        finally:
            file.detach()
