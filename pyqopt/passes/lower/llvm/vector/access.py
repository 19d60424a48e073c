"""Lowering the ops that move one row of a vector to or from a memref."""

from typing import Any, cast

from pyqopt import ir
from pyqopt.dialects import llvm, vector
from pyqopt.ir import DYNAMIC, Value, VectorType
from pyqopt.passes.lower.llvm.base import LLVMConversion
from pyqopt.passes.lower.llvm.converter import LLVMConverter
from pyqopt.passes.lower.llvm.descriptor import ALIGNED, ALLOCATED, OFFSET, Descriptor
from pyqopt.passes.lower.llvm.vector.options import VectorOptions
from pyqopt.passes.lower.llvm.vector.values import splat_row
from pyqopt.passes.lower.vector.transfers import has_contiguous_rows

conversion = LLVMConversion()

_Access = vector.Load | vector.Store | vector.MaskedRead | vector.MaskedWrite
_Indexed = vector.Gather | vector.Scatter


def _layout(rw: LLVMConverter, type: ir.Type) -> ir.DataLayout:
    """The size and alignment of a scalar or a vector. A scalable vector counts as vscale 1."""
    if isinstance(type, VectorType):
        type = VectorType(type.shape, type.element)
    layout = ir.data_layout(type, rw.types.index.width)
    assert layout is not None
    return layout


def _alignment(op: _Access | _Indexed, type: VectorType, rw: LLVMConverter) -> int:
    unit = type if rw.options(VectorOptions).use_vector_alignment else op.base.type.element
    return op.alignment or _layout(rw, unit).alignment


class _Row:
    """Where a vector lies in a memref, and the type that it has there.

    LLVM packs the lanes of a vector, while each element of a memref fills a power of two of bytes.
    So lanes of a type such as `i1` or `i24` are moved as wider integers.
    """

    def __init__(self, op: _Access, type: VectorType, rw: LLVMConverter) -> None:
        self.rw, self.alignment = rw, _alignment(op, type, rw)
        self.address = Descriptor.of(rw, op.base).element_pointer(rw[op.indices])
        self.type = cast(Any, rw.type(type))
        self.stored_type: Any = self.type
        if op.base.type.element is type.element and isinstance(self.type.element, ir.IntegerType):
            bits = 8 * _layout(rw, type.element).size
            self.stored_type = self.type.with_element(ir.IntegerType(bits))

    @classmethod
    def of(cls, op: _Access, type: VectorType, rw: LLVMConverter) -> "_Row | None":
        """None unless the lanes are next to each other."""
        base = op.base.type
        is_one = type.num_elements == 1 and not any(type.scalable)
        is_dense = has_contiguous_rows(base) and _can_pack(type.element)
        is_row = base.element is type.element and type.rank <= 1 and (is_one or is_dense)
        return cls(op, type, rw) if is_row or base.element is type else None

    def to_store(self, value: Value) -> Value:
        lanes, type = self.rw[value], self.stored_type
        return lanes if type is self.type else self.rw.add(llvm.ZExt(lanes, type))

    def loaded(self, load: ir.Op) -> Value:
        lanes = self.rw.add(load)
        return lanes if lanes.type is self.type else self.rw.add(llvm.Trunc(lanes, self.type))

    def hints(self, op: _Access, address_at: int) -> tuple[ir.DictionaryAttr, ...] | None:
        """The attributes of an intrinsic's three arguments, which state the op's alignment."""
        if op.alignment is None:
            return None
        aligned = {"llvm.align": ir.IntegerAttr(op.alignment, ir.I64)}
        return tuple(ir.DictionaryAttr(aligned if at == address_at else {}) for at in range(3))


def _can_pack(element: ir.Type) -> bool:
    """`f80` has padding in a memref, and no wider form."""
    return isinstance(element, ir.IntegerType) or ir.bit_width(element) != 80


@conversion.on(vector.Load)
def lower_load(op: vector.Load, rw: LLVMConverter) -> None:
    if row := _Row.of(op, op.result.type, rw):
        load = llvm.Load(row.address, row.stored_type, row.alignment, nontemporal=op.nontemporal)
        rw.replace(op, row.loaded(load))


