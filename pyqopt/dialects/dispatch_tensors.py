"""IREE's dispatch tensors, which moved from the flow dialect to iree_tensor_ext.

Passes use the base classes here, and so serve both names.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyqopt import ir
from pyqopt.dialects.slices import SliceLike, dropped_dims
from pyqopt.ir import Attr, IndexType, Op, Operand, Operands, Result, TensorType, Value, field
from pyqopt.syntax import split_mixed, text_parser
from pyqopt.syntax.codecs import INTS


class DispatchTensor(NamedTuple):
    """What `!flow.dispatch.tensor<readonly:tensor<4xf32>>` says."""

    access: str
    """One of readonly, writeonly and readwrite."""
    tensor: TensorType


_decoded: dict[ir.Type, DispatchTensor | None] = {}


def dispatch_tensor(type: ir.Type) -> DispatchTensor | None:
    """The parts of a dispatch tensor type, in which a scalar counts as a tensor of rank 0."""
    if not isinstance(type, ir.DialectType) or not type.name.endswith(".dispatch.tensor"):
        return None
    if type not in _decoded:
        p = text_parser(type.body, type.aliases)
        try:
            p.expect("<")
            access = p.keyword("readonly", "writeonly", "readwrite")
            p.expect(":")
            bound = p.type()
            tensor = bound if isinstance(bound, TensorType) else TensorType((), bound)
            _decoded[type] = DispatchTensor(access, tensor)
        except ir.Diagnostic:
            _decoded[type] = None
    return _decoded[type]


def with_tensor(type: ir.Type, tensor: TensorType) -> ir.Type:
    """A dispatch tensor type like `type`, but of another tensor."""
    dispatch = dispatch_tensor(type)
    assert dispatch is not None and isinstance(type, ir.DialectType)
    return ir.DialectType(type.name, f"<{dispatch.access}:{tensor}>")


def verify_dynamic_dims(op: Op, type: ir.Type, dims: Sequence[Value]) -> None:
    """Check that `dims` has a value for each `?` in the type, if it has a shape."""
    dispatch = dispatch_tensor(type)
    shaped = type if dispatch is None else dispatch.tensor
    if isinstance(shaped, ir.ShapedType) and len(shaped.dynamic_dims) != len(dims):
        raise op.error(
            f"value set has {len(shaped.dynamic_dims)} dynamic dimensions but only "
            f"{len(dims)} dimension values are attached"
        )


_DISPATCH_TENSOR = ir.Constraint("a dispatch tensor", dispatch_tensor)
_SLICE = (
    "`,` `offsets` `=` mixed($offsets, $static_offsets) "
    "`,` `sizes` `=` mixed($sizes, $static_sizes) "
    "`,` `strides` `=` mixed($strides, $static_strides) attr-dict"
)


class TensorAccess(SliceLike):
    """The base of loads and stores."""

    @property
    def binding(self) -> Value:
        raise NotImplementedError

    @property
    def binding_dims(self) -> Sequence[Value]:
        raise NotImplementedError

    @property
    def tensor(self) -> Value[TensorType]:
        """What is loaded or stored."""
        raise NotImplementedError

    @property
    def bound_type(self) -> TensorType:
        """The type of the whole binding."""
        dispatch = dispatch_tensor(self.binding.type)
        assert dispatch is not None
        return dispatch.tensor

    @property
    def kept_dims(self) -> list[int] | None:
        """For each dimension of the tensor, that of the binding; None if the sizes do not fit."""
        sizes, shape = split_mixed(self.mixed_sizes)[1], self.tensor.type.shape
        dropped = [] if ir.compatible_extents(sizes, shape) else dropped_dims(sizes, shape)
        return None if dropped is None else [d for d in range(len(sizes)) if d not in dropped]

    def verify(self) -> None:
        verify_dynamic_dims(self, self.binding.type, self.binding_dims)
        self.verify_lists([self.bound_type.rank] * 3)
        if (element := self.tensor.type.element) is not self.bound_type.element:
            raise self.error(
                f"has elements of type '{element}', but its binding holds "
                f"'{self.bound_type.element}'"
            )


class TensorLoad(TensorAccess):
    """Reads a slice of a dispatch tensor."""

    source: Operand = field(_DISPATCH_TENSOR)
    source_dims: Operands[IndexType]
    result: Result[TensorType]
    offsets: Operands[IndexType]
    sizes: Operands[IndexType]
    strides: Operands[IndexType]
    static_offsets: Attr[tuple[int, ...]] = field(INTS)
    static_sizes: Attr[tuple[int, ...]] = field(INTS)
    static_strides: Attr[tuple[int, ...]] = field(INTS)
    syntax = f"$source {_SLICE} `:` type($source) (`{{` $source_dims^ `}}`)? `->` type($result)"

    @property
    def binding(self) -> Value:
        return self.source

    @property
    def binding_dims(self) -> Sequence[Value]:
        return self.source_dims

    @property
    def tensor(self) -> Value[TensorType]:
        return self.result


class TensorStore(TensorAccess):
    """Writes a slice of a dispatch tensor."""

    value: Operand[TensorType]
    target: Operand = field(_DISPATCH_TENSOR)
    target_dims: Operands[IndexType]
    offsets: Operands[IndexType]
    sizes: Operands[IndexType]
    strides: Operands[IndexType]
    static_offsets: Attr[tuple[int, ...]] = field(INTS)
    static_sizes: Attr[tuple[int, ...]] = field(INTS)
    static_strides: Attr[tuple[int, ...]] = field(INTS)
    syntax = (
        f"$value `,` $target {_SLICE} `:` type($value) `->` type($target) "
        "(`{` $target_dims^ `}`)?"
    )

    @property
    def binding(self) -> Value:
        return self.target

    @property
    def binding_dims(self) -> Sequence[Value]:
        return self.target_dims

    @property
    def tensor(self) -> Value[TensorType]:
        return self.value

    def load_class(self) -> type[TensorLoad]:
        """The load of the same dialect."""
        found = ir.op_class(self.name.replace("store", "load"))
        assert issubclass(found, TensorLoad)
        return found
