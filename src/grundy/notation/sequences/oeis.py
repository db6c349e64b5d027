"""Terms pasted from the OEIS: its internal format, its list of all sequences, or a page."""

import re
from typing import NamedTuple

from grundy.core.errors import BadInput
from grundy.core.notes import note
from grundy.notation.sequences.terms import Line
from grundy.notation.text import lines_of

_SIGN = re.compile(r"^ *(?:%[S-X] A\d{6}|A\d{6}\b|OFFSET\b)|\(list;", re.MULTILINE)
_INTERNAL = re.compile(r"%([S-X]) (A\d{6}) (.*)")
_DATA = re.compile(r"(?:(A\d{6}):?\s*,?)?\s*(-?\d+(?: *, *-?\d+)+)[ ,.…]*(?:\(list;.*)?")
_OFFSET = re.compile(r"^ *(?:%O A\d{6}|(?i:offset):?)\s+(-?\d{1,18})\b", re.MULTILINE)


class Entry(NamedTuple):
    lines: list[Line]
    offset: int


def oeis_terms(text: str, path: str) -> Entry | None:
    if not _SIGN.search(text, 0, 1 << 16):
        return None
    lines = [Line(number, line.strip()) for number, line in enumerate(lines_of(text), 1)]
    names = set()
    if fields := [(n, found) for n, line in lines if (found := _INTERNAL.match(line))]:
        # Where there are signed terms, they are in %V, %W and %X.
        signed = any(found[1] == "V" for _, found in fields)
        data = [Line(n, found[3]) for n, found in fields if (found[1] >= "V") == signed]
        names = {found[2] for _, found in fields}
    else:
        data, is_page = [], bool(re.search(r"\(list;|^ *OFFSET", text, re.MULTILINE))
        for number, line in lines:
            if found := _DATA.fullmatch(line):
                data.append(Line(number, found[2]))
                names |= {found[1]} - {None}
            elif is_page and line.startswith(("OFFSET", "(list;")):
                break
            elif data and re.match(r"-?\d", line):
                data.append(Line(number, line.partition("(list;")[0]))
        if not is_page and not names:
            return None  # only its title is from there
    offsets = _OFFSET.findall(text)
    if len(names) > 1 or len(offsets) > 1:
        raise BadInput(f"{path} holds {max(len(names), len(offsets))} sequences; keep one")
    if not offsets:
        note(f"{path} does not give the offset, so its first term has index 0", warning=True)
    return Entry(data, int(offsets[0]) if offsets else 0)
