"""Values as `pyqopt-run` reads and prints them: `2x2xf32=[1 2][3 4]`."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np

from pyqopt import ir
from pyqopt.interp import elements
from pyqopt.interp.calls import BadInput
from pyqopt.interp.elements import Array
from pyqopt.interp.npy import load_array, read_integer
from pyqopt.ir import DYNAMIC, Type
from pyqopt.ir.attributes import integer_text

_MOST_ELEMENTS = 2**31


def read_value(text: str, element: Type, shape: Sequence[int] | None) -> Array:
    """`@FILE`, `SHAPExTYPE=NUMBERS`, or bare numbers for `shape`. One number fills them all."""
    if text.startswith("@"):
        return load_array(text[1:])
    stated, has_type, listed = text.rpartition("=")
    numbers = [_number(word, element) for word in re.findall(r"[^\s,\[\]]+", listed)]
    if has_type:
        found = re.fullmatch(r"((?:[0-9]{1,18}x)*)(.*)", stated.strip(), re.DOTALL)
        assert found is not None
        if found[2] != str(element):
            raise BadInput(f"expected elements of type '{element}', but got '{found[2]}'")
        shape = [int(size) for size in found[1].split("x")[:-1]]
    elif shape is None or DYNAMIC in shape:
        raise BadInput(f"the shape is not static, so state it, as in 2x3x{element}=1")
    count = math.prod(shape)
    if math.prod(max(size, 1) for size in shape) > _MOST_ELEMENTS or len(shape) > 32:
        raise BadInput("the shape is too large")
    if len(numbers) not in (1, count):
        wanted = "one number" if count == 1 else f"one number or {count}"
        raise BadInput(f"expected {wanted}, but got {len(numbers)}")
    is_integer = isinstance(element, ir.IntegerType | ir.IndexType)
    array = np.array(numbers, object if is_integer else None)
    if len(numbers) == count:
        return array.reshape(shape)
    with_numpy_type = array.astype(np.int64) if is_integer and abs(numbers[0]) < 2**63 else array
    return np.broadcast_to(with_numpy_type.reshape(()), shape)


def _number(word: str, element: Type) -> complex:
    is_integer = isinstance(element, ir.IntegerType | ir.IndexType)
    try:
        if is_integer:
            word = {"true": "1", "false": "0"}.get(word, word)
            return read_integer(word)
        return complex(word) if isinstance(element, ir.ComplexType) else float(word)
    except BadInput:
        raise
    except ValueError:
        raise BadInput(f"'{word}' is not {'an integer' if is_integer else 'a number'}") from None


def print_number(number: object) -> str:
    """In as few digits as tell it from its neighbours."""
    if isinstance(number, int | np.bool_):
        return integer_text(int(number))
    return str(number).removesuffix(".0")


def print_value(array: Array, element: Type, most_elements: int) -> str:
    """Beyond `most_elements`, the rest is `...`."""
    head = elements.to_numbers(array.flat[:most_elements], element)
    widths = [math.prod(array.shape[axis:]) for axis in range(1, array.ndim)]
    pieces = []
    for position, number in enumerate(head):
        opened = sum(position % width == 0 for width in widths)
        closed = sum((position + 1) % width == 0 for width in widths)
        gap = " " if position and not opened else ""
        pieces.append(f"{gap}{'[' * opened}{print_number(number)}{']' * closed}")
    rest = "..." if array.size > most_elements else ""
    return f"{''.join(f'{size}x' for size in array.shape)}{element}={''.join(pieces)}{rest}"


def print_like_runner(array: Array, element: Type) -> str:
    """As `vector.print` does."""
    if not array.ndim:
        return print_number(elements.to_numbers(array, element)[()])
    rows = [print_like_runner(array[index, ...], element) for index in range(len(array))]
    return f"( {', '.join(rows)} )"
