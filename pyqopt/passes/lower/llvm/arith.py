"""The `convert-arith-to-llvm` pass."""

from pyqopt import ir
from pyqopt.dialects import arith, llvm
from pyqopt.ir import Type, Value
from pyqopt.passes.lower.arith_expand import divisions
from pyqopt.passes.lower.llvm.base import IndexedToLLVM, LLVMConversion
from pyqopt.passes.lower.llvm.converter import LLVMConverter
from pyqopt.passes.lower.llvm.elementwise import (
    computes_on_opaque_floats,
    lower_to,
    replace_by_rows,
    resize,
    row_by_row,
    splat,
)

_ROUNDING_MODES = {
    "to_nearest_even": "tonearest",
    "downward": "downward",
    "upward": "upward",
    "toward_zero": "towardzero",
    "to_nearest_away": "tonearestaway",
}

# As in mlir-opt, so that a pipeline needs no pass for a dialect whose ops all fold away.
conversion = LLVMConversion(folded_dialects=lambda name: name not in ("builtin", "llvm"))
conversion.patterns += divisions
row_by_row(
    conversion,
    {
        arith.AddI: llvm.Add,
        arith.SubI: llvm.Sub,
        arith.MulI: llvm.Mul,
        arith.DivSI: llvm.SDiv,
        arith.DivUI: llvm.UDiv,
        arith.RemSI: llvm.SRem,
        arith.RemUI: llvm.URem,
        arith.AndI: llvm.And,
        arith.OrI: llvm.Or,
        arith.XOrI: llvm.XOr,
        arith.ShLI: llvm.Shl,
        arith.ShRSI: llvm.AShr,
        arith.ShRUI: llvm.LShr,
        arith.MaxSI: llvm.SMax,
        arith.MaxUI: llvm.UMax,
        arith.MinSI: llvm.SMin,
        arith.MinUI: llvm.UMin,
        arith.AddF: llvm.FAdd,
        arith.SubF: llvm.FSub,
        arith.MulF: llvm.FMul,
        arith.DivF: llvm.FDiv,
        arith.RemF: llvm.FRem,
        arith.NegF: llvm.FNeg,
        arith.MaximumF: llvm.Maximum,
        arith.MinimumF: llvm.Minimum,
        arith.MaxNumF: llvm.MaxNum,
        arith.MinNumF: llvm.MinNum,
        arith.CmpI: llvm.ICmp,
        arith.CmpF: llvm.FCmp,
        arith.ExtSI: llvm.SExt,
        arith.ExtUI: llvm.ZExt,
        arith.TruncI: llvm.Trunc,
        arith.ExtF: llvm.FPExt,
        arith.SIToFP: llvm.SIToFP,
        arith.UIToFP: llvm.UIToFP,
        arith.FPToSI: llvm.FPToSI,
        arith.FPToUI: llvm.FPToUI,
    },
)


@conversion.on(arith.Constant)
def lower_constant(op: arith.Constant, rw: LLVMConverter) -> None:
    if isinstance(op.result.type, ir.AnyMemRefType):
        raise op.error("of a memref has no LLVM constant; use a 'memref.global'")
    new = llvm.Constant.create((), [rw.type(op.result)], op.properties)
    rw.replace(op, new.with_attributes(op.attributes))


@conversion.on(arith.Select)
def lower_select(op: arith.Select, rw: LLVMConverter) -> None:
    lower_to(llvm.Select, op, rw)


@conversion.on(arith.Bitcast)
def lower_bitcast(op: arith.Bitcast, rw: LLVMConverter) -> None:
    """Memrefs, and floats that are held in integers, need no instruction."""
    if rw.type(op.source) is rw.type(op.result):
        rw.replace(op, rw[op.source])
    else:
        lower_to(llvm.Bitcast, op, rw)


@conversion.on(arith.IndexCast, arith.IndexCastUI)
def lower_index_cast(op: arith.IndexConversion, rw: LLVMConverter) -> None:
    if not isinstance(op.source.type, ir.AnyMemRefType):
        resize(op, rw, llvm.SExt if isinstance(op, arith.IndexCast) else llvm.ZExt)


@conversion.on(arith.TruncF)
def lower_truncf(op: arith.TruncF, rw: LLVMConverter) -> None:
    if computes_on_opaque_floats(op):
        return
    if op.roundingmode is None:
        lower_to(llvm.FPTrunc, op, rw)
        return
    mode = _ROUNDING_MODES[op.roundingmode]

    def build(operands: list[Value], types: list[Type]) -> list[Value]:
        return [rw.add(llvm.ConstrainedFPTrunc(operands[0], types[0], mode, "ignore"))]

    replace_by_rows(op, rw, build)


@conversion.on(arith.AddUIExtended)
def lower_addui_extended(op: arith.AddUIExtended, rw: LLVMConverter) -> None:
    def build(operands: list[Value], types: list[Type]) -> list[Value]:
        both = rw.add(llvm.UAddWithOverflow.create(operands, [llvm.StructType(tuple(types))]))
        return [rw.extract_value(both, 0), rw.extract_value(both, 1)]

    replace_by_rows(op, rw, build)


@conversion.on(arith.MulSIExtended, arith.MulUIExtended)
def lower_mul_extended(op: arith.MulExtended, rw: LLVMConverter) -> None:
    """A product at twice the width, cut in two."""
    extend = llvm.SExt if isinstance(op, arith.MulSIExtended) else llvm.ZExt

    def build(operands: list[Value], types: list[Type]) -> list[Value]:
        width = ir.bit_width(ir.element_type(types[0])) or 0
        if not width:
            return operands
        wide = ir.with_element_type(types[0], ir.IntegerType(2 * width))
        product = rw.mul(rw.add(extend(operands[0], wide)), rw.add(extend(operands[1], wide)))
        low = rw.add(llvm.Trunc(product, types[0]))
        shifted = rw.add(llvm.LShr(product, splat(rw, width, wide)))
        return [low, rw.add(llvm.Trunc(shifted, types[0]))]

    replace_by_rows(op, rw, build)


class ConvertArithToLLVM(IndexedToLLVM, name="convert-arith-to-llvm"):
    """Lower arith ops on scalars and vectors to the llvm dialect.

    Ops on tensors stay, and so does arithmetic on floats that LLVM lacks, such as `f8E4M3FN`.
    """

    conversion = conversion
