"""Upstream's tools as an oracle: finding them, and running a function through them."""

import os
import random
import re
import shutil
import subprocess
from itertools import count
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

OPT, RUNNER = "mlir-opt-22", "mlir-runner-22"
TIMEOUT_SECONDS = 60

DTYPES = {
    "i1": np.dtype(np.bool_),
    "index": np.dtype(np.int64),
    **{f"i{width}": np.dtype(f"int{width}") for width in (8, 16, 32, 64)},
    **{f"f{width}": np.dtype(f"float{width}") for width in (16, 32, 64)},
}

# The oracle leans on as little cleverness as it can. It avoids canonicalize, which has wrong
# rewrites, and copies before every write, because the in-place analysis overwrites live tensors
# in functions of several blocks. Copying that way crashes on calls, so they are inlined first,
# which takes single-block callees. Affine loops and branches do not bufferize.
BUFFERIZE_OPTIONS = "bufferize-function-boundaries allow-return-allocs-from-loops copy-before-write"
LOWERING = (
    "--lower-affine",
    "--lift-cf-to-scf",
    "--inline=default-pipeline=",
    "--convert-elementwise-to-linalg",
    f"--one-shot-bufferize={BUFFERIZE_OPTIONS}",
    "--scf-forall-to-for",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)


class ToolError(Exception):
    """A reference tool is missing, or failed."""


def find_tool(name):
    """The tool's real location, or None."""
    path = shutil.which(name)
    return Path(path).resolve() if path else None


def needs(*tools):
    """A mark that skips a test when a tool is absent.

    With PYQOPT_REQUIRE_REFERENCE set, an absent tool fails collection, so CI cannot pass by
    skipping.
    """
    missing = [name for name in tools if not find_tool(name)]
    reason = f"not installed: {', '.join(missing)}"
    if missing and os.environ.get("PYQOPT_REQUIRE_REFERENCE"):
        pytest.fail(f"{reason} (PYQOPT_REQUIRE_REFERENCE is set)", pytrace=False)
    return pytest.mark.skipif(bool(missing), reason=reason)


def require_tool(name):
    if path := find_tool(name):
        return path
    raise ToolError(f"{name} is not installed")


def runner_library(name="mlir_c_runner_utils"):
    """One of the runner's support libraries. Only the -dev package has it without a version."""
    folder = require_tool(RUNNER).parent.parent / "lib"
    if found := sorted(folder.glob(f"lib{name}.so*")):
        return found[0]
    raise ToolError(f"{folder} has no lib{name}.so")


