"""Reading and writing single elements, and asking for sizes."""

from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import DestinationRule, Rule, bufferizable
from pyqopt.dialects import memref, tensor


@bufferizable.of(tensor.Extract)
class Extract(Rule[tensor.Extract]):
    def bufferize(self, buffers: Buffers) -> None:
        buffers.replace(self.op, memref.Load(buffers[self.op.tensor], self.op.indices))


@bufferizable.of(tensor.Insert)
class Insert(DestinationRule[tensor.Insert]):
    def bufferize(self, buffers: Buffers) -> None:
        op, buffer = self.op, buffers[self.op.dest]
        buffers.insert(memref.Store(op.scalar, buffer, op.indices))
        buffers.replace(op, buffer)


@bufferizable.of(tensor.Dim)
class Dim(Rule[tensor.Dim]):
    def reads(self, index: int) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> None:
        buffers.replace(self.op, memref.Dim(buffers[self.op.source], self.op.index))


@bufferizable.of(tensor.Rank)
class Rank(Rule[tensor.Rank]):
    def reads(self, index: int) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> None:
        buffers.replace(self.op, memref.Rank(buffers[self.op.tensor]))
