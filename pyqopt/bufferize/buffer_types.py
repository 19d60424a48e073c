"""Which memref type each tensor will get: its layout and memory space."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from pyqopt import ir
from pyqopt.bufferize.options import IDENTITY_LAYOUT
from pyqopt.ir import (
    AnyMemRefType,
    Attribute,
    Diagnostic,
    MemRefType,
    Op,
    StridedLayout,
    Type,
    UnrankedMemRefType,
    Value,
)
from pyqopt.ir.memref import is_memory_space

if TYPE_CHECKING:
    from pyqopt.bufferize.state import State


def dense_type(shaped: Type, space: Attribute | None) -> AnyMemRefType:
    """The memref type with this shape and the identity layout."""
    assert isinstance(shaped, ir.ContainerType)
    if isinstance(shaped, ir.ShapedType):
        return MemRefType(shaped.shape, shaped.element, None, space)
    return UnrankedMemRefType(shaped.element, space)


def _space_name(buffer: AnyMemRefType) -> str | None:
    return buffer.space.name if isinstance(buffer.space, ir.DialectAttr) else None


def is_in_binding(buffer: AnyMemRefType) -> bool:
    """Whether its space is only a label on memory that IREE's runtime binds to a kernel."""
    return _space_name(buffer) == "hal.descriptor_type"


def _is_bound(buffer: AnyMemRefType) -> bool:
    """Whether it is a binding, as it is or behind AMD's buffer descriptors."""
    return is_in_binding(buffer) or _space_name(buffer) == "amdgpu.address_space"


def dense_type_in(op: Op, shaped: Type, space: Attribute | None) -> AnyMemRefType:
    """Like `dense_type`, where `op` names the space with an attribute that may be of any kind."""
    if space is not None and not is_memory_space(space):
        raise op.error(f"cannot be bufferized: {space} is not a memory space")
    return dense_type(shaped, space)


def dynamic_type(shaped: Type, space: Attribute | None) -> AnyMemRefType:
    """The memref type with this shape that any strided buffer can be cast to."""
    if not isinstance(shaped, ir.ShapedType):
        return dense_type(shaped, space)
    layout = StridedLayout.fully_dynamic(len(shaped.shape))
    return MemRefType(shaped.shape, shaped.element, layout, space)


def tensor_type(buffer: ir.ContainerType) -> ir.AnyTensorType:
    if isinstance(buffer, ir.ShapedType):
        return ir.TensorType(buffer.shape, buffer.element)
    return ir.UnrankedTensorType(buffer.element)


def reshaped_like(tensor: Type, buffer: AnyMemRefType) -> AnyMemRefType:
    """The type of `buffer` after a cast to the tensor's more or less static shape."""
    if isinstance(tensor, ir.TensorType) and isinstance(buffer, MemRefType):
        return buffer.with_shape(tensor.shape)
    return dynamic_type(tensor, buffer.space)


def converted_type(conversion: str, tensor: Type, space: Attribute | None) -> AnyMemRefType:
    return (dense_type if conversion == IDENTITY_LAYOUT else dynamic_type)(tensor, space)


def common_type(types: Sequence[AnyMemRefType], clash: Callable[[], Diagnostic]) -> AnyMemRefType:
    """A type that the buffers can be cast to. `clash` is the error if memory spaces differ."""
    first = types[0]
    if all(type is first for type in types):
        return first
    if all(type.space is first.space for type in types):
        return dynamic_type(first, first.space)
    if not all(type.space is None or _is_bound(type) for type in types):
        raise clash()
    plain = [type.with_space(None) for type in types]
    return common_type(plain, clash)


class BufferTypes:
    """The buffer type of each tensor, during the analysis or with the IR half rewritten."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.known: dict[Value, AnyMemRefType] = {}

    def of(self, value: Value) -> AnyMemRefType:
        """The type of a tensor's buffer; for a memref, its own."""
        if isinstance(value.type, AnyMemRefType):
            return value.type
        known = self.known
        if value not in known:
            for each in reversed(self._unknown_chain(value)):
                if each not in known:
                    known[each] = self._state.owner_rule(each).buffer_type(each)
        return known[value]

    def strided(self, value: Value, user: Op) -> MemRefType:
        """Like `of`, for an op that takes a view and so needs to know the strides."""
        type = self.of(value)
        if not isinstance(type, MemRefType) or type.strided is None:
            raise user.error(f"cannot take a view of '{type}', which has no strides")
        return type

    def _unknown_chain(self, value: Value) -> list[Value]:
        """`value` and the sources behind it, which are typed first to keep recursion flat."""
        chain = {value: None}
        while isinstance(op := value.owner, Op) and (rule := self._state.rule(op)).is_known:
            sources = rule.sources(value)
            value = sources[0].use.value if sources else value
            if value in chain or value in self.known or isinstance(value.type, AnyMemRefType):
                break
            chain[value] = None
        return list(chain)

    def default_space(self, tensor: Type) -> Attribute | None:
        if self._state.options.use_encoding_for_memory_space and isinstance(tensor, ir.TensorType):
            return tensor.encoding
        return None

    def space_for_copy(self, buffer: AnyMemRefType, op: Op) -> Attribute | None:
        """Where a copy goes that is made at `op`. A kernel cannot allocate in a binding."""
        choose = self._state.options.space_for_binding_copy
        if choose is not None and _is_bound(buffer):
            return choose(op)
        return None if is_in_binding(buffer) else buffer.space

    def _space_of_result(self, value: Value) -> Attribute | None:
        if self._state.options.must_infer_memory_space and value.op is not None:
            raise Diagnostic(value.loc, "could not infer memory space")
        return self.default_space(value.type)

    def fresh(self, value: Value) -> AnyMemRefType:
        """The type of a new buffer for `value`, in the default memory space."""
        return dense_type(value.type, self._space_of_result(value))

    def unknown(self, value: Value) -> AnyMemRefType:
        """The type of a buffer that comes from an op which stays on tensors."""
        conversion = self._state.options.unknown_type_conversion
        return converted_type(conversion, value.type, self._space_of_result(value))

    def settle(
        self, op: Op, incoming: Mapping[Value, Sequence[Value]], clash: Callable[[], Diagnostic]
    ) -> None:
        """Type block arguments of `op` that may depend on themselves, given what flows into them.

        The first value of each must not depend on that argument, or on any listed after it.
        """
        known = self.known
        incoming = {arg: values for arg, values in incoming.items() if arg not in known}
        size = len(known)
        for argument, values in incoming.items():
            known[argument] = self.of(values[0])
        while True:
            widened = {
                argument: common_type([known[argument], *map(self.of, values)], clash)
                for argument, values in incoming.items()
            }
            if all(known[argument] is type for argument, type in widened.items()):
                return
            learned = [known.popitem() for _ in range(len(known) - size)]
            known.update((value, type) for value, type in learned if not op.defines(value))
            size = len(known)
            known.update(widened)
