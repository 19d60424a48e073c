"""The operands of affine ops that are sizes."""

from pyqopt.analysis.shapes import Shapes, shapes
from pyqopt.dialects import affine


@shapes.of(affine.DelinearizeIndex, affine.LinearizeIndex)
def basis_sizes(op: affine.DelinearizeIndex | affine.LinearizeIndex) -> Shapes:
    return Shapes(counts=op.mixed_basis)
