"""The affine dialect in other versions."""

from pyqopt import ir
from pyqopt.dialects import affine, arith
from pyqopt.dialects.affine.validity import scope_of
from pyqopt.ir import AffineMap, Attr, Op, field
from pyqopt.syntax import join_mixed
from pyqopt.syntax.codecs import ArrayOf
from pyqopt.syntax.version_rules import downgrades, not_in_19, synonyms, upgrades
from pyqopt.versions.changes import lacking_in_19, properties_after_22
from pyqopt.versions.edits import insert_before, make_discardable, recast, variant
from pyqopt.versions.reduction_kinds import OLD_KIND, OLD_WORDS, check_kinds_in_19

_ACCESSES = ["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"]
_INPUT_MAKERS = ("affine.apply", "memref.dim", "tensor.dim")
_SEARCH_LIMIT = 64

properties_after_22(_ACCESSES, "alignment")
properties_after_22(["affine.dma_start", "affine.dma_wait"], "src_map", "dst_map", "tag_map")
synonyms.of(affine.Parallel.name)(OLD_WORDS)
lacking_in_19(affine.LinearizeIndex.name)


@upgrades.of(affine.For.name)
def group_operands(op: affine.For) -> bool:
    """Up to MLIR 17 the maps have other names, and alone say which operands are theirs."""
    lower, upper = op.attributes.get("lower_bound"), op.attributes.get("upper_bound")
    if op.segments or not isinstance(lower, AffineMap) or not isinstance(upper, AffineMap):
        return False
    del op.attributes["lower_bound"], op.attributes["upper_bound"]
    op.lower_bound_map, op.upper_bound_map = lower, upper
    bounds = lower.num_inputs, upper.num_inputs
    op.segments = (*bounds, len(op.operands) - sum(bounds))
    return True


@upgrades.of(affine.DelinearizeIndex.name)
def add_static_basis(op: affine.DelinearizeIndex) -> bool:
    """Up to MLIR 19 the whole basis is operands, one for each result."""
    if "static_basis" in op.properties or len(op.operands) != len(op.results) + 1:
        return False
    op.static_basis = (ir.DYNAMIC,) * len(op.results)
    return True


_ALL_DYNAMIC = variant(
    affine.DelinearizeIndex,
    syntax="$linear_index `into` ` ` `(` $dynamic_basis `)` attr-dict `:` type($multi_index)",
)


@downgrades.of(affine.DelinearizeIndex.name)
def make_basis_dynamic(op: affine.DelinearizeIndex) -> None:
    if len(op.static_basis) != len(op.results):
        raise not_in_19(op, "no outer bound")
    op.dynamic_basis = [
        insert_before(op, arith.Constant(ir.IntegerAttr(size, ir.INDEX))).result
        if isinstance(size, int)
        else size
        for size in join_mixed(op.dynamic_basis, op.static_basis)
    ]
    del op.properties["static_basis"]
    recast(op, _ALL_DYNAMIC)


@downgrades.of(*_ACCESSES, affine.For.name, affine.If.name, affine.Parallel.name)
def refuse_computed_inputs(op: Op) -> None:
    """MLIR 22 takes any pure op on symbols for a symbol; 19 only a few, below the top level."""
    pending: list[ir.Value]
    if isinstance(op, affine.For):
        pending = op.operands[: sum(op.segments[:2])]
    else:
        pending = op.operands[isinstance(op, affine.Store | affine.VectorStore) :]
    pending = [value for value in pending if value.type is ir.INDEX]
    seen, scope = set(pending), scope_of(op)
    for value in pending:
        maker = value.op
        if maker is None or value.block.parent is scope or scope_of(maker) is not scope:
            continue
        if maker.name == affine.Apply.name and len(seen) < _SEARCH_LIMIT:
            pending += [each for each in maker.operands if each not in seen]
            seen.update(maker.operands)
        elif not maker.has(ir.ConstantLike) and maker.name not in _INPUT_MAKERS:
            raise not_in_19(op, f"an input that '{maker.name}' computes inside a loop or branch")


_IF_19 = variant(affine.If, condition=property(lambda op: op.attributes["condition"]))


@downgrades.of(affine.If.name)
def make_condition_discardable(op: affine.If) -> None:
    make_discardable(recast(op, _IF_19), ["condition"])


class _Parallel19(affine.Parallel):
    reductions: Attr[tuple[str, ...]] = field(ArrayOf(OLD_KIND))


@downgrades.of(affine.Parallel.name)
def renumber_reductions(op: affine.Parallel) -> None:
    kinds = op.reductions
    check_kinds_in_19(op, kinds)
    recast(op, _Parallel19).reductions = kinds
