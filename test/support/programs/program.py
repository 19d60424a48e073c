"""A whole program: `@main`, its arguments and results, and its helpers."""

import random
import re

from .builder import Builder, Checksum, declared, types_of
from .checksums import SUMS
from .elements import read
from .loops import define_trip_counts
from .profiles import PROFILES, RUNNER_PROFILES
from .tensors import make_static
from .value_types import INDEX, Dim, Type
from .values import constant, define_sizes, random_type, some

MIN_OPS, MAX_OPS = 10, 60
MAX_RESULTS = 10

OP_NAME = re.compile(r"^ +(?:%[^=\n]* = )?([a-z]+\.[\w.]+)", re.MULTILINE)
BOILERPLATE = re.compile(r"arith\.constant|.*\.(yield|return|condition|in_parallel)|cf\.br")


def count_ops(text):
    """The number of ops, not counting constants and plain terminators."""
    return sum(not BOILERPLATE.fullmatch(name) for name in OP_NAME.findall(text))


def generate(seed, profile="mixed"):
    """The text of a program. The same seed and profile always give the same text."""
    rng = random.Random(f"{profile}:{seed}")
    while True:
        text = draft(rng, (PROFILES | RUNNER_PROFILES)[profile])
        if MIN_OPS <= count_ops(text) <= MAX_OPS:
            return text


def draft(rng, profile):
    b = Builder(rng, profile)
    arguments = main_arguments(b, profile)
    sums = [b.new(SUMS)] if profile.has_checksum else []
    with b.function_body(arguments, profile.rules) as body:
        define_sizes(b, arguments)
        if sums:
            body.checksum = Checksum(*sums, constant(b, INDEX, 0), threads=1)
            define_trip_counts(b, arguments[0])
        while b.fuel > 0:
            b.apply_rule()
        results = main_results(b, profile, arguments)
        b.terminate("return", results)
    main = f"func.func @main({declared(arguments + sums)}) -> ({types_of(results)}) {body}"
    return "\n\n".join([*(helper.text for helper in b.helpers), main]) + "\n"


def main_arguments(b, profile):
    arguments = [b.new(Type(b.choice(("index", "i32")))), b.new(random_type(b, "scalar"))]
    for _ in range(b.rng.randint(2, 4)):
        type = random_type(b, b.choice(profile.argument_kinds))
        if arguments[-1].type.is_static and arguments[-1].type.rank and b.chance(0.4):
            type = arguments[-1].type
        elif b.chance(0.3):
            type = type.shaped(
                Dim(b.new(INDEX).name, dynamic=True) if b.chance(0.6) else dim for dim in type.dims
            )
        arguments.append(b.new(type))
        if type.kind == "memref":
            arguments[-1].buffer = arguments[-1].name
    return arguments


def main_results(b, profile, arguments):
    """What is still unused, except for a few values left for dead-code elimination."""
    unused = [value for value in b.unused() if value not in arguments and b.chance(0.93)]
    results = unused[-MAX_RESULTS:]
    while len(results) < 2 or b.chance(0.25):
        results.append(some(b, "tensor" if b.chance(profile.tensor_share) else "scalar"))
    results = [read(b, value) if value.type.kind == "memref" else value for value in results]
    return [make_static(b, value) for value in results] if profile.static_results else results