@conversion.on(vector.Store)
def lower_store(op: vector.Store, rw: LLVMConverter) -> None:
    if row := _Row.of(op, op.value_to_store.type, rw):
        lanes = row.to_store(op.value_to_store)
        rw.replace(op, llvm.Store(lanes, row.address, row.alignment, nontemporal=op.nontemporal))


@conversion.on(vector.MaskedRead)
def lower_masked_read(op: vector.MaskedRead, rw: LLVMConverter) -> None:
    if row := _Row.of(op, op.result.type, rw):
        operands = row.address, op.mask, row.to_store(op.pass_thru)
        if isinstance(op, vector.ExpandLoad):
            load: ir.Op = llvm.MaskedExpandLoad(*operands, arg_attrs=row.hints(op, 0))
        else:
            load = llvm.MaskedLoad(*operands, row.stored_type, row.alignment)
        rw.replace(op, row.loaded(load))


@conversion.on(vector.MaskedWrite)
def lower_masked_write(op: vector.MaskedWrite, rw: LLVMConverter) -> None:
    if row := _Row.of(op, op.value_to_store.type, rw):
        operands = row.to_store(op.value_to_store), row.address, op.mask
        if isinstance(op, vector.CompressStore):
            rw.replace(op, llvm.MaskedCompressStore(*operands, arg_attrs=row.hints(op, 1)))
        else:
            rw.replace(op, llvm.MaskedStore(*operands, row.alignment))


def _addresses(op: _Indexed, rw: LLVMConverter) -> Value:
    """One for each lane. The indices count along the last dimension of the memref."""
    memref, steps = Descriptor.of(rw, op.base), rw[op.indices]
    start = memref.element_pointer(rw[op.offsets])
    if not has_contiguous_rows(memref.type):
        wide, stride = steps.type.with_element(rw.types.index), memref.layout.strides[-1]
        if wide is not steps.type:
            is_narrow = steps.type.element.width < rw.types.index.width
            steps = rw.add((llvm.SExt if is_narrow else llvm.Trunc)(steps, wide))
        step = memref.stride(memref.type.rank - 1) if stride == DYNAMIC else rw.index_value(stride)
        steps = rw.mul(steps, splat_row(rw, step, wide))
    element, type = rw.type(memref.type.element), steps.type.with_element(start.type)
    return rw.add(llvm.GEP.build(start, element, [steps], type=type))


def _is_one_row(op: _Indexed, type: VectorType) -> bool:
    """The verifier lets a scalable vector go with a fixed one, but LLVM does not."""
    return type.rank == 1 and type.scalable == op.indices.type.scalable == op.mask.type.scalable


@conversion.on(vector.Gather)
def lower_gather(op: vector.Gather, rw: LLVMConverter) -> None:
    type = op.result.type
    if _is_one_row(op, type) and not op.is_masked:
        operands = _addresses(op, rw), op.mask, rw[op.pass_thru]
        rw.replace(op, llvm.MaskedGather(*operands, rw.type(type), _alignment(op, type, rw)))


@conversion.on(vector.Scatter)
def lower_scatter(op: vector.Scatter, rw: LLVMConverter) -> None:
    type = op.value_to_store.type
    if _is_one_row(op, type):
        operands = rw[op.value_to_store], _addresses(op, rw), op.mask
        rw.replace(op, llvm.MaskedScatter(*operands, _alignment(op, type, rw)))


@conversion.on(vector.TypeCast)
def lower_type_cast(op: vector.TypeCast, rw: LLVMConverter) -> None:
    source, type = Descriptor.of(rw, op.memref), op.result.type
    result = Descriptor.poison(rw, type)
    result.set(source.allocated(), ALLOCATED)
    result.set(source.buffer_pointer(), ALIGNED)
    result.set(0, OFFSET)
    for dim, stride in enumerate(result.layout.strides):
        result.set_dim(dim, type.shape[dim], stride)
    rw.replace(op, result.value)
