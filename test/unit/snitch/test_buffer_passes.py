"""Seeded programs must keep their meaning, on the simulated cluster, through the buffer passes."""

from random import Random

import pytest
from support.seeds import seeds

from pyqopt.cli.opt import run

SEEDS = seeds(12)
L1 = "#quidditch_snitch.l1_encoding"
TARGET = '{hal.executable.target = #hal.executable.target<"", "", {compute_cores = 2 : i32}>}'
TO_CORES = [
    "--quidditch-lower-pipeline-op",
    "--quidditch-lower-forall-op",
    "--canonicalize",
    "--eliminate-redundant-buffers",
    "--quidditch-lower-l1-allocations=assert-compiled",
    "--quidditch-remove-trivial-loops",
    "--quidditch-specialize-dma-code",
    "--quidditch-snitch-legalize-dma-operations",
]


def checked(text, passes, tmp_path):
    source, output = tmp_path / "in.mlir", tmp_path / "out.mlir"
    source.write_text(text)
    assert run([str(source), *passes, "--verify-semantics=strict", "-o", str(output)]) == 0
    return output.read_text()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_stage_runs_every_iteration_once(seed, tmp_path):
    random = Random(seed)
    stages, is_static = random.randint(1, 4), random.random() < 0.5
    bounds = {"lb": random.randint(0, 5), "ub": random.randint(0, 14), "step": random.randint(1, 4)}
    lines = ["%z = arith.constant 0 : index", "%hidden = memref.alloca() : memref<index>"]
    for name, value in bounds.items():
        lines.append(f"%{name}{'' if is_static else '0'} = arith.constant {value} : index")
        if not is_static:
            lines.append(f"memref.store %{name}0, %hidden[] : memref<index>")
            lines.append(f"%{name} = memref.load %hidden[] : memref<index>")
    blocks = []
    for stage in range(stages):
        head = (
            "^bb0(%i: index, %m: memref<i32>):"
            if stage
            else "^bb0(%i: index): %m = memref.alloca() : memref<i32>\n"
            "%n = arith.index_cast %i : index to i32 memref.store %n, %m[] : memref<i32>"
        )
        tail = "quidditch_snitch.pipeline_yield %m : memref<i32>" * (stage < stages - 1)
        blocks.append(f"""{{ {head}
          %s = arith.constant {stage} : index
          %given = memref.load %m[] : memref<i32>
          %old = memref.load %out[%s, %i] : memref<4x16xi32>
          %sum = arith.addi %old, %given : i32
          memref.store %sum, %out[%s, %i] : memref<4x16xi32>
          memref.store %sum, %m[] : memref<i32>
          {tail} }}""")
    lines.append(f"quidditch_snitch.pipeline %lb to %ub step %step {', '.join(blocks)}")
    text = "func.func @f(%out: memref<4x16xi32>) {\n" + "\n".join(lines) + "\nreturn }"
    assert "pipeline" not in checked(text, ["--quidditch-lower-pipeline-op"], tmp_path)


