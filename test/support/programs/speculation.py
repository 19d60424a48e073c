"""Loop-invariant ops that trap, or go out of bounds, just when their loop does not run.

Each hazard makes its operands from the trip count, and gives a function that emits the op.
"""

from .checksums import observe, with_checksum
from .control import nesting
from .loops import EXACT_LOOPS, conditional, is_below, scf_for, trip_count
from .scalars import binary, convert
from .value_types import INDEX, Dim, Type
from .values import constant, empty, fill, index, splat, value_of

FAR = 10**9


def far_unless(b, trips):
    """0 if the loop runs, and otherwise an index outside everything."""
    runs = is_below(b, index(b, 0), trips)
    text = f"arith.select {runs}, {index(b, 0)}, {index(b, FAR)} : index"
    return b.emit(text, INDEX, hidden=True)


def row(b, kind="tensor", size=3):
    return value_of(b, Type(b.choice(b.elements), kind, (Dim(size),)))


def division(b, trips):
    x = value_of(b, Type(b.choice(b.elements)))
    op = b.choice(("divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"))
    divisor = convert(b, trips, x.type.element)
    return lambda: binary(b, op, x, divisor)


def affine_division(b, trips):
    x, op = index(b, b.rng.randint(1, 20)), b.choice(("apply", "apply", "min", "max"))
    results = f"s0 {b.choice(('floordiv', 'ceildiv', 'mod'))} s1{'' if op == 'apply' else ', 5'}"
    text = f"affine.{op} affine_map<()[s0, s1] -> ({results})>()[{x}, {trips}]"
    return lambda: b.emit(text, INDEX)


def delinearize(b, trips):
    if trips.bound is None:
        return affine_division(b, trips)  # mlir-opt 22 crashes on a basis that is a constant 0.
    text = f"affine.delinearize_index {index(b, b.rng.randint(1, 20))} into ({trips})"
    return lambda: b.choice(b.emit_many(f"{text} : index, index", [INDEX, INDEX]))


def read_element(b, trips):
    x, at = row(b, b.choice(("tensor", "memref"))), far_unless(b, trips)
    op = "tensor.extract" if x.type.kind == "tensor" else "memref.load"
    return lambda: b.emit(f"{op} {x}[{at}] : {x.type}", x.type.scalar)


def insert_element(b, trips):
    x, at = row(b), far_unless(b, trips)
    scalar = value_of(b, x.type.scalar)
    return lambda: b.emit(f"tensor.insert {scalar} into {x}[{at}] : {x.type}", x.type)


def extract_slice(b, trips):
    x, at = row(b), far_unless(b, trips)
    type = x.type.shaped([Dim(2)])

    def emit():
        part = b.emit(f"tensor.extract_slice {x}[{at}] [2] [1] : {x.type} to {type}", type)
        return b.emit(
            f"linalg.copy ins({part} : {type}) outs({empty(b, type)} : {type}) -> {type}", type
        )

    return emit


def insert_slice(b, trips):
    x, at = row(b), far_unless(b, trips)
    part = value_of(b, x.type.shaped([Dim(2)]))
    text = f"tensor.insert_slice {part} into {x}[{at}] [2] [1] : {part.type} into {x.type}"
    return lambda: b.emit(text, x.type)


def negative_size(b, trips):
    size = binary(b, "subi", trips, 1)
    type = Type(b.choice(b.elements), "tensor", (Dim(size.name, dynamic=True),))
    scalar = value_of(b, type.scalar)
    if b.chance(0.5):
        return lambda: splat(b, scalar, type)
    return lambda: fill(b, empty(b, type), scalar)


def unequal_sizes(b, trips):
    """A copy between tensors whose sizes agree only if the loop runs."""
    size = binary(b, "minui", trips, 1)
    type = Type(b.choice(b.elements), "tensor", (Dim(size.name, dynamic=True),))
    short = splat(b, value_of(b, type.scalar), type)
    long = value_of(b, type.shaped([Dim(1, dynamic=True)]))
    text = f"linalg.copy ins({long} : {type}) outs({short} : {type}) -> {type}"
    return lambda: b.emit(text, type)


HAZARDS = (
    *(division, affine_division, affine_division, delinearize, read_element, insert_element),
    *(extract_slice, insert_slice, negative_size, unequal_sizes),
)


@nesting
@with_checksum
def idle_loop(b):
    """The hazard is in a loop that may not run, or further in, or under a condition in a loop."""
    trips = trip_count(b, constants=(0, 0, 0, 2))
    hazard = b.choice(HAZARDS)(b, trips)

    def run_hazard(arguments):
        observe(b, hazard())
        return arguments

    def repeated(loop, count, step):
        return lambda arguments: loop(b, count, arguments, step)

    twice, idle = constant(b, INDEX, 2), b.choice(EXACT_LOOPS)
    nests = (
        repeated(idle, trips, run_hazard),
        repeated(idle, trips, run_hazard),
        repeated(idle, trips, repeated(scf_for, twice, run_hazard)),
        repeated(scf_for, twice, repeated(b.choice((idle, conditional)), trips, run_hazard)),
    )
    b.choice(nests)([])
