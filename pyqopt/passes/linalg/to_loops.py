"""The `convert-linalg-to-loops` pass."""

from collections.abc import Sequence

from pyqopt.dialects import affine, linalg, memref, scf, tensor
from pyqopt.ir import AffineMap, IRMapping, MemRefType, Op, Value
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, canonicalize
from pyqopt.rewrite.affine import normalize, plain_value
from pyqopt.rewrite.block_merging import simplify_regions_aggressively
from pyqopt.rewrite.shapes import Shape, dim

_patterns = PatternSet()


def loop_ranges(rw: Rewriter, op: linalg.Structured) -> Shape:
    """The trip count of each loop, from the first operand that it indexes."""
    found = {(i, index): dim(rw, op.operands[i], index) for i, index in sorted(op.loop_sources)}
    return [found[source] for source in op.loop_sources]


@_patterns.on(linalg.Structured)
def lower_to_loops(op: linalg.Structured, rw: Rewriter) -> None:
    """A structured op on buffers -> an `scf.for` for each loop, around loads and stores."""
    if not op.is_on_buffers:
        return
    bounds = [[rw.index(each) for each in (0, size, 1)] for size in loop_ranges(rw, op)]
    indices = []
    for lower, upper, step in bounds:
        loop = rw.insert(scf.For.build(lower, upper, step))
        indices.append(loop.induction_var)
        rw.before(loop.terminator)
    _emit_iteration(op, indices, rw)
    rw.erase(op)


def _subscripts(map: AffineMap, indices: Sequence[Value], rw: Rewriter) -> list[Value]:
    subscripts = []
    for result in map.results:
        applied = normalize(map.with_results([result]), indices)
        known = plain_value(*applied)
        subscripts.append(rw.add(affine.Apply(*applied)) if known is None else rw.index(known))
    return subscripts


def _emit_iteration(op: linalg.Structured, indices: Sequence[Value], rw: Rewriter) -> None:
    mapping: IRMapping = {}
    places = []
    for operand, map, argument in zip(
        op.operands, op.indexing_maps, op.body.arguments, strict=True
    ):
        places.append(_subscripts(map, indices, rw))
        is_buffer = isinstance(operand.type, MemRefType)
        mapping[argument] = rw.add(memref.Load(operand, places[-1])) if is_buffer else operand
    for each in op.body.block.ops[:-1]:
        if isinstance(each, linalg.Index):
            mapping[each.result] = indices[each.dim]
        else:
            rw.clone(each, mapping)
    places = [_subscripts(map, indices, rw) for map in op.indexing_maps[op.num_inputs :]]
    for value, init, place in zip(op.yielded, op.inits, places, strict=True):
        rw.insert(memref.Store(mapping.get(value, value), init, place))


@_patterns.on(memref.Dim, tensor.Dim, affine.Apply)
def _simplify_sizes(op: Op, rw: Rewriter) -> None:
    """The canonicalizations of the ops that compute bounds and subscripts."""
    edits = rw.edits
    for pattern in canonicalize.matching(op):
        if rw.edits == edits:
            pattern(op, rw)


class LinalgToLoops(Pass, name="convert-linalg-to-loops"):
    """Rewrite structured ops on buffers as nests of `scf.for`; ops on tensors stay."""

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(
            root, _patterns, top_down=False, simplify_regions=simplify_regions_aggressively
        )
