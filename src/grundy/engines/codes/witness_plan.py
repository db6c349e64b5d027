"""Choose, for each value, the splits that are likeliest to give it to a heap."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.codes.witness_kernel import BATCH

_SHIFTS = 8
# Splits with the same two values tend to serve the same heaps, so each is worth this much less.
_FADING = 0.3
_MOST_REPEATS = 64


def witness_plan(
    lefts: Array, splits: Array, shares: Array, wanted: Array, row_bytes: int, longest: int
) -> tuple[Array, Array]:
    """The batches that `witness_kernel` reads, and where those of each value begin.

    `lefts` are the values of the heaps that may be left parts, and `shares` the frequency of each
    value among recent heaps. Each `wanted` value gets about `longest` terms.
    """
    depth = max(1, longest // (_SHIFTS * BATCH)) * BATCH
    merits = np.outer(shares, 1 / (1 + _FADING * np.arange(_MOST_REPEATS))).ravel()
    likeliest = np.argsort(-merits)[: min(2 * depth, np.count_nonzero(merits))]
    partners, repeats = np.divmod(likeliest, _MOST_REPEATS)
    depth = min(depth, len(partners) // BATCH * BATCH)
    (values,) = np.nonzero(wanted)
    if not depth or not len(values) or len(lefts) < 2:
        return np.zeros(0, np.int32), np.zeros(len(shares) + 1, np.int64)
    # The axes are the shift, the value and the candidate.
    by_value = _lags_by_value(lefts, splits, len(shares)).reshape(_SHIFTS, -1)
    lags = by_value.take((values[:, None] ^ partners) * _MOST_REPEATS + repeats, axis=1)
    terms = (partners * row_bytes).astype(np.int32) - (lags + 7 >> 3)
    kept = np.argsort(lags == 0, kind="stable")[..., :depth]
    shape = _SHIFTS, len(values), -1, BATCH
    exists = (np.arange(depth) < np.count_nonzero(lags, axis=-1)[..., None]).reshape(shape)
    kept += np.arange(0, terms.size, len(partners)).reshape(_SHIFTS, -1, 1)
    terms = terms.take(kept).reshape(shape)
    batches = np.empty((*terms.shape[:-1], 1 + BATCH), np.int32)
    batches[..., 0] = np.arange(_SHIFTS)[:, None, None]
    batches[..., 1:] = np.where(exists, terms, terms[..., :1])
    # The shifts take turns.
    batches, used = batches.transpose(1, 2, 0, 3), exists[..., 0].transpose(1, 2, 0)
    sizes = np.zeros(len(shares) + 1, np.int64)
    sizes[values + 1] = used.sum(axis=(1, 2)) * (1 + BATCH)
    return batches[used].ravel(), np.cumsum(sizes)


def _lags_by_value(lefts: Array, splits: Array, count: int) -> Array:
    """For each shift and each value of a left part, how far back its first few splits look.

    The rest are 0. Values are listed up to the power of 2 that holds `count` of them.
    """
    size = 1 << (count - 1).bit_length()
    (parts,) = np.nonzero(lefts[1:] < size)
    lags = np.add.outer(parts + 1, splits).ravel().astype(np.int32)
    keys = (-lags & _SHIFTS - 1) * size + np.repeat(lefts[parts + 1], len(splits))
    order = np.argsort(keys.astype(np.min_scalar_type(_SHIFTS * size)), kind="stable")
    counts = np.bincount(keys, minlength=_SHIFTS * size)
    places = (np.cumsum(counts) - counts)[:, None] + np.arange(_MOST_REPEATS)
    found = lags[order].take(places, mode="clip") if len(lags) else places
    found[np.arange(_MOST_REPEATS) >= counts[:, None]] = 0
    return found.reshape(_SHIFTS, size, _MOST_REPEATS)
