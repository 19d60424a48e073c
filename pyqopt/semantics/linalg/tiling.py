"""Tiles structured ops through their indexing maps."""

from collections.abc import Sequence

from pyqopt.analysis import subscripts
from pyqopt.dialects import linalg
from pyqopt.ir import AffineConstant, AffineDim, AffineExpr, Op, Value
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.affine import affine_apply
from pyqopt.rewrite.shapes import dim
from pyqopt.rewrite.tiling import Cut, Cuts, LoopTiling, tilable


@tilable.of(linalg.Structured)
class StructuredTiling(LoopTiling[linalg.Structured]):
    @property
    def static_ranges(self) -> Sequence[int]:
        return self.op.static_loop_ranges

    def loop_range(self, rw: Rewriter, loop: int) -> Value | int:
        operand, position = self.op.loop_sources[loop]
        known = self.static_ranges[loop]
        return known if known >= 0 else dim(rw, self.op.operands[operand], position)

    def can_tile(self, loop: int) -> bool:
        return subscripts.can_tile(self.op, loop)

    def is_independent(self, loop: int) -> bool:
        return subscripts.is_independent(self.op, loop)

    def overwrites(self, index: int) -> bool:
        return subscripts.overwrites(self.op, index)

    def dimension_loops(self, index: int) -> Sequence[int] | None:
        map = self.op.indexing_maps[index]
        return (map.dim_positions or ()) if map.is_projected_permutation else None

    def moving_loops(self, index: int) -> set[int]:
        return set(self.op.indexing_maps[index].used_dims)

    def operand_cuts(self, rw: Rewriter, index: int, tile: Cuts) -> Cuts:
        return {
            position: self._cut(rw, subscript, tile)
            for position, subscript in enumerate(self.op.indexing_maps[index].results)
            if any(loop in tile for loop in subscripts.loops_in(subscript))
        }

    def _cut(self, rw: Rewriter, subscript: AffineExpr, tile: Cuts) -> Cut:
        if isinstance(subscript, AffineDim):
            return tile[subscript.position]
        window = subscripts.window_of(subscript)
        assert window is not None, "the loop cannot be tiled"
        # The tile keeps the map, and so adds the constant itself.
        start: AffineExpr = AffineConstant(0)
        for number, (_, stride) in enumerate(window.strides):
            start += AffineDim(number) * stride
        size = start + (window.constant + 1 - sum(stride for _, stride in window.strides))
        runs = [tile.get(loop) or Cut(0, self.loop_range(rw, loop)) for loop, _ in window.strides]
        return Cut(
            affine_apply(rw, start, [run.offset for run in runs]),
            affine_apply(rw, size, [run.size for run in runs]),
        )

    def build_tile(self, rw: Rewriter, tile: Cuts, operands: Sequence[Value]) -> Op:
        """`linalg.index` still counts from the start of the whole."""
        clone = rw.insert(self.op.clone_onto(operands))
        for index in clone.index_ops:
            if index.dim in tile:
                uses = index.result.uses
                with rw.after(index):
                    terms = [index.result, tile[index.dim].offset]
                    shifted = rw.index(affine_apply(rw, AffineDim(0) + AffineDim(1), terms))
                for user, position in uses:
                    rw.set_operand(user, position, shifted)
        return clone
