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
    path.write_text(ORIGINAL)

    def run(last, *flags):
        VERSIONS[:], reports[:] = [SAME, last], []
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
