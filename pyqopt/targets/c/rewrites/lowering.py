"""From linalg, affine and the views of memref to the few ops that the writer knows."""

from __future__ import annotations

from pyqopt import ir
from pyqopt.analysis.effects import is_pure
from pyqopt.dialects import arith, linalg, math, memref, scf
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op, Value
from pyqopt.passes.buffers.realloc import ExpandRealloc
from pyqopt.passes.buffers.to_memref import ConvertBufferizationToMemRef
from pyqopt.passes.cleanup.inline import Inline
from pyqopt.passes.linalg.to_loops import LinalgToLoops
from pyqopt.passes.lower.affine import LowerAffine
from pyqopt.passes.lower.forall import forall_to_parallel, parallel_to_for
from pyqopt.passes.lower.memref_expand import MemRefExpand
from pyqopt.passes.lower.strided_metadata import ExpandStridedMetadata
from pyqopt.rewrite import Rewriter, shapes
from pyqopt.rewrite.greedy import erase_unreachable_blocks
from pyqopt.targets.c.marks import BUFFER, LAYER

_TAKE_ANY_RANK = (
    memref.Cast,
    memref.Copy,
    memref.Dealloc,
    memref.Dim,
    memref.Rank,
    memref.ReinterpretCast,
    memref.Reshape,
)


def enter_loop(
    rw: Rewriter, start: Value | int, end: Value | int, name: str = "", step: int = 1
) -> Value:
    """Add a loop, move the insertion point into it, and give its induction variable."""
    loop = rw.insert(scf.For.build(rw.index(start), rw.index(end), rw.index(step)))
    loop.induction_var.name = name or None
    rw.before(loop.terminator)
    return loop.induction_var


def resolve_unranked(module: Op, rw: Rewriter) -> None:
    """Look through each cast that forgets a rank. A private function that takes one is inlined."""
    types = [
        each for function in module.walk(FunctionLike) for each in function.function_type.inputs
    ]
    if any(isinstance(each, ir.UnrankedMemRefType) for each in types):
        Inline(default_pipeline="").run(module, rw)
    for cast in module.walk(memref.Cast):
        if isinstance(cast.result.type, ir.UnrankedMemRefType):
            for user, index in cast.result.uses:
                if isinstance(user, _TAKE_ANY_RANK):
                    rw.set_operand(user, index, cast.source)
            if cast.is_unused:
                rw.erase(cast)


def lower_ops(module: Op, rw: Rewriter) -> None:
    for region in [region for op in module.walk() for region in op.regions]:
        if len(region.blocks) > 1:
            erase_unreachable_blocks(region, rw)
    if any(op.dialect == "bufferization" for op in module.walk()):
        ConvertBufferizationToMemRef().run(module, rw)
    _lower_linalg(module, rw)
    ExpandRealloc().run(module, rw)
    for op in module.regions[0].walk():
        rw.before(op)
        if isinstance(op, scf.Forall):
            forall_to_parallel(op, rw)
        elif isinstance(op, memref.Copy) and not all(map(_is_one_block, op.operands)):
            _lower_copy(op, rw)
        elif (
            BUFFER in op.attributes
            and op.operands
            and isinstance(view := op.operands[0].op, memref.View)
        ):
            # The view makes the pointer, and CSE must not give it another buffer's name.
            view.attributes[BUFFER] = op.attributes[BUFFER]
    for step in MemRefExpand(), ExpandStridedMetadata(), LowerAffine():
        step.run(module, rw)


def _lower_linalg(module: Op, rw: Rewriter) -> None:
    """The outermost loop of each op is marked as a layer."""
    for op in module.walk(linalg.Softmax):
        rw.before(op)
        _lower_softmax(op, rw)
    names = {op.loc: op.name for op in module.walk(linalg.Structured)}
    if not names:
        return
    old = set(module.walk(scf.For))
    LinalgToLoops().run(module, rw)
    new = {loop for loop in module.walk(scf.For) if loop not in old and loop.loc in names}
    for loop in new:
        if new.isdisjoint(loop.ancestors()):
            loop.attributes[LAYER] = ir.StringAttr(names[loop.loc])


def _lower_softmax(op: linalg.Softmax, rw: Rewriter) -> None:
    source, target = op.operands
    sizes, axis, type = shapes.sizes(rw, source), op.dimension, ir.element_type(source.type)
    if not isinstance(type, ir.FloatType):
        raise op.error("cannot be written in C unless its elements are floats")
    outer = [enter_loop(rw, 0, size) for dim, size in enumerate(sizes) if dim != axis]
    bounds = rw.index(0), rw.index(sizes[axis]), rw.index(1)
    lowest, zero = (rw.constant(ir.FloatAttr.of(n, type)) for n in (float("-inf"), 0.0))
    largest, total, scaling = loops = [
        rw.insert(scf.For.build(*bounds, inits)) for inits in ([lowest], [zero], [])
    ]
    for loop in loops:
        rw.before(loop.terminator)
        place = [*outer[:axis], loop.induction_var, *outer[axis:]]
        value = rw.add(memref.Load(target if loop is scaling else source, place))
        if loop is largest:
            loop.terminator.set_operands([rw.add(arith.MaximumF(loop.iter_args[0], value))])
        elif loop is total:
            power = rw.add(math.Exp(rw.add(arith.SubF(value, largest.results[0]))))
            rw.insert(memref.Store(power, target, place))
            loop.terminator.set_operands([rw.add(arith.AddF(loop.iter_args[0], power))])
        else:
            rw.insert(memref.Store(rw.add(arith.DivF(value, total.results[0])), target, place))
    rw.erase(op)


def _is_one_block(buffer: Value) -> bool:
    return isinstance(buffer.type, ir.MemRefType) and memref.is_contiguous(buffer.type)


def _lower_copy(op: memref.Copy, rw: Rewriter) -> None:
    place = [enter_loop(rw, 0, size) for size in shapes.sizes(rw, op.source)]
    rw.insert(memref.Store(rw.add(memref.Load(op.source, place)), op.target, place))
    rw.erase(op)


def lower_parallel_loops(module: Op, rw: Rewriter) -> None:
    for op in module.walk(scf.Parallel):
        names = [each.name for each in op.induction_vars]
        outermost = parallel_to_for(op, rw)
        outermost.attributes.update(op.attributes)
        for loop, name in zip(outermost.walk(scf.For), names, strict=False):
            loop.induction_var.name = name


def hoist_invariants(module: Op, rw: Rewriter) -> None:
    """Move arithmetic out of a layer's inner loops, but not out of the layer, a C function."""
    for loop in module.walk(scf.For, post_order=True):
        if any(LAYER in each.attributes for each in loop.ancestors()):
            for op in loop.body.block.ops[:-1]:
                is_scalar = op.dialect == "arith" and not any(map(loop.defines, op.operands))
                if is_scalar and is_pure(op):
                    rw.move_before(op, loop)
