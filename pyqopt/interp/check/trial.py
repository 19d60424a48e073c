"""One input, what the original function did with it, and the comparison of later versions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pyqopt import ir
from pyqopt.analysis.wrapping import tensor_signature
from pyqopt.dialects import memref
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.globals import GlobalLike
from pyqopt.interp.check.compare import difference, is_blurred
from pyqopt.interp.check.inputs import Call, Input
from pyqopt.interp.check.signatures import Place, Way, can_hold_dropped, can_stand_for, readings
from pyqopt.interp.elements import from_numbers
from pyqopt.interp.environment import binding_arena, global_buffer, global_value, whole_binding
from pyqopt.interp.execution import Execution, scalar_type
from pyqopt.interp.faults import Fault, Stop, Undecided, Unsupported
from pyqopt.interp.machine import Code, Machine, Settings
from pyqopt.interp.memory import Buffer
from pyqopt.interp.rounding import Rounding
from pyqopt.interp.values import Data, Shape, combined
from pyqopt.ir import Type

Outs = tuple[Shape, ...]
"""The shapes of the out-parameters."""


class Mismatch(NamedTuple):
    """`what` differs, or else the new version has a `fault`. `input` is what it ran on."""

    what: str
    fault: Fault | None
    input: Input


class _Baseline:
    """What a run of the original leaves."""

    def __init__(self, machine: Machine, function: FunctionLike, input: Input) -> None:
        self.input = input
        self.earlier_results = [
            _results(Execution(machine, call.function, call.arguments)) for call in input.earlier
        ]
        self.call = call = Execution(machine, function, input.arguments, input.gap)
        self.results = _results(call)
        self.arguments = {index: call.argument(index) for index, _ in call.buffer_arguments()}
        for index, attributes in enumerate(function.argument_attributes):
            data = input.arguments[index]
            if data and attributes.get("bufferization.writable") is ir.FALSE:
                self.arguments.setdefault(index, data)
        self.shared = [data for _, data, _, _ in _shared_memory(call, call)]


def _results(call: Execution) -> list[Data | None]:
    return [call.result(index) for index in range(len(call.results))]


def _outs(places: Sequence[Place], results: Sequence[Data | None]) -> Outs:
    pairs = zip(places, results, strict=True)
    return tuple(data.shape for place, data in pairs if data and place.way is Way.OUT_PARAMETER)


class Trial:
    """Making one runs the original on `machine`; if that ends early, so does this."""

    def __init__(self, function: FunctionLike, input: Input, machine: Machine) -> None:
        self.input, self._function, self._machine = input, function, machine
        self._baseline = _Baseline(machine, function, input)
        self.steps = machine.steps
        """Those of the latest version that was run."""
        self.has_cluster = machine.cluster is not None
        self.peak_bytes = machine.memory.peak
        self.is_too_slow = False
        self._more_baselines = 0

    @property
    def additions(self) -> tuple[int, int]:
        """What comparing adds for later versions: baselines, and the bytes drawn for bindings."""
        drawn = sum(array.size for array in self.input.bindings.contents.values())
        return self._more_baselines, drawn

    @property
    def shows_something(self) -> bool:
        """False if the function has outputs, yet not one defined element in them."""
        before = self._baseline
        outputs = [data for data in (*before.results, *before.arguments.values()) if data]
        outputs += before.shared
        return not outputs or not all(data.mask.all() for data in outputs)

    @cached_property
    def _bounded(self) -> _Baseline:
        """The original once more, with a bound on the error of each element."""
        self._more_baselines += 1
        machine = Machine(self._machine.settings, self.input.bindings, rounding=Rounding())
        return _Baseline(machine, self._function, self.input)

    @cached_property
    def _in_order(self) -> _Baseline:
        """The original once more, with large contractions added in order, as loops add them."""
        self._more_baselines += 1
        settings = replace(self._machine.settings, sums_in_order=True)
        return _Baseline(Machine(settings, self.input.bindings), self._function, self.input)

    def compare(
        self, function: FunctionLike, settings: Settings, code: Code, check_leaks: bool = False
    ) -> Mismatch | None:
        """Run a later version. Raises `Undecided` if rounding leaves open whether it agrees.

        Bounds are slow to compute, so each side has them only once a difference calls for that.
        """
        candidates = readings(
            self._baseline.call.signature, tensor_signature(function, code.symbols)
        )
        if not candidates:
            raise Unsupported("has a signature that cannot be followed").at(function)
        settings, runs = replace(settings, allows_speculation=True), []

        def run(rounding: Rounding | None, outs: Outs) -> _Version:
            machine = Machine(settings, self.input.bindings, code, rounding)
            runs.append(machine)
            return _Version(self._baseline, function, machine, check_leaks, outs)

        plain, inexact = cache(partial(run, None)), self._machine.inexact_types
        try:
            mismatch = _closest(self._baseline, plain, candidates)
        finally:
            self.steps, self.has_cluster = runs[-1].steps, runs[-1].cluster is not None
            self.peak_bytes = runs[-1].memory.peak
        if mismatch and inexact:
            # In a deep network the bounds grow to say nothing, but the same sums agree exactly.
            with suppress(Stop):
                if not _closest(self._in_order, plain, candidates):
                    return None
            mismatch = _closest(self._bounded, plain, candidates)
        if mismatch and any(machine.inexact_types for machine in runs):
            # If only the new version has a reduction, it stands for the original's additions.
            rounding = Rounding(inexact, may_reorder_sums=not inexact)
            baseline = self._bounded if inexact else self._baseline
            mismatch = _closest(baseline, cache(partial(run, rounding)), candidates)
        if mismatch and not mismatch.fault and self.input.earlier:
            names = ", then ".join(f"@{call.function.sym_name}" for call in self.input.earlier)
            return mismatch._replace(what=f"after a call of {names}, {mismatch.what}")
        return mismatch


def _closest(
    baseline: _Baseline, version: Callable[[Outs], _Version], candidates: list[tuple[Place, ...]]
) -> Mismatch | None:
    """Of several ways to read a signature, one that agrees will do."""
    closest: list[Mismatch] = []
    comparison = cache(lambda outs: _Comparison(baseline, version(outs)))
    for places in candidates:
        compared = comparison(_outs(places, baseline.results))
        mismatches = compared.mismatches(places)
        if not mismatches and compared.is_blurred:
            raise Undecided("rounding could explain any difference in its outputs")
        if not mismatches:
            return None
        closest = min(closest or mismatches, mismatches, key=len)
    return closest[0]


class _Version:
    """A run of a later version on a trial's input. It has a finished `call`, or else a `fault`."""

    def __init__(
        self,
        baseline: _Baseline,
        function: FunctionLike,
        machine: Machine,
        check_leaks: bool,
        outs: Outs,
    ) -> None:
        self.call: Execution | None = None
        self.fault: Fault | None = None
        input = baseline.input
        try:
            for call, results in zip(input.earlier, baseline.earlier_results, strict=True):
                _repeat(call, results, function, machine)
            arguments = _with_outs(input.arguments, outs, function)
            finished = Execution(machine, function, arguments, input.gap)
            if check_leaks and not input.earlier:
                finished.check_leaks()
            self.call = finished
        except Fault as fault:
            self.fault = fault


