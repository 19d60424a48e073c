"""The error of a pass that must lower every op of some kind."""

from pyqopt.ir import Diagnostic, Op


def failed_to_legalize(op: Op, reason: str) -> Diagnostic:
    """mlir-opt's message, which tests match, with the reason that it does not give."""
    message = f"failed to legalize operation '{op.name}' that was explicitly marked illegal"
    return Diagnostic(op.loc, message).hint(op.loc, reason)
