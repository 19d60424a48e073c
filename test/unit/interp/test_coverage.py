"""Every registered op can be run, or is listed here with the reason why not."""

from pyqopt import ir
from pyqopt.interp.machine import evaluate

DEFINITIONS = """builtin.module func.func memref.global hal.executable hal.executable.condition
    hal.executable.export hal.executable.variant"""
RUN_BY_THE_OP_AROUND = "tensor.parallel_insert_slice"
NEED_A_DEVICE = """gpu.block_dim gpu.block_id gpu.grid_dim gpu.thread_id
    quidditch_snitch.call_microkernel"""
IN_AN_UNSPECIFIED_DOMAIN = """linalg.winograd_filter_transform linalg.winograd_input_transform
    linalg.winograd_output_transform"""


def test_ops_without_an_evaluator():
    missing = {
        name
        for name, op_class in ir.registry.all_ops().items()
        if op_class.__module__.startswith("pyqopt.")
        and not op_class.has(ir.Terminator)
        and evaluate.get(op_class.create()) is None
    }
    listed = f"{DEFINITIONS} {RUN_BY_THE_OP_AROUND} {NEED_A_DEVICE} {IN_AN_UNSPECIFIED_DOMAIN}"
    assert missing == set(listed.split())


def test_every_branch_has_an_evaluator():
    branches = [each for each in ir.registry.all_ops().values() if each.schema.successors]
    assert branches
    assert [each.name for each in branches if evaluate.get(each.create()) is None] == []
