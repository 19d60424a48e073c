"""Rules for the memref dialect. Buffers are filled when made and freed where their block ends."""

from .elements import position, read, write
from .scalars import combine
from .values import allocate, new_value, random_type, size_of, some, value_of
from .views import view_chain


def separate_buffer(b, type, others):
    """An initialised memref shaped like `type` that overlaps none of `others`."""
    taken = [other.buffer for other in others]
    found = b.pick(
        lambda v: v.type.shaped(v.type.dims) == type.shaped(type.dims) and v.buffer not in taken
    )
    return found or new_value(b, type)


def create(b):
    new_value(b, random_type(b, "memref"))


def load(b):
    read(b, some(b, "memref"))


def store(b):
    target = some(b, "memref")
    write(b, value_of(b, target.type.scalar), target)


def load_around_store(b):
    """Two loads of one element, with a store between them that may or may not hit it."""
    source = some(b, "memref")
    at = position(b, source.type)
    before = read(b, source, at)
    alias = b.pick(lambda v: v.buffer == source.buffer)
    write(b, value_of(b, before.type), alias, at if alias is source and b.chance(0.6) else None)
    combine(b, before, read(b, source, at))


def access_through_view(b):
    view = view_chain(b, some(b, "memref"))
    if b.chance(0.5):
        write(b, value_of(b, view.type.scalar), view)
    else:
        read(b, view)
    if view.type.rank and b.chance(0.2):
        size_of(b, view, b.rng.randrange(view.type.rank))


def copy(b):
    source = some(b, "memref")
    if b.chance(0.4):
        target = allocate(b, source.type)
    else:
        target = separate_buffer(b, source.type, [source])
        source, target = b.rng.sample((source, target), 2)
    b.statement(f"memref.copy {source}, {target} : {source.type} to {target.type}")
    read(b, target)