def run_tool(name, *flags, text):
    """What the tool prints when given `text`."""
    command = [require_tool(name), *flags]
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
    )
    if done.returncode:
        raise ToolError(f"{name} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout


class ValueType(NamedTuple):
    text: str
    kind: str  # "scalar", "tensor" or "memref"
    shape: tuple[int | None, ...]
    element: str

    @property
    def dtype(self):
        return DTYPES[self.element]


TYPE = re.compile(
    r"(tensor|memref)<((?:[\d?]+x)*)(\w+)(?:, strided<[^>]*>)?>|(?<![%\w])(index|[if]\d+)\b"
)


def parse_types(text):
    types = []
    for match in TYPE.finditer(text):
        kind, sizes, element, scalar = match.groups("")
        shape = tuple(None if size == "?" else int(size) for size in sizes.split("x")[:-1])
        types.append(ValueType(match[0], kind or "scalar", shape, element or scalar))
    return types


def signature(text, function):
    """Argument and result types of a function whose header is on one line, in custom form."""
    header = re.search(rf"func\.func (?:\w+ )?@{re.escape(function)}(\(.*)\{{$", text, re.MULTILINE)
    if not header:
        raise ValueError(f"no definition of @{function}")
    inputs, _, outputs = re.sub(r"\{[^{}]*\}", "", header[1]).partition("->")
    return parse_types(inputs), parse_types(outputs)


def random_element(rng, dtype):
    if dtype.kind == "b":
        return rng.random() < 0.5
    if dtype.kind == "f":
        return rng.choice((0.0, 1.0, -1.0)) if rng.random() < 0.15 else rng.uniform(-2, 2)
    limits = np.iinfo(dtype)
    edge = rng.choice((0, 1, -1, limits.min, limits.max))
    return rng.choice((edge, rng.randint(-9, 9), rng.randint(limits.min, limits.max)))


def arguments(text, seed, function="main"):
    """Seeded inputs: numpy scalars, and arrays whose dynamic sizes run from 0 to 5."""
    rng = random.Random(seed)
    values = []
    for type in signature(text, function)[0]:
        shape = [rng.randint(0, 5) if size is None else size for size in type.shape]
        elements = [random_element(rng, type.dtype) for _ in range(prod(shape))]
        array = np.array(elements, type.dtype).reshape(shape)
        values.append(array[()] if type.kind == "scalar" else array)
    return values


def literal(array):
    """Floats are written as bits, which is exact and covers NaN and infinity."""
    if array.ndim:
        return f"[{', '.join(literal(row) for row in array)}]"
    if array.dtype.kind == "f":
        return f"0x{int(array.view(f'u{array.itemsize}')):X}"
    return str(int(array))


class Harness:
    """A function that makes the arguments, calls, and prints sizes and bits, one number a line."""

    ENTRY = "reference_entry"

    def __init__(self):
        self.lines = []
        self.numbers = count()

    def emit(self, op):
        name = f"%h{next(self.numbers)}"
        self.lines.append(f"{name} = {op}")
        return name

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")

    def argument(self, type, value):
        array = np.asarray(value, type.dtype)
        if type.kind == "scalar":
            return self.emit(
                f'"arith.constant"() {{value = {literal(array)} : {type.text}}} : () -> {type.text}'
            )
        shape = "".join(f"{size}x" for size in array.shape) + type.element
        static = f"tensor<{shape}>"
        data = self.emit(
            f"arith.constant dense<{literal(array)}> : {static}"
            if array.size
            else f"tensor.empty() : {static}"
        )
        if type.kind == "tensor":
            return self.emit(f"tensor.cast {data} : {static} to {type.text}")
        buffer = self.emit(f"memref.alloc() : memref<{shape}>")
        self.lines.append(
            f"bufferization.materialize_in_destination {data} in writable {buffer}"
            f" : ({static}, memref<{shape}>) -> ()"
        )
        return self.emit(f"memref.cast {buffer} : memref<{shape}> to {type.text}")

    def print_scalar(self, name, element):
        if element.startswith("f"):
            name = self.emit(f"arith.bitcast {name} : {element} to i{element[1:]}")
            element = f"i{element[1:]}"
        if element != "i64":
            widen = "index_cast" if element == "index" else "extui"
            name = self.emit(f"arith.{widen} {name} : {element} to i64")
        self.lines.append(f"func.call @printI64({name}) : (i64) -> ()")
        self.lines.append("func.call @printNewline() : () -> ()")

    def print_value(self, name, type):
        if type.kind == "scalar":
            self.print_scalar(name, type.element)
            return
        axes = range(len(type.shape))
        sizes = [self.emit(f"{type.kind}.dim {name}, {self.index(n)} : {type.text}") for n in axes]
        for size in sizes:
            self.print_scalar(size, "index")
        zero, one = self.index(0), self.index(1)
        for axis, size in enumerate(sizes):
            self.lines.append(f"scf.for %i{axis} = {zero} to {size} step {one} {{")
        read = "tensor.extract" if type.kind == "tensor" else "memref.load"
        indices = ", ".join(f"%i{axis}" for axis in axes)
        self.print_scalar(self.emit(f"{read} {name}[{indices}] : {type.text}"), type.element)
        self.lines += "}" * len(sizes)

    def call(self, function, inputs, outputs, values):
        """Call, print results and memref arguments, and return the types of what is printed."""
        names = [self.argument(*pair) for pair in zip(inputs, values, strict=True)]
        results = [f"%result{n}" for n in range(len(outputs))]
        ins, outs = (", ".join(type.text for type in types) for types in (inputs, outputs))
        call = f"func.call @{function}({', '.join(names)}) : ({ins}) -> ({outs})"
        self.lines.append(f"{', '.join(results)} = {call}" if results else call)
        shown = list(zip(results, outputs, strict=True))
        shown += [pair for pair in zip(names, inputs, strict=True) if pair[1].kind == "memref"]
        for name, type in shown:
            self.print_value(name, type)
        return [type for _, type in shown]

    def added_to(self, text):
        functions = "\n".join(
            [
                "func.func private @printI64(i64)",
                "func.func private @printNewline()",
                f"func.func @{self.ENTRY}() {{",
                *self.lines,
                "return\n}\n",
            ]
        )
        module = re.search(r"^module\b.*\{\n", text, re.MULTILINE)
        if module:
            return text[: module.end()] + functions + text[module.end() :]
        return f"{text}\n{functions}"


def read_value(numbers, type):
    shape = [next(numbers) for _ in type.shape]
    bits = np.array([next(numbers) for _ in range(prod(shape))], np.int64)
    array = bits.astype(f"u{type.dtype.itemsize}").view(type.dtype).reshape(shape)
    return array[()] if type.kind == "scalar" else array


def run_reference(text, function, arguments, lowering=LOWERING):
    """The function's results, followed by the final contents of its memref arguments."""
    harness = Harness()
    types = harness.call(function, *signature(text, function), arguments)
    lowered = run_tool(OPT, "--mlir-disable-threading", *lowering, text=harness.added_to(text))
    library = runner_library()
    flags = ("-e", Harness.ENTRY, "--entry-point-result=void", f"--shared-libs={library}")
    numbers = map(int, run_tool(RUNNER, *flags, text=lowered).split())
    return [read_value(numbers, type) for type in types]
