"""A binding that was a dispatch tensor becomes a memref in the memory space of its descriptor."""

from pyqopt import ir
from pyqopt.analysis.constants import same_index
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import Rule, bufferizable
from pyqopt.dialects import hal
from pyqopt.dialects.iree_tensor_ext import DispatchTensorType
from pyqopt.ir import MemRefType, Value


@bufferizable.of(hal.InterfaceBindingSubspan)
class Subspan(Rule[hal.InterfaceBindingSubspan]):
    """It has no tensors, so it is converted when a load or a store asks for its buffer."""

    _buffer: Value[MemRefType] | None = None

    @property
    def memref_type(self) -> MemRefType:
        dispatch = self.op.result.type
        assert isinstance(dispatch, DispatchTensorType)
        dense = MemRefType(
            dispatch.tensor.shape, dispatch.tensor.element, None, self.op.memory_space
        )
        if same_index(self.op.byte_offset or 0, 0):
            return dense
        return dense.with_layout(ir.StridedLayout(ir.row_major_strides(dense.shape), ir.DYNAMIC))

    def buffer(self, buffers: Buffers) -> Value[MemRefType]:
        if self._buffer is None:
            with buffers.before(self.op):
                self._buffer = buffers.add(self.op.clone())
            self._buffer.set_type(self.memref_type)
        return self._buffer

    def bufferize(self, buffers: Buffers) -> None:
        raise self.op.error("gives a tensor, but a binding must be a memref or a dispatch tensor")
