"""Evaluates the vector dialect."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyqopt import ir
from pyqopt.dialects import vector
from pyqopt.dialects.vector.transfers import Transfer
from pyqopt.interp import access, kernels, lanes
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.memory import Buffer
from pyqopt.interp.values import Data, check_indices, static_shape

_PUNCTUATION = {"newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


@evaluate.of(vector.Broadcast)
def evaluate_broadcast(op: vector.Broadcast, frame: Frame) -> Data:
    return frame.data(op.source).broadcast(static_shape(op.vector.type))


@evaluate.of(vector.ShapeCast)
def evaluate_shape_cast(op: vector.ShapeCast, frame: Frame) -> Data:
    return frame.data(op.source).reshaped(static_shape(op.result.type))


@evaluate.of(vector.FromElements)
def evaluate_from_elements(op: vector.FromElements, frame: Frame) -> Data:
    type = op.dest.type
    return lanes.stacked([*map(frame.data, op.operands)], static_shape(type), type.element)


def _position(op: vector.Extract | vector.Insert, whole: Data, frame: Frame) -> Any:
    """The numpy index, or None if the position is poison."""
    position = frame.integers(op.position)
    if -1 in position:
        return None
    check_indices(position, whole.shape[: len(position)])
    return tuple(position)


@evaluate.of(vector.Extract)
def evaluate_extract(op: vector.Extract, frame: Frame) -> Data:
    whole, type = frame.data(op.source), op.result.type
    index = _position(op, whole, frame)
    if index is None:
        return Data.uninitialised(static_shape(type), ir.element_type(type))
    return whole[index].reshaped(static_shape(type))


@evaluate.of(vector.Insert)
def evaluate_insert(op: vector.Insert, frame: Frame) -> Data:
    whole = frame.data(op.dest)
    index = _position(op, whole, frame)
    if index is None:
        return Data(whole.array, True)
    return whole.updated(index, frame.data(op.value_to_store).reshaped(whole.shape[len(index) :]))


@evaluate.of(vector.Reduction)
def evaluate_reduction(op: vector.Reduction, frame: Frame) -> Data:
    items, type = frame.data(op.vector).moved(np.ravel), op.dest.type
    if op.acc:
        items = kernels.joined(frame.data(op.acc)[None], items)
    return kernels.fold(frame.machine, kernels.combiner_named(op.kind, type), items, type)


@evaluate.of(vector.Print)
def evaluate_print(op: vector.Print, frame: Frame) -> None:
    printed = frame.machine.printed
    if op.source:
        printed.append((frame.data(op.source), ir.element_type(op.source.type)))
    printed.append(op.string_literal or _PUNCTUATION.get(op.punctuation, ""))


@evaluate.of(vector.Load)
def evaluate_load(op: vector.Load, frame: Frame) -> Data:
    return access.vector_at(
        frame.buffer(op.base), frame.integers(op.indices), op.result.type
    ).read()


@evaluate.of(vector.Store)
def evaluate_store(op: vector.Store, frame: Frame) -> None:
    view = access.vector_at(
        frame.buffer(op.base), frame.integers(op.indices), op.value_to_store.type
    )
    view.write(frame.data(op.value_to_store))


def _lanes(op: Transfer, frame: Frame) -> tuple[Any, list[Any]]:
    """Which lanes of the vector take part, and for each axis of the base, their indices there."""
    if isinstance(op.base.type.element, ir.VectorType):
        raise Unsupported("transfers from or to a container of vectors, which cannot be run")
    shape, sizes, dims = static_shape(op.vector_type), frame.shape(op.base), op.source_dims
    frame.machine.check_size(shape, ir.INDEX)
    indices: list[Any] = frame.integers(op.indices)
    active = np.ones(shape, bool)
    for dim, grid, is_inside in zip(
        dims, np.indices(shape, sparse=True), op.in_bounds, strict=True
    ):
        if dim is not None:
            indices[dim] = indices[dim] + grid
            active &= is_inside | (indices[dim] < sizes[dim])
    if op.mask:
        used = [dim for dim in dims if dim is not None]
        mask = frame.data(op.mask).defined("a mask")
        if used:
            mask = mask.transpose([sorted(used).index(dim) for dim in used])
        active &= mask.reshape(
            [1 if dim is None else n for dim, n in zip(dims, shape, strict=True)]
        )
    indices = [np.broadcast_to(index, shape)[active] for index in indices]
    if active.any():
        check_indices(indices, sizes)
    return active, indices


@evaluate.of(vector.TransferRead)
def evaluate_transfer_read(op: vector.TransferRead, frame: Frame) -> Data:
    base, (active, indices) = frame[op.base], _lanes(op, frame)
    result = frame.data(op.padding).broadcast(active.shape)
    if not active.any():
        return result
    found = access.load(base, indices) if isinstance(base, Buffer) else base[tuple(indices)]
    return result.updated(active, found)


@evaluate.of(vector.TransferWrite)
def evaluate_transfer_write(op: vector.TransferWrite, frame: Frame) -> Any:
    base, (active, indices) = frame[op.base], _lanes(op, frame)
    if not active.any():
        return base
    written = frame.data(op.value_to_store)[active]
    if not isinstance(base, Buffer):
        return base.updated(tuple(indices), written if indices else written[0])
    box, inside = access.bounding_box(base, indices)
    box.announce(is_write=True)
    box.write(box.peek().updated(inside, written if indices else written[0]))
    return base
