"""Structured ops, softmax, pack and unpack, which work on buffers as they do on tensors."""

from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import DestinationRule, InsertionRule, bufferizable
from pyqopt.dialects import linalg
from pyqopt.ir import Region, element_type


@bufferizable.of(linalg.Structured)
class Structured(DestinationRule[linalg.Structured]):
    def reads(self, index: int) -> bool:
        op = self.op
        if op.payload_reads(index):
            return True
        # An init keeps the elements that no iteration reaches.
        return index >= op.num_inputs and not op.reaches_all_of(index)

    def is_elementwise(self, read: int, write: int) -> bool:
        maps = self.op.indexing_maps
        return self.op.is_all_parallel and maps[read].is_identity and maps[write].is_identity

    def repeats(self, region: Region) -> bool:
        return True


@bufferizable.of(linalg.Copy)
class Copy(Structured, InsertionRule[linalg.Structured]):
    def can_extract_piece(self) -> bool:
        source, init = self.op.operand_types
        return element_type(source) is element_type(init)


@bufferizable.of(linalg.Softmax)
class Softmax(DestinationRule[linalg.Softmax]):
    def reads(self, index: int) -> bool:
        return index == 0


@bufferizable.of(linalg.Relayout)
class Relayout(DestinationRule[linalg.Relayout]):
    def reads(self, index: int) -> bool:
        return index == 0

    def bufferize(self, buffers: Buffers) -> None:
        op, dest = self.op, buffers[self.op.dest]
        buffers.insert(op.on_buffers(buffers[op.source], dest))
        buffers.replace(op, dest)
