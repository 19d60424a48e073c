"""The `canonicalize` pass."""

from pyqopt.ir import Diagnostic, Op
from pyqopt.passes.canonicalize import canonicalize
from pyqopt.rewrite import Pass, Rewriter, apply_patterns, option


class Canonicalize(Pass, name="canonicalize"):
    """Fold constants, erase dead code, and rewrite ops into their canonical forms."""

    top_down: bool = option(default=True, help="Visit ops in program order.")
    max_iterations: int = option(default=10, help="Most rounds over the IR; -1 for no limit.")
    max_num_rewrites: int = option(default=-1, help="Most rewrites a round; -1 for no limit.")
    region_simplify: str = option(
        default="normal",
        help="Erase dead blocks and block arguments; 'aggressive' also merges equal blocks.",
        choices=("disabled", "normal", "aggressive"),
    )
    test_convergence: bool = option(default=False, help="Fail if the rounds run out.")

    def run(self, root: Op, rw: Rewriter) -> None:
        converged = apply_patterns(
            root,
            canonicalize,
            top_down=self.top_down,
            max_iterations=self.max_iterations,
            max_rewrites=self.max_num_rewrites,
        )
        if self.test_convergence and not converged:
            raise Diagnostic(
                root.loc, f"canonicalize did not converge in {self.max_iterations} rounds"
            )
