"""The tables that describe a grid or a graph to the search kernel."""

import random
from collections.abc import Sequence
from operator import eq, lt
from typing import NamedTuple

import numpy as np

from grundy.core.bits import ones
from grundy.engines.arrays import Array
from grundy.engines.boards.graph_pieces import LANE_BITS, UNMAPPED, WEIGHT_BITS
from grundy.engines.boards.packs import SCORES
from grundy.engines.boards.pieces import Board, Geometry
from grundy.engines.boards.symmetries import NOWHERE, Lattice, Mapping, distances, symmetries


class Compiled(NamedTuple):
    board: Board
    most_moves: int


def words(cells: int) -> tuple[int, int]:
    """128 bits as two signed words."""
    low, high = np.array([cells & (1 << 64) - 1, cells >> 64], np.uint64).view(np.int64).tolist()
    return low, high


def _unions(sets: Array, bits: int) -> Array:
    """Given two words for each vertex, their union over every `bits` of a set, at every place.

    The last three axes are the word, the place and the bits.
    """
    padded = np.zeros((*sets.shape[:-2], 2, 128), np.int64)
    padded[..., : sets.shape[-2]] = sets.swapaxes(-1, -2)
    members = padded.reshape(*padded.shape[:-1], 128 // bits, bits)
    unions = np.zeros((*members.shape[:-1], 1), np.int64)
    for bit in range(bits):
        unions = np.concatenate([unions, unions | members[..., bit, None]], axis=-1)
    return unions


def _weights(neighbours: list[int], maps: Array, origin: int, order: int) -> Array:
    """Weights grow with the distance from the origin, so the lightest image lies nearest to it."""
    size, away = len(neighbours), distances(neighbours, origin)
    drawn = sorted(random.Random(order).sample(range(1 << WEIGHT_BITS), size))
    own = np.full(size + 1, UNMAPPED, np.uint32)
    own[sorted(range(size), key=away.__getitem__)] = np.array(drawn) << LANE_BITS
    blocks = -(-len(maps) // SCORES) if len(maps) > 1 else 0
    lanes = np.pad(maps, [(0, -len(maps) % SCORES), (0, 0)], constant_values=NOWHERE)
    return np.array(own[lanes].reshape(-1, SCORES, size)[:blocks].swapaxes(1, 2), order="C")


def _mirrors(neighbours: list[int], maps: Sequence[Mapping]) -> Array:
    """A player can copy by a symmetry that swaps vertices in pairs, where no pair is adjacent."""
    rows = []
    for which, images in enumerate(maps):
        spoilt = [
            vertex
            for vertex, image in enumerate(images)
            if image in (NOWHERE, vertex, *ones(neighbours[vertex])) or images[image] != vertex
        ]
        if len(spoilt) < len(images):
            rows.append([which, *words(sum(1 << vertex for vertex in spoilt))])
    return np.array(rows, np.int64).reshape(-1, 3)


def compile_graph(neighbours: list[int], takes_edges: bool, order: int) -> Compiled:
    """For a connected graph of at most 128 vertices."""
    size, (maps, origin) = len(neighbours), symmetries(neighbours)
    rows = np.array([words(row) for row in neighbours], np.int64)
    singles = np.array([*(words(1 << vertex) for vertex in range(size)), (0, 0)], np.int64)
    board = Board(
        Geometry(takes_edges=int(takes_edges), order=order, vertices=size),
        rows,
        _unions(rows, 8).ravel(),
        _unions(singles[np.array(maps)], 4).ravel(),
        _weights(neighbours, np.array(maps), origin, order),
        _mirrors(neighbours, maps),
    )
    return Compiled(board, sum(map(int.bit_count, neighbours)) if takes_edges else size)


def _geometry(rows: int, columns: int, takes_edges: bool, order: int) -> Geometry:
    cells = range(rows * columns)
    not_first, not_last, diagonal, above_diagonal = (
        words(sum(1 << cell for cell in cells if holds(*divmod(cell, columns))))[0]
        for holds in (lambda _, c: c > 0, lambda _, c: c < columns - 1, eq, lt)
    )
    masks = not_first, not_last, -(-65536 // columns), diagonal, above_diagonal
    return Geometry(1, int(takes_edges), order, rows, columns, *masks)


def _without_symmetries(geometry: Geometry, neighbours: Array) -> Board:
    flat, weights = np.zeros(0, np.int64), np.zeros((0, 0, 0), np.uint32)
    return Board(geometry, neighbours, flat, flat, weights, np.zeros((0, 0), np.int64))


def compile_grid(rows: int, columns: int, takes_edges: bool, order: int) -> Compiled:
    """For 2 <= rows <= columns, with at most 64 cells."""
    geometry = _geometry(rows, columns, takes_edges, order)
    return Compiled(_without_symmetries(geometry, np.zeros((0, 0), np.int64)), 3 * rows * columns)


def compile_strip(neighbours: list[int], grid: Lattice, order: int) -> tuple[Compiled, list[int]]:
    """For Node Kayles on a grid whose columns fit in two words. Also gives each vertex's bit."""
    each = 64 // grid.rows
    bits = [64 * (c // each) + c % each * grid.rows + r for r, c in grid.places]
    rows = np.zeros((128, 2), np.int64)
    rows[bits] = [words(sum(1 << bits[near] for near in ones(row))) for row in neighbours]
    geometry = _geometry(each, grid.rows, False, order)._replace(on_grid=0, on_strip=1)
    return Compiled(_without_symmetries(geometry, rows), len(bits)), bits
