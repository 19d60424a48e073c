"""The result shapes of linalg's ops."""

from pyqopt.dialects import linalg
from pyqopt.ir import DYNAMIC, AffineDim, Value
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape, dim, reify, sizes


def loop_ranges(rw: Rewriter, op: linalg.Structured) -> Shape:
    """The trip count of each loop, from the first operand that it indexes."""
    found = {(i, index): dim(rw, op.operands[i], index) for i, index in sorted(op.loop_sources)}
    return [found[source] for source in op.loop_sources]


@reify.of(linalg.Structured)
def structured_shapes(op: linalg.Structured, rw: Rewriter) -> list[Shape]:
    """Sizes come from the inputs where they can, which may leave an init unused."""

    def size(operand: int, index: int) -> Value | int:
        init, subscript = op.operands[operand], op.indexing_maps[operand].results[index]
        is_dynamic = linalg.shape_of_operand(init.type)[index] == DYNAMIC
        if is_dynamic and isinstance(subscript, AffineDim):
            source, source_index = op.loop_sources[subscript.position]
            if source < op.num_inputs:
                return dim(rw, op.operands[source], source_index)
        return dim(rw, init, index)

    return [
        [size(operand, index) for index in range(len(op.indexing_maps[operand].results))]
        for operand in op.init_indices[: len(op.results)]
    ]


@reify.of(linalg.Relayout)
def relayout_shapes(op: linalg.Relayout, rw: Rewriter) -> list[Shape]:
    return [sizes(rw, op.dest)]


@reify.of(linalg.Softmax)
def softmax_shapes(op: linalg.Softmax, rw: Rewriter) -> list[Shape]:
    return [sizes(rw, op.input) for _ in op.results]
