"""The public way to say what an op computes: a function on numpy arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, update_wrapper
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pyqopt import ir
from pyqopt.interp import elements
from pyqopt.interp.calls import full_shape
from pyqopt.interp.execution import scalar_type
from pyqopt.interp.faults import Stop, Unsupported
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.representation import represented
from pyqopt.interp.values import Data, any_undefined, print_sizes
from pyqopt.ir import Op, Type

Function = Callable[..., ArrayLike | Sequence[ArrayLike] | None]
SomeFunction = TypeVar("SomeFunction", bound=Function)


def evaluator(*op_classes: type[Op]) -> Callable[[SomeFunction], SomeFunction]:
    """A decorator for a function from an op and an array for each operand to its result.

    A scalar has rank 0, and several results are a sequence. Integers wrap and floats are rounded
    to the result's type. Raise `Fault` where the op is undefined. Poison in an operand spreads to
    the results: for an `Elementwise` op element by element, and otherwise to all of them.
    """

    def attach(function: SomeFunction) -> SomeFunction:
        evaluate.of(*op_classes)(update_wrapper(partial(_run, function), function))
        return function

    return attach


def _element(type: Type) -> Type:
    element = scalar_type(type)
    if element is None or isinstance(represented(type), ir.AnyMemRefType):
        raise Unsupported(f"has a value of type '{type}', which its evaluator cannot take or give")
    return element


def _run(function: Function, op: Op, frame: Frame) -> list[Data]:
    types = [_element(value.type) for value in op.operands]
    operands = [frame.data(value) for value in op.operands]
    pairs = zip(operands, types, strict=True)
    arrays = [elements.to_numbers(data.array, type).copy() for data, type in pairs]
    try:
        given = function(op, *arrays)
    except Stop:
        raise
    except Exception as fault:
        raise Unsupported(f"has an evaluator that raised {fault!r}") from fault
    count = len(op.results)
    results = [given] if count == 1 else given if count else ()
    if not isinstance(results, list | tuple) or len(results) != count:
        raise Unsupported(f"has an evaluator that does not give {count} results")
    undefined = _reach([data.undefined for data in operands], op)
    inexact = _reach([None if data.error is None else data.error > 0 for data in operands], op)
    error = None if inexact is None else np.where(inexact, np.inf, 0)
    return [
        Data(_stored(np.asarray(each), type, op), undefined, error)
        for each, type in zip(results, op.result_types, strict=True)
    ]


def _reach(masks: Sequence[elements.Array | None], op: Op) -> elements.Array | None:
    """The elements of the results that depend on the marked ones of the operands."""
    if op.has(ir.Elementwise):
        return any_undefined(masks)
    return np.array(True) if any(mask is not None for mask in masks) else None


def _stored(array: elements.Array, type: Type, op: Op) -> elements.Array:
    element, shape = _element(type), full_shape(type)
    is_integer = isinstance(element, ir.IntegerType | ir.IndexType)
    if array.dtype.kind not in ("iubO" if is_integer else "iubfc") or None in array.flat[:1]:
        raise Unsupported(f"has an evaluator that gives {array.dtype} for '{type}'")
    # In a vectorised body, an elementwise op on scalars gets and gives whole arrays.
    is_batch = shape == () and op.has(ir.Elementwise)
    if shape is not None and not is_batch and not ir.compatible_extents(array.shape, shape):
        raise Unsupported(f"has an evaluator that gives {print_sizes(array.shape)} for '{type}'")
    return elements.from_numbers(array, element)
