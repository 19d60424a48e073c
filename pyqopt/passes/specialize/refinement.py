"""Carries static shapes through a function, and finds the ops that they do not suit.

The canonicalizer does most of it: a size is a constant, and a `tensor.cast` that hides one sinks
to the users. The patterns here are for the ops that it leaves alone.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.analysis import shapes
from pyqopt.analysis.carried_shapes import keeps_shape, while_keeps_shape
from pyqopt.analysis.constants import constant_int, constant_of, with_constants
from pyqopt.dialects import cf, linalg, scf, tensor
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.linalg.indexing import verify_indexing
from pyqopt.dialects.memref.layouts import static_extents
from pyqopt.dialects.slices import out_of_bounds
from pyqopt.ir import DYNAMIC, Diagnostic, Op, TensorType, Type, Value
from pyqopt.ir.field_checks import verify_alone
from pyqopt.passes.specialize.reshapes import reshape_statically
from pyqopt.rewrite import PatternSet, Rewriter, apply_patterns, canonicalize
from pyqopt.rewrite.passes import find_pass
from pyqopt.semantics.scf.canonicalize.edits import retype_behind_cast
from pyqopt.semantics.tensor.canonicalize.common import cast_to

_patterns = PatternSet()


def is_dynamic(type: Type) -> bool:
    return isinstance(type, ir.AnyTensorType) and not _is_static(type)


def _is_static(type: Type) -> bool:
    return isinstance(type, TensorType) and type.is_static


def _uncast(value: Value[Any]) -> Value[Any]:
    """The source of the cast that made `value`, if that only hid sizes or the rank."""
    cast = value.op
    if isinstance(cast, tensor.Cast) and isinstance(cast.source.type, TensorType):
        if cast.only_erases or isinstance(value.type, ir.UnrankedTensorType):
            return cast.source
    return value


def _listed_shape(op: tensor.Reshape) -> list[int] | None:
    if isinstance(type := op.result.type, TensorType) and type.is_static:
        return list(type.shape)
    listed = constant_of(op.shape)
    if not isinstance(listed, ir.DenseAttr):
        return None
    sizes = (listed.element(number) for number in range(listed.type.shape[0]))
    return [size.value for size in sizes if isinstance(size, ir.IntegerAttr)]


def _reshape_fault(op: tensor.Reshape, source: TensorType, shape: list[int]) -> str | None:
    type = op.result.type
    fits = not isinstance(type, TensorType) or ir.compatible_extents(shape, type.shape)
    if fits and min(shape, default=0) >= 0 and math.prod(shape) == source.num_elements:
        return None
    return f"a '{source}' cannot take the shape {shape}"


@_patterns.on(tensor.Reshape)
def reshape_by_groups(op: tensor.Reshape, rw: Rewriter) -> None:
    """reshape(x, constant) -> expand(collapse(x)), for a static x."""
    source, shape = _uncast(op.source), _listed_shape(op)
    if shape is not None and _is_static(source.type) and not _reshape_fault(op, source.type, shape):
        rw.replace(op, cast_to(rw, reshape_statically(source, shape, rw), op.result.type))


@_patterns.on(tensor.Splat)
def make_splat_static(op: tensor.Splat, rw: Rewriter) -> None:
    """splat(v, constants) -> cast(splat(v))."""
    shape = [_known(size) for size in shapes.with_dynamic_sizes(op.result, op.dynamic_sizes)]
    sizes = [size for size in shape if size is not None and size >= 0]
    if op.dynamic_sizes and len(sizes) == len(shape):
        static = rw.add(tensor.Splat(op.input, (), op.result.type.with_shape(sizes)))
        rw.replace(op, cast_to(rw, static, op.result.type))


@_patterns.on(tensor.Concat, tensor.Gather, tensor.Bitcast)
def refine_by_stated_shape(op: Op, rw: Rewriter) -> None:
    """op(cast(x)) -> cast(op(x)), once all operands are known to be static."""
    sources, (result,) = list(map(_uncast, op.operands)), op.results
    if not all(_is_static(each.type) for each in sources) or misfit(op):
        return
    if not isinstance(result.type, TensorType) or not any(map(is_dynamic, op.operand_types)):
        return
    shape = [_known(size) for size in shapes.stated_shape(result, shapes.shapes_of(op))]
    if None not in shape:
        for number, source in enumerate(sources):
            rw.set_operand(op, number, source)
        retype_behind_cast(result, result.type.with_shape([size or 0 for size in shape]), rw)


@_patterns.on(scf.For)
def carry_static_tensors(op: scf.For, rw: Rewriter) -> None:
    """for iter_args(cast(x)) -> cast(for iter_args(x)), however many users the result has."""
    for number, init in enumerate(op.init_args):
        source, end = _uncast(init), op.terminator
        is_kept = _uncast(end.operands[number]).type is source.type or keeps_shape(op, number)
        if source.type is not init.type and is_kept:
            rw.set_operand(op, op.NUM_BOUNDS + number, source)
            for value in op.iter_args[number], op.results[number]:
                retype_behind_cast(value, source.type, rw)
            with rw.before(end):
                rw.set_operand(end, number, cast_to(rw, end.operands[number], source.type))


@_patterns.on(scf.While)
def carry_static_tensors_around(op: scf.While, rw: Rewriter) -> None:
    """while(cast(x)) -> cast(while(x)), one region at a time."""
    end = op.yield_op
    for number, init in enumerate(op.inits):
        source = _uncast(init)
        is_kept = _uncast(end.operands[number]).type is source.type or while_keeps_shape(op, number)
        if source.type is not init.type and is_kept:
            rw.set_operand(op, number, source)
            retype_behind_cast(op.before.arguments[number], source.type, rw)
            with rw.before(end):
                rw.set_operand(end, number, cast_to(rw, end.operands[number], source.type))
    for number, passed in enumerate(op.condition_op.args):
        if (source := _uncast(passed)) is not passed:
            rw.set_operand(op.condition_op, 1 + number, source)
            for value in op.after.arguments[number], op.results[number]:
                retype_behind_cast(value, source.type, rw)


@_patterns.on(scf.If)
def yield_uncast_tensors(op: scf.If, rw: Rewriter) -> None:
    """if { cast(x) } else { cast(y) } -> cast(if { x } else { y }), for one type of x and y."""
    for result in op.results:
        sources = [_uncast(each.operands[result.index]) for each in op.yields]
        if len(types := {source.type for source in sources}) == 1 and result.type not in types:
            for each, source in zip(op.yields, sources, strict=True):
                rw.set_operand(each, result.index, source)
            retype_behind_cast(result, sources[0].type, rw)


@_patterns.on(Op)
def refine_elementwise(op: Op, rw: Rewriter) -> None:
    """op(cast(x), y) -> cast(op(x, cast(y))), for a static x."""
    if not op.has(ir.Elementwise) or op.dialect == "tosa":
        return
    if not any(map(is_dynamic, op.result_types)):
        return
    known = [type for each in op.operands if _is_static(type := _uncast(each).type)]
    if not known or any(type.shape != known[0].shape for type in known):
        return

    def static(type: Type) -> Type:
        return TensorType(known[0].shape, ir.element_type(type)) if is_dynamic(type) else type

    for number, operand in enumerate(op.operands):
        rw.set_operand(op, number, cast_to(rw, operand, static(operand.type)))
    for result in op.results:
        retype_behind_cast(result, static(result.type), rw)


@_patterns.on(Op)
def uncast_tosa_operands(op: Op, rw: Rewriter) -> None:
    """op(cast(x)) -> op(x). `tosa-infer-shapes` then refines the results."""
    for number, operand in enumerate(op.operands) if op.dialect == "tosa" else ():
        if (source := _uncast(operand)) is not operand:
            rw.set_operand(op, number, source)


def carry_shapes(function: FunctionLike, rw: Rewriter) -> None:
    """Make all types as static as the arguments allow, those of the results included."""

    def openness() -> int:
        return sum(str(value.type).count("?") + is_dynamic(value.type) for value in values())

    def values() -> Iterator[Value]:
        ops = (op for op in function.walk() if op.dialect == "tosa")
        return (result for op in ops for result in op.results)

    while True:
        apply_patterns(function, canonicalize + _patterns, max_iterations=-1)
        if not (before := openness()):
            break
        find_pass("tosa-infer-shapes")().run(function, rw)
        if openness() == before:
            apply_patterns(function, canonicalize + _patterns, max_iterations=-1)
            break
    results = list(function.function_type.results)
    for number in range(len(results)):
        casts = [(each, each.operands[number]) for each in function.returns]
        if len({_uncast(value).type for _, value in casts}) == 1:
            for each, value in casts:
                rw.set_operand(each, number, _uncast(value))
                results[number] = each.operands[number].type
                if value.op and not value.users:
                    rw.erase(value.op)
    function.set_signature(function.function_type.inputs, results)


def _known(size: shapes.Size | None) -> int | None:
    match size:
        case None | shapes.Choice():
            return None
        case shapes.Dim(value, number):
            cast = value.op
            return (
                _known(shapes.dim(cast.source, number)) if isinstance(cast, tensor.Cast) else None
            )
        case shapes.Formula():
            known = [each for each in map(_known, size.operands) if each is not None]
            is_known = len(known) == len(size.operands) and not size.can_divide_by_zero
            return size.evaluate(known) if is_known else None
    return constant_int(size)


def _outside(op: Op) -> str | None:
    """Why a slice or an element is sure not to lie within its tensor."""
    lists: list[Sequence[Value | int]]
    if isinstance(op, tensor.ExtractSlice | tensor.InsertSlice):
        lists = [op.mixed_offsets, op.mixed_sizes, op.mixed_strides]
    elif isinstance(op, tensor.Extract | tensor.Insert):
        lists = [op.indices, *[[1] * len(op.indices)] * 2]
    else:
        return None
    whole = op.operands[1 if isinstance(op, tensor.InsertSlice | tensor.Insert) else 0]
    known = (static_extents(with_constants(each)) for each in lists)
    return out_of_bounds(_uncast(whole).type.shape, *known)


def misfit(op: Op) -> str | None:
    """Why the op cannot run on the shapes that it is given, if that is certain."""
    if isinstance(op, cf.Assert):
        return f"it fails: {op.msg}" if constant_int(op.arg) == 0 else None
    if isinstance(op, tensor.Reshape):
        source, shape = _uncast(op.source).type, _listed_shape(op)
        return _reshape_fault(op, source, shape) if shape and _is_static(source) else None
    if reason := _outside(op):
        return reason
    stated = shapes.shapes_of(op)
    for pair in (*stated.equal, *shapes.definitions(op, stated)):
        first, second = map(_known, pair)
        if second is not None and second < 0:
            return f"a size would be {second}"
        if first is not None and second is not None and first != second:
            return f"sizes {first} and {second} would have to be equal"
    try:
        if isinstance(op, linalg.Structured):
            known = [linalg.shape_of_operand(_uncast(each).type) for each in op.operands]
            if not any(DYNAMIC in shape for shape in known):
                verify_indexing(op, op.indexing_maps, op.num_loops, known)
        elif op.dialect == "tosa":
            verify_alone(op)
    except Diagnostic as error:
        return error.message.partition(" op ")[2] or error.message
    return None
