"""The bufferization ops that take any type of element."""

from pyqopt.dialects import bufferization
from pyqopt.rewrite.structural import pass_through, structural

structural.of(
    bufferization.AllocTensor,
    bufferization.Clone,
    bufferization.DeallocTensor,
    bufferization.MaterializeInDestination,
    bufferization.ToBuffer,
    bufferization.ToTensor,
)(pass_through)
