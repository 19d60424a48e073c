"""Folds of the builtin dialect."""

from pyqopt.dialects.builtin import UnrealizedConversionCast
from pyqopt.rewrite import Folded, fold


@fold.of(UnrealizedConversionCast)
def fold_conversion(op: UnrealizedConversionCast) -> Folded:
    """A cast to the same types -> its inputs; a cast that undoes another -> that one's inputs."""
    if op.operand_types == op.result_types:
        return op.inputs
    inner = op.inputs[0].owner if op.inputs else None
    if isinstance(inner, UnrealizedConversionCast) and inner.outputs == op.inputs:
        if inner.operand_types == op.result_types:
            return inner.inputs
    return None
