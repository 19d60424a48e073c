"""Which values may be the dimensions and the symbols of an affine map.

A symbol keeps one value throughout its affine scope. A dimension may also vary with affine loops.
"""

from collections.abc import Sequence
from typing import Any

from pyqopt import ir
from pyqopt.dialects.interfaces import LoopLike
from pyqopt.ir import Op, Region, Value

_KEEP_DIMS = ("affine.apply", "affine.delinearize_index", "affine.linearize_index")
_DIM_OPS = ("memref.dim", "tensor.dim")
_SIZE_FIELDS = {"memref.alloc": "dynamic_sizes", "memref.view": "sizes", "memref.subview": "sizes"}

_SEARCH_LIMIT = 64
"""How many values one question looks at. Without it, long chains would take quadratic time."""


class AffineLoop(LoopLike):
    """A loop whose induction variables are valid dimensions."""

    @property
    def induction_vars(self) -> list[Value]:
        raise NotImplementedError


def scope_of(op: Op) -> Region | None:
    """The region around `op` that belongs to the nearest affine scope."""
    block = op.parent
    while block is not None and (parent_op := block.parent_op) is not None:
        if ir.AffineScope in parent_op.traits:
            return block.parent
        block = parent_op.parent
    return None


def is_valid_symbol(value: Value, scope: Region | None = None) -> bool | None:
    """Whether `value` is a symbol of `scope`, which by default is the one around its definition.

    None if it depends on too many values to tell.
    """
    if _is_top_level(value) and (scope is None or value.block.parent is scope):
        return value.type is ir.INDEX
    if scope is None and value.op is not None:
        scope = scope_of(value.op)
    pending, seen = [value], {value}
    for each in pending:
        if len(seen) > _SEARCH_LIMIT:
            return None
        if each.type is not ir.INDEX:
            return False
        if _is_at_or_above(each, scope):
            continue
        inputs = None if each.op is None else _symbol_inputs(each.op)
        if inputs is None:
            return False
        pending += [source for source in inputs if source not in seen]
        seen.update(inputs)
    return True


def is_valid_dim(value: Value, scope: Region | None = None) -> bool | None:
    """Likewise for dimensions; every symbol is one too."""
    if scope is None and value.op is not None:
        scope = scope_of(value.op)
    pending, seen = [value], {value}
    for each in pending:
        if len(seen) > _SEARCH_LIMIT:
            return None
        op = each.op
        if op is None:
            loop = each.block.parent_op
            if isinstance(loop, AffineLoop) and each in loop.induction_vars:
                continue
        elif op.name in _KEEP_DIMS and not _is_at_or_above(each, scope):
            pending += [source for source in op.operands if source not in seen]
            seen.update(op.operands)
            continue
        if not (verdict := is_valid_symbol(each, scope)):
            return verdict
    return True


def verify_inputs(op: Op, operands: Sequence[Value], num_dims: int) -> None:
    """The first `num_dims` operands must be valid dimensions, and the others valid symbols."""
    scope = scope_of(op) if operands else None
    for position, operand in enumerate(operands):
        if position < num_dims:
            if is_valid_dim(operand, scope) is False:
                raise op.error("operand cannot be used as a dimension id")
        elif is_valid_symbol(operand, scope) is False:
            raise op.error("operand cannot be used as a symbol")


def verify_subscript_values(op: Op, operands: Sequence[Value], noun: str) -> None:
    """The laxer check of prefetches and transfers, which take a dimension for a symbol too."""
    scope = scope_of(op)
    if any(is_valid_dim(operand, scope) is False for operand in operands):
        raise op.error(f"{noun} must be a valid dimension or symbol identifier")


def _is_top_level(value: Value) -> bool:
    parent_op = value.block.parent_op
    return parent_op is not None and ir.AffineScope in parent_op.traits


def _is_at_or_above(value: Value, scope: Region | None) -> bool:
    home = value.block.parent
    while scope is not None and scope is not home:
        parent_op = scope.parent
        if (
            parent_op is None
            or parent_op.parent is None
            or ir.IsolatedFromAbove in parent_op.traits
        ):
            return False
        scope = parent_op.parent.parent
    return scope is not None


def _symbol_inputs(op: Op) -> Sequence[Value] | None:
    """The values that must be symbols for the results of `op` to be; None if they never are."""
    if op.name in _DIM_OPS:
        return _size_inputs(*op.operands)
    if op.regions:
        is_pure = all(each.has(ir.Pure) or each.has(ir.RecursiveEffects) for each in op.walk())
        captured = [value for region in op.regions for value in region.captured_values()]
        return op.operands + [v for v in captured if v.type is ir.INDEX] if is_pure else None
    return op.operands if ir.Pure in op.traits else None


def _size_inputs(shaped: Value, index: Value) -> Sequence[Value] | None:
    if _is_top_level(shaped):
        return ()
    maker = shaped.op
    while maker is not None and maker.name == "memref.cast":
        source = maker.operands[0]
        maker = source.op if isinstance(source.type, ir.MemRefType) else None
    constant: Any = index.op
    if maker is None or maker.name not in _SIZE_FIELDS:
        return None
    if constant is None or not constant.has(ir.ConstantLike):
        return None
    type, dim = maker.results[0].type, getattr(constant.value, "value", -1)
    if not isinstance(type, ir.MemRefType) or not 0 <= dim < type.rank:
        return None
    if type.shape[dim] != ir.DYNAMIC:
        return ()
    position = type.dynamic_dims.index(dim)
    sizes: list[Value] = getattr(maker, _SIZE_FIELDS[maker.name])
    return sizes[position : position + 1]
