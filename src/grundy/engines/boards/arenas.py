"""Boards and graphs as sets of cells, held as the bits of an integer."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING

from grundy.core.bits import ones
from grundy.core.options import Option, Split
from grundy.core.ruleset import Ruleset
from grundy.core.space import Space
from grundy.engines.graphs.edge_list import EdgeList

if TYPE_CHECKING:
    from grundy.engines.boards.compiling import Compiled

MOST_COMPILED_VERTICES = 128
_MOST_GRID_CELLS = 64


class Arena(Ruleset):
    """As a game, its positions are connected pieces, and each move splits what it leaves."""

    takes_edges = True

    def neighbours(self, cell: int) -> int:
        raise NotImplementedError

    def spread(self, cells: int) -> int:
        """The neighbours of any of the cells."""
        found = 0
        for cell in ones(cells):
            found |= self.neighbours(cell)
        return found

    def picks(self, cells: int) -> Iterator[tuple[tuple[int, ...], int]]:
        """For each move, the cells that a player names, and those that it leaves."""
        for cell in ones(cells):
            near, rest = self.neighbours(cell) & cells, cells ^ 1 << cell
            if not self.takes_edges:
                yield (cell,), rest & ~near
                continue
            for other in ones(near >> cell << cell):
                yield (cell, other), rest & ~(1 << other)

    def pieces(self, cells: int) -> list[int]:
        found = []
        while cells:
            piece = fresh = cells & -cells
            while fresh:
                fresh = self.spread(fresh) & cells & ~piece
                piece |= fresh
            found.append(piece)
            cells ^= piece
        return found

    def options(self, position: int) -> Iterator[Option]:
        return (Split(*self.pieces(left)) for _, left in self.picks(position))

    def adjacency(self, cells: int) -> list[list[int]]:
        """Each cell's neighbours, with the cells numbered from 0. Only edges make loops matter."""
        numbers = {cell: number for number, cell in enumerate(ones(cells))}
        return [
            [
                numbers[n]
                for n in ones(self.neighbours(cell) & cells)
                if n != cell or self.takes_edges
            ]
            for cell in numbers
        ]

    def compile(self, piece: int, order: int) -> tuple[Compiled, Callable[[int], int]] | None:
        """The kernel's view of a piece, and how its parts are numbered there."""
        cells = list(ones(piece)) if piece.bit_count() <= MOST_COMPILED_VERTICES else []
        if not cells:
            return None
        from grundy.engines.boards.compiling import compile_graph, compile_grid, compile_strip
        from grundy.engines.boards.symmetries import lattice

        renumber = _renumbering({cell: number for number, cell in enumerate(cells)})
        neighbours = [renumber(self.neighbours(cell) & piece) for cell in cells]
        grid = lattice(neighbours)
        if grid and len(cells) <= _MOST_GRID_CELLS:
            places = zip(cells, grid.places, strict=True)
            renumber = _renumbering({cell: r * grid.columns + c for cell, (r, c) in places})
            return compile_grid(grid.rows, grid.columns, self.takes_edges, order), renumber
        if grid and not self.takes_edges and grid.columns <= 2 * (64 // grid.rows):
            compiled, bits = compile_strip(neighbours, grid, order)
            return compiled, _renumbering(dict(zip(cells, bits, strict=True)))
        return compile_graph(neighbours, self.takes_edges, order), renumber

    @property
    def key(self) -> Hashable:
        return id(self)


def _renumbering(numbers: dict[int, int]) -> Callable[[int], int]:
    return lambda cells: sum(1 << numbers[cell] for cell in ones(cells))


class GraphArena(Arena):
    name = "graph"

    def __init__(self, graph: EdgeList, takes_edges: bool) -> None:
        self.space = Space(None, canonical=self.canonical)
        self.takes_edges = takes_edges
        self.alike: dict[int, int] = {}
        self.shapes: dict[tuple[int, ...], int] = {}
        self.adjacent: list[int] = [0] * len(graph.names)
        for one, other in zip(graph.sources, graph.targets, strict=True):
            self.adjacent[one] |= 1 << other
            self.adjacent[other] |= 1 << one

    def neighbours(self, cell: int) -> int:
        return self.adjacent[cell]

    def canonical(self, piece: int) -> int:
        """The first piece seen that looks the same when explored from one of its sparsest cells."""
        if piece not in self.alike:
            rows = {cell: self.adjacent[cell] & piece for cell in ones(piece)}
            order = [min(rows, key=lambda cell: rows[cell].bit_count())]
            numbers, shape = {order[0]: 0}, []
            for cell in order:
                row = 0
                for near in ones(rows[cell]):
                    if near not in numbers:
                        order.append(near)
                    row |= 1 << numbers.setdefault(near, len(numbers))
                shape.append(row)
            self.alike[piece] = self.shapes.setdefault(tuple(shape), piece)
        return self.alike[piece]


class GridArena(Arena):
    """Dominoes on a grid. Each row ends in a spare bit, so that shifts do not wrap."""

    name = "grid"

    def __init__(self, columns: int) -> None:
        self.space = Space(None, canonical=self.canonical)
        self.stride = columns + 1

    def neighbours(self, cell: int) -> int:
        return self.spread(1 << cell)

    def spread(self, cells: int) -> int:
        return cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def canonical(self, piece: int) -> int:
        """Slid to the front. With the spare bits gone, shifts still find the same neighbours."""
        return piece >> (piece & -piece).bit_length() - 1 if piece else 0

    def compile(self, piece: int, order: int) -> tuple[Compiled, Callable[[int], int]] | None:
        if piece.bit_count() > _MOST_GRID_CELLS:
            return super().compile(piece, order)
        places = {cell: divmod(cell, self.stride) for cell in ones(piece)}
        (top, bottom), (left, right) = (
            (min(axis), max(axis)) for axis in zip(*places.values(), strict=True)
        )
        height, width = bottom - top + 1, right - left + 1
        if height * width > _MOST_GRID_CELLS or min(height, width) < 2:
            return super().compile(piece, order)
        from grundy.engines.boards.compiling import compile_grid

        down, across = (width, 1) if height <= width else (1, height)
        numbers = {cell: (r - top) * down + (c - left) * across for cell, (r, c) in places.items()}
        return compile_grid(min(height, width), max(height, width), True, order), _renumbering(
            numbers
        )

    @property
    def key(self) -> Hashable:
        return self.stride
