"""Use lists, the order of ops, cloning and dominance."""

import random
from itertools import pairwise

import pytest

import pyqopt
from pyqopt import ir
from pyqopt.ir import Block, Region
from pyqopt.ir.dominance import Dominance, DominatorTree, ops_behind_cycles


def make(*operands, **parts):
    return ir.op_class("test.op").create(operands, [ir.I1], **parts)


def named(root):
    return {value.name[1:]: op for op in root.walk() for value in op.results}


@pytest.mark.parametrize("seed", range(5))
def test_use_lists_and_order_follow_random_edits(seed):
    rng, block, model = random.Random(seed), Block([ir.I1] * 4), []
    values = block.arguments
    for _ in range(300):
        op = rng.choice(model) if model else None
        match op and rng.randrange(7):
            case 0:
                op.erase()
                model.remove(op)
            case 1:
                op.set_operand(0, rng.choice(values))
            case 2:
                op.set_operands(rng.choices(values, k=rng.randint(1, 3)))
            case 3:
                rng.choice(values).replace_all_uses(rng.choice(values))
            case _:
                index = rng.randint(0, len(model))
                model.insert(index, make(*rng.choices(values, k=2)))
                block.insert(model[index], [*model, None][index + 1])
        assert block.ops == model
        assert all(a.is_before(b) and b.prev is a for a, b in pairwise(model))
        for value in values:
            uses = {(op, i) for op in model for i, each in enumerate(op.operands) if each is value}
            assert set(value.uses) == uses
            assert set(value.users) == {op for op, _ in uses}
            assert value.has_one_use == (len(uses) == 1)


@pytest.mark.parametrize("stays", [0, 1])
def test_order_survives_crowding_one_place(stays):
    block = Block(ops=[make(), make()])
    anchor = block.last
    for _ in range(2000):
        block.insert(op := make(), anchor)
        anchor = (op, anchor)[stays]
    assert all(a.is_before(b) for a, b in pairwise(block.ops))


def test_a_clone_shares_only_what_it_captures():
    module = pyqopt.parse("""
      %outside = "test.op"() : () -> i1
      %holder = "test.op"() ({
        "test.br"()[^defines] : () -> ()
      ^uses(%argument: i1):
        "test.op"() ({ "test.op"(%late, %argument, %outside) : (i1, i1, i1) -> () }) : () -> ()
      ^defines:
        %late = "test.br"()[^uses] {note} : () -> i1
      }) : () -> i1""")
    ops = named(module)
    copy = ops["holder"].clone()
    module.body.block.insert(copy)
    ir.verify(module)
    assert str(copy) == str(ops["holder"])
    assert copy.regions[0].captured_values() == ops["outside"].results
    assert ops["late"].results[0].has_one_use
    copy.erase()
    assert ops["outside"].results[0].has_one_use


def test_a_walk_skips_ops_erased_meanwhile():
    first, inner = make(), make()
    second = make(regions=[Region(Block(ops=[inner]))])
    root = make(regions=[Region(Block(ops=[first, second]))])
    assert list(root.walk(post_order=True)) == [first, inner, second, root]
    walk = root.walk()
    assert [next(walk), next(walk)] == [root, first]
    second.erase()
    assert list(walk) == []


@pytest.mark.parametrize("seed", range(40))
def test_dominators_against_the_definition(seed):
    rng = random.Random(seed)
    blocks = [Block() for _ in range(8)]
    for block in blocks:
        block.insert(make(successors=rng.choices(blocks[1:], k=rng.choice((1, 2, 2)))))

    def reachable_without(removed):
        found = [block for block in blocks[:1] if block is not removed]
        for block in found:
            found += {each for each in block.successors if each is not removed} - set(found)
        return found

    tree = DominatorTree(Region(*blocks))
    for a in blocks:
        assert [tree.dominates(a, b) for b in blocks] == [
            b not in reachable_without(a) for b in blocks
        ]


def test_dominance_across_regions():
    module = pyqopt.parse("""
      func.func @f() {
        %before = arith.constant 1
        %holder = scf.execute_region -> i64 {
          %inner = arith.constant 2
          scf.yield %inner : i64
        }
        %after = arith.constant 3
        return
      }""")
    ops, dominance = named(module), Dominance()
    pairs = {
        f"{a}<{b}" for a in ops for b in ops if dominance.is_available(ops[a].results[0], ops[b])
    }
    assert pairs == {"before<holder", "before<inner", "before<after", "holder<after"}


def test_ops_behind_cycles():
    module = pyqopt.parse("""
      %early = "test.op"(%free) : (i1) -> i1
      %free = "test.op"() : () -> i1
      %a = "test.op"(%b, %free) : (i1, i1) -> i1
      %b = "test.op"(%a) : (i1) -> i1
      %behind = "test.op"(%b) : (i1) -> i1""")
    cyclic = ops_behind_cycles(module)
    assert [name for name, op in named(module).items() if op in cyclic] == ["a", "b", "behind"]
