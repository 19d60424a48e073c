"""The sizes of a selected tensor or memref."""

from pyqopt.analysis.shapes import Choice, Shapes, elementwise_shapes, same_sizes, shapes
from pyqopt.dialects import arith
from pyqopt.ir import I1


@shapes.of(arith.Select)
def selected_shape(op: arith.Select) -> Shapes:
    if op.condition.type is not I1:
        return elementwise_shapes(op)
    arms = same_sizes(op.true_value, op.false_value)
    return Shapes([[Choice(op.condition, *sizes) for sizes in arms]], reifies=False)
