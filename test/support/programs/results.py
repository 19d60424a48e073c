"""Choosing what a region yields, so that the work done in it can be observed."""

from .elements import read, write
from .scalars import can_convert, combine, convert
from .values import some, value_of


def absorb(b, target, extra):
    """A value of the type of `target` that also depends on `extra`."""
    if extra.type == target.type:
        return combine(b, target, extra)
    scalar = extra if extra.type.kind == "scalar" else read(b, extra)
    scalar = convert(b, scalar, target.type.element)
    return combine(b, target, scalar) if target.type.kind == "scalar" else write(b, scalar, target)


def result_of(b, type, start=None):
    """A value of `type` built on `start`, if given, and on what the region has left unused."""
    matching = [value for value in b.unused() if value.type == type]
    result = matching[-1] if matching else start or value_of(b, type)
    b.used.add(result.name)
    extras = [value for value in b.unused() if can_convert(b, value.type, type.element)]
    for extra in extras[-2:]:
        if b.chance(0.8):
            result = absorb(b, result, extra)
    b.used.add(result.name)
    return result


def carried_values(b, most=3):
    """Scalars and tensors to send through a loop, branch or call, at times of one type."""
    values = []
    for _ in range(b.rng.randint(1, most)):
        if values and b.chance(0.4):
            values.append(value_of(b, values[-1].type))
        else:
            kind = "tensor" if b.chance(b.profile.tensor_share) else "scalar"
            values.append(some(b, kind))
    return values


def next_iteration(b, arguments, initial):
    """What a loop yields: mostly updates, but also forwarded, initial and swapped values."""
    results = []
    for argument, first in zip(arguments, initial, strict=True):
        if b.chance(0.2):
            results.append(b.choice((argument, argument, first, value_of(b, argument.type))))
        else:
            results.append(result_of(b, argument.type, argument))
    if len(results) > 1 and results[0].type == results[1].type and b.chance(0.4):
        results[:2] = results[1], results[0]
    return results
