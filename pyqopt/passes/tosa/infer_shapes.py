"""Carries shapes forward through tosa ops."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects import tensor, tosa
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.tosa.checks import Shape, common_shape, known, listed, shape_of
from pyqopt.ir import DYNAMIC, Op, Region, Type, Value
from pyqopt.ir.field_checks import verify_alone
from pyqopt.rewrite import Pass, Rewriter
from pyqopt.semantics.tosa.shape_values import shape_value


class InferShapes(Pass, name="tosa-infer-shapes", anchor=FunctionLike):
    """Give the results of tosa ops the shapes that follow from their operands.

    Ops of other dialects keep their operand types, through a `tensor.cast`. Arithmetic on shapes
    is folded once its operands are known. Shapes that contradict each other are an error.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        for region in root.regions:
            _Inference(rw).run(region)


def _merged(value: Value, shape: Shape) -> Type | None:
    """The type of `value` with what `shape` adds; None if the two contradict each other."""
    type = value.type
    if shape is None or not isinstance(type, ir.AnyTensorType):
        return type
    if any(size != DYNAMIC and not 0 < size < 2**63 for size in shape):
        return None
    if not isinstance(type, ir.TensorType):
        return ir.TensorType(shape, type.element)
    fits = ir.compatible_extents(shape, type.shape)
    return type.with_shape(map(known, type.shape, shape)) if fits else None


class _Inference:
    """Changes types in place, and keeps the old ones until the casts are made."""

    def __init__(self, rw: Rewriter, is_trial: bool = False) -> None:
        self.rw, self.is_trial = rw, is_trial
        self.original: dict[Value, Type] = {}

    def run(self, region: Region) -> None:
        self.visit(region)
        for value, type in self.original.items():
            if any(user.dialect != "tosa" for user in value.users):
                with self.rw.after_value(value):
                    cast = self.rw.insert(tensor.Cast(value, type))
                self.rw.replace_uses(value, cast.results[0], lambda use: use.op.dialect != "tosa")
                self.rw.set_operand(cast, 0, value)

    def refine(self, value: Value, shape: Shape, op: Op) -> None:
        type = _merged(value, shape)
        if type is None and not self.is_trial:
            raise op.error(
                f"has operands that give the shape {listed(shape or (), 'x') or 'of a scalar'}, "
                f"which does not fit '{value.type}'"
            )
        if type is not None and type is not value.type:
            self.original.setdefault(value, value.type)
            value.type = type
            if not self.is_trial:
                self.rw.modified(op)

    def visit(self, region: Region) -> None:
        for op in [op for block in region.blocks for op in block.ops]:
            if isinstance(op, tosa.If):
                self.enter(op, [shape_of(value) for value in op.input_list])
            elif isinstance(op, tosa.While):
                self.enter(op, self.carried_shapes(op))
            else:
                for inner in op.regions:
                    self.visit(inner)
            if isinstance(op, tosa.TosaOp):
                self.infer(op)

    def infer(self, op: tosa.TosaOp) -> None:
        if isinstance(op, tosa.ShapeOp):
            sizes = None if self.is_trial else shape_value(op.results[0])
            if sizes is not None:
                self.rw.replace(op, tosa.ConstShape.build(sizes))
            return
        try:
            # The operands may have become precise enough to show a fault that the rules rely on.
            verify_alone(op)
        except ir.Diagnostic:
            if not self.is_trial:
                raise
            return
        for result, shape in zip(op.results, op.infer_shapes(), strict=True):
            self.refine(result, shape, op)
        if not self.is_trial:
            op.verify()

    def enter(self, op: Op, shapes: Sequence[Shape]) -> None:
        for region in op.regions:
            for argument, shape in zip(region.arguments, shapes, strict=True):
                self.refine(argument, shape, op)
            self.visit(region)

    def carried_shapes(self, loop: tosa.While) -> list[Shape]:
        """What holds in every iteration. Each trial forgets what the one before disproved."""
        shapes, body = [shape_of(value) for value in loop.operands], loop.body_graph
        while True:
            trial = _Inference(self.rw, is_trial=True)
            for argument, shape in zip(body.arguments, shapes, strict=True):
                trial.refine(argument, shape, loop)
            trial.visit(body)
            wider = list(map(common_shape, shapes, map(shape_of, body.block.terminator.operands)))
            for value, type in trial.original.items():
                value.type = type
            if wider == shapes:
                return shapes
            shapes = wider
