"""Patterns of the func dialect."""

from pyqopt.dialects import func
from pyqopt.rewrite import Rewriter, canonicalize


@canonicalize.on(func.CallIndirect)
def call_directly(op: func.CallIndirect, rw: Rewriter) -> None:
    """call_indirect(constant @f) -> call @f."""
    match op.callee.owner:
        case func.Constant(value=callee) if not callee.nested:
            rw.replace(op, func.Call(callee.root, op.arguments, op.result_types))
