"""Tensor updates that a bufferizer may do in place only if its analysis is right."""

from .builder import types_of
from .checksums import fresh_scalar, observe, observe_unused, with_checksum
from .control import nesting, tile_slice, tiling
from .elements import read, write
from .linalg import structured
from .loops import TENSOR_LOOPS, conditional, trip_count
from .results import result_of
from .scalars import combine
from .slices import moved, put, random_slice, take
from .tensors import ranked_tensor
from .value_types import INDEX, Dim, Type
from .values import allocate, empty, fill, index, new_tensor, value_of
from .views import view_chain


def overwrite(b, x):
    """A new tensor made by an op that has `x` as its destination."""
    if b.chance(0.2):
        return fill(b, x)
    if x.type.element in ("i1", "index") or b.chance(0.4):
        return write(b, value_of(b, x.type.scalar), x)
    return structured(b, b.choice(("add", "sub")), [x, value_of(b, x.type)], x)


def use_old_value(b):
    old = ranked_tensor(b)
    new = overwrite(b, old)
    if b.chance(0.6):
        combine(b, new, old)
    else:
        read(b, old)


def overwrite_alias(b):
    """Update one of a tensor and its view, then read the other."""
    whole = ranked_tensor(b)
    written, other = b.rng.sample((whole, view_chain(b, whole)), 2)
    overwrite(b, written)
    combine(b, other, value_of(b, other.type))


def overwrite_new_tensor(b):
    """Constants are read-only, and a fill hoisted out of a loop must not be updated inside it."""
    overwrite(b, new_tensor(b, ranked_tensor(b).type))


def update_slice(b, whole=None):
    """extract_slice, compute, insert_slice; at times into another place or another tensor."""
    nested = whole is not None
    whole = whole or ranked_tensor(b)
    slice = random_slice(b, whole.type)
    part = take(b, whole, slice)
    if not nested and part.type.rank and b.chance(0.25):
        part = update_slice(b, part)
    elif b.chance(0.85):
        part = overwrite(b, part)
    if b.chance(0.2):
        read(b, whole)
    if b.chance(0.3):
        slice = moved(b, slice, whole.type)
    return put(b, part, value_of(b, whole.type) if b.chance(0.2) else whole, slice)


@nesting
def tiled_loop(b):
    whole = ranked_tensor(b)
    type = whole.type
    tile, tiles = tiling(b, type)
    lower, upper, step = (index(b, n) for n in (0, tiles, 1))
    counter = b.new(INDEX, bound=tiles if isinstance(tiles, int) else None)
    current = b.new(type)
    with b.region([counter, current]) as body:
        slice = tile_slice(b, type, counter, tile)
        part = overwrite(b, take(b, current if b.chance(0.75) else whole, slice))
        if b.chance(0.5):
            b.grow(1)
            part = result_of(b, part.type, part)
        b.terminate("scf.yield", [put(b, part, current, slice)])
    head = f"scf.for {counter} = {lower} to {upper} step {step}"
    b.emit(f"{head} iter_args({current} = {whole}) -> ({type}) {body}", type)


def small_tensor_type(b):
    """So small that a write and a later read often meet."""
    return Type(b.choice(b.elements), "tensor", (Dim(b.rng.randint(1, 2)),))


@nesting
@with_checksum
def repeat_yields(b):
    """A loop or branch that may get, and yield, one tensor in several places."""
    type = small_tensor_type(b)
    initial = [value_of(b, type) for _ in range(b.rng.randint(2, 3))]

    def step(arguments):
        options = list(arguments)
        for _ in range(b.choice((0, 1, 1, 1, 2))):
            target = b.choice(options)
            options.append(write(b, fresh_scalar(b, type.scalar), target))
            if b.chance(0.7):
                options.remove(target)
        if b.chance(0.3):
            # A fill reads nothing, so only a read elsewhere keeps it from going in place.
            options.append(fill(b, b.choice(initial + options), fresh_scalar(b, type.scalar)))
        if b.chance(0.3):
            b.grow(1)
        results = b.rng.sample(options, len(arguments))
        if b.chance(0.5):
            results[b.rng.randrange(len(results))] = options[-1]
        observe_unused(b, but=[*results, *arguments])
        return results

    results = b.choice((*TENSOR_LOOPS, conditional))(b, trip_count(b), initial, step)
    if b.chance(0.4):
        overwrite(b, b.choice(results))
    if b.chance(0.3):
        observe(b, b.choice(initial))


def computed(b, type):
    """A tensor that starts as `tensor.empty`, for which a pass may substitute its destination."""
    result = fill(b, empty(b, type), fresh_scalar(b, type.scalar))
    return structured(b, "add", [result, value_of(b, type)], result) if b.chance(0.3) else result


@with_checksum
def materialize_in_buffer(b):
    """The buffer is in use until the materialization, which may run any number of times."""
    type = small_tensor_type(b)
    buffer = allocate(b, Type(type.element, "memref", type.dims))
    fill(b, buffer, fresh_scalar(b, type.scalar))
    source = computed(b, type)

    def materialize(arguments):
        if b.chance(0.5):
            observe(b, buffer)
        if b.chance(0.2):
            write(b, fresh_scalar(b, type.scalar), buffer)
        head = f"bufferization.materialize_in_destination {source} in restrict writable {buffer}"
        b.statement(f"{head} : ({types_of([source, buffer])}) -> ()")
        if b.chance(0.2):
            write(b, fresh_scalar(b, type.scalar), buffer)
        return arguments

    if b.chance(0.5):
        b.choice((*TENSOR_LOOPS, conditional, conditional))(b, trip_count(b), [], materialize)
    else:
        materialize([])
    observe(b, buffer)
    if b.chance(0.3):
        observe(b, source)


@with_checksum
def materialize_in_tensor(b):
    """The destination must be written in place, so no other rule sees it, or the result."""
    type = small_tensor_type(b)
    destination = fill(b, empty(b, type), fresh_scalar(b, type.scalar))
    b.regions[-1].values.remove(destination)
    source = computed(b, type)
    observe(b, destination)
    head = f"bufferization.materialize_in_destination {source} in {destination}"
    observe(b, b.emit(f"{head} : ({type}, {type}) -> {type}", type, hidden=True))
