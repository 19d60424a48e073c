"""The preconditions of tensor copies."""

from pyqopt.analysis.preconditions import Prover, precondition
from pyqopt.dialects import dma


@precondition.of(dma.StartTensorCopy)
def padding_fits_result(op: dma.StartTensorCopy, prover: Prover) -> bool:
    high = op.mixed_high_pad
    sizes = [
        size + prover.number(more) for size, more in zip(prover.sizes(op.copy), high, strict=True)
    ]
    return prover.are_sizes(high) and prover.fits_type(sizes, op.result.type)
