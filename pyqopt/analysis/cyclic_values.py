"""Values that are made from themselves, as they can be in dead blocks and in graph regions."""

from pyqopt.ir import Op
from pyqopt.ir.dominance import has_unordered_region, ops_behind_cycles


def refuse_cyclic_values(root: Op) -> None:
    """For a pass that follows a value back to its source, or replaces it by its operand."""
    if not has_unordered_region(root):
        return
    cyclic = ops_behind_cycles(root)
    for op in root.walk(post_order=True):
        if op in cyclic and op.results:
            raise op.error("depends on a value that is made from itself")
