"""Branches, which pass buffers to the arguments of other blocks."""

from collections.abc import Sequence

from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import Alias, Rule, bufferizable
from pyqopt.dialects.interfaces import BlockBranch


@bufferizable.of(BlockBranch)
class Branch(Rule[BlockBranch]):
    def reads(self, index: int) -> bool:
        return False

    def aliases(self, index: int) -> Sequence[Alias]:
        for number, block in enumerate(self.op.successors):
            indices = self.op.successor_operand_indices(number)
            if index in indices:
                return (
                    self.alias(index, block.arguments[index - indices.start], is_definite=False),
                )
        return ()

    @property
    def takes_buffers(self) -> bool:
        """The op around the blocks decides whether their arguments become buffers."""
        parent_op = self.op.parent_op
        return parent_op is not None and self.state.rule(parent_op).is_known

    def bufferize(self, buffers: Buffers) -> None:
        """That op converts the operands, together with those arguments."""
