"""Buffers: arenas of bytes, and strided views that overlap in them as they do on hardware."""

from __future__ import annotations

import math
import weakref
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from pyqopt import ir
from pyqopt.interp import elements
from pyqopt.interp.elements import Array, DType
from pyqopt.interp.faults import Fault, OutOfBudget, Unsupported
from pyqopt.interp.representation import represented
from pyqopt.interp.values import Data, Shape, check_copy, check_indices, check_shape, check_slice
from pyqopt.ir import DYNAMIC, MemRefType, Op, Type

_ALIGNMENT = 4096
"""The alignment of the made-up addresses of arenas."""
_MOST_BYTES_SCANNED = 2**16
"""A view that spans more may be sparse, so only its own bytes are looked at."""


class Owner(Enum):
    """Where an arena came from, as messages put it."""

    HEAP = "a heap buffer"
    STACK = "a stack buffer"
    CALLER = "an argument"
    GLOBAL = "a global"
    TENSOR = "the buffer of a tensor"


class Watcher(Protocol):
    def on_access(self, buffer: Buffer, is_write: bool, op: Op) -> None: ...


@dataclass
class Statistics:
    """What the program's own heap and stack allocations, and its copies, came to."""

    allocations: int = 0
    live_bytes: int = 0
    peak_bytes: int = 0
    bytes_copied: int = 0


class Memory:
    """All the arenas of one run."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = self.peak = 0
        self.statistics = Statistics()
        self.heap: dict[Arena, None] = {}
        self.watchers: list[Watcher] = []
        self.op: Op
        """The op that is running, and so makes each access."""
        self._next_address = _ALIGNMENT
        self._charged: dict[int, weakref.ref[Array]] = {}

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """Accesses inside the `with` block conflict with no others."""
        watchers, self.watchers = self.watchers, []
        try:
            yield
        finally:
            self.watchers = watchers

    def check_room(self, size: int) -> None:
        if self.used + size > self.limit:
            raise OutOfBudget(
                f"needs {size} more bytes, which exceeds the memory budget of {self.limit} bytes"
            )

    def take(self, size: int) -> None:
        self.check_room(size)
        self.used += size
        self.peak = max(self.peak, self.used)

    def give_back(self, size: int) -> None:
        self.used -= size

    def charge_while_alive(self, array: Array) -> None:
        key, size = id(array), array.nbytes

        def release(_: object) -> None:
            del self._charged[key]
            self.give_back(size)

        if key not in self._charged:
            self.take(size)
            self._charged[key] = weakref.ref(array, release)

    def new_arena(self, size: int, owner: Owner, origin: Op | None) -> Arena:
        self.take(size)
        arena = Arena(self, size, owner, origin, self._next_address)
        self._next_address += (size // _ALIGNMENT + 1) * _ALIGNMENT
        if owner in (Owner.HEAP, Owner.STACK):
            counts = self.statistics
            counts.allocations += 1
            counts.live_bytes += size
            counts.peak_bytes = max(counts.peak_bytes, counts.live_bytes)
        if owner is Owner.HEAP:
            self.heap[arena] = None
        return arena

    def allocate(
        self, type: Type, shape: Shape, owner: Owner, origin: Op | None = None, gap: int = 0
    ) -> Buffer:
        """An uninitialised buffer. A dynamic offset is `gap`, and dynamic strides leave gaps."""
        type = represented(type)
        assert isinstance(type, ir.AnyMemRefType)
        offset, strides = _layout(type, shape, gap)
        low, high = _reach(shape, strides)
        size = elements.element_bytes(type.element)
        before = max(-(offset + low), 0)
        count = before + offset + high + 1 if math.prod(shape) else 0
        arena = self.new_arena(count * size, owner, origin)
        return Buffer(arena, type.element, before * size, offset, shape, strides)

    def free(self, arena: Arena, op: Op) -> None:
        if arena.ended_by is not None:
            raise arena.explain_end(Fault("frees a buffer twice"))
        if arena.owner not in (Owner.HEAP, Owner.CALLER):
            raise Fault(f"frees {arena.owner.value}")
        Buffer.whole(arena).announce(is_write=True)
        self.end(arena, op)

    def end(self, arena: Arena, op: Op) -> None:
        """End an arena's life at `op`."""
        arena.ended_by = op
        self.give_back(arena.bytes.size)
        if arena.owner in (Owner.HEAP, Owner.STACK):
            self.statistics.live_bytes -= arena.bytes.size
        self.heap.pop(arena, None)

    def copy(self, source: Buffer, target: Buffer) -> None:
        check_copy(source.shape, target.shape)
        target.write(source.read())
        self.statistics.bytes_copied += source.geometry.total_bytes


