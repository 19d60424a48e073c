"""A tile of a pad is a pad of a slice."""

from pyqopt.dialects import tensor
from pyqopt.ir import Op, Value
from pyqopt.rewrite.shapes import reified_sizes
from pyqopt.rewrite.tiling import Cut, Cuts, Tiling, tilable
from pyqopt.rewrite.tiling.interface import Parts
from pyqopt.semantics.tensor.canonicalize.pads import uniform_padding
from pyqopt.semantics.tensor.padding.windows import clamp_to_source, pad_again
from pyqopt.syntax import split_mixed


@tilable.of(tensor.Pad)
class PadTiling(Tiling[tensor.Pad]):
    def can_fuse(self, result: Value) -> bool:
        return uniform_padding(self.op) is not None

    def generate_tile(self, parts: Parts, tile: Cuts) -> Op:
        rw, pad = parts.rw, self.op
        whole = reified_sizes(rw, pad.result)
        assert whole is not None
        runs = [tile.get(index) or Cut(0, size) for index, size in enumerate(whole)]
        sizes = [run.size for run in runs]
        window = clamp_to_source(rw, pad, [run.offset for run in runs], sizes)
        # A tile may lie wholly in the padding, and no producer is asked for an empty box.
        source = parts.slice(pad.source, window.offsets, window.sizes)
        return pad_again(rw, pad, source, window, split_mixed(sizes)[1])
