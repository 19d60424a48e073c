"""Which rules each kind of program draws on, and how often."""

from dataclasses import dataclass, replace

from . import (
    affine,
    calls,
    control,
    empty_dimensions,
    hazards,
    lifetimes,
    linalg,
    memrefs,
    scalars,
    speculation,
    tensors,
)


@dataclass(frozen=True)
class Profile:
    rules: dict
    elements: tuple[str, ...]
    argument_kinds: tuple[str, ...]
    tensor_share: float  # Of the values that loops, branches and calls carry.
    static_results: bool
    has_checksum: bool = False
    max_depth: int = 3  # Of regions, the function's own included.


TENSOR_RULES = {
    tensors.create: 1,
    tensors.generate: 1,
    tensors.extract: 3,
    tensors.insert: 3,
    tensors.dim: 1,
    tensors.reshape_or_slice: 5,
    tensors.insert_slice: 3,
    tensors.pad: 3,
    tensors.concat: 1,
    linalg.fill_existing: 1,
    linalg.copy: 1,
    linalg.named_elementwise: 2,
    linalg.contraction: 2,
    linalg.convolution: 1,
    linalg.transpose: 1,
    linalg.broadcast: 1,
    linalg.reduce: 1,
    linalg.map_elements: 1,
    linalg.generic: 4,
}
CONTROL_RULES = {
    control.for_loop: 6,
    control.if_else: 5,
    control.while_loop: 2,
    control.index_switch: 1,
    control.execute_region: 1,
    control.forall: 2,
    calls.call: 5,
}
BUFFER_RULES = {
    memrefs.create: 1,
    memrefs.load: 2,
    memrefs.store: 3,
    memrefs.load_around_store: 3,
    memrefs.access_through_view: 6,
    memrefs.copy: 2,
    affine.load_or_store: 3,
}
INDEX_RULES = {
    affine.apply_chain: 4,
    affine.index_round_trip: 2,
    affine.for_loop: 3,
    affine.if_else: 2,
    control.parallel_reduce: 2,
}
HAZARD_RULES = {
    hazards.use_old_value: 8,
    hazards.overwrite_alias: 5,
    hazards.overwrite_new_tensor: 3,
    hazards.update_slice: 12,
    hazards.tiled_loop: 5,
}
LIFETIME_RULES = {
    lifetimes.create: 6,
    lifetimes.read_buffer: 5,
    lifetimes.scratch: 3,
    lifetimes.update: 1,
    lifetimes.alias: 2,
    lifetimes.carry_buffers: 12,
    lifetimes.carry_through_nest: 4,
    lifetimes.hand_over: 2,
    lifetimes.choose_buffers: 2,
    lifetimes.parallel_loop: 3,
    lifetimes.call: 2,
}
CORNER_RULES = {
    speculation.idle_loop: 8,
    empty_dimensions.create: 1,
    empty_dimensions.reduce: 4,
    empty_dimensions.grow: 2,
    hazards.repeat_yields: 8,
    hazards.materialize_in_buffer: 4,
    hazards.materialize_in_tensor: 1,
}

PROFILES = {
    "mixed": Profile(
        rules={
            **TENSOR_RULES,
            **CONTROL_RULES,
            **BUFFER_RULES,
            **INDEX_RULES,
            scalars.scalar_op: 45,
            scalars.elementwise_op: 5,
            scalars.repeat_expression: 8,
            hazards.update_slice: 2,
        },
        elements=("i1", "i8", "i16", "i32", "i32", "i64", "index", "f32", "f32", "f64"),
        argument_kinds=("scalar", "scalar", "tensor", "tensor", "memref"),
        tensor_share=0.3,
        static_results=False,
    ),
    "tensor": Profile(
        rules={
            **TENSOR_RULES,
            **{rule: 2 * weight for rule, weight in CONTROL_RULES.items()},
            **HAZARD_RULES,
            scalars.scalar_op: 2,
        },
        elements=("i8", "i32", "i32", "i64", "f32", "f32", "f64"),
        argument_kinds=("tensor", "tensor", "tensor", "scalar"),
        tensor_share=0.9,
        static_results=True,
    ),
    "lifetimes": Profile(
        rules={**LIFETIME_RULES, memrefs.access_through_view: 1, linalg.named_elementwise: 1},
        elements=("i8", "i16", "i32", "i32", "i32", "i64"),
        argument_kinds=("scalar",),
        tensor_share=0,
        static_results=True,
        has_checksum=True,
        max_depth=4,
    ),
    "corners": Profile(
        rules={
            **{rule: weight / 8 for rule, weight in (TENSOR_RULES | LIFETIME_RULES).items()},
            **{rule: weight / 4 for rule, weight in (CONTROL_RULES | HAZARD_RULES).items()},
            **CORNER_RULES,
        },
        elements=("i8", "i16", "i32", "i32", "i32", "i64"),
        argument_kinds=("tensor", "tensor", "scalar"),
        tensor_share=0.9,
        static_results=True,
        has_checksum=True,
    ),
}
# Only mlir-runner can run these.
RUNNER_PROFILES = {
    "tables": replace(
        PROFILES["lifetimes"], rules={**LIFETIME_RULES, lifetimes.store_in_table: 12}
    ),
}
