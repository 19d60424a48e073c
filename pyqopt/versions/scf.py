"""The scf dialect in other versions."""

from pyqopt import ir
from pyqopt.dialects import scf
from pyqopt.ir import INDEX, Block, Op, Region, Value
from pyqopt.syntax import Parser
from pyqopt.syntax.version_rules import Newer, clauses, downgrades, forms, not_in_19, upgrades
from pyqopt.versions.changes import hints_after_19, read_as, renamed
from pyqopt.versions.edits import insert_before, recast, replace, take_segments, variant

_FOREACH_THREAD = "scf.foreach_thread"

renamed({f"{_FOREACH_THREAD}.perform_concurrently": scf.InParallel})
hints_after_19([scf.ExecuteRegion.name], "no_inline")


@downgrades.of(scf.For.name)
def refuse_unsigned(op: scf.For) -> None:
    if "unsignedCmp" in op.properties:
        raise not_in_19(op, "an unsigned comparison")


# Up to MLIR 17 each reduction is an op of its own, and `scf.yield` ends the body.


@forms.of(scf.Reduce.name)
def parse_one_reduction(p: Parser) -> Op:
    values = p.operands_in("()")
    p.expect(":")
    return scf.Reduce(p.resolve_all(values, [p.type()]), [p.region()])


@upgrades.of(scf.Parallel.name)
def merge_reductions(op: Op) -> bool:
    end = op.regions[0].block.last if op.regions and op.regions[0].blocks else None
    if not isinstance(end, scf.Yield) or end.operands:
        return False
    parts = [each for each in end.block.ops if isinstance(each, scf.Reduce)]
    values = [value for part in parts for value in part.operands]
    regions = [region.take() for part in parts for region in part.regions]
    insert_before(end, scf.Reduce(values, regions))
    for each in (*parts, end):
        each.erase()
    return True


# After MLIR 22 a parallel loop may compare its bounds as unsigned numbers.

_UNSIGNED_PARALLEL = variant(Newer, scf.Parallel.name, is_registered=False)

clauses.of(scf.Parallel.name)(lambda p: {"unsignedCmp": ir.UNIT} if p.accept("unsigned") else {})


@upgrades.of(scf.Parallel.name, newer=True)
def set_unsigned_loop_apart(op: Op) -> bool:
    if "unsignedCmp" not in op.properties or isinstance(op, Newer):
        return False
    recast(op, _UNSIGNED_PARALLEL)
    return True


# `scf.foreach_thread` is `scf.forall` from 0 by 1. It has `shared_outs` only from MLIR 16 on.

read_as(_FOREACH_THREAD, scf.Forall)


@forms.of(_FOREACH_THREAD)
def parse_without_shared_outs(p: Parser) -> Op:
    variables = p.listed("()", lambda: p.argument(INDEX))
    p.expect("in")
    counts, types = p.operands_in("()", INDEX), p.arrow_types()
    op = ir.op_class(_FOREACH_THREAD).create(counts, types, None, [p.region(variables)])
    return op.with_attributes(p.attr_dict())


@upgrades.of(_FOREACH_THREAD)
def to_forall(op: Op) -> bool:
    if len(op.regions) != 1 or len(op.regions[0].blocks) != 1:
        raise op.error("expects one region with one block")
    block = op.regions[0].block
    if block.last is None or not block.last.name.endswith((".in_parallel", "_concurrently")):
        block.insert(scf.InParallel(Region(Block())).with_loc(op.loc))
    rank = (take_segments(op) or [len(op.operands)])[0]
    counts, outputs = op.operands[:rank], op.operands[rank:] or _share_destinations(block)
    if [output.type for output in outputs] != op.result_types:
        raise op.error("expects a destination of the type of each result")
    ones = [1] * len(counts)
    loop = scf.Forall.build([0] * len(counts), counts, ones, outputs, None, op.regions[0].take())
    replace(op, loop).with_attributes(op.properties)
    return True


def _share_destinations(body: Block) -> list[Value]:
    """Make each insertion write to a new argument, and give the tensors that they wrote to."""
    outputs = []
    for region in body.terminator.regions:
        for insertion in region.walk():
            if insertion.name == "tensor.parallel_insert_slice" and len(insertion.operands) > 1:
                outputs.append(insertion.operands[1])
                insertion.set_operand(1, body.add_argument(outputs[-1].type, insertion.loc))
    return outputs
