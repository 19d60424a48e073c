"""The `iree-codegen-iree-comprehensive-bufferize` pass."""

from pyqopt.bufferize.kernels import KernelBufferize


class ComprehensiveBufferize(KernelBufferize, name="iree-codegen-iree-comprehensive-bufferize"):
    """Put the body of a function on buffers, leaving its signature and constants on tensors.

    A load of a dispatch tensor becomes a view of its binding, and a store becomes a copy unless
    the value was computed there. Buffers come from `memref.alloc`; copies are `linalg.generic`.
    """
