"""Feeds mutated files to the parser, the verifier and passes, all in this process.

    PYTHONPATH=test python -m support.fuzzing FOLDER --count 50000 [--keep FOLDER]

Any diagnostic is a fine answer to a mutant. A fault is a Python exception, a hang, or output that
does not parse and verify.
"""

import argparse
import random
import re
import resource
import signal
import sys
import traceback
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from pyqopt import ir
from pyqopt.ir.diagnostics import InternalError
from pyqopt.rewrite.manager import PassManager
from pyqopt.rewrite.pipeline import parse_pipeline
from pyqopt.syntax import Source, parse_source, print_ir
from support.mutations import mutate

# Canonicalizing first erases unused ops, so bufferization also gets each mutant by itself.
PIPELINES = ("canonicalize,one-shot-bufferize", "one-shot-bufferize{bufferize-function-boundaries}")
LONGEST_CASE = 20_000
ATTEMPTS = 6
HANG_CPU_SECONDS = 10
MEMORY_BYTES = 2 << 30


class InvalidOutput(Exception):
    pass


class Hang(BaseException):
    """Not an `Exception`, so that the pass manager lets it through."""


@contextmanager
def cpu_limit(seconds):
    def give_up(*_):
        raise Hang

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def read(text):
    module = parse_source(Source(text), allow_unregistered=True)
    ir.verify(module)
    return module


def check_output(module, stage):
    try:
        ir.verify(module)
        read(print_ir(module))
    except ir.Diagnostic as error:
        raise InvalidOutput(f"after {stage}: {error.message}") from None


def run_passes(module, pipeline):
    """Whether they succeeded."""
    manager = PassManager(parse_pipeline(f"builtin.module({pipeline})"))
    with ir.collect_diagnostics() as diagnostics:
        succeeded = manager.run(module)
    for each in diagnostics:
        if isinstance(each, InternalError):
            raise each.__cause__
        for note in each.notes:
            if note.message.endswith("left the IR invalid"):
                raise InvalidOutput(f"{note.message}: {each.message}")
    if succeeded:
        check_output(module, pipeline)
    return succeeded


def outcome(text):
    """How far `text` gets. A fault is raised."""
    stage = "refused by the parser"
    with cpu_limit(HANG_CPU_SECONDS), ir.collect_diagnostics():
        try:
            module = parse_source(Source(text), allow_unregistered=True)
            stage = "refused by the verifier"
            ir.verify(module)
        except ir.Diagnostic as error:
            str(error)  # A location is worked out only when it is shown.
            return stage
        check_output(module, "printing")
        if "tensor" in text:
            run_passes(module.clone(), PIPELINES[1])
        return "compiled" if run_passes(module, PIPELINES[0]) else "refused by a pass"


def load_cases(folder):
    """The chunks of all the .mlir files, without comments."""
    chunks = (
        re.sub(r"(?m)^\s*//.*\n|\s+// .*", "", chunk).strip()
        for path in sorted(Path(folder).rglob("*.mlir"))
        for chunk in re.split(r"(?m)^// -----.*", path.read_text(errors="surrogateescape"))
    )
    return [chunk for chunk in chunks if 0 < len(chunk) <= LONGEST_CASE]


@cache
def generic_form(text):
    with suppress(ir.Diagnostic), ir.collect_diagnostics():
        return print_ir(read(text), generic=True)
    return None


def mutant(cases, seed):
    """A third start from generic form, in which more kinds of damage reach the verifier.

    Few changes leave a valid case valid, so half of the seeds look a while for one that does.
    """
    rng = random.Random(seed)
    text = rng.choice(cases)
    generic = generic_form(text)
    if generic and rng.random() < 1 / 3:
        text = generic
    for _ in range(rng.choice((0, ATTEMPTS)) if generic else 0):
        if not is_refused(changed := mutate(text, rng)):
            return changed
    return mutate(text, rng)


def is_refused(text):
    try:
        with cpu_limit(HANG_CPU_SECONDS), ir.collect_diagnostics():
            read(text)
    except (Exception, Hang) as error:
        return isinstance(error, ir.Diagnostic)
    return False


def describe(fault):
    """One line, the same for faults of one kind."""
    if isinstance(fault, InvalidOutput):
        return re.sub(r"'[^']*<.*|\d+", "_", str(fault))
    frames = [each for each in traceback.extract_tb(fault.__traceback__) if "pyqopt/" in each[0]]
    places = [f"{each.filename.rpartition('pyqopt/')[2]}:{each.lineno}" for each in frames[:-4:-1]]
    return f"{type(fault).__name__} at {' < '.join(places)}"


def fuzz(cases, seeds, report):
    """Count the outcomes, and call `report(seed, text, description)` for each fault."""
    outcomes = Counter()
    for seed in seeds:
        text = mutant(cases, seed)
        try:
            outcomes[outcome(text)] += 1
        except (Exception, Hang) as fault:
            outcomes["faults"] += 1
            report(seed, text, describe(fault))
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", help="where the .mlir files to mutate are")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the mutants that show a fault")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))

    def report(seed, text, description):
        print(f"seed {seed}: {description}", flush=True)
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / f"{seed}.mlir").write_text(text, errors="surrogateescape")

    cases = load_cases(options.folder)
    outcomes = fuzz(cases, range(options.first_seed, options.first_seed + options.count), report)
    counts = ", ".join(f"{count} {name}" for name, count in outcomes.most_common())
    print(f"{options.count} mutants of {len(cases)} cases: {counts}")
    return bool(outcomes["faults"])


if __name__ == "__main__":
    sys.exit(main())
