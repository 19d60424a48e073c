"""Runs a pipeline, verifying the IR after each pass."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from pyqopt import ir
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Diagnostic, Op
from pyqopt.ir.diagnostics import InternalError, UsageError
from pyqopt.ir.verifier import verify_symbols
from pyqopt.rewrite.passes import Anchor, Pass, PassContext, is_function_anchor
from pyqopt.rewrite.pipeline import Nested
from pyqopt.rewrite.rewriter import Rewriter


class Instrument:
    """Watches a run. A hook fails the run as a pass would: by raising or emitting an error."""

    def before_pipeline(self, root: Op) -> None: ...
    def before_pass(self, step: Pass, op: Op) -> None: ...
    def after_pass(self, step: Pass, op: Op) -> None: ...
    def after_failure(self, step: Pass, op: Op) -> None: ...
    def after_pipeline(self, root: Op) -> None: ...
    def after_printing(self) -> None: ...
    def after_run(self) -> None:
        """The command is done with all of its input, and has shown every diagnostic."""


class PassManager:
    def __init__(
        self,
        pipeline: Nested,
        context: PassContext | None = None,
        *,
        verify_each: bool = True,
        instruments: Sequence[Instrument] = (),
    ) -> None:
        self.pipeline = pipeline
        self.context = context or PassContext()
        self.verify_each = verify_each
        self.instruments = instruments
        self.current: Pass | None = None
        self._has_matched: dict[Nested, bool] = {}

    def run(self, root: Op) -> bool:
        """Say whether every pass succeeded. Diagnostics are emitted, not raised."""
        anchor = self.pipeline.anchor
        if anchor not in ("any", root.name):
            message = f"can't run '{anchor}' pass manager on '{root.name}' op"
            ir.emit(Diagnostic(root.loc, message))
            return False
        for instrument in self.instruments:
            instrument.before_pipeline(root)
        try:
            return self._run_steps(self.pipeline.steps, root)
        finally:
            self.current = None
            for instrument in self.instruments:
                instrument.after_pipeline(root)

    def finish(self) -> None:
        """Call this after the last `run`."""
        for nested in self.idle_pipelines():
            near = ir.did_you_mean(nested.anchor, ir.registry.all_ops().keys() - {nested.anchor})
            if ir.registry.find_op(nested.anchor):
                near = "; a nested pipeline sees only the ops directly inside the one before it"
            message = f"'{nested}' ran on nothing: no '{nested.anchor}' op was found{near}"
            print(f"pyqopt: warning: {message}", file=sys.stderr)
        for instrument in self.instruments:
            instrument.after_run()

    def idle_pipelines(self) -> list[Nested]:
        """The nested pipelines that were reached, and have never found an op to run on."""
        return [nested for nested, has_matched in self._has_matched.items() if not has_matched]

    def _run_steps(self, steps: list[Pass | Nested], op: Op) -> bool:
        return all(self._run_step(step, op) for step in steps)

    def _run_step(self, step: Pass | Nested, op: Op) -> bool:
        """A failure on one function does not stop the others, so that each gets its errors."""
        if not _accepts_holder(step, op):
            return False
        if isinstance(step, Nested):
            outcomes = [self._run_steps(step.steps, inner) for inner in _children(op, step.anchor)]
            self._has_matched[step] = self._has_matched.get(step) or bool(outcomes)
        elif step.runs_on(op):
            return self._run_pass(step, op)
        else:
            outcomes = [self._run_pass(step, inner) for inner in _descendants(op, step)]
        return all(outcomes) and self._symbols_hold(op)

    def _run_pass(self, step: Pass, op: Op) -> bool:
        self.current = step
        for instrument in self.instruments:
            instrument.before_pass(step, op)
        diagnostics: list[Diagnostic] = []
        try:
            with ir.collect_diagnostics() as diagnostics:
                self._run_checked(step, op, diagnostics)
        except Diagnostic as error:
            diagnostics.append(error)
        except (MemoryError, BrokenPipeError, UsageError):
            raise
        except Exception as fault:
            diagnostics.append(InternalError(op.loc, f"in pass '{step.name}'", fault))
        finally:
            for diagnostic in diagnostics:
                ir.emit(diagnostic)
        if not _has_error(diagnostics):
            return True
        for instrument in self.instruments:
            instrument.after_failure(step, op)
        return False

    def _run_checked(self, step: Pass, op: Op, diagnostics: list[Diagnostic]) -> None:
        step.within(self.context).run(op, Rewriter())
        if _has_error(diagnostics):
            return
        if self.verify_each:
            try:
                ir.verify(op)
            except Diagnostic as error:
                error.hint(op.loc, f"pass '{step.name}' left the IR invalid")
                raise
        for instrument in self.instruments:
            instrument.after_pass(step, op)

    def _symbols_hold(self, op: Op) -> bool:
        """A pass on a function is verified alone, without the calls to it and from it."""
        if self.verify_each and op.has(ir.SymbolTable):
            try:
                verify_symbols(list(op.walk(ir.SymbolUser)))
            except Diagnostic as error:
                ir.emit(error)
                return False
        return True


def _accepts_holder(step: Pass | Nested, op: Op) -> bool:
    try:
        for each in step.steps if isinstance(step, Nested) else [step]:
            if isinstance(each, Pass) and not each.runs_on(op):
                each.check_holder(op)
                if each.is_gate:
                    _refuse_left_out(each, step.anchor, op)
    except Diagnostic as error:
        ir.emit(error)
        return False
    return True


def _refuse_left_out(gate: Pass, anchor: Anchor | None, holder: Op) -> None:
    """`func.func(gate)` would pass over the functions of other dialects."""
    if not isinstance(anchor, str) or not is_function_anchor(anchor):
        return
    for op in holder.children:
        if isinstance(op, FunctionLike) and op.name != anchor and not op.is_declaration:
            raise op.error(f"would not be checked: '{gate.name}' runs only on '{anchor}'").hint(
                op.loc, f"to run it on every function, take it out of '{anchor}(...)'"
            )


def _has_error(diagnostics: list[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def _children(op: Op, anchor: str) -> list[Op]:
    if anchor == "any":
        return [inner for inner in op.children if inner.has(ir.IsolatedFromAbove)]
    return [inner for inner in op.children if inner.name == anchor]


def _descendants(op: Op, step: Pass) -> Iterator[Op]:
    for inner in op.children:
        if step.runs_on(inner):
            yield inner
        elif inner.regions:
            yield from _descendants(inner, step)
