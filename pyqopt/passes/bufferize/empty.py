"""Passes that deal with `tensor.empty` ahead of bufferization."""

from pyqopt import ir
from pyqopt.bufferize.empty_tensors import eliminate_empty_tensors
from pyqopt.bufferize.options import Options
from pyqopt.dialects import bufferization, tensor
from pyqopt.ir import Op
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns

_to_alloc_tensor = PatternSet()


@_to_alloc_tensor.on(tensor.Empty)
def allocate_empty_tensor(op: tensor.Empty, rw: Rewriter) -> None:
    """empty(sizes) -> alloc_tensor(sizes)."""
    rw.replace(op, bufferization.AllocTensor(op.dynamic_sizes, op.result.type))


class EmptyTensorToAllocTensor(Pass, name="empty-tensor-to-alloc-tensor"):
    """Replace each `tensor.empty` by a `bufferization.alloc_tensor`, and fold."""

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, _to_alloc_tensor)


class EliminateEmptyTensors(Pass, name="eliminate-empty-tensors"):
    """Compute an inserted tensor in its destination, rather than in a `tensor.empty`.

    The use of the empty tensor gets the matching piece of the destination, if that can be
    extracted early enough and is sure to exist there. A memref is written early only if nothing
    can tell. The `tensor.empty` itself stays.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        options = Options(bufferize_function_boundaries=root.has(ir.SymbolTable))
        eliminate_empty_tensors(root, options, rw)
