"""Random dispatches that load and store overlapping slices keep their meaning on buffers."""

import random

import pytest
from support import programs
from support.seeds import seeds

from pyqopt.interp.check import check_pipeline

SEEDS = seeds(12)

FROM_LOOPS = "{allow-return-allocs-from-loops}"
BUFFERIZE = f"iree-codegen-iree-comprehensive-bufferize{FROM_LOOPS}"
RECIPE = (
    f"iree-eliminate-empty-tensors{FROM_LOOPS},empty-tensor-to-alloc-tensor,{BUFFERIZE},"
    "canonicalize,cse,iree-codegen-cleanup-buffer-alloc-view"
)
TILE = "tensor<4xi32>"


class Dispatch:
    """Writes a function that moves tiles among three bindings."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = [f"%c{n} = arith.constant {n} : index" for n in range(5)]
        self.types = []
        for number, access in enumerate(("readwrite", "readwrite", "readonly")):
            self.types.append(f"!flow.dispatch.tensor<{access}:tensor<8xi32>>")
            self.lines.append(
                f"%b{number} = hal.interface.binding.subspan set(0) binding({number}) "
                f"type(storage_buffer) : {self.types[-1]}"
            )
        self.origins = {}
        self.block([self.load(["0", "2", "4"])], ["0", "0", "2", "4"], depth=0)

    def text(self):
        return "func.func @main() {\n" + "\n".join(self.lines) + "\nreturn\n}"

    def define(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def place(self, binding, offset):
        return f"%b{binding}, offsets = [{offset}], sizes = [4], strides = [1]"

    def load(self, offsets):
        binding, offset = self.random.choice((0, 0, 0, 1, 2)), self.random.choice(offsets)
        types = f"{self.types[binding]} -> {TILE}"
        tile = self.define(f"flow.dispatch.tensor.load {self.place(binding, offset)} : {types}")
        self.origins[tile] = binding, offset
        return tile

    def store(self, tile, offsets):
        binding, offset = self.origins.get(tile, (2, ""))
        if binding == 2 or offset not in offsets or self.random.random() < 0.3:
            binding, offset = self.random.choice((0, 0, 1)), self.random.choice(offsets)
        types = f"{TILE} -> {self.types[binding]}"
        self.lines.append(
            f"flow.dispatch.tensor.store {tile}, {self.place(binding, offset)} : {types}"
        )

    def update(self, source, init):
        order = self.random.choice(("i", "3 - i"))
        maps = f"[affine_map<(i) -> ({order})>, affine_map<(i) -> (i)>]"
        is_empty = self.random.random() < 0.3
        init = self.define(f"tensor.empty() : {TILE}") if is_empty else init
        tile = self.define(
            f'linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}} '
            f"ins({source} : {TILE}) outs({init} : {TILE}) {{ ^bb0(%x: i32, %y: i32): "
            f"%sum = arith.addi %x, {'%x' if is_empty else '%y'} : i32 "
            f"linalg.yield %sum : i32 }} -> {TILE}"
        )
        if init in self.origins:
            self.origins[tile] = self.origins[init]
        return tile

    def loop(self, tiles, offsets, depth):
        counter, carried = f"%i{len(self.lines)}", f"%t{len(self.lines)}"
        result = self.define(
            f"scf.for {counter} = %c0 to %c4 step %c2 "
            f"iter_args({carried} = {self.random.choice(tiles)}) -> {TILE} {{"
        )
        inner = self.block([*tiles, carried], [*offsets, counter], depth + 1)
        self.lines.append(f"scf.yield {self.random.choice(inner[len(tiles) :])} : {TILE} }}")
        return result

    def block(self, tiles, offsets, depth):
        for _ in range(self.random.randint(2, 4 if depth else 8)):
            roll, tile = self.random.random(), self.random.choice(tiles[-3:])
            if roll < 0.25:
                tiles.append(self.load(offsets))
            elif roll < 0.6:
                tiles.append(self.update(self.random.choice(tiles), tile))
            elif roll < 0.88 or depth == 2:
                self.store(tile, offsets)
            else:
                tiles.append(self.loop(tiles, offsets, depth))
        if self.random.random() < 0.5:
            source = self.load(offsets)
            tiles.append(self.update(source, self.load(offsets)))
        self.store(tiles[-1], offsets)
        return tiles


@pytest.mark.parametrize("pipeline", [BUFFERIZE, RECIPE], ids=["alone", "recipe"])
@pytest.mark.parametrize("seed", SEEDS)
def test_dispatches_keep_their_meaning(seed, pipeline):
    check_pipeline(Dispatch(seed).text(), f"func.func({pipeline})", seed=seed, quick=True)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_memory_passes_keep_the_meaning_of_tensor_programs(seed):
    passes = "hoist-statically-bound-allocations", "erase-dead-alloc-and-stores"
    memory = ",".join(f"iree-codegen-{name}" for name in passes)
    check_pipeline(
        programs.generate(seed, "tensor"), f"func.func({RECIPE},{memory})", seed=seed, quick=True
    )
