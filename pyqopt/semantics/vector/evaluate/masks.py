"""Makes masks, and finds the lanes that an op works on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyqopt import ir
from pyqopt.dialects import vector
from pyqopt.interp.elements import Array
from pyqopt.interp.faults import Fault
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.values import Data, Shape, choose, print_sizes


def same_shape(data: Data, shape: Shape) -> Data:
    """The verifiers, like MLIR's, do not always compare which dimensions are scalable."""
    if data.shape != shape:
        raise Fault(f"has vectors of shapes {print_sizes(data.shape)} and {print_sizes(shape)}")
    return data


def mask_around(op: vector.Maskable, frame: Frame) -> Data | None:
    """The mask of the `vector.mask` that holds the op."""
    masking = op.masking_op
    return None if masking is None else frame.data(masking.mask)


def lanes_set(masks: Sequence[Data | None], shape: Shape) -> Array:
    """The lanes that all the masks set, for an access to memory: none may be undefined."""
    active = np.ones(shape, bool)
    for mask in masks:
        if mask is not None:
            active &= same_shape(mask, shape).defined("a mask")
    return active


def select(mask: Data, if_set: Data, if_clear: Data) -> Data:
    """For an op without effects: where the mask is undefined, so is the result."""
    if mask.error is not None:
        mask.defined("a mask")
    return choose(same_shape(mask, if_set.shape), if_set, if_clear)


def _box(shape: Shape, sizes: Sequence[int]) -> Array:
    mask = np.zeros(shape or (1,), bool)
    mask[tuple(slice(max(size, 0)) for size in sizes)] = True
    return mask.reshape(shape)


@evaluate.of(vector.ConstantMask)
def evaluate_constant_mask(op: vector.ConstantMask, frame: Frame) -> Data:
    type, vscale = op.result.type, frame.machine.settings.vscale
    pairs = zip(op.mask_dim_sizes, type.scalable or (False,), strict=True)
    sizes = [size * vscale if is_scalable else size for size, is_scalable in pairs]
    return Data(_box(frame.machine.shape_of(type), sizes))


@evaluate.of(vector.CreateMask)
def evaluate_create_mask(op: vector.CreateMask, frame: Frame) -> Data:
    shape = frame.machine.shape_of(op.result.type)
    if any(frame.data(size).undefined is not None for size in op.operands):
        return Data.uninitialised(shape, ir.I1)
    return Data(_box(shape, frame.integers(op.operands, "a size")))


@evaluate.of(vector.Mask)
def evaluate_mask(op: vector.Mask, frame: Frame) -> list[object]:
    """The masked op's evaluator applies the mask and `passthru`, as only it knows their layout."""
    results = frame.run(op.mask_region)
    if op.masked_op is None and op.passthru is not None:
        yielded = frame.data(op.mask_region.block.terminator.operands[0])
        return [select(frame.data(op.mask), yielded, frame.data(op.passthru))]
    return results
