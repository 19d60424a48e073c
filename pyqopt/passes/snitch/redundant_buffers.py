"""The `eliminate-redundant-buffers` pass."""

from pyqopt.ir import Op
from pyqopt.passes.snitch.staging_buffers import forward_staging_buffers
from pyqopt.passes.snitch.unread_buffers import erase_dead_code, erase_unread_buffers
from pyqopt.rewrite import Pass, Rewriter


class EliminateRedundantBuffers(Pass, name="eliminate-redundant-buffers", anchor="func.func"):
    """Remove allocations that are never read, or whose contents are only copied elsewhere.

    The first kind goes with all that writes it. The second is replaced by the destination of the
    copy, if that is in the same memory space and nothing touches it in the meantime. Where a
    buffer goes, so do the function's dead ops.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        while erase_unread_buffers(root, rw) or forward_staging_buffers(root, rw):
            erase_dead_code(root, rw)