def _with_outs(
    arguments: list[Data | None], outs: Outs, function: FunctionLike
) -> list[Data | None]:
    pairs = zip(outs, function.function_type.inputs[len(arguments) :], strict=True)
    return arguments + [Data.uninitialised(shape, scalar_type(t) or t) for shape, t in pairs]


def _repeat(
    call: Call, results: list[Data | None], subject: FunctionLike, machine: Machine
) -> None:
    """Make an earlier call of the later version."""
    name = call.function.sym_name
    function = machine.symbols.lookup(subject, name)
    if isinstance(function, FunctionLike) and not function.is_declaration:
        candidates = readings(tensor_signature(call.function), tensor_signature(function))
        if len(outs := {_outs(places, results) for places in candidates}) == 1:
            # Another function has its own trials, and those say if it has a fault.
            with suppress(*[Fault] * (function is not subject)):
                Execution(machine, function, _with_outs(call.arguments, outs.pop(), function))
                return
    raise Undecided(f"@{name} cannot be called as it was")


class _Comparison:
    """The differences between two runs."""

    def __init__(self, baseline: _Baseline, version: _Version) -> None:
        self._baseline, self._input, self._call = baseline, baseline.input, version.call
        self._place_mismatch = cache(self._compare_result)
        self.is_blurred = False
        self._others = [Mismatch("", version.fault, self._input)]
        if call := version.call:
            self._types = call.signature.inputs
            try:
                self._others = [Mismatch(what, None, self._input) for what in self._effects(call)]
            except Fault as fault:
                self._call, self._others = None, [Mismatch("", fault, self._input)]

    def mismatches(self, places: Sequence[Place]) -> list[Mismatch]:
        if self._call is None:
            return self._others * (len(places) + 1)
        found = (self._place_mismatch(index, place) for index, place in enumerate(places))
        return [mismatch for mismatch in found if mismatch] + self._others

    def _differs(self, name: str, expected: Data, actual: Data, type: Type) -> str | None:
        element = scalar_type(type) or type
        how = difference(expected, actual, element)
        self.is_blurred |= not how and is_blurred(expected, actual, element)
        return how and f"{name} {how}"

    def _compare_result(self, index: int, place: Place) -> Mismatch | None:
        call, expected = self._call, self._baseline.results[index]
        type = self._baseline.call.signature.results[index]
        if call is None or expected is None:
            return None
        try:
            if place.way is Way.RETURNED:
                found = {f"result {index}": call.result(place.number)}
            elif place.way is Way.OUT_PARAMETER:
                found = {
                    f"result {index}, now argument {place.number},": call.argument(place.number)
                }
            else:
                found = {
                    f"result {index}, now left in argument {number},": call.argument(number)
                    for number in range(len(self._input.arguments))
                    if can_hold_dropped(self._types[number], type)
                }
        except Fault as fault:
            return Mismatch("", fault, self._input)
        whats = [self._differs(name, expected, data, type) for name, data in found.items() if data]
        return Mismatch(whats[0], None, self._input) if whats[0] and all(whats) else None

    def _effects(self, call: Execution) -> Iterator[str]:
        """The differences in everything but the results."""
        before, pairs = self._baseline.call, []
        for index, value in enumerate(call.arguments[: len(before.arguments)]):
            old = before.arguments[index]
            if isinstance(value, Buffer) and not (isinstance(old, Buffer) and old.arena.ended_by):
                if value.arena.race and index not in self._baseline.arguments:
                    continue  # It was a tensor, so only a result can show what is in it now.
                now = call.argument(index)
                if expected := self._baseline.arguments.get(index):
                    pairs.append((f"argument {index}", expected, now, self._types[index]))
        pairs += _shared_memory(before, call)
        printed, reprinted = _printed_runs(before.machine), _printed_runs(call.machine)
        counts = [sum(run.array.size for run, _ in runs) for runs in (printed, reprinted)]
        if counts[0] != counts[1]:
            yield f"it prints {counts[1]} values, but printed {counts[0]}"
        for number, ((old, type), (new, new_type)) in enumerate(
            zip(printed, reprinted, strict=False)
        ):
            if type is not new_type:
                yield f"printed value {number} is '{new_type}', but was '{type}'"
            else:
                pairs.append((f"printed value {number}", old, new, type))
        yield from filter(None, (self._differs(*pair) for pair in pairs))


