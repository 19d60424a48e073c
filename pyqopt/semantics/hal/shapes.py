"""The sizes of bindings."""

from pyqopt.analysis.shapes import Shapes, shapes, with_dynamic_sizes
from pyqopt.dialects import hal


@shapes.of(hal.InterfaceBindingSubspan)
def binding_shape(op: hal.InterfaceBindingSubspan) -> Shapes:
    return Shapes([with_dynamic_sizes(op.result, op.dynamic_dims)], reifies=False)
