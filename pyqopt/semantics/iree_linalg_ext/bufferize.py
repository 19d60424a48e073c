"""The ops of iree_linalg_ext work on buffers as they do on tensors."""

from pyqopt.bufferize.rules import DestinationRule, bufferizable
from pyqopt.dialects.iree_linalg_ext import LinalgExtOp
from pyqopt.ir import Region


@bufferizable.of(LinalgExtOp)
class LinalgExt(DestinationRule[LinalgExtOp]):
    def reads(self, index: int) -> bool:
        return self.op.reads_inits or not self.writes(index)

    def repeats(self, region: Region) -> bool:
        return True
