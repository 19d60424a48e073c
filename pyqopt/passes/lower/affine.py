"""The `lower-affine` pass."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

from pyqopt import ir
from pyqopt.analysis.cyclic_values import refuse_cyclic_values
from pyqopt.dialects import affine, arith, memref, scf
from pyqopt.ir import AffineMap, Block, Op, Region, Value, op_class
from pyqopt.passes.lower.affine_arithmetic import delinearize, expand, expand_map, index, linearize
from pyqopt.passes.lower.affine_inputs import ops_feeding_affine_maps
from pyqopt.rewrite import Pass, PatternSet, Rewriter
from pyqopt.rewrite.folding import try_fold
from pyqopt.rewrite.legality import failed_to_legalize

_patterns = PatternSet()


class LowerAffine(Pass, name="lower-affine"):
    """Rewrite the affine dialect as scf, arith, memref and vector ops."""

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        refuse_cyclic_values(root)
        ops = [op for op in root.walk() if op.dialect == "affine" and op is not root]
        # Users go first, so that each op folds with the affine ops that feed it still there.
        for op in reversed(ops):
            _lower(op, rw)
        # As in mlir-opt, this also looks through the descriptors that an earlier lowering built.
        for op in root.walk():
            if op.dialect == "llvm" and (folded := try_fold(op)) and isinstance(folded[0], Value):
                rw.replace(op, folded[0])


class AffineExpandIndexOps(Pass, name="affine-expand-index-ops"):
    """Rewrite `affine.delinearize_index` and `affine.linearize_index` as arith ops.

    One stays if an affine op needs its result to be a valid dimension or symbol.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        refuse_cyclic_values(root)
        needed = ops_feeding_affine_maps(root)
        for op in root.walk():
            if isinstance(op, affine.DelinearizeIndex | affine.LinearizeIndex) and op not in needed:
                _lower(op, rw)


def _lower(op: Op, rw: Rewriter) -> None:
    for lower in _patterns.matching(op):
        rw.before(op)
        if folded := try_fold(op):
            rw.replace(op, rw.materialize(folded, op.result_types))
        else:
            lower(op, rw)


def _extremum(rw: Rewriter, kind: type[Op], map: AffineMap, operands: Sequence[Value]) -> Value:
    return reduce(lambda a, b: rw.add(kind(a, b)), expand_map(rw, map, operands))


@_patterns.on(affine.Apply)
def _lower_apply(op: affine.Apply, rw: Rewriter) -> None:
    rw.replace(op, expand_map(rw, op.map, op.operands))


@_patterns.on(affine.Min, affine.Max)
def _lower_extremum(op: affine.Extremum, rw: Rewriter) -> None:
    kind = arith.MinSI if isinstance(op, affine.Min) else arith.MaxSI
    rw.replace(op, _extremum(rw, kind, op.map, op.operands))


def _inner_basis(op: affine.DelinearizeIndex | affine.LinearizeIndex) -> list[Value | int]:
    return [size for size in op.padded_basis[1:] if size is not None]


@_patterns.on(affine.DelinearizeIndex)
def _lower_delinearize(op: affine.DelinearizeIndex, rw: Rewriter) -> None:
    rw.replace(op, delinearize(rw, op.linear_index, _inner_basis(op)))


@_patterns.on(affine.LinearizeIndex)
def _lower_linearize(op: affine.LinearizeIndex, rw: Rewriter) -> None:
    rw.replace(op, linearize(rw, op.multi_index, _inner_basis(op)))


# Memory.

_ACCESSES: dict[type[Op], str] = {
    affine.Load: "memref.load",
    affine.Store: "memref.store",
    affine.Prefetch: "memref.prefetch",
    affine.VectorLoad: "vector.load",
    affine.VectorStore: "vector.store",
}


@_patterns.on(*_ACCESSES)
def _lower_access(op: affine.Access, rw: Rewriter) -> None:
    """The counterpart has the same operands, with the map's results for the map's operands."""
    leading = op.operands[: len(op.operands) - len(op.indices)]
    operands = leading + expand_map(rw, op.map, op.indices)
    hints = {key: value for key, value in op.properties.items() if key != "map"}
    lowered = op_class(_ACCESSES[type(op)]).create(operands, op.result_types, hints)
    if lowered.dialect == "vector":
        # These ask more of the memref than the affine ops do.
        try:
            lowered.verify()
        except ir.Diagnostic as error:
            raise failed_to_legalize(op, error.message) from None
    rw.replace(op, lowered)


