"""Makes dynamic allocations static."""

from pyqopt.dialects import memref
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.passes.iree import static_buffers
from pyqopt.rewrite import Pass, Rewriter


class PadDynamicAlloc(Pass, name="iree-codegen-pad-dynamic-alloc", anchor=FunctionLike):
    """Replace each dynamic allocation by a view of a static one of its largest possible size."""

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk(memref.AllocLike):
            if op.dynamic_sizes:
                _pad(op, rw)


def _pad(op: memref.AllocLike, rw: Rewriter) -> None:
    if op.result.type.layout is not None:
        raise op.error("cannot be padded, as it has a layout")
    largest = static_buffers.largest_type(op)
    if largest is None:
        raise op.error("unexpected allocation without upper bound shapes")
    rw.before(op)
    whole = rw.add(static_buffers.static_twin(op, largest))
    rw.replace_uses(op.result, whole, lambda use: isinstance(use.op, memref.Dealloc))
    types = static_buffers.retyped_views(op.result, static_buffers.corner_type(op, largest))
    if types is None:
        rw.replace(op, static_buffers.same_type_view(op, whole, rw))
    else:
        static_buffers.replace_with_layout(op, static_buffers.corner(op, whole, rw), types, rw)
