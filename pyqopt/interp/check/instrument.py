"""The instrument behind --verify-semantics."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pyqopt import ir
from pyqopt.dialects.functions import FunctionLike
from pyqopt.interp.calls import qualified_name
from pyqopt.interp.check.ahead import RunApart
from pyqopt.interp.check.evidence import save_evidence
from pyqopt.interp.check.subject import Subject, fingerprint
from pyqopt.interp.check.trial import Mismatch
from pyqopt.interp.execution import entry_points
from pyqopt.interp.machine import Settings
from pyqopt.ir import Diagnostic, Op
from pyqopt.ir.diagnostics import Miscompile
from pyqopt.rewrite.gates import NothingJudged
from pyqopt.rewrite.manager import Instrument
from pyqopt.rewrite.passes import Pass

_MOST_NAMES = 3


@dataclass
class Tally:
    """The names of the functions, by what became of them; a skip comes with its reason."""

    checked: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        count = len(self.checked)
        line = f"verify-semantics: {count} function{'s' * (count != 1)} checked"
        if self.changed:
            line += f", {len(self.changed)} changed"
        line += f", {len(self.skipped)} skipped"
        by_reason = defaultdict(list)
        for name, reason in self.skipped:
            by_reason[" ".join(reason.split())].append(f"@{name}")
        clauses = [f"{_some(names)}: {reason}" for reason, names in by_reason.items()]
        return f"{line} ({'; '.join(clauses)})" if clauses else line


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")


class _Suspicion(NamedTuple):
    """A difference, with the whole IR on both sides of the pass that made it."""

    step: Pass
    mismatch: Mismatch
    before: Op
    after: Op


@dataclass
class _Progress:
    """Where a subject stands."""

    path: tuple[object, ...]
    parts: list[Op]
    fingerprints: list[object]
    unchecked: list[str] = field(default_factory=list)
    """The passes since it last agreed with the original that could not be judged alone."""
    agreed: list[str] = field(default_factory=list)
    """The passes that changed it, and after which it agreed on the inputs that there were."""
    checked: dict[Pass, None] = field(default_factory=dict)
    """The passes, in order, after which it was known to agree."""
    stop: str | None = None
    """Where and why the check stopped, if the present version could not be run."""
    suspicion: _Suspicion | None = None
    is_changed: bool = False


def _functions(
    parent_op: Op, path: tuple[object, ...] = ()
) -> Iterator[tuple[tuple[object, ...], FunctionLike]]:
    """Each function, with a path that stays the same when a pass rebuilds it."""
    if isinstance(parent_op, FunctionLike):
        yield path, parent_op
        return
    unnamed = 0
    for op in parent_op.children:
        if op.regions:
            name = ir.symbol_name(op)
            unnamed += name is None
            yield from _functions(op, (*path, name or unnamed))


class SemanticsCheck(Instrument):
    """Compares each public function with its original after every pass that changes it."""

    def __init__(
        self,
        settings: Settings,
        *,
        strict: bool = False,
        seed: int = 0,
        check_leaks: bool = False,
        saves: bool = True,
        quick: bool = False,
        run_apart: RunApart | None = None,
    ) -> None:
        self.tally, self._is_quick, self._run_apart = Tally(), quick, run_apart
        self._settings, self._seed = replace(settings, gives_up_early=True), seed
        self._strict, self._check_leaks, self._saves = strict, check_leaks, saves
        self._subjects: dict[Subject, _Progress] = {}
        self._users: dict[Op, dict[Subject, None]] = defaultdict(dict)
        self._visited: dict[Pass, set[Op]] = defaultdict(set)
        self._symbols = ir.Symbols()
        self._opaque: list[tuple[ir.Location, str, str]] = []
        """The place, name and kind of each function that is not `FunctionLike`."""
        self._root: Op
        self.nothing_judged = NothingJudged()
        self._before: Op

    def before_pipeline(self, root: Op) -> None:
        self._root, self._symbols = root, ir.Symbols()
        paths = {function: path for path, function in _functions(root)}
        for original, function in zip(entry_points(root.clone()), entry_points(root), strict=True):
            subject = Subject(
                original, function, self._settings, self._seed, self._is_quick, self._run_apart
            )
            self._subjects[subject] = _Progress(paths.get(function, (None,)), [], [])
            if subject.trials:
                self._refresh(subject)
        self._opaque = [
            (op.loc, qualified_name(op), op.name) for op in root.walk() if _is_opaque(op)
        ]

    def _refresh(self, subject: Subject) -> bool:
        """Note what the function consists of now, and say whether that has changed."""
        progress = self._subjects[subject]
        progress.parts, old = subject.parts(self._symbols), progress.fingerprints
        progress.fingerprints = [fingerprint(part) for part in progress.parts]
        for part in progress.parts:
            self._users[part][subject] = None
        return progress.fingerprints != old

    def before_pass(self, step: Pass, op: Op) -> None:
        if _function_at(op) is None:
            self._blame_suspects()
        self._before = op.clone()

    def after_pass(self, step: Pass, op: Op) -> None:
        function = _function_at(op)
        if function is None:
            subjects = self._relocated(step, op)
        else:
            self._visited[step].add(function)
            subjects = list(self._users[function])
        for subject in subjects:
            progress = self._subjects[subject]
            if not progress.is_changed and self._refresh(subject):
                self._compare(subject, step, op)
            if not subject.skip_reason:
                progress.checked[step], progress.stop = None, None
            # Callers and callees may only fit together again once the pass has seen them all.
            if progress.suspicion and not (function and self._is_half_done(progress)):
                ir.emit(self._blame(subject))

    def _is_half_done(self, progress: _Progress) -> bool:
        assert progress.suspicion is not None
        visited = self._visited[progress.suspicion.step]
        functions = [part for part in progress.parts if isinstance(part, FunctionLike)]
        return any(part not in visited for part in functions if not part.is_declaration)

    def _relocated(self, step: Pass, op: Op) -> list[Subject]:
        """The subjects that a pass on more than one function may have changed."""
        self._symbols, present, found = ir.Symbols(), dict(_functions(self._root)), []
        for subject, progress in self._subjects.items():
            if subject.trials:
                if function := present.get(progress.path):
                    subject.function = function
                    found.append(subject)
                elif progress.fingerprints:
                    progress.fingerprints = []
                    self._stop(subject, step, f"'{step.name}' removed it")
        return found

    def _compare(self, subject: Subject, step: Pass, op: Op) -> None:
        progress = self._subjects[subject]
        if subject.function.is_declaration:
            self._stop(subject, step, f"'{step.name}' removed its body")
            return
        if step.narrows_inputs and not subject.narrow():
            return
        allowed = step.context.allowed_sizes.pop(subject.function, None)
        if allowed and not subject.keep_to(allowed):
            return
        mismatch = subject.compare()
        earlier = progress.suspicion
        if mismatch and earlier is None:
            progress.suspicion = self._suspect(step, op, mismatch)
            previous = dict(_functions(progress.suspicion.before)).get(progress.path)
            if progress.agreed and previous and subject.differs_on_new_trial(previous):
                progress.unchecked[:0] = progress.agreed
        elif mismatch and earlier and earlier.step is step:
            progress.suspicion = earlier._replace(mismatch=mismatch, after=self._root.clone())
        elif mismatch:
            progress.unchecked.append(step.name)
        elif subject.skip_reason:
            progress.unchecked.append(step.name)
            self._stop(subject, step, f"after '{step.name}', {subject.skip_reason}")
        else:
            progress.suspicion, progress.unchecked = None, []
            progress.agreed.append(step.name)

    def _stop(self, subject: Subject, step: Pass, reason: str) -> None:
        """Skip a function from this pass on, unless an earlier one has stopped the check."""
        progress = self._subjects[subject]
        if progress.stop is None:
            progress.checked.pop(step, None)
            last = next(reversed(progress.checked), None)
            progress.stop = f"{reason}; the last pass checked was '{last.name}'" if last else reason
        subject.skip_reason = progress.stop

    def _suspect(self, step: Pass, op: Op, mismatch: Mismatch) -> _Suspicion:
        before, after = self._before, self._root.clone()
        if op is not self._root:
            before = self._root.clone()
            copies = dict(zip(self._root.walk(), before.walk(), strict=True))
            copies[op].block.insert(self._before.clone(), copies[op])
            copies[op].erase()
        return _Suspicion(step, mismatch, before, after)

    def _blame(self, subject: Subject) -> Diagnostic:
        progress = self._subjects[subject]
        assert progress.suspicion is not None
        step, mismatch, before, after = progress.suspicion
        fault = mismatch.fault
        progress.suspicion, progress.is_changed = None, True
        how = fault.message if fault else mismatch.what
        message = f"pass '{step.name}' changed the meaning of @{subject.name}: {how}"
        error = Miscompile(subject.loc, message, step.name, fault)
        if fault:
            error.hint(fault.loc, "the fault is here; the original has none on this input")
            error.notes += fault.notes
        if progress.unchecked:
            names = ", ".join(f"'{name}'" for name in dict.fromkeys(progress.unchecked))
            error.hint(
                subject.loc, f"the cause may also be {names}, which could not be checked alone"
            )
        if self._saves:
            saved = save_evidence(subject.name, before, after, mismatch, self._settings)
            error.hint(subject.loc, saved)
        return error

    def _blame_suspects(self) -> None:
        for subject, progress in self._subjects.items():
            if progress.suspicion:
                ir.emit(self._blame(subject))

    def after_failure(self, step: Pass, op: Op) -> None:
        """What a failed pass leaves is not run, and so must not count as checked."""
        function = _function_at(op)
        for subject in self._subjects if function is None else self._users[function]:
            progress = self._subjects[subject]
            if subject.trials and not progress.is_changed and self._has_moved_on(progress):
                subject.skip_reason, progress.suspicion = f"'{step.name}' failed", None

    def _has_moved_on(self, progress: _Progress) -> bool:
        return [fingerprint(part) for part in progress.parts] != progress.fingerprints

    def after_pipeline(self, root: Op) -> None:
        self._blame_suspects()
        stopped: dict[str, list[Subject]] = defaultdict(list)
        for subject, progress in self._subjects.items():
            if progress.is_changed:
                self.tally.changed.append(subject.name)
            elif progress.stop:
                stopped[progress.stop].append(subject)
            elif subject.skip_reason:
                self._skip(subject.loc, [subject.name], subject.skip_reason)
            else:
                self.tally.checked.append(subject.name)
                if self._check_leaks and (leak := subject.compare(check_leaks=True)) and leak.fault:
                    ir.emit(leak.fault)
        for reason, subjects in stopped.items():
            self._skip(subjects[0].loc, [subject.name for subject in subjects], reason)
        for loc, name, kind in self._opaque:
            self._skip(loc, [name], f"'{kind}' is a kind of function that cannot be run")
        if self._strict:
            message = "no meaning was checked: there is no public function with a body"
            has_function = bool(self._subjects or self._opaque)
            self.nothing_judged.unless(has_function, Diagnostic(root.loc, message))
        self._subjects.clear()
        self._users.clear()
        self._visited.clear()

    def _skip(self, loc: ir.Location, names: list[str], reason: str) -> None:
        self.tally.skipped += [(name, reason) for name in names]
        if self._strict:
            listed = _some([f"@{name}" for name in names])
            ir.emit(Diagnostic(loc, f"the meaning of {listed} could not be checked: {reason}"))

    def after_run(self) -> None:
        print(self.tally, file=sys.stderr)


def _is_opaque(op: Op) -> bool:
    """Whether it looks like a function with a body, but is not of the one kind that runs."""
    if isinstance(op, FunctionLike) or not any(region.blocks for region in op.regions):
        return False
    # An op that we know nothing of may call its signature anything.
    takes_arguments = op.regions[0].blocks and op.regions[0].blocks[0].arguments
    if takes_arguments and ir.symbol_name(op) and not ir.registry.find_op(op.name):
        return True
    return "function_type" in op.properties or "function_type" in op.attributes


def _function_at(op: Op) -> FunctionLike | None:
    return op if isinstance(op, FunctionLike) else op.enclosing(FunctionLike)