def strided_view(name, shape, random):
    """A view of the flat argument `name`, with gaps and perhaps a transposition."""
    order = list(range(len(shape)))[::-1]
    if random.random() < 0.2:
        random.shuffle(order)
    strides, stride = [0] * len(shape), 1
    for dim in order:
        stride += random.random() < 0.3
        strides[dim], stride = stride, stride * shape[dim]

    def type(forget):
        sizes = "".join(f"{'?' if forget() else size}x" for size in shape)
        steps = ", ".join("?" if forget() else str(each) for each in strides)
        return f"memref<{sizes}i32, strided<[{steps}]>>"

    exact, vague = type(lambda: False), type(lambda: random.random() < 0.2)
    return vague, (
        f"%{name}0 = memref.reinterpret_cast %{name} to offset: [0], sizes: {shape}, "
        f"strides: {strides} : memref<256xi32> to {exact}\n"
        f"%{name}1 = memref.cast %{name}0 : {exact} to {vague}"
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_legal_transfers_move_the_same_elements(seed, tmp_path):
    random = Random(seed)
    shape = [random.randint(1, 3) for _ in range(random.randint(1, 4))]
    (source, make_source), (dest, make_dest) = (strided_view(n, shape, random) for n in "ab")
    text = f"""func.func @f(%a: memref<256xi32>, %b: memref<256xi32>) {{
      {make_source}
      {make_dest}
      %t = dma.start_transfer from %a1 : {source} to %b1 : {dest}
      dma.wait_for_transfer %t
      return }}"""
    output = checked(text, ["--quidditch-snitch-legalize-dma-operations"], tmp_path)
    (transfer,) = [line for line in output.splitlines() if "dma.start_transfer" in line]
    assert transfer.partition("memref<")[2].partition("i32")[0].count("x") <= 2


class Kernel:
    """Moves four-element buffers in and out of L1, and adds them, with transfers left in flight."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.lines = []
        self.count = 0
        self.arguments = ["%in0", "%in1"]

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def output(self):
        self.arguments.append(f"%out{len(self.arguments)}")
        return self.arguments[-1]

    def allocate(self):
        buffer = self.name()
        self.lines.append(f"{buffer} = memref.alloca() : !l1")
        return buffer

    def transfer(self, source, dest):
        token = self.name()
        ends = [f"{end} : {'!l1' if end.startswith('%v') else '!main'}" for end in (source, dest)]
        self.lines.append(f"{token} = dma.start_transfer from {ends[0]} to {ends[1]}")
        return token

    def add(self, left, right, out):
        parts = [self.name() for _ in range(3)]
        self.lines.append("scf.forall (%i) in (4) {")
        for part, whole in zip(parts, (left, right, out), strict=True):
            self.lines.append(f"{part} = memref.subview {whole}[%i] [1] [1] : !l1 to !one")
        self.lines.append(f"""quidditch_snitch.memref.microkernel({", ".join(parts)})
            : !one, !one, !one {{
          ^bb0(%p: !one, %q: !one, %r: !one):
            linalg.add ins(%p, %q : !one, !one) outs(%r : !one)
          }}
          quidditch_snitch.microkernel_fence }}""")

    def block(self, ready, depth):
        random, ready = self.random, list(ready)
        for _ in range(random.randint(2, 4)):
            kind = random.choice(["fetch", "add", "add", "copy", "send", "loop", "select"])
            if kind == "fetch" or not ready:
                buffer = self.allocate()
                token = self.transfer(random.choice(["%in0", "%in1"]), buffer)
                if depth < 2 and random.random() < 0.4:
                    self.block(ready, depth + 1)
                self.lines.append(f"dma.wait_for_transfer {token}")
                ready.append(buffer)
            elif kind == "add":
                buffer = self.allocate()
                self.add(random.choice(ready), random.choice(ready), buffer)
                ready.append(buffer)
            elif kind == "select":
                chosen, left, right = self.name(), random.choice(ready), random.choice(ready)
                self.lines.append(f"{chosen} = arith.select %c, {left}, {right} : !l1")
                ready.append(chosen)
            elif kind == "loop" and depth < 2:
                result, carried, counter = self.name(), self.name(), self.name()
                self.lines.append(
                    f"{result} = scf.for {counter} = %c0 to %c3 step %c1 "
                    f"iter_args({carried} = {random.choice(ready)}) -> !l1 {{"
                )
                inner, buffer = self.block([*ready, carried], depth + 1), self.allocate()
                self.add(carried, random.choice([*inner, carried]), buffer)
                self.lines.append(f"scf.yield {buffer} : !l1 }}")
                ready.append(result)
            elif kind == "copy":
                buffer = self.allocate()
                self.lines.append(f"dma.wait_for_transfer {self.transfer(ready[-1], buffer)}")
                ready.append(buffer)
            else:
                token = self.transfer(ready.pop(), self.output())
                if depth < 2:
                    self.block(ready, depth + 1)
                self.lines.append(f"dma.wait_for_transfer {token}")
        if ready:
            self.lines.append(f"dma.wait_for_transfer {self.transfer(ready[-1], self.output())}")
        return ready

    def text(self):
        self.block([], 0)
        arguments = ", ".join(f"{name}: !main" for name in self.arguments)
        constants = [f"%c{n} = arith.constant {n} : index" for n in (0, 1, 3)]
        return "\n".join(
            [
                f"!main = memref<4xi32>\n!l1 = memref<4xi32, {L1}>",
                f"!one = memref<1xi32, strided<[1], offset: ?>, {L1}>",
                f"func.func @f(%c: i1, {arguments}) attributes {TARGET} {{",
                *constants,
                *self.lines,
                "return }",
            ]
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_kernels_survive_planning_and_specialization(seed, tmp_path):
    output = checked(Kernel(seed).text(), TO_CORES, tmp_path)
    assert "@f$dma" in output and "memref.alloca" not in output
