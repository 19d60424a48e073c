"""A slice of a binding must lie within it. The entry is on a base class of both dialects."""

from pyqopt.analysis.binding_slices import binding_sizes
from pyqopt.analysis.preconditions import Prover, precondition
from pyqopt.dialects.iree_tensor_ext import TensorAccess


@precondition.of(TensorAccess)
def slice_is_within_binding(op: TensorAccess, prover: Prover) -> bool:
    if op.kept_dims is None:
        return False
    sizes = [op.mixed_sizes[dim] for dim in op.kept_dims]
    return prover.is_within(op, binding_sizes(op)) and prover.fits_type(sizes, op.tensor.type)
