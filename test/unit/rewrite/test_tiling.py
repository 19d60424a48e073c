"""The tiling interface: what it returns, and that it serves ops that are not structured."""

import numpy as np
import pytest

import pyqopt
from pyqopt.dialects import linalg, scf, tensor
from pyqopt.interp import run_function
from pyqopt.rewrite import shapes, tiling
from pyqopt.rewrite.tiling import LoopTiling, Step, tile_with_for, tile_with_forall

FUSED = """
func.func @f(%a: tensor<5x4xf32>) -> (tensor<5x4xf32>, tensor<5x4xf32>) {
  %e = tensor.empty() : tensor<5x4xf32>
  %n = linalg.negf ins(%a : tensor<5x4xf32>) outs(%e : tensor<5x4xf32>) -> tensor<5x4xf32>
  %r = linalg.mul ins(%n, %a : tensor<5x4xf32>, tensor<5x4xf32>) outs(%e : tensor<5x4xf32>)
      -> tensor<5x4xf32>
  return %r, %n : tensor<5x4xf32>, tensor<5x4xf32>
}"""

SOFTMAX = """
func.func @f(%a: tensor<5x4xf32>) -> tensor<5x4xf32> {
  %e = tensor.empty() : tensor<5x4xf32>
  %s = linalg.softmax dimension(1) ins(%a : tensor<5x4xf32>) outs(%e : tensor<5x4xf32>)
      -> tensor<5x4xf32>
  %r = linalg.mul ins(%s, %a : tensor<5x4xf32>, tensor<5x4xf32>) outs(%e : tensor<5x4xf32>)
      -> tensor<5x4xf32>
  return %r : tensor<5x4xf32>
}"""

# The first and last rows of the result read nothing but padding.
PADDED_CONVOLUTION = """
func.func @f(%a: tensor<5x4xf32>) -> tensor<10x4xf32> {
  %one = arith.constant 1.0 : f32
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %p = tensor.pad %a low[3, 1] high[3, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<5x4xf32> to tensor<11x5xf32>
  %z = arith.constant dense<0.0> : tensor<10x4xf32>
  %r = linalg.conv_2d ins(%p, %w : tensor<11x5xf32>, tensor<2x2xf32>) outs(%z : tensor<10x4xf32>)
      -> tensor<10x4xf32>
  return %r : tensor<10x4xf32>
}"""


def results_of(module):
    pyqopt.verify(module)
    data = np.arange(20, dtype=np.float32).reshape(5, 4) / 4
    return [np.asarray(each).tolist() for each in run_function(module, [data]).results]


def tiled(text, kind, tile, *arguments, **options):
    """The module and what was made, once the results are seen to be the same."""
    module = pyqopt.parse(text)
    expected, (op,) = results_of(module), module.walk(kind)
    made = tile(pyqopt.Rewriter(), op, *arguments, **options)
    assert results_of(module) == expected
    return module, made


def everything(op):
    return True


@pytest.mark.parametrize(("peel", "copies", "loops"), [(False, 1, 2), (True, 2, 3)])
def test_the_result_lists_all_that_was_made(peel, copies, loops):
    steps = [Step(0, 2), Step(1, 2)]
    module, made = tiled(FUSED, linalg.Mul, tile_with_for, steps, everything, peel=peel)
    assert made.loops == list(module.walk(scf.For)) and len(made.loops) == loops
    assert made.tiled_ops == list(module.walk(linalg.Mul)) and len(made.tiled_ops) == copies
    assert made.fused_ops == [op.inputs[0].op for op in made.tiled_ops]
    assert set(made.slices) == set(module.walk(tensor.ExtractSlice))
    (function,) = module.regions[0].block.ops
    assert set(made.replacements.values()) == set(function.body.block.terminator.operands)


def test_a_forall_for_each_run():
    module, made = tiled(FUSED, linalg.Mul, tile_with_forall, 0, [(4, 2), (5, 1)])
    assert made.loops == list(module.walk(scf.Forall)) and len(made.loops) == 2
    assert made.tiled_ops == list(module.walk(linalg.Mul))
    assert made.slices == list(module.walk(tensor.ExtractSlice))
    assert list(made.replacements.values()) == list(made.loops[-1].results)


@pytest.mark.parametrize("peel", [False, True])
@pytest.mark.parametrize("steps", [[Step(0, 1)], [Step(0, 3), Step(1, 3)], [Step(2, 1)]])
def test_a_pad_is_fused_into_rows_of_a_convolution(steps, peel):
    kind = pyqopt.ir.op_class("linalg.conv_2d")
    module, made = tiled(PADDED_CONVOLUTION, kind, tile_with_for, steps, everything, peel=peel)
    assert made.fused_ops == [op.inputs[0].op for op in made.tiled_ops]
    assert all(isinstance(op, tensor.Pad) for op in made.fused_ops)
    assert next(iter(module.walk(tensor.Pad))).is_unused


class SoftmaxTiling(LoopTiling):
    static_ranges = property(lambda self: self.op.input.type.shape)

    def loop_range(self, rw, loop):
        return shapes.dim(rw, self.op.input, loop)

    def can_tile(self, loop):
        return loop != self.op.dimension

    is_independent = can_tile

    def dimension_loops(self, index):
        return range(self.op.input.type.rank)


def test_an_entry_is_all_that_an_op_needs(monkeypatch):
    monkeypatch.setitem(tiling.tilable._found, linalg.Softmax, SoftmaxTiling)
    _, made = tiled(SOFTMAX, linalg.Softmax, tile_with_for, [Step(0, 2)], peel=True)
    assert [op.input.type.shape for op in made.tiled_ops] == [(2, 4), (1, 4)]
    tiled(SOFTMAX, linalg.Softmax, tile_with_forall, 0, [(5, 2)])
    with pytest.raises(pyqopt.Diagnostic, match="cannot be tiled by 2 along loop 1"):
        tiled(SOFTMAX, linalg.Softmax, tile_with_for, [Step(1, 2)])
    # A box of its result may cut a row, so it is not fused.
    assert tiled(SOFTMAX, linalg.Mul, tile_with_for, [Step(1, 2)], everything)[1].fused_ops == []


@pytest.mark.parametrize("steps", [[Step(2, 1)], [Step(0, 0)], [Step(0, 4), Step(0, 2)]])
def test_steps_that_make_no_sense_are_refused(steps):
    with pytest.raises(pyqopt.Diagnostic, match="cannot be tiled by"):
        tiled(FUSED, linalg.Mul, tile_with_for, steps)


def test_a_reduction_is_not_split_over_threads():
    kind = pyqopt.ir.op_class("linalg.conv_2d")
    with pytest.raises(pyqopt.Diagnostic, match="cannot be tiled by 1 along loop 2"):
        tiled(PADDED_CONVOLUTION, kind, tile_with_forall, 2, [(2, 1)])


def test_an_op_without_loops_is_refused():
    with pytest.raises(pyqopt.Diagnostic, match="no nest of loops"):
        tiled(PADDED_CONVOLUTION, tensor.Pad, tile_with_for, [Step(0, 1)])
