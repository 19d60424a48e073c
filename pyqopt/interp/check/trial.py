"""One input, what the original function did with it, and the comparison of later versions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from pyqopt import ir
from pyqopt.dialects import func, memref
from pyqopt.interp.check.compare import difference, tolerance_of
from pyqopt.interp.check.inputs import Input
from pyqopt.interp.check.signatures import Place, Way, can_hold_dropped, can_stand_for, readings
from pyqopt.interp.execution import Execution, scalar_type
from pyqopt.interp.faults import Fault, Unsupported
from pyqopt.interp.hal import binding_arena, whole_binding
from pyqopt.interp.machine import Machine, Settings
from pyqopt.interp.memory import Buffer
from pyqopt.interp.memref import global_buffer
from pyqopt.interp.values import Data, Shape
from pyqopt.ir import Type

Outs = tuple[Shape, ...]
"""The shapes of the out-parameters."""


class Mismatch(NamedTuple):
    """`what` differs, or else the new version has a `fault`. `input` is what it ran on."""

    what: str
    fault: Fault | None
    input: Input


class Trial:
    """Making one runs the original; if that ends early, so does this."""

    def __init__(self, function: func.Func, input: Input, settings: Settings) -> None:
        self.input, self._settings = input, settings
        machine = Machine(replace(settings, is_baseline=True), input.bindings)
        self.before = before = Execution(machine, function, input.arguments, input.gap)
        self.steps = machine.steps
        """Those of the latest version that agreed with the original."""
        self.results = [before.result(index) for index in range(len(before.results))]
        self.arguments = {index: before.argument(index) for index, _ in before.buffer_arguments()}
        for index, attributes in enumerate(function.argument_attributes):
            data = input.arguments[index]
            if data and attributes.get("bufferization.writable") is ir.FALSE:
                self.arguments.setdefault(index, data)
        self._shared = [data for _, data, _, _ in _shared_memory(before, before)]

    @property
    def shows_something(self) -> bool:
        """False if the function has outputs, yet not one defined element in them."""
        outputs = [data for data in (*self.results, *self.arguments.values()) if data]
        outputs += self._shared
        return not outputs or not all(data.mask.all() for data in outputs)

    def compare(self, function: func.Func, max_steps: int, check_leaks: bool) -> Mismatch | None:
        """Run a later version. Of several ways to read its signature, one that agrees will do."""
        settings = replace(self._settings, max_steps=max_steps, allows_speculation=True)
        candidates = readings(self.before.function.function_type, function.function_type)
        if not candidates:
            raise Unsupported("has a signature that cannot be followed").at(function)
        version = cache(partial(_Version, self, function, settings, check_leaks))
        closest: list[Mismatch] = []
        for places in candidates:
            pairs = zip(places, self.results, strict=True)
            outs = tuple(
                data.shape for place, data in pairs if data and place.way is Way.OUT_PARAMETER
            )
            mismatches = version(outs).mismatches(places)
            if not mismatches:
                self.steps = version(outs).machine.steps
                return None
            closest = min(closest or mismatches, mismatches, key=len)
        if not settings.sums_in_order and (
            self.before.machine.has_reordered_sums or version(outs).machine.has_reordered_sums
        ):
            # The rounding of a matrix product here is not the pass's doing.
            in_order = replace(self._settings, sums_in_order=True, max_steps=max_steps)
            return Trial(self.before.function, self.input, in_order).compare(
                function, max_steps, check_leaks
            )
        return closest[0]


class _Version:
    """A run of a later version on a trial's input."""

    def __init__(
        self, trial: Trial, function: func.Func, settings: Settings, check_leaks: bool, outs: Outs
    ) -> None:
        self._trial, self._types = trial, function.function_type.inputs
        inputs = list(trial.input.arguments)
        for shape, type in zip(outs, self._types[len(inputs) :], strict=True):
            inputs.append(Data.uninitialised(shape, scalar_type(type) or type))
        self.machine = Machine(settings, trial.input.bindings)
        self._place_mismatch = cache(self._compare_result)
        self._call: Execution | None = None
        try:
            self._call = call = Execution(self.machine, function, inputs, trial.input.gap)
            machines = trial.before.machine, self.machine
            self._tolerance = tolerance_of(type for m in machines for type in m.inexact_types)
            self._others = [Mismatch(what, None, self._trial.input) for what in self._effects(call)]
            if check_leaks:
                call.check_leaks()
        except Fault as fault:
            self._call, self._others = None, [Mismatch("", fault, self._trial.input)]

    def mismatches(self, places: Sequence[Place]) -> list[Mismatch]:
        if self._call is None:
            return self._others * (len(places) + 1)
        found = (self._place_mismatch(index, place) for index, place in enumerate(places))
        return [mismatch for mismatch in found if mismatch] + self._others

    def _differs(self, name: str, expected: Data, actual: Data, type: Type) -> str | None:
        how = difference(expected, actual, scalar_type(type) or type, self._tolerance)
        return how and f"{name} {how}"

    def _compare_result(self, index: int, place: Place) -> Mismatch | None:
        call, expected = self._call, self._trial.results[index]
        type = self._trial.before.function.function_type.results[index]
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
                    for number in range(len(self._trial.input.arguments))
                    if can_hold_dropped(self._types[number], type)
                }
        except Fault as fault:
            return Mismatch("", fault, self._trial.input)
        whats = [self._differs(name, expected, data, type) for name, data in found.items() if data]
        return Mismatch(whats[0], None, self._trial.input) if whats[0] and all(whats) else None

    def _effects(self, call: Execution) -> Iterator[str]:
        """The differences in everything but the results."""
        before, pairs = self._trial.before, []
        for index, value in enumerate(call.arguments[: len(before.arguments)]):
            old = before.arguments[index]
            if isinstance(value, Buffer) and not (isinstance(old, Buffer) and old.arena.ended_by):
                if value.arena.race and index not in self._trial.arguments:
                    continue  # It was a tensor, so only a result can show what is in it now.
                now = call.argument(index)
                if expected := self._trial.arguments.get(index):
                    pairs.append((f"argument {index}", expected, now, self._types[index]))
        pairs += _shared_memory(before, call)
        printed, reprinted = (
            [p for p in m.printed if not isinstance(p, str)] for m in (before.machine, self.machine)
        )
        if len(printed) != len(reprinted):
            yield f"it prints {len(reprinted)} values, but printed {len(printed)}"
        for number, ((old, type), (new, new_type)) in enumerate(
            zip(printed, reprinted, strict=False)
        ):
            if type is new_type:
                pairs.append((f"printed value {number}", old, new, type))
            else:
                yield f"printed value {number} is '{new_type}', but was '{type}'"
        yield from filter(None, (self._differs(*pair) for pair in pairs))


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
        for definition, buffer in run.machine.globals.items()
        if buffer.arena.is_written and ir.symbol_visibility(definition) == "public"
    }
    for name in written:
        first, second = (run.machine.symbols.lookup(run.function, name) for run in runs)
        if isinstance(first, memref.Global) and isinstance(second, memref.Global):
            old = before.read(global_buffer(first, before.machine), first.type, f"@{name}")
            new = after.read(global_buffer(second, after.machine), second.type, f"@{name}")
            if can_stand_for(second.type, first.type):
                yield f"@{name}", old, new, first.type
