"""Read a large edge list quickly, if its lines are all plain."""

import sys
from array import array

import numpy as np

from grundy.core.budget import Budget
from grundy.engines.graphs import plain_edges_kernel as kernels
from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.kernels.deferral import Deferral

_GENERAL_WORK = 150  # a character, in the general reader
_BATCH = 1 << 14
_NAME_BYTES = 72  # a string's header, and its place in a list
_DECODED_AT_ONCE = 1 << 22
_KINDS = {
    kernels.SPACE: b" ",
    kernels.SEPARATOR: b",;\t",
    kernels.NEWLINE: b"\n",
    kernels.COMMENT: b"#",
    kernels.DASH: b"-",
    kernels.UNUSUAL: b"\"'{\0\f\v\x1c\x1d\x1e\x1f",
}


def is_worth_compiling(text: str, budget: Budget) -> bool:
    """The general reader needs more memory, so it never stands in under a given limit."""
    deferral = Deferral(kernels.cut, budget.policy.engines)
    return budget.memory_given or not deferral.allows(len(text) * _GENERAL_WORK)


def read_plain_edges(text: str, budget: Budget | None = None) -> EdgeList | None:
    """The graph of an edge list, or None if some line needs the general reader."""

    def spend(size: int) -> None:
        if budget:
            budget.require(sys.getsizeof(text) + int(size), "reading the graph")
            budget.check()

    spend(2 * len(text))
    data = np.frombuffer(text.encode(errors="replace") + b"\n\n", np.uint8)
    kinds = np.zeros(256, np.uint8)
    for kind, characters in _KINDS.items():
        kinds[list(characters)] = kind
    # Pages that are never written cost nothing.
    ends = np.empty((2, len(data) // 4 + 1), np.int32)
    found = kernels.Found(np.empty(len(data), np.uint8), ends[0], ends[1], np.zeros(3, np.int64))
    rows, slots = np.empty((_BATCH, 4), np.int64), np.zeros((4 * _BATCH, 2), np.int64)
    at = vertices = spelled = edges = 0
    while at < len(data) - 1:
        at, count = kernels.cut(data, at, kinds, rows)
        if count < 0:
            return None
        crowded = 2 * (vertices + count) > len(slots)
        spend(len(data) + spelled + 8 * edges + slots.nbytes * (5 if crowded else 1))
        if crowded:
            old, slots = slots, np.zeros((4 * len(slots), 2), np.int64)
            for start in range(0, len(old), 16 * _BATCH):
                kernels.rehash(old[start : start + 16 * _BATCH], slots)
                spend(0)
            del old
        kernels.number(data, rows[:count], slots, found)
        vertices, spelled, edges = found.totals.tolist()
    del data, slots
    spend(3 * spelled + max(16 * edges, 8 * edges + _NAME_BYTES * vertices))
    sources, targets = array("i"), array("i")
    sources.frombytes(found.sources[:edges].view(np.uint8).data)
    targets.frombytes(found.targets[:edges].view(np.uint8).data)
    spellings, start = found.spellings[:spelled].tobytes(), 0
    del found, ends
    names: list[str] = []
    while start < spelled:
        end = spellings.index(b"\n", min(start + _DECODED_AT_ONCE, spelled - 1))
        names += spellings[start:end].decode().split("\n")
        start = end + 1
        spend(0)
    return EdgeList(names, sources, targets)
