"""Whether a value refines the one expected: equal wherever that one is defined."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from pyqopt import ir
from pyqopt.interp import elements
from pyqopt.interp.machine import quietly
from pyqopt.interp.text import spell_number
from pyqopt.interp.values import Data, spell_sizes
from pyqopt.ir import FloatType, Type

_TOLERANCES = {"f64": 1e-10, "f32": 1e-4, "f16": 1e-2, "bf16": 5e-2, "f80": 1e-10, "f128": 1e-10}


def tolerance_of(types: Iterable[Type]) -> float:
    """That of the coarsest of these float types; 0 if there is none."""
    floats = [type for type in types if isinstance(type, FloatType)]
    each = (_TOLERANCES.get(type.name, 2.0 ** (2 - type.format.precision)) for type in floats)
    return max(each, default=0)


def spell_element(array: elements.Array, type: Type) -> str:
    return spell_number(elements.to_numbers(array, type)[()])


def difference(expected: Data, actual: Data, type: Type, tolerance: float) -> str | None:
    """How `actual` falls short, in words that follow its name.

    With a tolerance, a float may be off by that fraction of the largest finite magnitude
    expected, or of 1 if that is more. Without, only the bits of a NaN may differ.
    """
    if expected.shape != actual.shape:
        return f"has shape {spell_sizes(actual.shape)}, but had {spell_sizes(expected.shape)}"
    with quietly():
        wrong = (~_agree(expected, actual, type, tolerance) | actual.mask) & ~expected.mask
    if not wrong.any():
        return None
    index = tuple(np.argwhere(np.atleast_1d(wrong))[0].tolist()[: len(expected.shape)])
    was, now = (spell_element(data[index].array, type) for data in (expected, actual))
    change = f"is {'uninitialised or poison' if actual.mask[index] else now}, but was {was}"
    if not index:
        return change
    return f"at {list(index)} {change} ({int(wrong.sum())} of {wrong.size} elements differ)"


def _agree(expected: Data, actual: Data, type: Type, tolerance: float) -> Any:
    if not isinstance(type, FloatType | ir.ComplexType):
        return np.asarray(expected.array == actual.array, bool)
    a, b = (elements.to_numbers(data.array, type) for data in (expected, actual))
    both_nan = np.isnan(a) & np.isnan(b)
    if not tolerance and isinstance(type, FloatType):
        first, second = (elements.to_bits(data.array, type) for data in (expected, actual))
        return both_nan | np.asarray(first == second, bool)
    a, b = (numbers.astype(np.result_type(numbers, np.float64)) for numbers in (a, b))
    scale = np.abs(a[np.isfinite(a) & ~expected.mask]).max(initial=1)
    return both_nan | (a == b) | (np.abs(a - b) <= max(tolerance, tolerance_of([type])) * scale)
