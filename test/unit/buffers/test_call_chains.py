"""A chain of calls may be longer than Python's stack is deep."""

import sys

from pyqopt import ir
from pyqopt.dialects import func
from pyqopt.interp.calls import as_module
from pyqopt.passes.buffers.out_params import BufferResultsToOutParams
from pyqopt.rewrite import Rewriter

LENGTH = 500


def test_out_params_reach_the_end_of_a_long_chain():
    bodies = [f"call @f{n + 1}() : () -> memref<f32>" for n in range(LENGTH)]
    module = as_module(
        "".join(
            f"func.func private @f{n}() -> memref<f32> {{ %m = {body} return %m : memref<f32> }}\n"
            for n, body in enumerate([*bodies, "memref.alloc() : memref<f32>"])
        )
    )
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(LENGTH // 2)
    try:
        BufferResultsToOutParams().run(module, Rewriter())
    finally:
        sys.setrecursionlimit(limit)
    ir.verify(module)
    assert not any(function.function_type.results for function in module.walk(func.Func))
