"""Which pairs of buffers may share bytes, and which values may alias."""

import pytest

from pyqopt import ir
from pyqopt.analysis.aliases import BufferAliases
from pyqopt.analysis.liveness import BufferLiveness
from pyqopt.dialects import func
from pyqopt.syntax import Source, parse_source

SHORTHAND = {
    "USE_A": "memref.store %x, %a[%n] : !m",
    "USE_B": "memref.store %x, %b[%n] : !m",
    "USE_V": "memref.store %x, %v[%n] : !m",
    "FOR": "scf.for %i = %z to %n step %n",
    "SEND_A": "dma.start_transfer from %a : !m to %out : !m",
    "WAIT": "dma.wait_for_transfer",
    "KERNEL_A": "quidditch_snitch.memref.microkernel(%a) : !m { ^bb0(%k: !m): }",
    "FENCE": "quidditch_snitch.microkernel_fence",
}


def parse(body: str) -> tuple[func.Func, dict[str | None, ir.Value]]:
    for word, text in SHORTHAND.items():
        body = body.replace(word, text)
    root = parse_source(
        Source(
            "!m = memref<4xf32>\n"
            "func.func @f(%x: f32, %z: index, %n: index, %c: i1, %out: !m, %in: !m) {\n"
            f"%a = memref.alloca() : !m\n%b = memref.alloca() : !m\n{body}\nreturn }}"
        )
    )
    ir.verify(root)
    (function,) = root.walk(func.Func)
    values = [*function.body.arguments, *(r for op in function.walk() for r in op.results)]
    return function, {value.name: value for value in values}


def are_live_together(body: str) -> bool:
    function, values = parse(body)
    liveness = BufferLiveness(function)
    return liveness.lifetime(values["%a"]).span.meets(liveness.lifetime(values["%b"]).span)


APART = {
    "in sequence": "USE_A USE_B",
    "a view is no access": "USE_A USE_B %v = memref.cast %a : !m to !m",
    "a size is no access": "USE_A USE_B %d = memref.dim %a, %z : !m",
    "two loops": "FOR { USE_A } FOR { USE_B }",
    "two arms": "scf.if %c { USE_A } else { USE_B }",
    "blocks out of order": "cf.br ^y ^x: USE_B cf.br ^z ^y: USE_A cf.br ^x ^z:",
    "awaited": "%t = SEND_A WAIT %t USE_B",
    "combined": "%t = SEND_A %u = dma.combine_tokens %t WAIT %u USE_B",
    "awaited in both arms": "%t = SEND_A scf.if %c { WAIT %t } else { WAIT %t } USE_B",
    "token through a branch": "%t = SEND_A cf.br ^x(%t : !dma.token) ^x(%u: !dma.token): "
    "WAIT %u USE_B",
    "tokens gathered by a loop": "%d = dma.completed_token "
    "%r = FOR iter_args(%p = %d) -> !dma.token { %t = SEND_A "
    "%u = dma.combine_tokens %t, %p scf.yield %u : !dma.token } WAIT %r USE_B",
    "awaited an iteration later": "%d = SEND_A %r = FOR iter_args(%p = %d) -> !dma.token { "
    "%t = SEND_A WAIT %p scf.yield %t : !dma.token } WAIT %r USE_B",
    "fenced": "KERNEL_A FENCE USE_B",
    "fenced after the loop": "FOR { KERNEL_A } FENCE USE_B",
    "before an unknown op": 'USE_B "test.use"(%a) : (!m) -> ()',
}

