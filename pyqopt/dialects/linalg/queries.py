"""Recognises kinds of structured op by their maps and bodies, whether named or generic."""

from pyqopt import ir
from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.structured import PARALLEL, REDUCTION, Structured
from pyqopt.ir import AffineBinary, AffineConstant, AffineDim, AffineExpr, Op, Value

_SCALAR_HELPERS = frozenset(["tensor.extract", "linalg.yield", "linalg.index", "affine.apply"])
_SUMS_OF_PRODUCTS = {
    "arith.addf": "arith.mulf",
    "arith.addi": "arith.muli",
    "arith.ori": "arith.andi",
    "complex.add": "complex.mul",
}


def is_elementwise(op: Op) -> bool:
    """Whether it writes each element once, by scalar ops on inputs that are not sliced."""
    return (
        isinstance(op, Structured)
        and op.is_all_parallel
        and all(map.is_projected_permutation for map in op.indexing_maps)
        and all(map.is_permutation for map in op.indexing_maps[op.num_inputs :])
        and all(map(_is_scalar_op, op.body.block.ops))
    )


def _is_scalar_op(op: Op) -> bool:
    is_known = op.has(ir.Elementwise) or op.has(ir.ConstantLike) or op.name in _SCALAR_HELPERS
    return is_known and all(ir.bit_width(type) is not None for type in op.result_types)


def _before_casts(value: Value) -> Value:
    while (op := value.op) is not None and len(op.operands) == 1 and op.has(ir.Pure):
        value = op.operands[0]
    return value


def is_contraction(op: Op) -> bool:
    """Whether it is `out += a * b` with a reduction loop, as all matmuls are; casts aside."""
    if not (
        isinstance(op, Structured)
        and (op.num_inputs, len(op.operands)) == (2, 3)
        and not op.is_all_parallel
        and all(map.is_projected_permutation for map in op.indexing_maps)
    ):
        return False
    a, b, out = op.body.arguments
    total = _before_casts(op.yielded[0]).op
    if total is None or total.name not in _SUMS_OF_PRODUCTS:
        return False
    terms = [term for term in map(_before_casts, total.operands) if term is not out]
    product = terms[0].op if len(terms) == 1 else None
    return (
        product is not None
        and product.name == _SUMS_OF_PRODUCTS[total.name]
        and set(map(_before_casts, product.operands)) == {a, b}
    )


def _scaled_loop(term: AffineExpr) -> int | None:
    match term:
        case AffineDim(loop) | AffineBinary("*", AffineDim(loop), AffineConstant()):
            return loop
    return None


def is_convolution(op: Op) -> bool:
    """Whether its first input is read through a sliding window, as in convolution and pooling."""
    if not isinstance(op, Structured) or op.num_inputs < 2 or len(op.inits) != 1:
        return False
    written = op.indexing_maps[-1].used_dims
    kinds = tuple(PARALLEL if loop in written else REDUCTION for loop in range(op.num_loops))
    return op.iterator_types == kinds and convolution_fault(op.indexing_maps) is None


def convolution_fault(maps: Maps) -> str | None:
    """Why three or more maps are not those of an image, a window and an output."""
    image, window, *_, output = maps
    if not (window.is_projected_permutation and output.is_projected_permutation):
        return "expected output/filter indexing maps to be projected permutations"

    def slides(result: AffineExpr) -> bool:
        if not isinstance(result, AffineBinary) or result.kind != "+":
            return False
        loops = {_scaled_loop(result.lhs), _scaled_loop(result.rhs)}
        return bool(loops & (output.used_dims - window.used_dims) and loops & window.used_dims)

    sums = [result for result in image.results if not isinstance(result, AffineDim)]
    return (
        None if sums and all(map(slides, sums)) else "unexpected input index map for convolutions"
    )
