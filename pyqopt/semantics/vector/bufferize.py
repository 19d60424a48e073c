"""Vector transfers from and to tensors."""

from pyqopt.analysis.constants import constant_int
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import DestinationRule, Rule, bufferizable
from pyqopt.dialects import vector
from pyqopt.ir import Op


@bufferizable.of(vector.TransferRead, vector.Gather)
class Read(Rule[Op]):
    def bufferize(self, buffers: Buffers) -> None:
        buffers.convert_operands(self.op)


@bufferizable.of(vector.TransferWrite)
class TransferWrite(DestinationRule[vector.TransferWrite]):
    def reads(self, index: int) -> bool:
        """False if the vector covers the whole tensor."""
        op, type = self.op, self.op.base.type
        if op.has_mask:
            return True
        if not type.is_static or any(constant_int(start) != 0 for start in op.indices):
            return True
        return any(size > written for size, written in zip(type.shape, op.chunk_shape, strict=True))
