"""The memref ops that take any type of element. `view` does not, since it counts bytes."""

from pyqopt import ir
from pyqopt.dialects import memref
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.structural import keeps_form, pass_through, structural

structural.of(
    memref.Alloc,
    memref.Alloca,
    memref.AllocaScope,
    memref.Cast,
    memref.CollapseShape,
    memref.Copy,
    memref.Dealloc,
    memref.Dim,
    memref.ExpandShape,
    memref.Load,
    memref.MemorySpaceCast,
    memref.Rank,
    memref.Realloc,
    memref.Store,
    memref.SubView,
    memref.Transpose,
)(pass_through)


def _has_no_data(op: memref.Global) -> bool:
    """Only a pattern can say what the elements of an initial value become."""
    return op.initial_value in (None, ir.UNIT)


@structural.of(memref.Global)
def convert_global(op: memref.Global, rw: Converter) -> None:
    if op is not rw.root and _has_no_data(op) and keeps_form(op.type, rw.types):
        if rw.types.changes(op.type):
            op.properties["type"] = rw.type(op.type)
            rw.modified(op)


@structural.of(memref.GetGlobal)
def convert_get_global(op: memref.GetGlobal, rw: Converter) -> None:
    """It follows its global, which a conversion of one function does not reach."""
    if rw.types.changes(op.result.type) and (definition := op.resolve(rw.symbols)):
        if _has_no_data(definition) and rw.root.contains(definition):
            pass_through(op, rw)
