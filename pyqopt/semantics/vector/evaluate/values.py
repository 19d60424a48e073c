"""Builds vectors, rearranges them and prints them."""

from __future__ import annotations

import math

import numpy as np

from pyqopt import ir
from pyqopt.dialects import vector
from pyqopt.interp import elements, lanes
from pyqopt.interp.elements import Array
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.values import Data, combined
from pyqopt.semantics.vector.evaluate.masks import same_shape

_PUNCTUATION = {"newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


@evaluate.of(vector.Broadcast)
def evaluate_broadcast(op: vector.Broadcast, frame: Frame) -> Data:
    return frame.data(op.source).broadcast(frame.machine.shape_of(op.vector.type))


@evaluate.of(vector.ShapeCast)
def evaluate_shape_cast(op: vector.ShapeCast, frame: Frame) -> Data:
    return frame.data(op.source).reshaped(frame.machine.shape_of(op.result.type))


@evaluate.of(vector.FromElements)
def evaluate_from_elements(op: vector.FromElements, frame: Frame) -> Data:
    type = op.dest.type
    return lanes.stacked([*map(frame.data, op.operands)], type.shape, type.element)


@evaluate.of(vector.ToElements)
def evaluate_to_elements(op: vector.ToElements, frame: Frame) -> list[Data]:
    if any(op.source.type.scalable):
        raise Unsupported("lists the elements of a scalable vector")
    flat = frame.data(op.source).moved(np.ravel)
    return [flat[result.index] for result in op.results]


@evaluate.of(vector.Step)
def evaluate_step(op: vector.Step, frame: Frame) -> Data:
    return Data(np.arange(frame.machine.shape_of(op.result.type)[0], dtype=np.int64))


@evaluate.of(vector.VScale)
def evaluate_vscale(op: vector.VScale, frame: Frame) -> int:
    return frame.machine.settings.vscale


@evaluate.of(vector.Transpose)
def evaluate_transpose(op: vector.Transpose, frame: Frame) -> Data:
    moved = frame.data(op.vector).transposed(op.permutation)
    return same_shape(moved, frame.machine.shape_of(op.result.type))


@evaluate.of(vector.Shuffle)
def evaluate_shuffle(op: vector.Shuffle, frame: Frame) -> Data:
    type = op.vector.type
    rows = [frame.data(each).moved(np.atleast_1d) for each in op.operands]
    # The poison index, -1, picks this last row.
    rows.append(Data.uninitialised((1, *type.shape[1:]), type.element))
    return combined(rows, np.concatenate)[list(op.mask)]


@evaluate.of(vector.Interleave)
def evaluate_interleave(op: vector.Interleave, frame: Frame) -> Data:
    pairs = combined([*map(frame.data, op.operands)], lambda arrays: np.stack(arrays, axis=-1))
    return pairs.reshaped(frame.machine.shape_of(op.result.type))


@evaluate.of(vector.Deinterleave)
def evaluate_deinterleave(op: vector.Deinterleave, frame: Frame) -> list[Data]:
    source = frame.data(op.source)
    return [source[..., 0::2], source[..., 1::2]]


@evaluate.of(vector.BitCast)
def evaluate_bitcast(op: vector.BitCast, frame: Frame) -> Data:
    """Lanes are packed from the least significant bit on. One undefined bit spoils a lane."""
    source, shape = (
        frame.data(op.source).moved(np.atleast_1d),
        frame.machine.shape_of(op.result.type),
    )
    old = ir.VectorType(source.shape[-1:], op.source.type.element)
    new = ir.VectorType(shape[-1:] or (1,), op.result.type.element)
    width = ir.bit_width(old.element) or 0
    if not width or source.array.size * width != math.prod(shape) * (
        ir.bit_width(new.element) or 0
    ):
        raise Unsupported("does not keep the number of bits")

    def spread(marks: Array | None) -> Array | None:
        if marks is None:
            return None
        return np.asarray(np.repeat(marks != 0, width, axis=-1).reshape(*shape, -1).any(axis=-1))

    rows = elements.join_lanes(elements.to_bytes(source.array, old.element), old)
    array = elements.from_bytes(elements.split_lanes(rows, new), new.element).reshape(shape)
    inexact = spread(source.error)
    error = None if inexact is None else np.where(inexact, np.inf, 0)
    return Data(array, spread(source.undefined), error)


@evaluate.of(vector.Print)
def evaluate_print(op: vector.Print, frame: Frame) -> None:
    printed = frame.machine.printed
    if op.source:
        printed.append((frame.data(op.source), ir.element_type(op.source.type)))
    printed.append(op.string_literal or _PUNCTUATION.get(op.punctuation, ""))
