"""Plan MiniMalloc's benchmark problems with default options, and print what fits and how fast.

The inputs are the files of `benchmarks/challenging` in https://github.com/google/minimalloc:
named NAME.CAPACITY.csv, with the columns id, lower, upper and size.
"""

import argparse
import csv
import time
from pathlib import Path
from random import Random

from pyqopt.dialects import func
from pyqopt.memory import Buffer, Plan, plan_offsets
from pyqopt.memory.problem import lifetime_events
from pyqopt.passes.snitch.l1 import plan_l1
from pyqopt.syntax import Source, parse_source


def read_problem(path: Path, alignment: int) -> list[Buffer]:
    with path.open(newline="") as file:
        return [
            Buffer(int(row["size"]), int(row["lower"]), int(row["upper"]), alignment)
            for row in csv.DictReader(file)
        ]


def disguise(buffers: list[Buffer], seed: int) -> list[Buffer]:
    """An equally hard problem on which the search takes another path: shuffled, time mirrored."""
    mirrored = [b._replace(start=-b.end, end=-b.start) for b in buffers]
    Random(seed).shuffle(mirrored)
    return mirrored


def as_l1_allocas(buffers: list[Buffer]) -> str:
    """A function that writes each buffer when its lifetime starts and reads it when that ends."""
    lines = ["%c0 = arith.constant 0 : index", "%byte = arith.constant 0 : i8"]
    for _, starts, index in lifetime_events(buffers):
        buffer = buffers[index]
        type = f"memref<{buffer.size}xi8, #quidditch_snitch.l1_encoding>"
        if starts:
            lines.append(f"%b{index} = memref.alloca() {{alignment = {buffer.alignment}}} : {type}")
            lines.append(f"memref.store %byte, %b{index}[%c0] : {type}")
        else:
            lines.append(f"%v{index} = memref.load %b{index}[%c0] : {type}")
    return "\n  ".join(["func.func @problem() {", *lines, "return"]) + "\n}\n"


def plan_through_ir(buffers: list[Buffer], limit: int) -> Plan:
    (function,) = parse_source(Source(as_l1_allocas(buffers))).walk(func.Func)
    return plan_l1(function, limit).plan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--alignment", type=int, default=1, help="alignment of every buffer")
    parser.add_argument("--mirror", action="store_true", help="shuffle buffers and reverse time")
    parser.add_argument("--allocas", action="store_true", help="plan them written as L1 allocas")
    arguments = parser.parse_args()

    print(f"{'problem':8}{'buffers':>8}{'peak':>10}{'greedy':>10}{'planned':>10}  fits  seconds")
    fitting = 0
    for path in arguments.files:
        name, capacity = path.stem.rsplit(".", 1)
        buffers = read_problem(path, arguments.alignment)
        if arguments.mirror:
            buffers = disguise(buffers, seed=0)
        greedy = plan_offsets(buffers, search_steps=0)
        started = time.perf_counter()
        plan = (plan_through_ir if arguments.allocas else plan_offsets)(buffers, int(capacity))
        seconds = time.perf_counter() - started
        fitting += plan.fits
        print(
            f"{name:8}{len(buffers):8}{plan.peak_live_bytes:10}{greedy.bytes_used:10}"
            f"{plan.bytes_used:10}  {'yes' if plan.fits else 'no':4}{seconds:9.2f}",
            flush=True,
        )
    print(f"{fitting} of {len(arguments.files)} fit")


if __name__ == "__main__":
    main()