@_patterns.on(affine.DmaStart, affine.DmaWait)
def _lower_dma(op: affine.DmaStart | affine.DmaWait, rw: Rewriter) -> None:
    *ends, tag = [[each.memref, *expand_map(rw, each.map, each.indices)] for each in op.places]
    count, *strides = op.counts
    if isinstance(op, affine.DmaWait):
        rw.replace(op, memref.DmaWait.create([*tag, count]))
    else:
        rw.replace(op, memref.DmaStart([*ends[0], *ends[1], count, *tag, *strides]))


# Control flow.


def _as_scf(region: Region, rw: Rewriter) -> Region:
    for block in region.blocks:
        rw.replace(block.terminator, scf.Yield(block.terminator.operands))
    return region.take()


@_patterns.on(affine.For)
def _lower_for(op: affine.For, rw: Rewriter) -> None:
    lower = _extremum(rw, arith.MaxSI, op.lower_bound_map, op.lower_bound_operands)
    upper = _extremum(rw, arith.MinSI, op.upper_bound_map, op.upper_bound_operands)
    step = index(rw, op.step)
    rw.replace(op, scf.For(lower, upper, step, op.inits, op.result_types, _as_scf(op.body, rw)))


@_patterns.on(affine.If)
def _lower_if(op: affine.If, rw: Rewriter) -> None:
    constraints, zero = op.condition, index(rw, 0)
    holds = None
    for expr, is_equality in zip(constraints.constraints, constraints.is_equality, strict=True):
        side = expand(rw, expr, op.operands, constraints.num_dims)
        test = rw.add(arith.CmpI("eq" if is_equality else "sge", side, zero))
        holds = test if holds is None else rw.add(arith.AndI(holds, test))
    arms = _as_scf(op.then_region, rw), _as_scf(op.else_region, rw)
    rw.replace(op, scf.If(holds or rw.constant(ir.TRUE), op.result_types, *arms))


_FLOAT_REDUCTIONS: dict[str, tuple[type[Op], float]] = {
    "addf": (arith.AddF, 0.0),
    "mulf": (arith.MulF, 1.0),
    "maximumf": (arith.MaximumF, -math.inf),
    "minimumf": (arith.MinimumF, math.inf),
    "maxnumf": (arith.MaxNumF, math.nan),
    "minnumf": (arith.MinNumF, math.nan),
}
"""The op of each kind, and its identity."""

_INTEGER_REDUCTIONS: dict[str, tuple[type[Op], int]] = {
    "addi": (arith.AddI, 0),
    "muli": (arith.MulI, 1),
    "andi": (arith.AndI, -1),
    "ori": (arith.OrI, 0),
    "xori": (arith.XOrI, 0),
}


def _reduction(op: Op, kind: str, type: ir.Type) -> tuple[Callable[..., Op], ir.TypedAttr]:
    if kind in _FLOAT_REDUCTIONS and isinstance(type, ir.FloatType):
        combine, number = _FLOAT_REDUCTIONS[kind]
        return combine, ir.FloatAttr.of(number, type)
    if kind in _INTEGER_REDUCTIONS and isinstance(type, ir.IntegerType) and not type.signedness:
        combine, integer = _INTEGER_REDUCTIONS[kind]
        return combine, ir.IntegerAttr(integer, type)
    raise failed_to_legalize(op, f"arith has no op that reduces '{type}' by \"{kind}\"")


@_patterns.on(affine.Parallel)
def _lower_parallel(op: affine.Parallel, rw: Rewriter) -> None:
    if min(op.steps, default=1) < 1:
        raise failed_to_legalize(op, "its steps must be positive")
    kinds = [_reduction(op, *each) for each in zip(op.reductions, op.result_types, strict=True)]
    lowers, uppers = [], []
    for lower, upper in zip(op.lower_bound_maps, op.upper_bound_maps, strict=True):
        lowers.append(_extremum(rw, arith.MaxSI, lower, op.lower_bounds_operands))
        uppers.append(_extremum(rw, arith.MinSI, upper, op.upper_bounds_operands))
    steps = [index(rw, step) for step in op.steps]
    if not steps:
        # With no ranges the body runs once, and an `scf.parallel` needs one.
        lowers, uppers, steps = ([index(rw, number)] for number in (0, 1, 1))
        op.body.block.add_argument(ir.INDEX, op.loc)
    inits = [rw.constant(identity) for _, identity in kinds]
    regions = []
    for combine, identity in kinds:
        block = Block([identity.type] * 2)
        block.insert(combined := combine(*block.arguments))
        block.insert(scf.ReduceReturn(combined.results[0]))
        regions.append(Region(block))
    end = op.body.block.terminator
    rw.replace(end, scf.Reduce(end.operands, regions))
    rw.replace(op, scf.Parallel(lowers, uppers, steps, inits, op.result_types, op.body.take()))
