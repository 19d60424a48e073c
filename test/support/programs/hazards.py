"""Tensor updates that a bufferizer may do in place only if its analysis is right."""

from .control import nesting, tile_slice, tiling
from .elements import read, write
from .linalg import structured
from .results import result_of
from .scalars import combine
from .slices import moved, put, random_slice, take
from .tensors import ranked_tensor
from .value_types import INDEX
from .values import fill, index, new_tensor, value_of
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
