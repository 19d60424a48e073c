"""The `quidditch-disable-variant` pass."""

from pyqopt import ir
from pyqopt.dialects import arith, hal
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.quidditch_snitch import COMPILATION_FAILED
from pyqopt.ir import Op
from pyqopt.rewrite import Pass, Rewriter


class DisableVariant(Pass, name="quidditch-disable-variant", anchor="hal.executable.variant"):
    """Give a variant the condition `false` if one of its functions could not be compiled."""

    def run(self, root: Op, rw: Rewriter) -> None:
        if not any(
            COMPILATION_FAILED in function.attributes for function in root.walk(FunctionLike)
        ):
            return
        block = root.regions[0].block
        for op in block.ops:
            if isinstance(op, hal.ExecutableCondition):
                rw.erase(op)
        never = arith.Constant(ir.FALSE)
        body = ir.Region(ir.Block([hal.DEVICE], [never, hal.Return(never.results)]))
        rw.at_start(block)
        rw.insert(hal.ExecutableCondition(ir.FunctionType([hal.DEVICE], [ir.I1]), body))
