"""Reads and writes .npy files. Nothing is ever pickled."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from pyqopt.interp.calls import BadInput
from pyqopt.interp.elements import Array


def load_array(path: str) -> Array:
    try:
        with open(path, "rb") as file:
            array: Array = np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise BadInput(f"cannot read '{path}': {error.strerror or error}") from None
    except Exception as error:  # A damaged header can raise nearly anything.
        raise BadInput(f"'{path}' is not a .npy file of numbers: {error}") from None
    if array.dtype.kind == "U" and all(text.removeprefix("-").isdecimal() for text in array.flat):
        return np.array([int(text) for text in array.flat], object).reshape(array.shape)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def save_array(path: str | Path, array: Array) -> None:
    """Small floats are written as bare bytes, and integers of more than 64 bits as text."""
    if array.dtype.kind == "O":
        array = array.astype(str)
    elif array.dtype.type.__module__ != "numpy":
        array = array.view(f"V{array.itemsize}")
    with open(path, "wb") as file:
        np.lib.format.write_array(file, array, allow_pickle=False)
