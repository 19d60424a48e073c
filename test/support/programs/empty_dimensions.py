"""Tensors with no elements, by their type or only at run time."""

from .builder import declared
from .linalg import structured
from .loops import trip_count
from .scalars import binary, reduction_op
from .slices import Slice, put, whole_range
from .tensors import pad_once
from .value_types import Dim, Type
from .values import empty, fill, value_of


def empty_dim(b):
    """Of size 0, or of a size that often is."""
    if b.chance(0.5):
        return Dim(0, dynamic=b.chance(0.3))
    return Dim(trip_count(b, constants=(0,)).name, dynamic=True)


def uniform(b, element, dims):
    """All its elements are equal. Other rules do not see it, as they take 1 for the least size."""
    tensor = fill(b, empty(b, Type(element, "tensor", tuple(dims))))
    b.regions[-1].values.remove(tensor)
    return tensor


def create(b):
    """Other rules cope with any size that is known only at run time."""
    dims = [Dim(trip_count(b, constants=(0,)).name, dynamic=True), Dim(b.rng.randint(1, 3))]
    fill(b, empty(b, Type(b.choice(b.elements), "tensor", tuple(b.rng.sample(dims, 2)))))


def reduce(b):
    """With nothing to reduce, the result is the init, even if the body ignores the accumulator."""
    element, inner, rows = b.choice(b.elements), empty_dim(b), Dim(b.rng.randint(1, 3))
    x = uniform(b, element, [rows, inner])
    init = value_of(b, x.type.shaped([rows]))
    kind = b.choice(("generic", "generic", "reduce", "matvec"))
    if kind == "matvec":
        structured(b, "matvec", [x, uniform(b, element, [inner])], init)
        return
    pair = [b.new(x.type.scalar), b.new(x.type.scalar)]
    with b.region() as body:
        if kind == "generic":
            b.append(f"^bb0({declared(pair)}):")
        result = pair[0] if b.chance(0.7) else binary(b, reduction_op(b, x.type), *pair)
        b.terminate("linalg.yield", [result])
    if kind == "reduce":
        tail = f" dimensions = [1] ({declared(pair)}) {body}"
        structured(b, "reduce", [x], init, tail, arrow=False)
        return
    maps = "affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>"
    head = f'generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "reduction"]}}'
    structured(b, head, [x], init, f" {body}")


def grow(b):
    """Pad an empty tensor, or join it to another, or insert it into another."""
    other = value_of(b, Type(b.choice(b.elements), "tensor", (Dim(b.rng.randint(3, 4)),)))
    kind = b.choice(("pad", "concat", "insert"))
    dim = Dim(0) if kind == "concat" else empty_dim(b)
    x = uniform(b, other.type.element, [dim])
    if kind == "pad":
        padded = pad_once(b, x, value_of(b, x.type.scalar))
        if padded.type.known_count == 0:
            b.regions[-1].values.remove(padded)
    elif kind == "concat":
        first, second = b.rng.sample((x, other), 2)
        types = f"({first.type}, {second.type}) -> {other.type}"
        b.emit(f"tensor.concat dim(0) {first}, {second} : {types}", other.type)
    else:
        put(b, x, other, Slice([whole_range(b, dim)]))