class Arena:
    """One allocation. `undefined` has a 1 for each such byte, and is None if there is none."""

    def __init__(
        self, memory: Memory, size: int, owner: Owner, origin: Op | None, address: int
    ) -> None:
        self.memory = memory
        self.bytes: Array = np.zeros(size, np.uint8)
        self.undefined: bytearray | None = bytearray([1]) * size
        self.error: Array | None = None
        """For each byte, the `Data.error` of the element that it is part of."""
        self.owner = owner
        self.origin = origin
        self.address = address
        self.is_constant = False
        self.is_written = False
        self.ended_by: Op | None = None
        self.race: Fault | None = None
        """A race between two writes, which counts once something reads this memory."""

    def extend(self, more: Array, is_defined: bool) -> None:
        """Add bytes at the end, for memory whose size shows only as it is used."""
        self.memory.take(more.size)
        marks = (self.undefined or bytearray(self.bytes.size)) + bytes([not is_defined]) * more.size
        self.bytes = np.concatenate([self.bytes, more])
        self.undefined = marks if 1 in marks else None
        if self.error is not None:
            self.error = np.pad(self.error, (0, more.size))

    def explain_end(self, fault: Fault) -> Fault:
        assert self.ended_by is not None
        how = "its scope ended" if self.owner is Owner.STACK else "it was freed"
        fault.hint(self.ended_by.loc, f"{how} here")
        return fault


def _reach(shape: Sequence[int], strides: Sequence[int]) -> tuple[int, int]:
    """How far before and after its first element a view goes."""
    low = high = 0
    for size, stride in zip(shape, strides, strict=True):
        if stride < 0:
            low += (size - 1) * stride
        else:
            high += (size - 1) * stride
    return low, high


def dense_strides(shape: Sequence[int]) -> Shape:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _layout(type: Type, shape: Shape, gap: int) -> tuple[int, Shape]:
    if not isinstance(type, MemRefType) or type.layout is None:
        return 0, dense_strides(shape)
    layout = type.strided
    if layout is None:
        raise Unsupported(f"uses '{type}', whose layout has no strides")
    strides = [0 if stride == DYNAMIC else stride for stride in layout.strides]
    for axis in reversed(range(len(shape))):
        if layout.strides[axis] == DYNAMIC:
            low, high = _reach([max(size, 1) for size in shape], strides)
            strides[axis] = high - low + 1 + gap
    return gap if layout.offset == DYNAMIC else layout.offset, tuple(strides)


class Geometry(NamedTuple):
    """What follows from a view's element type, shape and strides, wherever the view lies."""

    low: int
    """The first byte that it touches, counted from its first element."""
    high: int
    """The byte after the last, counted likewise."""
    total_bytes: int
    byte_strides: Shape
    """With 0 for an axis of one element or none."""
    dtype: DType | None
    """None unless numpy holds the elements bit for bit."""


@lru_cache(maxsize=4096)
def _geometry(element: Type, shape: Shape, strides: Shape) -> Geometry:
    size, (low, high) = elements.element_bytes(element), _reach(shape, strides)
    pairs = zip(shape, strides, strict=True)
    return Geometry(
        low * size,
        (high + 1) * size,
        math.prod(shape) * size,
        tuple(stride * size * (extent > 1) for extent, stride in pairs),
        elements.dtype_of(element) if elements.is_native(element) else None,
    )


@lru_cache(maxsize=4096)
def _slice_layout(
    shape: Shape, strides: Shape, offsets: Shape, sizes: Shape, steps: Shape
) -> tuple[int, Shape]:
    """The offset and the strides of a slice, which must lie within `shape`."""
    check_slice(shape, offsets, sizes, steps)
    return sum(map(int.__mul__, offsets, strides)), tuple(map(int.__mul__, steps, strides))


