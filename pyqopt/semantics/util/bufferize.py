"""An optimization barrier on tensors becomes one on their buffers."""

from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import IdentityRule, bufferizable
from pyqopt.dialects import util


@bufferizable.of(util.OptimizationBarrier)
class OptimizationBarrier(IdentityRule[util.OptimizationBarrier]):
    def bufferize(self, buffers: Buffers) -> None:
        buffers.retype_results(self.op)
        buffers.convert_operands(self.op)
