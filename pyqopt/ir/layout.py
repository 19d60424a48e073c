"""The sizes and alignments of elements in memory, as LLVM lays them out for a 64-bit target.

A 32-bit target needs no more room. Dense attributes are packed instead: see `stored_size`.
"""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from pyqopt.ir.core import Op
from pyqopt.ir.interned import Type
from pyqopt.ir.memref import MemRefType, UnrankedMemRefType
from pyqopt.ir.types import INDEX, ComplexType, VectorType, bit_width

_POINTER_BYTES = 8
_LARGEST_SCALAR_ALIGNMENT = 16


class DataLayout(NamedTuple):
    """`size` is the step from one element to the next, so it includes the padding."""

    size: int
    alignment: int


def data_layout(type: Type, index_width: int = INDEX.width) -> DataLayout | None:
    """How an element of this type lies in a buffer, if that is known."""
    if isinstance(type, ComplexType):
        part = data_layout(type.element, index_width)
        return part and DataLayout(2 * part.size, part.alignment)
    if isinstance(type, MemRefType | UnrankedMemRefType):
        # A descriptor: two pointers, an offset, sizes and strides; or a rank and a pointer.
        words = 3 + 2 * type.rank if isinstance(type, MemRefType) else 2
        return DataLayout(words * _POINTER_BYTES, _POINTER_BYTES)
    scalar = type.element if isinstance(type, VectorType) else type
    width = index_width if scalar is INDEX else bit_width(scalar)
    if width is None:
        return None
    if isinstance(type, VectorType):
        if any(type.scalable):
            return None
        # A vector is an array of rows, and the lanes of a row are packed bit to bit.
        row = _power_of_two_bytes(width * math.prod(type.shape[-1:]))
        return DataLayout(row * math.prod(type.shape[:-1]), row)
    alignment = min(_power_of_two_bytes(width), _LARGEST_SCALAR_ALIGNMENT)
    return DataLayout(-(-width // (8 * alignment)) * alignment, alignment)


def _power_of_two_bytes(bits: int) -> int:
    return 1 << (max(bits - 1, 0) // 8).bit_length()


def byte_size(type: Type) -> int | None:
    """The bytes that one element of this type takes in a buffer, if that is known."""
    layout = data_layout(type)
    return None if layout is None else layout.size


def index_width_at(op: Op) -> int:
    """The width of `index`, which the nearest `dlti.dl_spec` around an op may set."""
    for outer in op.ancestors():
        spec = outer.attributes.get("dlti.dl_spec")
        if spec and (entry := re.search(r"\bindex\s*[=,]\s*(\d+)", str(spec))):
            return int(entry[1])
    return INDEX.width
