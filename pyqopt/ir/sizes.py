"""The arithmetic of sizes and alignments, which each type applies to itself."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_POINTER_BYTES = 8
_LARGEST_SCALAR_ALIGNMENT = 16


class DataLayout(NamedTuple):
    """`size` is the step from one element to the next, so it includes the padding."""

    size: int
    alignment: int


def scalar_layout(width: int) -> DataLayout:
    alignment = min(_power_of_two_bytes(width), _LARGEST_SCALAR_ALIGNMENT)
    return DataLayout(-(-width // (8 * alignment)) * alignment, alignment)


def vector_layout(width: int, shape: Sequence[int]) -> DataLayout:
    """A vector is an array of rows, and the lanes of a row are packed bit to bit."""
    row = _power_of_two_bytes(width * math.prod(shape[-1:]))
    return DataLayout(row * math.prod(shape[:-1]), row)


def descriptor_layout(words: int) -> DataLayout:
    return DataLayout(words * _POINTER_BYTES, _POINTER_BYTES)


def _power_of_two_bytes(bits: int) -> int:
    return 1 << (max(bits - 1, 0) // 8).bit_length()
