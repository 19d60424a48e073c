"""--verify-semantics says the same whether or not its trials run in forked processes."""

import os
import re

import pytest

from pyqopt.cli import opt, workers
from pyqopt.interp.calls import as_module
from pyqopt.interp.check import ahead
from pyqopt.interp.check.trial import Trial
from pyqopt.rewrite import Pass

VERSIONS = []


class NextVersion(Pass, name="next-of-versions"):
    """Replace the module's contents by the first of `VERSIONS`, which is used up."""

    def run(self, root, rw):
        for op in root.body.block.ops:
            op.erase()
        for op in as_module(VERSIONS.pop(0)).body.block.ops:
            root.body.block.insert(op.detach())


def function(body):
    type = "tensor<?xi32>"
    return f"func.func @f(%a: {type}) -> {type} {{ {body.replace('$', type)} return %r : {type} }}"


ORIGINAL = function("%r = arith.addi %a, %a : $")
SAME = function("%b = arith.ori %a, %a : $ %r = arith.addi %a, %b : $")
LAST = {
    "agrees": (ORIGINAL, "1 function checked"),
    "differs": (function("%r = arith.muli %a, %a : $"), "changed the meaning of @f"),
    "faults": (
        function(
            "%i = arith.constant 5 : index %r = arith.addi %a, %a : $ "
            "%x = tensor.extract %r[%i] : $ vector.print %x : i32"
        ),
        "changed the meaning of @f",
    ),
    "cannot run": (function('%r = "other.op"(%a) : ($) -> $'), "could not be checked"),
}


@pytest.fixture
def check(monkeypatch, tmp_path, capfd):
    """Checks two passes, with every trial taken for slow. Gives the outcome and the children's."""
    monkeypatch.setattr(ahead, "_LEAST_SECONDS", 0)
    monkeypatch.setattr(workers, "core_count", lambda: 2)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run_apart, reports, path = workers.run_apart, [], tmp_path / "in.mlir"
    monkeypatch.setattr(
        workers, "run_apart", lambda jobs: reports.append(run_apart(jobs)) or reports[-1]
    )

    def run(last, *flags, first=(ORIGINAL, SAME)):
        path.write_text(first[0])
        VERSIONS[:], reports[:] = [first[1], last], []
        passes = ["--next-of-versions"] * 2
        status = opt.run([str(path), "--verify-semantics=strict", *passes, *flags])
        out, err = capfd.readouterr()
        return (status, out, re.sub(r"run: pyqopt-run .*", "", err)), reports.copy()

    return run


@pytest.mark.parametrize("name", LAST)
def test_the_verdict_is_that_of_one_process(check, name):
    last, message = LAST[name]
    serial, no_reports = check(last, "--mlir-disable-threading")
    forked, (report,) = check(last)
    assert (forked, no_reports) == (serial, [])
    assert message in forked[2]
    assert (len(report) > 1 and all(report)) == (name == "agrees")


@pytest.mark.parametrize("name", ["agrees", "differs"])
def test_the_trials_of_a_child_that_dies_are_run_again(check, monkeypatch, name):
    serial, _ = check(LAST[name][0], "--mlir-disable-threading")
    parent, compare = os.getpid(), Trial.compare
    monkeypatch.setattr(
        Trial, "compare", lambda *all: compare(*all) if os.getpid() == parent else os._exit(0)
    )
    assert check(LAST[name][0]) == (serial, [[]])


def test_a_child_that_draws_more_of_a_binding_does_not_count(check):
    def kernel(size, number):
        return f"""func.func @k() {{
          %unused = arith.constant {number} : i32
          %i = arith.constant 0 : index
          %b = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer)
            : memref<{size}xi32>
          %x = memref.load %b[%i] : memref<{size}xi32>
          memref.store %x, %b[%i] : memref<{size}xi32>
          return }}"""

    first = kernel(4, 0), kernel(4, 1)
    _, (as_wide,) = check(kernel(4, 2), first=first)
    (status, _, _), (wider,) = check(kernel(8, 2), first=first)
    assert len(as_wide) > 1 and all(as_wide)
    assert (status, wider) == (0, [None] * len(as_wide))


def test_a_child_that_is_far_slower_than_before_is_stopped(check, monkeypatch):
    parent, compare = os.getpid(), Trial.compare

    def endless_in_child(*arguments):
        while os.getpid() != parent:
            pass
        return compare(*arguments)

    monkeypatch.setattr(ahead, "_SPARE_SECONDS", 0.01)
    monkeypatch.setattr(Trial, "compare", endless_in_child)
    (status, _, _), reports = check(ORIGINAL)
    assert (status, reports) == (0, [[]])


def test_a_trial_that_needed_much_memory_is_not_run_ahead(check, monkeypatch):
    def with_buffer(size):
        buffer = f"%m = memref.alloc() : memref<{size}xi8> memref.dealloc %m : memref<{size}xi8>"
        return ORIGINAL, function(f"{buffer} %r = arith.addi %a, %a : $")

    monkeypatch.setattr(ahead, "_MOST_BYTES", 1000)
    assert [len(check(ORIGINAL, first=with_buffer(size))[1]) for size in (10, 1000)] == [1, 0]
