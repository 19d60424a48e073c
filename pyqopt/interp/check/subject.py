"""A public function under test, followed from the original through each pass."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from pyqopt import ir
from pyqopt.analysis.reachability import reachable
from pyqopt.analysis.wrapping import tensor_behind, tensor_signature
from pyqopt.dialects import hal, memref
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.globals import GlobalLike
from pyqopt.interp.calls import qualified_name
from pyqopt.interp.check.ahead import Ahead, RunApart
from pyqopt.interp.check.constants import Constants
from pyqopt.interp.check.inputs import TAMENESS_LEVELS, Call, Input, Inputs, Style
from pyqopt.interp.check.series import Series, are_enough, cost
from pyqopt.interp.check.signatures import can_stand_for
from pyqopt.interp.check.trial import Mismatch, Trial
from pyqopt.interp.execution import entry_points
from pyqopt.interp.faults import Fault, OutOfBudget, Stop, Undecided, Unsupported
from pyqopt.interp.machine import Code, Machine, Settings, evaluate
from pyqopt.interp.threads import cooperate
from pyqopt.ir import Op
from pyqopt.rewrite.passes import AllowedSizes

_ORIGINAL_STEPS = 300_000
"""The budget of the original on one input; a later version gets all of `Settings.max_steps`."""
_KERNEL_STEPS = 1_000_000
"""The same for a kernel, whose sizes are mostly fixed and whose loops are tiled."""
_AIMED_STEPS = 60_000
"""The budget of any version on an input aimed at constants. If it is too little, the input goes."""
_VALUE_STEPS, _NEW_VALUE_STEPS, _SIZE_STEPS, _STATE_STEPS = 5_000, 1_000, 8_000, 2_000
"""What each series of aimed inputs may cost."""
_MOST_FAILURES = {Fault: 16, OutOfBudget: 3, Unsupported: 3}
_MOST_PARTNERS = 4
_STATE_ROUNDS = 3


def dependencies(function: Op, symbols: ir.Symbols) -> list[Op]:
    """The function, and the symbols that it names directly or through others."""
    return reachable([function], symbols.named_inside)


def fingerprint(root: Op) -> list[object]:
    """Equal for two ops only if they are the same IR."""
    numbers: dict[object, int] = {}

    def number(item: object) -> int:
        return numbers.setdefault(item, len(numbers))

    return [
        (
            op.name,
            op.parent is not None and op is not root and number(op.parent),
            [number(item) for item in (*op.operands, *op.successors)],
            [(number(result), result.type) for result in op.results],
            op.segments,
            op.properties.copy(),
            op.attributes.copy(),
            [
                [(number(b), [(number(a), a.type) for a in b.arguments]) for b in region.blocks]
                for region in op.regions
            ],
        )
        for op in root.walk()
    ]


def failure_reason(error: Exception) -> str:
    return error.message if isinstance(error, Stop) else f"the interpreter failed with {error!r}"


def _runs(op: Op) -> bool:
    """Whether the interpreter can get past it. Some ops are run by the one around them."""
    if evaluate.get(op) or cooperate.get(op):
        return True
    if op.dialect == "llvm" or op.successors:
        return False
    return op.has(ir.Symbol) or any(each.has(ir.Terminator) for each in (op, *op.ancestors()))


def _state(parts: Iterable[Op]) -> set[Op]:
    return {
        part
        for part in parts
        if (isinstance(part, memref.Global) and not part.constant)
        or (isinstance(part, GlobalLike) and part.is_mutable)
    }


class Subject:
    """`original` is a copy that no pass touches, and `function` the op that passes work on.

    A `quick` one gets only the usual inputs, and none that are aimed at its constants or state.
    """

    def __init__(
        self,
        original: FunctionLike,
        function: FunctionLike,
        settings: Settings,
        seed: int,
        quick: bool = False,
        run_apart: RunApart | None = None,
    ) -> None:
        self.name = qualified_name(function)
        self.function = function
        self.loc = function.loc
        self._is_quick, self._run_apart = quick, run_apart
        self.skip_reason: str | None = None
        """Why the latest version has not been compared with the original."""
        self.new_trial: Trial | None = None
        """The one that showed the latest mismatch, if no earlier version was run on it."""
        self._original, self._settings, self._seed = original, settings, seed
        self._allowed: Sequence[AllowedSizes] = ()
        self._start()

    def _start(self) -> None:
        original, seed, self._code = self._original, self._seed, Code()
        self.trials: list[Trial] = []
        """Those on the usual inputs."""
        self._parts = dependencies(original, self._code.symbols)
        self._aimed: dict[str, Series] = {}
        self._known_good, self._is_aimed = 0, False
        self._numbers = itertools.count(100)
        self._new_constants = Constants()
        self._ahead = Ahead(self._run_apart)
        try:
            self._inputs = Inputs(self._parts, self._code.symbols, seed, self._allowed)
            self._choose_trials()
        except Exception as error:
            self.trials, self.skip_reason = [], failure_reason(error)

    def narrow(self) -> bool:
        """Go on with only inputs of the present version's shapes; false if there are none."""
        symbols, is_narrowed = self._code.symbols, False
        types = tensor_signature(self.function).inputs
        for argument, type in zip(self._original.body.arguments, types, strict=False):
            tensor = tensor_behind(argument, symbols)
            if tensor.type is not type and isinstance(type, ir.TensorType):
                if can_stand_for(type, tensor.type):
                    tensor.set_type(type)
                    is_narrowed = True
        if is_narrowed:
            inputs = self._original.body.blocks[0].argument_types
            self._original.set_signature(inputs, self._original.function_type.results)
            self._start()
        return bool(self.trials)

    def keep_to(self, allowed: Sequence[AllowedSizes]) -> bool:
        """Go on with only inputs of these sizes; false if there are none."""
        self._allowed = allowed
        self._start()
        return bool(self.trials)

    @cached_property
    def _partners(self) -> list[FunctionLike]:
        """The other public functions that use a global of this one."""
        parent_op, symbols = self._original.parent_op, self._code.symbols
        state = _state(self._parts)
        others = entry_points(parent_op) if parent_op and state else []
        sharing = (
            other
            for other in others
            if other is not self._original
            and other.parent_op is parent_op
            and not state.isdisjoint(dependencies(other, symbols))
        )
        return list(itertools.islice(sharing, _MOST_PARTNERS))

    def parts(self, symbols: ir.Symbols) -> list[Op]:
        """All that the present version's results may depend on."""
        partners = [symbols.lookup(self.function, other.sym_name) for other in self._partners]
        roots = [self.function, *filter(None, partners)]
        return list({part: None for root in roots for part in dependencies(root, symbols)})

    def _machine(self, input: Input, steps: int) -> Machine:
        steps = min(self._settings.max_steps, steps)
        settings = replace(self._settings, max_steps=steps, is_baseline=True)
        return Machine(settings, input.bindings, self._code)

    def _choose_trials(self) -> None:
        """Inputs on which the original is defined. One that fails is retried in tamer forms."""
        failures = []
        is_kernel = any(self._original.walk(hal.InterfaceBindingSubspan))
        steps = _KERNEL_STEPS if is_kernel else _ORIGINAL_STEPS
        for number in self._inputs.usual_order():
            for tameness in _tameness_order(self._known_good):
                try:
                    input = self._inputs.make(number, tameness)
                    trial = Trial(self._original, input, self._machine(input, steps))
                    if not (self.trials or trial.shows_something):
                        raise Fault("its outputs are empty or undefined")
                    self.trials.append(trial)
                    self._known_good = tameness or self._known_good
                    break
                except Stop as stop:
                    failures.append(stop)
                    if sum(type(f) is type(stop) for f in failures) >= _MOST_FAILURES[type(stop)]:
                        return self._conclude(failures)
            if are_enough(self.trials):
                break
        return self._conclude(failures)

    def _conclude(self, failures: list[Stop]) -> None:
        if not self.trials:
            unsupported = [stop for stop in failures if isinstance(stop, Unsupported)]
            self.skip_reason = (unsupported or failures[1:] or failures)[0].message

    def _attempts(
        self, styles: Iterable[Style], earlier: tuple[Call, ...] = (), steps: int = _AIMED_STEPS
    ) -> Iterator[Trial | int]:
        """A trial in each style, and for each input that the original refuses, the steps lost."""
        tame = self._known_good
        for style in styles:
            number = next(self._numbers)
            for tameness in dict.fromkeys([0, -tame, tame]):
                machine = None
                try:
                    input = self._inputs.make(number, tameness, style)._replace(earlier=earlier)
                    machine = self._machine(input, steps)
                    yield Trial(self._original, input, machine)
                    break
                except Stop:
                    yield machine.steps if machine else 0

    def _attempts_with_state(self) -> Iterator[Trial | int]:
        """Calls that follow others, of this function and of those that share its globals."""
        me, partners, symbols = self._original, self._partners, self._code.symbols
        inputs = {f: Inputs(dependencies(f, symbols), symbols, self._seed) for f in partners}
        inputs[me] = self._inputs
        histories = [(me,), *((other,) for other in partners), (me, me, me)]
        histories += [(me, *partners), (*partners[::-1], me)] if partners else []
        for round, history in itertools.product(range(_STATE_ROUNDS), histories):
            with suppress(Stop):
                numbers = [next(self._numbers) for _ in history]
                tameness, style = (self._known_good, 1, 0)[round], self._inputs.usual_style(0)
                earlier = tuple(
                    Call(f, inputs[f].make(number, tameness, style).arguments)
                    for f, number in zip(history, numbers, strict=True)
                )
                yield from self._attempts([style], earlier, 2 * _ORIGINAL_STEPS)

    @cached_property
    def _constants(self) -> Constants:
        return Constants.of(self._parts)

    def _aim(self, code: Code) -> None:
        """Add series of inputs for what the original and the present version hold."""
        aimed, inputs, usual_cost = self._aimed, self._inputs, cost(self.trials[0])
        parts = dependencies(self.function, code.symbols)
        has_state = _state(self._parts) or (usual_cost < _STATE_STEPS and _state(parts))
        if has_state and "state" not in aimed:
            aimed["state"] = Series(
                self._attempts_with_state(), _STATE_STEPS, len(self._partners) + 1
            )

        def add(name: str, styles: Iterator[Style], budget: int) -> None:
            if usual_cost < budget and (first := next(styles, None)):
                aimed[name] = Series(self._attempts(itertools.chain([first], styles)), budget)

        if not self._is_aimed:
            self._is_aimed = True
            add("sizes", inputs.styles_near_sizes(self._constants), _SIZE_STEPS)
            add("values", inputs.styles_near_values(self._constants, True), _VALUE_STEPS)
        new = Constants.of(parts).without(self._constants)
        unseen, self._new_constants = new.without(self._new_constants), new
        if unseen.tiles:
            add("new sizes", inputs.styles_near_sizes(new), _SIZE_STEPS)
        if unseen.floats or unseen.integers:
            add("new values", inputs.styles_near_values(new, False), _NEW_VALUE_STEPS)

    def compare(self, check_leaks: bool = False) -> Mismatch | None:
        """Run the present version. If that cannot be done, `skip_reason` says why."""
        self.skip_reason = self.new_trial = None
        code = Code()
        # An `llvm.func` takes its buffers in pieces, which the inputs would not fit.
        is_lowered = self.function.dialect == "llvm" != self._original.dialect
        mismatch = None if is_lowered else self._run_trials(code, check_leaks)
        # The inputs may never reach such an op, and then say nothing of the pass that made it.
        op = self.function if is_lowered else self._new_op_that_cannot_run(code)
        if op and not mismatch:
            what = "llvm ops" if op.dialect == "llvm" else f"'{op.name}'"
            self.skip_reason = f"it has {what}, which cannot be run"
        return mismatch

    @cached_property
    def _original_names(self) -> set[str]:
        return {op.name for part in self._parts for op in part.walk()}

    def _new_op_that_cannot_run(self, code: Code) -> Op | None:
        ops = (op for part in dependencies(self.function, code.symbols) for op in part.walk())
        return next(
            (op for op in ops if op.name not in self._original_names and not _runs(op)), None
        )

    def _run_trials(self, code: Code, check_leaks: bool) -> Mismatch | None:
        def compare(trial: Trial, steps: int) -> Mismatch | None:
            settings = replace(self._settings, max_steps=min(self._settings.max_steps, steps))
            return trial.compare(self.function, settings, code, check_leaks)

        doubts, agreed = [], 0
        compare_in_turn = self._ahead.start(compare)
        for trial, steps, is_new in self._all_trials(code):
            try:
                if mismatch := compare_in_turn(trial, steps):
                    self.new_trial = trial if is_new else None
                    return mismatch
                agreed += 1
            except Undecided as doubt:
                doubts.append(doubt)
            except Exception as error:
                if isinstance(error, OutOfBudget) and trial not in self.trials:
                    trial.is_too_slow = True
                    continue
                self.skip_reason = failure_reason(error)
                if isinstance(error, OutOfBudget):
                    break
        if doubts and not agreed:
            self.skip_reason = self.skip_reason or doubts[0].message
        return None

    def _all_trials(self, code: Code) -> Iterator[tuple[Trial, int, bool]]:
        """Each with the steps that it may take, and whether this is its first use."""
        for count, trial in enumerate(self.trials, 1):
            yield trial, self._settings.max_steps, False
            # Lowering makes a function slower. Inputs go for good, or a later pass could be
            # blamed for what only they show.
            if count > 1 and are_enough(self.trials[:count]):
                del self.trials[count:]
        if self._is_quick or self.skip_reason or not self.trials:
            return
        try:
            self._aim(code)
            for series in self._aimed.values():
                for trial, is_new in series:
                    steps = self._settings.max_steps if trial.input.earlier else _AIMED_STEPS
                    yield trial, steps, is_new
        except Exception as error:
            self.skip_reason = failure_reason(error)

    def differs_on_new_trial(self, version: FunctionLike) -> bool:
        """Whether another version fails on the input that has just shown a mismatch, too."""
        try:
            return bool(self.new_trial and self.new_trial.compare(version, self._settings, Code()))
        except Stop:
            return True


def _tameness_order(known_good: int) -> Iterator[int]:
    yield from dict.fromkeys([0, known_good, *range(TAMENESS_LEVELS)])
