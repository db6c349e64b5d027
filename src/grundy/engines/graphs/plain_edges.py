"""Drives `kernels.edge_text`."""

from array import array

import numpy as np

from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.kernels import edge_text as kernels

_BATCH = 1 << 14
_KINDS = {
    kernels.SPACE: b" ",
    kernels.SEPARATOR: b",;\t",
    kernels.NEWLINE: b"\n",
    kernels.COMMENT: b"#",
    kernels.DASH: b"-",
    kernels.UNUSUAL: b"\"'{\0\f\v\x1c\x1d\x1e\x1f",
}


def read_plain_edges(text: str) -> EdgeList | None:
    """The graph of an edge list, or None if some line needs the general reader."""
    data = np.frombuffer(text.encode(errors="replace") + b"\n\n", np.uint8)
    kinds = np.zeros(256, np.uint8)
    for kind, characters in _KINDS.items():
        kinds[list(characters)] = kind
    # Pages that are never written cost nothing.
    spellings = np.empty(len(data), np.uint8)
    sources, targets = np.empty((2, len(data) // 4 + 1), np.int32)
    names, slots = np.empty((_BATCH, 4), np.int64), np.zeros((4 * _BATCH, 2), np.int64)
    at, totals = 0, np.zeros(3, np.int64)
    while at < len(data) - 1:
        at, count = kernels.cut(data, at, kinds, names)
        if count < 0:
            return None
        if 2 * (totals[0] + count) > len(slots):
            old, slots = slots, np.zeros((4 * len(slots), 2), np.int64)
            kernels.rehash(old, slots)
        kernels.number(data, names[:count], slots, (spellings, sources, targets), totals)
    _, spelled, edges = totals
    ends = (array("i", column[:edges].tobytes()) for column in (sources, targets))
    return EdgeList(spellings[:spelled].tobytes().decode().split("\n")[:-1], *ends)
