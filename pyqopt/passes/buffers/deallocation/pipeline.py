"""The pipelines that free every buffer."""

from collections.abc import Sequence

from pyqopt.passes.buffers.deallocation.ownership import DYNAMIC_OWNERSHIP_HELP
from pyqopt.rewrite import option
from pyqopt.rewrite.passes import Pipeline


class BufferDeallocationPipeline(Pipeline, name="buffer-deallocation-pipeline"):
    """Free every heap buffer with `memref.dealloc`.

    A function never frees its arguments, and its caller frees what it returns.
    """

    private_function_dynamic_ownership: bool = option(default=False, help=DYNAMIC_OWNERSHIP_HELP)

    def steps(self) -> Sequence[str]:
        dynamic = "{private-function-dynamic-ownership}" * self.private_function_dynamic_ownership
        return (
            "expand-realloc{emit-deallocs=false}",
            "canonicalize",
            f"ownership-based-buffer-deallocation{dynamic}",
            "canonicalize",
            "buffer-deallocation-simplification",
            "bufferization-lower-deallocations",
            "cse",
            "canonicalize",
        )


class BufferDeallocation(Pipeline, name="buffer-deallocation"):
    """Run `buffer-deallocation-pipeline`, which took over from this pass of MLIR 19 and before.

    Where the old pass copied buffers that meet at a branch, this one passes ownership flags.
    """

    def steps(self) -> Sequence[str]:
        return BufferDeallocationPipeline().steps()
