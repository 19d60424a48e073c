"""Time the interpreter against numpy on a matrix product, and the check of an L1 lowering."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pyqopt.interp import check_pipeline, run_function
from pyqopt.interp.calls import as_module

DISPATCH = (
    Path(__file__).parent.parent / "test/unit/interp/Inputs/nsnet2-dispatch-1-buffers-copied.mlir"
)


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    """Processor time, which a busy machine disturbs less than the clock."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def time_matmul(size: int, element: str, repeats: int) -> None:
    type = f"tensor<{size}x{size}x{element}>"
    module = as_module(f"""func.func @f(%a: {type}, %b: {type}, %c: {type}) -> {type} {{
      %r = linalg.matmul ins(%a, %b : {type}, {type}) outs(%c : {type}) -> {type}
      return %r : {type}
    }}""")
    a, b, c = np.random.default_rng(0).random((3, size, size), np.dtype(f"float{element[1:]}"))
    ours = best_seconds(lambda: run_function(module, [a, b, c]), repeats)
    numpy = best_seconds(lambda: a @ b, repeats)
    print(
        f"{size}x{size}x{size} {element} matmul: {ours * 1e3:.2f} ms, "
        f"numpy {numpy * 1e3:.2f} ms, ratio {ours / numpy:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--repeats", type=int, default=30)
    options = parser.parse_args()
    for element in ("f32", "f64"):
        time_matmul(options.size, element, options.repeats)
    text = DISPATCH.read_text()
    seconds = best_seconds(lambda: check_pipeline(text, "quidditch-lower-l1-allocations"), 2)
    print(f"checking the L1 lowering of NsNet2 dispatch 1: {seconds:.2f} s")


if __name__ == "__main__":
    main()
