"""Dominoes on a grid, as a game whose positions are connected pieces, each in one orientation.

A dead end can only be covered together with its neighbour. So it is dropped, and the neighbour
becomes a hub: a cell that may also be taken alone. That changes no game tree, so it holds in misère
play. A piece is its rows, with 1 for a cell and 2 for a hub.
"""

from collections.abc import Hashable, Iterator, Sequence

from grundy.core.offers import OptionCost
from grundy.core.options import Option, Split
from grundy.core.ruleset import Ruleset
from grundy.core.space import Space

_CELLS, _HUBS = str.maketrans("2/", "10"), str.maketrans("12/", "010")
_LONE_HUB = "2"
_OPTION_WORK = 500
_MOST_REMEMBERED = 1 << 20


class Dominoes(Ruleset):
    name = "cram"
    space = Space(None)

    def __init__(self) -> None:
        self.names: dict[tuple[int, int, int], str] = {}

    @property
    def key(self) -> Hashable:
        return id(self)

    def strategies(self) -> Iterator[object]:
        yield OptionCost(_OPTION_WORK)

    def pieces_of(self, rows: Sequence[str]) -> list[str]:
        """Those of a board, with 1 for each free cell and 0 for any other."""
        return self.pieces(int("0".join(rows) or "0", 2), 0, len(rows[0]) + 1) if rows else []

    def options(self, position: str) -> Iterator[Option]:
        """Each row ends in a spare bit, so that shifts do not wrap."""
        cells, hubs = (int(position.translate(digits), 2) for digits in (_CELLS, _HUBS))
        stride = (position + "/").index("/") + 1
        pairs = (cells & cells >> 1, 3), (cells & cells >> stride, 1 << stride | 1), (hubs, 1)
        for starts, shape in pairs:
            while starts:
                start = starts & -starts
                starts, left = starts ^ start, cells ^ start * shape
                yield Split(*self.pieces(left, hubs & left, stride))

    def pieces(self, cells: int, hubs: int, stride: int) -> list[str]:
        right, below = cells & cells >> 1, cells & cells >> stride
        left, above = right << 1, below << stride
        level, upright = right | left, below | above
        ends = (level | upright) & ~(right & left | below & above | level & upright | hubs)
        # Of two ends that make a lone domino, the first stays.
        ends &= ~(ends >> 1 | ends >> stride)
        hubs |= (ends << 1 | ends >> 1 | ends << stride | ends >> stride) & cells
        cells &= ~ends
        # A cell with only hubs around it offers nothing that taking one of them alone does not.
        plain = cells & ~hubs
        cells &= hubs | plain << 1 | plain >> 1 | plain << stride | plain >> stride
        found = []
        while cells:
            piece, before = (first := cells & -cells), 0
            while piece != before and piece != cells:
                before = piece
                piece |= (piece << 1 | piece >> 1 | piece << stride | piece >> stride) & cells
            cells ^= piece
            if piece == first:
                found += [_LONE_HUB] * bool(hubs & piece)
                continue
            shift = (first.bit_length() - 1) // stride * stride
            key = piece >> shift, (hubs & piece) >> shift, stride
            found.append(self.names.get(key) or self.name_of(*key))
        return found

    def name_of(self, cells: int, hubs: int, stride: int) -> str:
        """The least of a piece's images, among those that are no taller than wide."""
        height = -(-cells.bit_length() // stride)
        text = f"{int(f'{cells:b}', 16) + int(f'{hubs:b}', 16):0{height * stride}x}"
        columns = [column for at in range(stride) if (column := text[at::stride]).strip("0")]
        views = []
        if height >= len(columns):
            views.append(columns)
        if height <= len(columns):
            joined = "".join(columns)
            views.append([joined[at::height] for at in range(height)])
        images = ["/".join(lines) for rows in views for lines in (rows, rows[::-1])]
        if len(self.names) > _MOST_REMEMBERED:
            self.names.clear()
        self.names[cells, hubs, stride] = name = min(*images, *(image[::-1] for image in images))
        return name
