"""A dialect that starts and awaits work, by token and by fence."""

from pyqopt import Body, Operand, Operands, Pure, Result, inferred, ir
from pyqopt.analysis.effects import Write, effects
from pyqopt.dialects.async_work import (
    AsyncFence,
    AsyncJoin,
    AsyncLaunch,
    AsyncStart,
    AsyncTokenType,
    AsyncWait,
)


class Ticket(AsyncTokenType, name="my.ticket"): ...


class Clear(AsyncStart, name="my.clear"):
    buffer: Operand
    ticket: Result = inferred(Ticket())
    syntax = "$buffer attr-dict `:` type($buffer)"


@effects.of(Clear)
def clear_effects(op):
    return [Write(op.buffer)]


class Join(AsyncJoin, name="my.join", traits=[Pure]):
    tickets: Operands
    ticket: Result = inferred(Ticket())


class Await(AsyncWait, name="my.await"):
    tickets: Operands


class Drain(AsyncFence, name="my.drain"):
    syntax = "attr-dict"


class Spawn(AsyncLaunch, name="my.spawn", traits=[ir.NoTerminator]):
    body: Body
    syntax = "$body attr-dict"
    fence = Drain


class Submit(AsyncLaunch, name="my.submit"):
    buffer: Operand
    syntax = "$buffer attr-dict `:` type($buffer)"
    fence = Drain
