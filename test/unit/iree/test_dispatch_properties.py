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
        self.origins = {}
        self.bind()
        self.block([self.load(["0", "2", "4"])], ["0", "0", "2", "4"], depth=0)

    def bind(self):
        self.types = []
        for number, access in enumerate(("readwrite", "readwrite", "readonly")):
            self.types.append(f"!flow.dispatch.tensor<{access}:tensor<8xi32>>")
            self.lines.append(
                f"%b{number} = hal.interface.binding.subspan set(0) binding({number}) "
                f"type(storage_buffer) : {self.types[-1]}"
            )

    def text(self):
        return "func.func @main() {\n" + "\n".join(self.lines) + "\nreturn\n}"

    def define(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def place(self, binding, offset):
        return f"%b{binding}, offsets = [{offset}], sizes = [4], strides = [1]"

    def load(self, offsets):
        binding, offset = self.random.choice((0, 0, 0, 1, 2)), self.random.choice(offsets)
        tile = self.load_from(binding, offset)
        self.origins[tile] = binding, offset
        return tile

    def store(self, tile, offsets):
        binding, offset = self.origins.get(tile, (2, ""))
        if binding == 2 or offset not in offsets or self.random.random() < 0.3:
            binding, offset = self.random.choice((0, 0, 1)), self.random.choice(offsets)
        self.store_to(tile, binding, offset)

    def load_from(self, binding, offset):
        types = f"{self.types[binding]} -> {TILE}"
        return self.define(f"flow.dispatch.tensor.load {self.place(binding, offset)} : {types}")

    def store_to(self, tile, binding, offset):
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


class BufferDispatch(Dispatch):
    """The same on views of memrefs, which are also read and written directly."""

    SPACE = "#hal.descriptor_type<storage_buffer>"
    WHOLE = f"memref<8xi32, {SPACE}>"

    def bind(self):
        for number, flags in enumerate(("", "", "flags(ReadOnly)")):
            self.lines.append(
                f"%b{number} = hal.interface.binding.subspan set(0) binding({number}) "
                f"type(storage_buffer) {flags} : {self.WHOLE}"
            )

    def view(self, binding, offset):
        """Also moves an element between the writable bindings, now and then."""
        if self.random.random() < 0.2:
            source, target = (
                f"%b{self.random.randrange(2)}[%c{self.random.randrange(5)}] : {self.WHOLE}"
                for _ in range(2)
            )
            element = self.define(f"memref.load {source}")
            self.lines.append(f"memref.store {element}, {target}")
        start = offset if offset.isdigit() else "?"
        type = f"memref<4xi32, strided<[1], offset: {start}>, {self.SPACE}>"
        subview = f"memref.subview %b{binding}[{offset}] [4] [1] : {self.WHOLE} to {type}"
        return self.define(subview), type

    def load_from(self, binding, offset):
        view, type = self.view(binding, offset)
        return self.define(f"iree_codegen.load_from_buffer {view} : {type} -> {TILE}")

    def store_to(self, tile, binding, offset):
        view, type = self.view(binding, offset)
        self.lines.append(f"iree_codegen.store_to_buffer {tile}, {view} : {TILE} into {type}")

    def update(self, source, init):
        if self.random.random() < 0.75:
            return super().update(source, init)
        shared = f"%s{len(self.lines)}"
        result = self.define(f"iree_gpu.barrier_region ins({init} : {TILE}) {{")
        self.lines.append(f"^bb0({shared}: {TILE}):")
        inner = super().update(self.random.choice((source, shared, init)), shared)
        self.lines.append(f"iree_gpu.yield {inner} : {TILE} }} : {TILE}")
        if init in self.origins:
            self.origins[result] = self.origins[init]
        return result


@pytest.mark.parametrize("kind", [Dispatch, BufferDispatch])
@pytest.mark.parametrize("pipeline", [BUFFERIZE, RECIPE], ids=["alone", "recipe"])
@pytest.mark.parametrize("seed", SEEDS)
def test_dispatches_keep_their_meaning(seed, pipeline, kind):
    check_pipeline(kind(seed).text(), f"func.func({pipeline})", seed=seed, quick=True)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_memory_passes_keep_the_meaning_of_tensor_programs(seed):
    passes = "hoist-statically-bound-allocations", "erase-dead-alloc-and-stores"
    memory = ",".join(f"iree-codegen-{name}" for name in passes)
    check_pipeline(
        programs.generate(seed, "tensor"), f"func.func({RECIPE},{memory})", seed=seed, quick=True
    )
