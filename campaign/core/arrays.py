"""Array types, and helpers for flat arrays that `offsets` cut into segments."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Mask = NDArray[np.bool_]
Keys = NDArray[np.uint64]

_CACHED = 1 << 17


def offsets_of(counts: ArrayLike) -> Ints:
    """Segment i is `offsets[i]:offsets[i + 1]`."""
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))


def segment_index(offsets: Ints) -> Ints:
    """For each element, its segment."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def position_in_segment(offsets: Ints) -> Ints:
    """For each element, how many of its segment come before it."""
    return np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))


def spans(starts: Ints, counts: Ints) -> Ints:
    """The ranges `starts[i]:starts[i] + counts[i]`, one after another."""
    offsets = offsets_of(counts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)


def slices(length: int, size: int) -> Iterator[slice]:
    """Consecutive parts of `size` elements, or of one if `size` is 0."""
    size = max(size, 1)
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def turned(matrix: Singles) -> Iterator[Singles]:
    """The transpose of a large matrix, a few rows at a time."""
    for some in slices(matrix.shape[1], _CACHED // len(matrix)):
        yield matrix[:, some].copy().T.copy()  # the first copy brings the columns into the cache


def reduce_segments(
    operation: np.ufunc, values: NDArray[Any], offsets: Ints, dtype: type = np.float64
) -> NDArray[Any]:
    """`operation` over each segment; 0 for an empty one, which `reduceat` gets wrong."""
    filled = offsets[1:] > offsets[:-1]
    result: NDArray[Any] = np.zeros(len(filled), dtype)
    result[filled] = operation.reduceat(values, offsets[:-1][filled], dtype=dtype)
    return result


def count_segments(mask: Mask, offsets: Ints) -> Ints:
    return np.diff(np.searchsorted(np.flatnonzero(mask), offsets))


def sums_above(values: NDArray[Any], offsets: Ints, dtype: type = np.float64) -> NDArray[Any]:
    """For each element, the sum of those before it in its segment."""
    running: NDArray[Any] = np.zeros(len(values) + 1, dtype)
    np.cumsum(values, dtype=dtype, out=running[1:])
    running[:-1] -= np.repeat(running[offsets[:-1]], np.diff(offsets))
    return running[:-1]


def stable_order(keys: Floats) -> Ints:
    """A stable argsort, from two unstable sorts that are together several times quicker."""
    order = np.argsort(keys)
    rising = keys[order]
    order[1:] += np.cumsum((rising[1:] != rising[:-1]) & ~np.isnan(rising[:-1])) << 32
    return np.sort(order) & (1 << 32) - 1


def grouped(order: Ints, group: Ints) -> Ints:
    """The rows in `order`, group after group. Narrow integers sort by radix, in linear time."""
    narrow = group.astype(np.min_scalar_type(group.max(initial=0)))
    return order[np.argsort(narrow[order], kind="stable")]


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Division that gives 0 where the denominator is 0."""
    top, bottom = np.asarray(numerator), np.asarray(denominator)
    result = np.zeros(np.broadcast_shapes(top.shape, bottom.shape))
    np.divide(top, bottom, out=result, where=bottom != 0)
    return result
