"""The rewriter and the pattern driver."""

import pytest

import pyqopt
from pyqopt import PatternSet, Rewriter, apply_patterns, ir
from pyqopt.dialects import arith


@pytest.fixture
def body():
    module = pyqopt.parse("""
      func.func @f(%x: i8) -> i8 {
        %sum = arith.addi %x, %x : i8 loc("sum")
        %product = arith.muli %sum, %sum : i8
        return %product : i8
      }""")
    yield module.body.block.first.body.block
    ir.verify(module)


def names(block):
    return [op.name.partition(".")[2] for op in block.ops]


def test_a_replacement_takes_the_place_uses_name_and_location(body):
    old, product, _ = body.ops
    Rewriter().replace(old, new := arith.SubI(*old.operands))
    assert names(body) == ["subi", "muli", "return"]
    assert product.operands == new.results * 2
    assert (new.result.name, new.loc) == ("%sum", ir.NameLoc("sum"))
    assert list(body.arguments[0].users) == [new]


def test_an_op_in_use_cannot_be_erased(body):
    with pytest.raises(AssertionError, match="still in use"):
        Rewriter().erase(body.first)


def test_only_chosen_uses_are_replaced(body):
    (sum, product, _), (x,) = body.ops, body.arguments
    Rewriter().replace_uses(sum.result, x, lambda use: use.index == 1)
    assert product.operands == [sum.result, x]


def test_a_suspended_point_outlives_its_anchor(body):
    (sum, product, _), (x,), rw = body.ops, body.arguments, Rewriter()
    rw.before(product)
    with rw.at_start(body):
        rw.insert(arith.AndI(x, x))
        rw.replace(product, sum.result)
    rw.insert(arith.OrI(x, x))
    assert names(body) == ["andi", "addi", "ori", "return"]


def test_an_op_that_folds_is_not_left_behind(body):
    (x,), rw = body.arguments, Rewriter()
    rw.at_start(body)
    assert rw.add_folded(arith.AndI(x, x)) is x
    assert names(body) == ["addi", "muli", "return"]


def test_inlining_undoes_splitting(body):
    rw = Rewriter()
    tail = rw.split_block(body.ops[1])
    assert (names(body), names(tail)) == (["addi"], ["muli", "return"])
    rw.inline_block(tail, body)
    assert names(body) == ["addi", "muli", "return"]
    assert body.region.blocks == [body]


def turning(*pairs):
    patterns = PatternSet()
    for old, new in pairs:
        patterns.on(old)(lambda op, rw, new=new: rw.replace(op, new(*op.operands)))
    return patterns


def test_the_driver_visits_new_ops_and_erases_dead_ones(body):
    patterns = turning((arith.MulI, arith.ShLI), (arith.ShLI, arith.SubI))
    assert apply_patterns(body.parent_op, patterns)
    assert names(body) == ["constant", "return"]


def test_the_driver_says_when_its_limits_stop_it(body):
    endless = turning((arith.MulI, arith.ShLI), (arith.ShLI, arith.MulI))
    assert not apply_patterns(body.parent_op, endless, max_iterations=1, max_rewrites=3)
    assert names(body) == ["addi", "shli", "return"]


def test_a_listener_hears_of_each_edit():
    heard = []

    class Log(pyqopt.Listener):
        def inserted(self, op):
            heard.append(f"inserted {op.name}")

        def modified(self, op):
            heard.append(f"modified {op.name}")

        def replaced(self, op, values):
            heard.append(f"replaced {op.name} by {values[0].op.name}")

        def erased(self, op):
            heard.append(f"erased {op.name}")

    module = pyqopt.parse(
        "func.func @f() -> index { %x = index.constant 1 %y = index.add %x, %x return %y : index }"
    )
    pyqopt.apply_patterns(module, pyqopt.PatternSet(), listeners=[Log()])
    assert heard == [
        "inserted index.constant",
        "replaced index.add by index.constant",
        "modified func.return",
        "erased index.add",
        "erased index.constant",
    ]