TOGETHER = {
    "interleaved": "USE_A USE_B USE_A",
    "through a view": "%v = memref.cast %a : !m to !m USE_A USE_B USE_V",
    "through a select": "%v = arith.select %c, %a, %in : !m USE_A USE_B USE_V",
    "through an if": "%v = scf.if %c -> !m { scf.yield %a : !m } else { scf.yield %in : !m } "
    "USE_A USE_B USE_V",
    "through a branch": "USE_A cf.br ^x(%a : !m) ^x(%v: !m): USE_B USE_V",
    "one loop": "FOR { USE_A USE_B }",
    "a cycle of branches": "cf.br ^x ^x: USE_A cf.br ^y ^y: USE_B cf.cond_br %c, ^x, ^z ^z:",
    "an unknown region": '"test.region"() ({ USE_A USE_B "test.end"() : () -> () }) : () -> ()',
    "after an unknown region": '"test.region"() ({ USE_A "test.end"() : () -> () }) : () -> () '
    "USE_B",
    "after an unknown op": '"test.use"(%a) : (!m) -> () USE_B',
    "address taken": "%p = memref.extract_aligned_pointer_as_index %a : !m -> index USE_B",
    "stored": "%s = memref.alloca() : memref<!m> memref.store %a, %s[] : memref<!m> USE_B",
    "before the wait": "%t = SEND_A USE_B WAIT %t",
    "never awaited": "%t = SEND_A USE_B",
    "another's wait": "%t = SEND_A %d = dma.completed_token WAIT %d USE_B",
    "awaited in one arm": "%t = SEND_A scf.if %c { WAIT %t } USE_B",
    "awaited in a loop that may not run": "%t = SEND_A FOR { WAIT %t } USE_B",
    "a selected token": "%t = SEND_A %d = dma.completed_token "
    "%u = arith.select %c, %t, %d : !dma.token WAIT %u USE_B",
    "only the last iteration awaited": "%d = dma.completed_token "
    "%r = FOR iter_args(%p = %d) -> !dma.token { %t = SEND_A scf.yield %t : !dma.token } "
    "WAIT %r USE_B",
    "before the fence": "KERNEL_A USE_B FENCE",
    "fenced in one arm": "KERNEL_A scf.if %c { FENCE } USE_B",
    "fenced too early": "FOR { FENCE KERNEL_A } USE_B",
}


@pytest.mark.parametrize("case", APART)
def test_lifetimes_are_disjoint(case):
    assert not are_live_together(APART[case])


@pytest.mark.parametrize("case", TOGETHER)
def test_lifetimes_overlap(case):
    assert are_live_together(TOGETHER[case])


@pytest.mark.parametrize(
    ("body", "instances"),
    [
        ("memref.copy %old, %out : !m to !m USE_V scf.yield %v : !m", 1),
        ("USE_V memref.copy %old, %out : !m to !m scf.yield %v : !m", 2),
        ("USE_V %s = arith.select %c, %v, %old : !m scf.yield %s : !m", 1),
        (
            "USE_V %s = arith.select %c, %v, %old : !m memref.copy %s, %out : !m to !m "
            "scf.yield %s : !m",
            None,
        ),
        ('"test.use"(%v) : (!m) -> () scf.yield %old : !m', None),
    ],
)
def test_buffers_carried_round_their_own_loop(body, instances):
    function, values = parse(
        f"%r = FOR iter_args(%old = %a) -> !m {{ %v = memref.alloca() : !m {body} }}"
    )
    liveness = BufferLiveness(function)
    lifetime = liveness.lifetime(values["%v"])
    assert lifetime.instances == instances
    loop = liveness.timeline.spans[values["%r"].op]
    assert lifetime.span.start == loop.start and lifetime.span.end >= loop.end


def test_may_alias():
    function, values = parse('%v = arith.select %c, %a, %in : !m %u = "test.make"(%b) : (!m) -> !m')
    aliases = BufferAliases(function)
    others = ["%a", "%b", "%in", "%out", "%u", "%v"]

    def aliased(name):
        return [other for other in others if aliases.may_alias(values[name], values[other])]

    assert aliased("%a") == ["%a", "%v"]
    assert aliased("%in") == ["%b", "%in", "%out", "%u", "%v"]
