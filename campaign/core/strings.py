"""Columns of text. This is the only module that speaks to Arrow."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Ints, Keys, Mask, offsets_of
from campaign.core.randomness import mix

_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)$"
# Arrow's own allocator returns freed memory to the system at once, so reusing it is slow.
_POOL = pa.system_memory_pool()
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)


class Strings:
    """An immutable array of UTF-8 strings, which compare by bytes."""

    __slots__ = ("_array",)

    def __init__(self, array: Any) -> None:
        self._array = array

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode() for text in texts]
        return cls.between(offsets_of([len(text) for text in encoded]), b"".join(encoded))

    @classmethod
    def between(cls, cuts: Ints, data: bytes | memoryview) -> Self:
        """The pieces of `data` from each cut to the next, without a copy."""
        buffers = [None, pa.py_buffer(cuts), pa.py_buffer(data)]
        return cls(pa.Array.from_buffers(pa.large_string(), len(cuts) - 1, buffers))

    @classmethod
    def numbered(cls, prefix: str, numbers: Ints) -> Self:
        digits = cls.written(numbers)._array
        return cls(
            _call("binary_replace_slice", digits, options=pc.ReplaceSliceOptions(0, 0, prefix))
        )

    @classmethod
    def written(cls, numbers: Ints | Floats) -> Self:
        """With the fewest digits that read back as the same number."""
        return cls(_cast(_to_arrow(numbers), pa.large_string()))

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        return cls(pa.concat_arrays([part._array for part in parts], _POOL))

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: int | np.integer[Any]) -> str:
        return str(self._array[int(index)].as_py())

    def tolist(self) -> list[str]:
        return list(self._array.to_pylist())

    def take(self, rows: Ints) -> Self:
        return type(self)(_call("array_take", self._array, _to_arrow(rows)))

    def equals(self, other: Self) -> Mask:
        return _to_mask(_call("equal", self._array, other._array))

    def rising(self) -> Mask:
        """For each string but the first, whether it sorts after the one before."""
        return _to_mask(_call("greater", self._array[1:], self._array[:-1]))

    def matches(self, pattern: str) -> Mask:
        """Which strings contain the RE2 `pattern`. A bad pattern raises ValueError."""
        options = pc.MatchSubstringOptions(pattern)
        return _to_mask(_call("match_substring_regex", self._array, options=options))

    def joined(self) -> bytes:
        """The strings end to end. To search these for a byte is far quicker than `matches`."""
        if not len(self):
            return b""
        _, offsets, data = self._array.buffers()
        cuts = np.frombuffer(offsets, np.int64, len(self) + 1, 8 * self._array.offset)
        return bytes(memoryview(data)[cuts[0] : cuts[-1]])

    def replaced(self, pattern: str, replacement: str) -> Self:
        options = pc.ReplaceSubstringOptions(pattern, replacement)
        return type(self)(_call("replace_substring_regex", self._array, options=options))

    def unpadded(self) -> Self:
        """Numbers without their leading zeros."""
        return self.replaced(r"^0+(\d+)$", r"\1")

    def encode(self) -> tuple[Ints, Self]:
        """A code for each string, and the distinct strings in order of first appearance."""
        encoded = _call("dictionary_encode", self._array)
        return _to_numpy(encoded.indices, np.int32), type(self)(encoded.dictionary)

    def stretches(self) -> tuple[Ints, Self]:
        """Offsets that cut wherever the text changes, and the text of each stretch."""
        changes = ~_to_mask(_call("equal", self._array[1:], self._array[:-1]))
        starts = np.flatnonzero(np.append(len(self) > 0, changes))
        return np.append(starts, len(self)), self.take(starts)

    def order_within(self, groups: Ints, *, descending: bool = False) -> Ints:
        """The stable order by group, then by text."""
        batch = pa.RecordBatch.from_arrays([_to_arrow(groups), self._array], ["group", "text"])
        direction = "descending" if descending else "ascending"
        options = pc.SortOptions([("group", "ascending"), ("text", direction)])
        return _to_numpy(_call("sort_indices", batch, options=options), np.int64)

    def numbers(self) -> Floats:
        """Each string as a number, or NaN."""
        try:
            return _to_numpy(_cast(self._array, pa.float64()), np.float64)
        except pa.ArrowInvalid:
            rows = np.flatnonzero(self.matches(_NUMBER))
            values = np.full(len(self), np.nan)
            values[rows] = _to_numpy(_cast(self.take(rows)._array, pa.float64()), np.float64)
            return values

    def keys(self) -> Keys:
        """A 64-bit hash of each string, the same on every machine and in every array."""
        if not len(self):
            return np.zeros(0, np.uint64)
        _, offsets, data = self._array.buffers()
        cuts = np.frombuffer(offsets, np.int64, len(self) + 1, 8 * self._array.offset)
        padded = np.concatenate((np.frombuffer(data, np.uint8), np.zeros(8, np.uint8)))
        word_at: Keys = np.ndarray(len(padded) - 7, "<u8", padded.data, strides=(1,))
        start, left = cuts[:-1], np.diff(cuts)
        keys = mix(left.astype(np.uint64))
        rows: Ints | slice = slice(None)
        while True:
            keys[rows] = mix(keys[rows] ^ (word_at[start] & _FIRST_BYTES.take(left, mode="clip")))
            longer = left > 8
            if not longer.all():
                kept = np.flatnonzero(longer)
                if not len(kept):
                    return keys
                rows = kept if isinstance(rows, slice) else rows[kept]
                start, left = start[kept], left[kept]
            start, left = start + 8, left - 8


def join_lines(*columns: Strings | str) -> bytes:
    """A line for each row, with spaces between the columns. A plain string repeats on each."""
    *cells, space = (
        column._array if isinstance(column, Strings) else Strings.of([column])._array[0]
        for column in (*columns, " ")
    )
    nothing, newline = Strings.of(["", "\n"])._array
    cells[-1] = _call("binary_join_element_wise", cells[-1], nothing, newline)
    lines = _call("binary_join_element_wise", *cells, space)
    _, offsets, data = lines.buffers()
    return bytes(data[: np.frombuffer(offsets, np.int64)[len(lines)]]) if len(lines) else b""


def _call(function: str, *arguments: Any, options: Any = None) -> Any:
    return pc.call_function(function, list(arguments), options, _POOL)


def _cast(array: Any, kind: Any) -> Any:
    return _call("cast", array, options=pc.CastOptions.safe(kind))


# Buffers are shared by hand because `pa.array` and `to_numpy` import pandas where it is installed.
def _to_arrow(values: Ints | Floats) -> Any:
    wide = np.ascontiguousarray(values, np.float64 if values.dtype.kind == "f" else np.int64)
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(wide.dtype), len(wide), [None, pa.py_buffer(wide)]
    )


def _to_numpy(array: Any, dtype: type) -> NDArray[Any]:
    if not len(array):
        return np.zeros(0, dtype)
    start = array.offset * np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1], dtype, len(array), start)


def _to_mask(array: Any) -> Mask:
    return _to_numpy(_cast(array, pa.uint8()), np.bool_)
