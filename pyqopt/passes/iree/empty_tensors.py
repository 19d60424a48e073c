"""IREE's elimination of `tensor.empty`, which first exposes more of them."""

from pyqopt.bufferize.empty_tensors import eliminate_empty_tensors, give_each_use_its_own
from pyqopt.bufferize.kernels import IREE_OPTIONS
from pyqopt.dialects import tensor
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.rewrite import Pass, Rewriter, apply_patterns, option
from pyqopt.semantics.tensor.destination_style import to_destination_style


class EliminateEmptyTensors(Pass, name="iree-eliminate-empty-tensors", anchor=FunctionLike):
    """Compute stored and inserted tensors in their destination, rather than in a `tensor.empty`.

    First `tensor.pad`, `generate` and `from_elements` are rewritten to write into empty tensors,
    and each use of an empty tensor gets one of its own.
    """

    allow_return_allocs_from_loops: bool = option(
        default=False, help="Let a loop yield another buffer than the one it was given."
    )

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, to_destination_style)
        for empty in root.walk(tensor.Empty):
            give_each_use_its_own(empty, rw)
        from_loops = self.allow_return_allocs_from_loops
        options = IREE_OPTIONS._replace(allow_return_allocs_from_loops=from_loops)
        eliminate_empty_tensors(root, options, rw, check_decisions=True)
