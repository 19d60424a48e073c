"""Lengthens the loops of a structured op by padding its operands, where that changes no result."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.analysis.effects import is_pure
from pyqopt.analysis.subscripts import is_independent, loops_in, subscripts_of, window_of
from pyqopt.dialects import arith, linalg, tensor, ub
from pyqopt.dialects.slices import Mixed, slice_fields
from pyqopt.ir import AffineConstant, AffineDim, AffineExpr, Value
from pyqopt.rewrite import Rewriter, shapes
from pyqopt.rewrite.affine import affine_apply
from pyqopt.semantics.linalg.tiling import StructuredTiling

_KEEPING_ZERO = (
    arith.ExtF,
    arith.ExtSI,
    arith.ExtUI,
    arith.SIToFP,
    arith.TruncF,
    arith.TruncI,
    arith.UIToFP,
)
_PRODUCT_OF_SUM = {arith.AddF: arith.MulF, arith.AddI: arith.MulI, arith.OrI: arith.AndI}


def paddable_loops(op: linalg.Structured) -> list[int]:
    """The loops whose extra iterations can neither trap nor reach a real element of a result."""
    if not (op.is_all_parallel or linalg.is_contraction(op) or linalg.is_convolution(op)):
        return []
    if 0 in op.static_loop_ranges:
        return []
    # A branch on arbitrary data may do anything.
    if not all(is_pure(inner) and not inner.regions for inner in op.body.block.ops):
        return []
    loops = range(op.num_loops)
    return [loop for loop in loops if is_independent(op, loop) or _only_adds_zeros(op, loop)]


def _only_adds_zeros(op: linalg.Structured, loop: int) -> bool:
    """Both factors must be padding, since zero times an infinity is not zero."""
    plain, maps = AffineDim(loop), op.indexing_maps
    return (
        _sums_products(op)
        and subscripts_of(op, loop) == [plain, plain]
        and plain in maps[0].results
        and plain in maps[1].results
    )


def _sums_products(op: linalg.Structured) -> bool:
    if (op.num_inputs, len(op.operands)) != (2, 3):
        return False
    *factors, accumulator = op.body.arguments
    total = op.yielded[0].op
    if total is None or type(total) not in _PRODUCT_OF_SUM:
        return False
    terms = [term for term in total.operands if term is not accumulator]
    product = _before_casts(terms[0]).op if len(terms) == 1 else None
    return (
        product is not None
        and isinstance(product, _PRODUCT_OF_SUM[type(total)])
        and set(map(_before_casts, product.operands)) == set(factors)
        and all(isinstance(each.type, ir.IntegerType | ir.FloatType) for each in factors)
    )


def _before_casts(value: Value) -> Value:
    while isinstance(value.owner, _KEEPING_ZERO):
        value = value.owner.operands[0]
    return value


def rounded_up(size: int, multiples: Sequence[int]) -> int:
    for multiple in multiples:
        size += -size % multiple
    return size


def pad_loops(
    rw: Rewriter, op: linalg.Structured, multiples: dict[int, list[int]]
) -> linalg.Structured:
    """Round each of these paddable loops up to its multiples, in turn; give the op that results.

    An operand that grows along a reduction is padded with zeros, and any other with `ub.poison`.
    """
    rw.before(op)
    growth: dict[int, Value | int] = {}
    for loop, each in multiples.items():
        size, padded = StructuredTiling(op).loop_range(rw, loop), _rounding(each)
        if amount := affine_apply(rw, padded - AffineDim(0), [size]):
            growth[loop] = amount
    if not growth:
        return op
    operands, inputs = list(op.operands), range(op.num_inputs)
    # As in Quidditch, an accumulator is padded before the inputs.
    for index in range(len(operands)) if op.is_all_parallel else [*op.init_indices, *inputs]:
        operands[index] = _padded(rw, op, index, growth)
    padded_op = rw.insert(op.clone_onto(operands))
    results = []
    for init, result in zip(op.inits, padded_op.results, strict=True):
        zeros, sizes = [0] * init.type.rank, shapes.sizes(rw, init)
        lists: dict[str, Mixed] = {"offsets": zeros, "sizes": sizes, "strides": [1] * len(zeros)}
        is_grown = init is not padded_op.tied_init(result).value
        results.append(
            rw.add(tensor.ExtractSlice(result, init.type, **slice_fields(**lists)))
            if is_grown
            else result
        )
    rw.replace(op, results)
    return padded_op


def _rounding(multiples: Sequence[int]) -> AffineExpr:
    size: AffineExpr = AffineDim(0)
    for multiple in multiples:
        size = size.ceildiv(multiple) * multiple
    return size


def _padded(
    rw: Rewriter, op: linalg.Structured, index: int, growth: dict[int, Value | int]
) -> Value:
    operand, subscripts = op.operands[index], op.indexing_maps[index].results
    grown = [loop for each in subscripts for loop in loops_in(each) if loop in growth]
    if not grown:
        return operand
    high = [_high_padding(rw, each, growth) for each in subscripts]
    element = ir.element_type(operand.type)
    if all(is_independent(op, loop) for loop in grown):
        filler = rw.add(ub.Poison(element))
    else:
        filler = rw.constant(ir.scalar_attr(0, element))
    return rw.add(tensor.Pad.build(operand, [0] * len(high), high, filler))


def _high_padding(
    rw: Rewriter, subscript: AffineExpr, growth: dict[int, Value | int]
) -> Value | int:
    window = window_of(subscript)
    total: AffineExpr = AffineConstant(0)
    amounts: list[Value | int] = []
    for loop, stride in window.strides if window else ():
        if loop in growth:
            total += AffineDim(len(amounts)) * stride
            amounts.append(growth[loop])
    return affine_apply(rw, total, amounts)
