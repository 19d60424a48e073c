"""Loads, stores, atomic updates, copies and hints."""

from itertools import combinations
from typing import Any

from pyqopt import ir
from pyqopt.dialects import llvm, memref
from pyqopt.ir import AnyMemRefType, MemRefType, Op, Value
from pyqopt.passes.lower.branching import can_branch_in
from pyqopt.passes.lower.llvm.base import LLVMConversion
from pyqopt.passes.lower.llvm.converter import LLVMConverter
from pyqopt.passes.lower.llvm.descriptor import Descriptor
from pyqopt.rewrite.legality import failed_to_legalize

_ATOMIC_OPERATIONS = {
    "addf": "fadd",
    "addi": "add",
    "andi": "_and",
    "assign": "xchg",
    "maximumf": "fmaximum",
    "maxnumf": "fmax",
    "maxs": "max",
    "maxu": "umax",
    "minimumf": "fminimum",
    "minnumf": "fmin",
    "mins": "min",
    "minu": "umin",
    "ori": "_or",
    "xori": "_xor",
}
"""LLVM has no atomic product, so that stays, as it does in mlir-opt."""

conversion = LLVMConversion()


def _address(op: Any, rw: LLVMConverter, in_bounds: bool = False) -> Value:
    return Descriptor.of(rw, op.memref).element_pointer(rw[op.indices], in_bounds=in_bounds)


def _copy_hints(old: memref.Load | memref.Store, new: Op) -> None:
    if old.alignment:
        new.properties["alignment"] = old.properties["alignment"]
    if old.nontemporal:
        new.properties["nontemporal"] = ir.UnitAttr()


@conversion.on(memref.Load)
def lower_load(op: memref.Load, rw: LLVMConverter) -> None:
    value = rw.load(_address(op, rw, in_bounds=True), rw.type(op.result))
    assert value.op is not None
    _copy_hints(op, value.op)
    rw.replace(op, value)


@conversion.on(memref.Store)
def lower_store(op: memref.Store, rw: LLVMConverter) -> None:
    _copy_hints(op, rw.store(rw[op.value], _address(op, rw, in_bounds=True)))
    rw.erase(op)


@conversion.on(memref.Prefetch)
def lower_prefetch(op: memref.Prefetch, rw: LLVMConverter) -> None:
    hints = int(op.is_write), op.locality_hint, int(op.is_data_cache)
    rw.replace(op, llvm.Prefetch(_address(op, rw), *hints))


@conversion.on(memref.AtomicRMW)
def lower_atomic_rmw(op: memref.AtomicRMW, rw: LLVMConverter) -> None:
    if operation := _ATOMIC_OPERATIONS.get(op.kind):
        type = rw.type(op.result)
        if isinstance(type, ir.IntegerType) and type.width not in (8, 16, 32, 64):
            raise failed_to_legalize(op, f"LLVM has no atomic update of '{type}'")
        rw.replace(op, llvm.AtomicRMW(operation, _address(op, rw), rw[op.value], "acq_rel"))


@conversion.on(memref.GenericAtomicRMW)
def lower_generic_atomic_rmw(op: memref.GenericAtomicRMW, rw: LLVMConverter) -> None:
    """A loop that runs the body until the element has not changed meanwhile."""
    if not can_branch_in(op.block.region):
        return
    type, address = rw.type(op.result), _address(op, rw)
    first = rw.load(address, type)
    head, rest, loop = op.block, rw.split_block(op), op.body.block
    op.body.remove_block(loop)
    head.region.add_block(loop, head.region.blocks.index(rest))
    rw.convert_arguments(loop)
    rw.at_end(head)
    rw.insert(llvm.Br(loop, [first]))

    # LLVM compares and exchanges only integers and pointers.
    def as_type(value: Value, wanted: ir.Type) -> Value:
        return value if value.type is wanted else rw.add(llvm.Bitcast(value, wanted))

    leave, bits = loop.terminator, ir.IntegerType(ir.bit_width(type) or 0)
    rw.before(leave)
    old, new = as_type(loop.arguments[0], bits), as_type(rw[leave.operands[0]], bits)
    outcome = rw.add(llvm.AtomicCmpXchg(address, old, new, "acq_rel", "monotonic"))
    found = as_type(rw.extract_value(outcome, 0), type)
    rw.replace(leave, llvm.CondBr(rw.extract_value(outcome, 1), rest, (), loop, [found]))
    rw.replace(op, found)


@conversion.on(memref.Copy)
def lower_copy(op: memref.Copy, rw: LLVMConverter) -> None:
    source, target = Descriptor.of(rw, op.source), Descriptor.of(rw, op.target)
    if _is_one_block(source.type) and _is_one_block(target.type):
        _copy_bytes(rw, source, target)
    else:
        _call_memref_copy(rw, source, target)
    rw.erase(op)


def _is_one_block(type: AnyMemRefType) -> bool:
    """As in MLIR, a type with a layout must also have a static shape that is not empty."""
    if not isinstance(type, MemRefType):
        return False
    return memref.is_contiguous(type) and (type.layout is None or bool(type.num_elements))


def _copy_bytes(rw: LLVMConverter, source: Descriptor, target: Descriptor) -> None:
    element, count = rw.type(source.type.element), rw.index_value(1)
    for dim in range(source.type.rank):
        count = rw.mul(count, source.size(dim))
    size = rw.mul(count, rw.size_of(element))
    start, end = (rw.gep(each.aligned(), element, [each.offset()]) for each in (source, target))
    rw.memcpy(end, start, size)


def _call_memref_copy(rw: LLVMConverter, source: Descriptor, target: Descriptor) -> None:
    saved = rw.add(llvm.StackSave())
    unranked = [
        each.without_rank(rw.integer(each.type.rank, rw.types.index))
        if each.is_ranked
        else each.value
        for each in (source, target)
    ]
    one = rw.index_value(1)
    pointers = [rw.spill(each, one) for each in unranked]
    rw.call_runtime("memrefCopy", [rw.size_of(rw.type(source.type.element)), *pointers])
    rw.insert(llvm.StackRestore(saved))


@conversion.on(memref.AssumeAlignment, memref.AssumeAlignmentInPlace)
def lower_assume_alignment(op: memref.AssumeAlignment, rw: LLVMConverter) -> None:
    descriptor = Descriptor.of(rw, op.memref)
    start, true = descriptor.buffer_pointer(), rw.integer(1, ir.I1)
    _assume(rw, true, "align", [start, rw.index_value(op.alignment)])
    rw.replace(op, [descriptor.value for _ in op.results])


@conversion.on(memref.DistinctObjects)
def lower_distinct_objects(op: memref.DistinctObjects, rw: LLVMConverter) -> None:
    if len(op.operands) > 1:
        starts = [Descriptor.of(rw, each).buffer_pointer() for each in op.operands]
        true = rw.integer(1, ir.I1)
        for pair in combinations(starts, 2):
            _assume(rw, true, "separate_storage", list(pair))
    rw.replace(op, rw[op.operands])


def _assume(rw: LLVMConverter, true: Value, tag: str, operands: list[Value]) -> None:
    sizes, tags = (len(operands),), (tag,)
    rw.insert(
        llvm.Assume(true, bundle_operands=operands, op_bundle_sizes=sizes, op_bundle_tags=tags)
    )
