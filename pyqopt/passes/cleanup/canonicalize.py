"""The `canonicalize` pass."""

from collections.abc import Callable
from functools import cached_property

from pyqopt.ir import Diagnostic, Op
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, canonicalize, option
from pyqopt.rewrite.passes import find_pass
from pyqopt.rewrite.regions import simplify_regions


def _simplify_aggressively(root: Op, rw: Rewriter) -> None:
    from pyqopt.rewrite.block_merging import simplify_regions_aggressively  # Few runs need it.

    simplify_regions_aggressively(root, rw)


_SIMPLIFIERS: dict[str, Callable[[Op, Rewriter], None] | None] = {
    "disabled": None,
    "normal": simplify_regions,
    "aggressive": _simplify_aggressively,
    # Up to MLIR 18 the option was a bool, and turning it on merged blocks.
    "false": None,
    "true": _simplify_aggressively,
}


class Canonicalizer(Pass, name="canonicalize"):
    """Fold constants, erase dead code, and rewrite ops into their canonical forms.

    A pattern is named by its function in `pyqopt.semantics`, or by mlir-opt's class, with or
    without its namespace. A warning says when a class has no counterpart, or shares one with
    others. Folds always apply.

    Vector rewrites of mlir-opt 22 that change a result are corrected or left out. A
    `vector.multi_reduction` along unit dimensions, or none, keeps its accumulator, also in lanes
    that are masked off. A scalable dimension is never taken to have only its base size. An op in
    a `vector.mask` is not rewritten as if it had no mask.
    """

    is_by_function = True
    module_options = frozenset({"max_num_rewrites", "cse_between_iterations"})

    top_down: bool = option(default=True, help="Visit ops in program order.")
    max_iterations: int = option(default=10, help="Most rounds over the IR; -1 for no limit.")
    max_num_rewrites: int = option(default=-1, help="Most rewrites a round; -1 for no limit.")
    region_simplify: str = option(
        default="normal",
        help="Erase dead blocks and block arguments; 'aggressive' also merges equal blocks.",
        choices=tuple(_SIMPLIFIERS),
    )
    test_convergence: bool = option(default=False, help="Fail if the rounds run out.")
    cse_between_iterations: bool = option(
        default=False, help="Run `cse` once the patterns are done, and go on if it finds anything."
    )
    disable_patterns: tuple[str, ...] = option(default=(), help="Patterns to leave out.")
    enable_patterns: tuple[str, ...] = option(default=(), help="The only patterns to apply.")

    def check_options(self) -> None:
        for names in filter(None, (self.disable_patterns, self.enable_patterns)):
            from pyqopt.passes.cleanup.pattern_filter import NamedPatterns

            NamedPatterns(names).warn()

    @cached_property
    def _patterns(self) -> PatternSet:
        if not self.disable_patterns and not self.enable_patterns:
            return canonicalize
        from pyqopt.passes.cleanup.pattern_filter import NamedPatterns

        off, on = NamedPatterns(self.disable_patterns), NamedPatterns(self.enable_patterns)
        return canonicalize.load_all().selected_on(
            lambda *use: not off.has(*use) and (not self.enable_patterns or on.has(*use))
        )

    def run(self, root: Op, rw: Rewriter) -> None:
        self._simplify(root)
        while self.cse_between_iterations:
            edits = rw.edits
            find_pass("cse")().run(root, rw)
            if rw.edits == edits:
                return
            self._simplify(root)

    def _simplify(self, root: Op) -> None:
        converged = apply_patterns(
            root,
            self._patterns,
            top_down=self.top_down,
            max_iterations=self.max_iterations,
            max_rewrites=self.max_num_rewrites,
            simplify_regions=_SIMPLIFIERS[self.region_simplify],
        )
        if self.test_convergence and not converged:
            raise Diagnostic(
                root.loc, f"canonicalize did not converge in {self.max_iterations} rounds"
            )
