"""Follows a function's results through changes of its signature."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from pyqopt import ir
from pyqopt.interp.representation import represented
from pyqopt.ir import FunctionType, Type

_MOST_READINGS = 2000


class Way(Enum):
    RETURNED = auto()
    OUT_PARAMETER = auto()
    DROPPED = auto()
    """It is one of the original arguments, or is left in the buffer of one."""


class Place(NamedTuple):
    """Where an original result is now: the number of a result or of an out-parameter."""

    way: Way
    number: int = 0


def can_stand_for(new: Type, old: Type) -> bool:
    """Whether both can hold one value: a tensor and its buffer, a type and its representation."""
    new, old = represented(new), represented(old)
    containers = ir.AnyTensorType | ir.AnyMemRefType
    if isinstance(new, containers) and isinstance(old, containers):
        return new.element is old.element and ir.compatible_shapes(new, old)
    return new is old


def readings(old: FunctionType, new: FunctionType) -> list[tuple[Place, ...]]:
    """Each way in which `new` may have come from `old`, as a place for each old result.

    Kept results stay in order, and so do out-parameters, which follow the old arguments.
    """
    count = len(old.inputs)
    if len(new.inputs) < count or not all(map(can_stand_for, new.inputs, old.inputs)):
        return []

    def complete(places: tuple[Place, ...], result: int, out: int) -> Iterator[tuple[Place, ...]]:
        spare = len(old.results) - len(places) - (len(new.results) - result + len(new.inputs) - out)
        if spare < 0 or len(places) == len(old.results):
            yield from [places] if spare == 0 else []
            return
        type = old.results[len(places)]
        if result < len(new.results) and can_stand_for(new.results[result], type):
            yield from complete((*places, Place(Way.RETURNED, result)), result + 1, out)
        if out < len(new.inputs) and _is_buffer_for(new.inputs[out], type):
            yield from complete((*places, Place(Way.OUT_PARAMETER, out)), result, out + 1)
        if spare and any(can_hold_dropped(argument, type) for argument in new.inputs[:count]):
            yield from complete((*places, Place(Way.DROPPED)), result, out)

    return list(islice(complete((), 0, count), _MOST_READINGS))


def can_hold_dropped(argument: Type, result: Type) -> bool:
    """Whether a caller could find a result that is no longer returned in this argument."""
    return represented(argument) is represented(result) or _is_buffer_for(argument, result)


def _is_buffer_for(argument: Type, result: Type) -> bool:
    return isinstance(argument, ir.AnyMemRefType) and can_stand_for(argument, result)
