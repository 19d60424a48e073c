"""The `quidditch-form-microkernels` pass."""

from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Block, Op, Region
from pyqopt.passes.snitch.compute_ops import compute_ops
from pyqopt.rewrite import Pass, Rewriter


class FormMicrokernels(Pass, name="quidditch-form-microkernels", anchor=FunctionLike):
    """Wrap each linalg op on tensors in a microkernel of its own, and wait for its results."""

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in compute_ops(root):
            rw.before(op)
            body = Block()
            kernel = rw.insert(snitch.TensorMicrokernel(op.result_types, Region(body)))
            for old, raw in zip(op.results, kernel.results, strict=True):
                rw.replace_uses(old, rw.add(snitch.SyncTensor(raw)))
            rw.move_to_end(op, body)
            rw.at_end(body)
            rw.insert(snitch.MicrokernelYield(op.results))