def _printed_runs(machine: Machine) -> list[tuple[Data, Type]]:
    """The numbers that were printed, with those of one type in a row as one value.

    So it does not matter whether a vector is printed whole or by element, nor how wide an integer.
    """
    values = [_widened(*each) for each in machine.printed if not isinstance(each, str)]
    return [
        (combined([data.reshaped((data.array.size,)) for data, _ in run], np.concatenate), type)
        for type, run in groupby(values, key=lambda value: value[1])
    ]


def _widened(data: Data, type: Type) -> tuple[Data, Type]:
    if isinstance(type, ir.IntegerType) and type.width < ir.I64.width:
        return Data(from_numbers(data.array, ir.I64), data.undefined, data.error), ir.I64
    return data, type


def _shared_memory(before: Execution, after: Execution) -> Iterator[tuple[str, Data, Data, Type]]:
    """The bindings and public globals that either run has written, as both leave them."""
    runs = before, after
    for key, view in sorted((after.machine.bound | before.machine.bound).items()):
        arenas = [run.machine.bound[key].arena for run in runs if key in run.machine.bound]
        element, size = view.of_scalars().element, max(arena.bytes.size for arena in arenas)
        if size and not any(arena.is_written for arena in arenas):
            continue
        name = f"binding {key[1]}"
        wholes = [
            whole_binding(binding_arena(run.machine, key, element, size), element) for run in runs
        ]
        old, new = (run.read(whole, element, name) for run, whole in zip(runs, wholes, strict=True))
        yield name, old, new, element
    written = {
        ir.symbol_name(definition) or "": None
        for run in runs
        for definition in (
            *(each for each, buffer in run.machine.globals.items() if buffer.arena.is_written),
            *run.machine.stored,
        )
        if ir.symbol_visibility(definition) == "public"
    }
    for name in written:
        first, second = (run.machine.symbols.lookup(run.function, name) for run in runs)
        if isinstance(first, memref.Global) and isinstance(second, memref.Global):
            old = before.read(global_buffer(first, before.machine), first.type, f"@{name}")
            new = after.read(global_buffer(second, after.machine), second.type, f"@{name}")
            if can_stand_for(second.type, first.type):
                yield f"@{name}", old, new, first.type
        elif isinstance(first, GlobalLike) and isinstance(second, GlobalLike):
            if scalar_type(first.type) and can_stand_for(second.type, first.type):
                old = before.read(global_value(first, before.machine), first.type, f"@{name}")
                new = after.read(global_value(second, after.machine), second.type, f"@{name}")
                yield f"@{name}", old, new, first.type
