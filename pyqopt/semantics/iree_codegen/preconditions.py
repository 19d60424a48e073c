"""What iree_codegen's ops require of their operands."""

from pyqopt import ir
from pyqopt.analysis.preconditions import Prover, precondition
from pyqopt.dialects import iree_codegen


@precondition.of(iree_codegen.InnerTiled)
def outer_sizes_agree(op: iree_codegen.InnerTiled, prover: Prover) -> bool:
    """The verifier has compared the static ones."""
    return all(type.is_static for type in op.operand_types if isinstance(type, ir.ShapedType))