@dataclass(slots=True, eq=False)
class Buffer:
    """A memref: `base` counts bytes into the arena, `offset` and `strides` elements from there."""

    arena: Arena
    element: Type
    base: int
    offset: int
    shape: Shape
    strides: Shape
    geometry: Geometry = field(init=False)
    byte_range: range = field(init=False)
    """From the first byte that the view touches to the last."""
    subviews: dict[Hashable, Buffer] = field(init=False)
    """Some that have been taken of it, since a tile loop takes the same ones again and again."""
    _array: Array | None = field(init=False)

    def __post_init__(self) -> None:
        self.subviews, self._array = {}, None
        self.geometry = geometry = _geometry(self.element, self.shape, self.strides)
        start = self.base + self.offset * elements.element_bytes(self.element)
        self.byte_range = (
            range(start + geometry.low, start + geometry.high) if geometry.total_bytes else range(0)
        )

    @staticmethod
    def whole(arena: Arena) -> Buffer:
        return Buffer(arena, ir.I8, 0, 0, (arena.bytes.size,), (1,))

    @property
    def itemsize(self) -> int:
        return elements.element_bytes(self.element)

    @property
    def is_dense(self) -> bool:
        pairs = zip(self.shape, self.strides, dense_strides(self.shape), strict=True)
        return 0 in self.shape or all(size == 1 or have == want for size, have, want in pairs)

    def relaid(self, offset: int, shape: Sequence[int], strides: Sequence[int]) -> Buffer:
        return Buffer(self.arena, self.element, self.base, offset, tuple(shape), tuple(strides))

    def at(self, indices: Sequence[int]) -> Buffer:
        """The view of one element."""
        check_indices(indices, self.shape)
        return self.relaid(self.offset + sum(map(int.__mul__, indices, self.strides)), (), ())

    def sliced(self, offsets: Sequence[int], sizes: Sequence[int], steps: Sequence[int]) -> Buffer:
        shape = tuple(sizes)
        skip, strides = _slice_layout(self.shape, self.strides, tuple(offsets), shape, tuple(steps))
        return Buffer(self.arena, self.element, self.base, self.offset + skip, shape, strides)

    def with_axes(self, axes: Sequence[int]) -> Buffer:
        """The axes reordered; those of size 1 may be left out."""
        if list(axes) == list(range(len(self.shape))):
            return self
        return self.relaid(
            self.offset, [self.shape[axis] for axis in axes], [self.strides[axis] for axis in axes]
        )

    def of_scalars(self) -> Buffer:
        """A buffer of vectors as one of their elements, with more axes.

        Lanes that are packed tighter than scalars, as `i1` and `i24` are, stay together in rows.
        """
        vector = self.element
        if not isinstance(vector, ir.VectorType):
            return self
        if not vector.shape:
            return replace(self, element=vector.element)
        row = ir.VectorType(vector.shape[-1:], vector.element)
        is_packed = ir.bit_width(row.element) != 8 * elements.element_bytes(row.element)
        unit, inner = (row, vector.shape[:-1]) if is_packed else (row.element, vector.shape)
        count = self.itemsize // elements.element_bytes(unit)
        padded = inner if is_packed else (*inner[:-1], count // math.prod(inner[:-1]))
        strides = [stride * count for stride in self.strides] + [*dense_strides(padded)]
        return replace(self.relaid(self.offset * count, self.shape + inner, strides), element=unit)

    def layout_mismatch(self, type: Type) -> str | None:
        """What the static offset or strides of `type` say wrongly of this view."""
        layout = type.strided if isinstance(type, MemRefType) else None
        if layout is None or 0 in self.shape:
            return None
        if layout.offset not in (DYNAMIC, self.offset):
            return f"offset {self.offset}"
        assert isinstance(type, MemRefType)
        wanted = dense_strides(self.shape) if type.layout is None else layout.strides
        for size, have, want in zip(self.shape, self.strides, wanted, strict=True):
            if size != 1 and want not in (DYNAMIC, have):
                return f"strides {list(self.strides)}"
        return None

    def checked_as(self, type: Type) -> Buffer:
        """This view; a fault if `type` says something untrue of it."""
        check_shape(self.shape, type)
        if mismatch := self.layout_mismatch(type):
            raise Fault(f"has a buffer with {mismatch} where the type is '{type}'")
        return self

    def view_of(self, per_byte: Array) -> Array:
        """The part of an array with an entry for each byte of the arena that this view covers.

        The last axis runs over the bytes of one element.
        """
        size, unit = self.itemsize, per_byte.itemsize
        if 0 in self.shape:
            return np.empty((*self.shape, size), per_byte.dtype)
        strides = [stride * unit for stride in self.geometry.byte_strides]
        start = (self.base + self.offset * size) * unit
        return np.ndarray((*self.shape, size), per_byte.dtype, per_byte, start, (*strides, unit))

    def is_same_view(self, other: Buffer) -> bool:
        """Whether equal indices give the same bytes in both."""
        return (
            (self.arena, self.element, self.shape) == (other.arena, other.element, other.shape)
            and self.byte_range == other.byte_range
            and self.geometry.byte_strides == other.geometry.byte_strides
        )

    def overlaps(self, other: Buffer) -> bool:
        if self.arena is not other.arena:
            return False
        mine, theirs = self.byte_range, other.byte_range
        if mine.start >= theirs.stop or theirs.start >= mine.stop:
            return False
        # A view may lie outside its arena, as long as nothing accesses it.
        if min(mine.start, theirs.start) < 0 or max(mine.stop, theirs.stop) > self.arena.bytes.size:
            return True
        whole = self.arena.bytes
        return bool(np.shares_memory(self.view_of(whole), other.view_of(whole)))

    def announce(self, is_write: bool) -> None:
        """Check that the whole view may be read or written now."""
        arena, touched = self.arena, self.byte_range
        if not touched:
            return
        if arena.ended_by is not None:
            end = "the end of its scope" if arena.owner is Owner.STACK else "it was freed"
            raise arena.explain_end(Fault(f"{_verb(is_write)} a buffer after {end}"))
        if touched.start < 0 or touched.stop > arena.bytes.size:
            raise Fault(
                f"is out of bounds: it {_verb(is_write)} bytes {touched.start} to "
                f"{touched.stop - 1} of an allocation of {arena.bytes.size} bytes"
            )
        if is_write and arena.is_constant:
            raise Fault("writes to a constant")
        if arena.race and not is_write:
            raise arena.race
        memory = arena.memory
        for watcher in memory.watchers:
            watcher.on_access(self, is_write, memory.op)

    def _plain_element(self, indices: Sequence[int]) -> Array | None:
        """A view of a defined element, if that is all that an access to it needs."""
        arena, dtype = self.arena, self.geometry.dtype
        if arena.memory.watchers or arena.ended_by or arena.race:
            return None
        if dtype is None or arena.error is not None:
            return None
        position = self.offset
        for index, size, stride in zip(indices, self.shape, self.strides, strict=True):
            if not 0 <= index < size:
                return None
            position += index * stride
        start = self.base + position * dtype.itemsize
        end = start + dtype.itemsize
        if start < 0 or end > arena.bytes.size:
            return None
        if arena.undefined is not None and arena.undefined.find(1, start, end) >= 0:
            return None
        return np.ndarray((), dtype, arena.bytes, start)

    def load(self, indices: Sequence[int]) -> Data:
        plain = self._plain_element(indices)
        return self.at(indices).read() if plain is None else Data(plain.copy())

    def store(self, indices: Sequence[int], data: Data) -> None:
        plain = self._plain_element(indices)
        is_marked = data.undefined is not None or data.error is not None
        if plain is None or is_marked or self.arena.is_constant:
            self.at(indices).write(data)
        else:
            plain[()], self.arena.is_written = data.array, True

    def read(self) -> Data:
        view = self.of_scalars()
        view.announce(is_write=False)
        self.arena.memory.check_room(view.geometry.total_bytes)
        plain = view._plain_elements()
        if plain is None or view._may_be_undefined():
            return view._decoded()
        return Data(plain.copy())

    def _without_padding(self, per_byte: Array) -> Array:
        return self.view_of(per_byte)[..., : elements.value_bytes(self.element)]

    def _plain_elements(self) -> Array | None:
        """A numpy view of the elements, if they need no decoding and carry no errors."""
        arena, array = self.arena, self._array
        # An arena that grows gets new bytes.
        if array is None or array.base is not arena.bytes:
            touched, (low, _, _, strides, dtype) = self.byte_range, self.geometry
            if dtype is None or not touched:
                return None
            start = touched.start - low
            array = self._array = np.ndarray(self.shape, dtype, arena.bytes, start, strides)
        return array if arena.error is None else None

    def _may_be_undefined(self) -> bool:
        marks, touched = self.arena.undefined, self.byte_range
        return marks is not None and (
            len(touched) > _MOST_BYTES_SCANNED or marks.find(1, touched.start, touched.stop) >= 0
        )

    def _marks(self) -> Array | None:
        """A view of its part of `Arena.undefined`."""
        marks = self.arena.undefined
        return None if marks is None else self._without_padding(np.frombuffer(marks, np.uint8))

    def _decoded(self) -> Data:
        arena, element = self.arena, self.element
        raw, marks = self._without_padding(arena.bytes).copy(), self._marks()
        error = None if arena.error is None else self._without_padding(arena.error).max(axis=-1)
        if isinstance(element, ir.VectorType):
            error = None if error is None else error[..., None]
            raw = elements.split_lanes(raw, element)
            marks = None if marks is None else elements.split_lanes(marks * 255, element)
            element = element.element
        array = elements.from_bytes(raw, element)
        undefined = marks.any(axis=-1) if marks is not None and marks.any() else None
        return Data(array, undefined, error)

    def write(self, data: Data) -> None:
        """Store data of the view's shape, or a scalar in every element."""
        view, arena = self.of_scalars(), self.arena
        view.announce(is_write=True)
        arena.is_written = True
        plain = view._plain_elements()
        if plain is not None and data.undefined is None and plain.dtype == data.array.dtype:
            plain[...], marks = data.array, None
        else:
            raw, marks = _encoded(data, view.element)
            view._without_padding(arena.bytes)[...] = raw
        if marks is not None:
            view.mark_undefined(marks)
        elif view._may_be_undefined():
            view._mark_defined()
        if arena.error is None and data.error is not None:
            arena.error = np.zeros(arena.bytes.size)
        if arena.error is not None:
            # Packed lanes share bytes, and so a row has the error of its worst lane.
            is_row = isinstance(view.element, ir.VectorType) and data.shape
            error = data.bound.max(axis=-1) if is_row else data.bound
            view._without_padding(arena.error)[...] = np.asarray(error)[..., None]

    def mark_undefined(self, marks: Array | bool = True) -> None:
        arena = self.arena
        arena.undefined = arena.undefined or bytearray(arena.bytes.size)
        self.of_scalars()._without_padding(np.frombuffer(arena.undefined, np.uint8))[...] = marks

    def _mark_defined(self) -> None:
        size = math.prod(self.shape) * elements.value_bytes(self.element)
        if size == self.arena.bytes.size and self.is_dense:
            self.arena.undefined = None
        elif (marks := self._marks()) is not None:
            marks[...] = 0


def _verb(is_write: bool) -> str:
    return "writes" if is_write else "reads"


def _encoded(data: Data, element: Type) -> tuple[Array, Array | None]:
    """The bytes of scalars or rows along a last axis, and which of them are undefined."""
    if not isinstance(element, ir.VectorType):
        raw = elements.to_bytes(data.array, element)[..., : elements.value_bytes(element)]
        return raw, None if data.undefined is None else data.undefined[..., None]
    if not data.shape:
        data = data.broadcast(element.shape)
    lanes, marks = _encoded(data, element.element)
    if marks is not None:
        bits = np.broadcast_to(marks * np.uint8(255), lanes.shape)
        marks = elements.join_lanes(bits, element) != 0
    return elements.join_lanes(lanes, element), marks
