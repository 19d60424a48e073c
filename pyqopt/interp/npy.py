"""Reads and writes .npy files. Nothing is ever pickled."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from pyqopt.interp.calls import BadInput
from pyqopt.interp.elements import Array
from pyqopt.ir.attributes import MAX_DECIMAL_DIGITS, integer_text

_INTEGER = re.compile("-?([0-9]+|0x[0-9a-fA-F]+)")


def read_integer(text: str) -> int:
    """Decimal or hexadecimal; a ValueError if it is neither."""
    if "0x" in text:
        return int(text, 16)
    if len(text.removeprefix("-")) > MAX_DECIMAL_DIGITS:
        raise BadInput(
            f"an integer is limited to {MAX_DECIMAL_DIGITS} digits; write a longer one as 0x..."
        )
    return int(text)


def load_array(path: str) -> Array:
    try:
        with open(path, "rb") as file:
            array: Array = np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise BadInput(f"cannot read '{path}': {error.strerror or error}") from None
    except Exception as error:  # A damaged header can raise nearly anything.
        raise BadInput(f"'{path}' is not a .npy file of numbers: {error}") from None
    if array.dtype.kind == "U" and all(map(_INTEGER.fullmatch, array.flat)):
        return np.array([read_integer(text) for text in array.flat], object).reshape(array.shape)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def save_array(path: str | Path, array: Array) -> None:
    """Small floats are written as bare bytes, and integers of more than 64 bits as text."""
    if array.dtype.kind == "O":
        array = np.array([integer_text(int(n)) for n in array.flat], str).reshape(array.shape)
    elif array.dtype.type.__module__ != "numpy":
        array = array.view(f"V{array.itemsize}")
    with open(path, "wb") as file:
        np.lib.format.write_array(file, array, allow_pickle=False)
