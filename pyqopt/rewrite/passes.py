"""The base class of passes, their options, and the registry that finds them by name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Self,
    dataclass_transform,
    get_args,
    get_origin,
)

from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op, did_you_mean
from pyqopt.ir.diagnostics import UsageError
from pyqopt.ir.dialect import dialects, load_module
from pyqopt.ir.registry import find_op
from pyqopt.rewrite.gates import NothingJudged
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.syntax import LATEST_VERSION, Version

if TYPE_CHECKING:
    from pyqopt.memory.report_data import ArenaReport

Anchor = str | type[Op]

_passes: dict[str, type[Pass]] = {}


def is_function_anchor(anchor: Anchor | None) -> bool:
    op_class = find_op(anchor) if isinstance(anchor, str) else anchor
    return op_class is not None and issubclass(op_class, FunctionLike)


class PipelineError(UsageError):
    """A pipeline or a pass option is wrong."""


class AllowedSizes:
    """Sizes that are worth trying for some axes, each given as (argument, axis)."""

    def __init__(self, axes: Sequence[tuple[int, int]], sizes: Sequence[int]) -> None:
        self.axes = axes
        self.sizes = sizes


class PassContext:
    """What all the passes of one run share."""

    def __init__(self, mlir_version: Version = LATEST_VERSION) -> None:
        self.mlir_version = mlir_version
        self.memory_plans: list[ArenaReport] = []
        """The arenas that passes have planned, for --memory-report."""
        self.allowed_sizes: dict[Op, list[AllowedSizes]] = {}
        """For a function that now refuses some sizes, those that --verify-semantics may use."""
        self.nothing_judged = NothingJudged()


class Option:
    """A pass option. Its type is that of its field: bool, int, float, str or a tuple of one."""

    def __init__(self, default: object, help: str, choices: Sequence[str]) -> None:
        self.default = default
        self.help = help
        self.choices = choices
        self.field = ""
        self.type: Any = str
        self.is_list = False

    def declare(self, field: str, annotation: object) -> None:
        assert not isinstance(annotation, str), "pass files cannot postpone annotations"
        self.field = field
        self.is_list = get_origin(annotation) is tuple
        self.type = (*get_args(annotation), annotation)[0]

    @property
    def description(self) -> str:
        return f"{self.help} One of: {', '.join(self.choices)}." if self.choices else self.help

    def parse(self, text: str) -> object:
        """One value, or one item of a list."""
        if self.type is bool:
            if text.lower() not in ("", "1", "true", "0", "false"):
                raise ValueError("true or false")
            return text.lower() not in ("0", "false")
        if self.choices and text not in self.choices:
            raise ValueError(f"one of {', '.join(self.choices)}")
        try:
            return int(text, 16) if self.type is int and text[:2] == "0x" else self.type(text)
        except ValueError:
            raise ValueError("an integer" if self.type is int else "a number") from None

    def spell(self, value: Any) -> str:
        if self.is_list:
            items = map(str, value)
            return "{" + ",".join(f"{{{i}}}" if "," in i else i for i in items) + "}"
        text = str(value).lower() if self.type is bool else str(value)
        return f"{{{text}}}" if not text or any(mark in text for mark in " ,") else text


def option(*, default: object, help: str, choices: Sequence[str] = ()) -> Any:
    """Declare a field of a pass as an option; `max_size` is spelled `max-size`."""
    return Option(default, help, choices)


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(option,))
class Pass:
    """A named rewrite of one op. The docstring of a subclass is its help text.

    A pass with an `anchor` runs on each such op in what it is given. That is an op's name, such
    as "builtin.module", or a class, such as `FunctionLike`.
    `given` holds the fields of the options that were named.
    """

    name: ClassVar[str] = ""
    anchor: ClassVar[Anchor | None] = None
    options: ClassVar[dict[str, Option]] = {}
    is_by_function: ClassVar[bool] = False
    """Whether it may be run on part of a module, in which other functions are only declared.

    What it does to a function then depends only on that function, on the module's attributes and
    on the headers of the symbols that it names. It prints nothing and keeps no count. In one
    sweep through the module, it may declare functions at the top, and add symbols just after the
    one that they serve.
    """
    reads_callees: ClassVar[bool] = False
    """Whether a pass that `is_by_function` also needs the bodies of all that a function calls.

    Short of recursion, what it does to a callee must not depend on the callers.
    """
    module_options: ClassVar[frozenset[str]] = frozenset()
    """The fields of the options with which the pass is no longer `is_by_function`."""
    narrows_inputs: ClassVar[bool] = False
    """Whether it is meant to fix dynamic sizes of arguments, so that other sizes need not work."""

    def __init_subclass__(cls, name: str = "", anchor: Anchor | None = None) -> None:
        cls.options = dict(cls.options)
        cls.anchor = anchor or cls.anchor
        for field, annotation in cls.__annotations__.items():
            if isinstance(declared := vars(cls).get(field), Option):
                declared.declare(field, annotation)
                cls.options[field.replace("_", "-")] = declared
                setattr(cls, field, declared.default)
        if name:
            cls.name = name
            _passes[name] = cls

    def __init__(self, **values: object) -> None:
        for field in values:
            if field.replace("_", "-") not in self.options:
                raise TypeError(f"'{self.name}' has no option {field}")
        vars(self).update(values)
        self.given = frozenset(values)
        self.context = PassContext()

    def within(self, context: PassContext) -> Self:
        self.context = context
        return self

    def runs_on(self, op: Op) -> bool:
        anchor = self.anchor
        return isinstance(op, anchor) if isinstance(anchor, type) else anchor in (None, op.name)

    @property
    def is_gate(self) -> bool:
        """Whether its success vouches for every function, so that a pipeline may leave none out."""
        return False

    @property
    def counts_edits(self) -> bool:
        """Whether `rw.edits` sees every change, so that the IR need not be verified after none."""
        return False

    def check_options(self) -> None:
        """Raise `PipelineError` if the options do not go together."""

    def check_parent_op(self, parent_op: Op) -> None:
        """Called before the pass runs on the anchors in this op. A gate raises a diagnostic here
        if `parent_op` has code that it should judge, and would never be run on.
        """

    def run(self, root: Op, rw: Rewriter) -> None:
        """Rewrite what is inside `root`. To fail, raise a diagnostic or emit an error."""
        raise NotImplementedError

    def __str__(self) -> str:
        settings = " ".join(
            f"{key}={option.spell(getattr(self, option.field))}"
            for key, option in self.options.items()
            if option.field in self.given
        )
        return f"{self.name}{{{settings}}}" if settings else self.name


class Pipeline(Pass):
    """A name for a list of passes, which are run, verified and shown one by one."""

    def steps(self) -> Sequence[Pass | str]:
        """The passes, as instances or as pipeline text."""
        raise NotImplementedError


def _catalogues() -> dict[str, dict[str, str]]:
    """The `PASSES` of each package that a dialect names: the module of each pass in it."""
    packages = [each.passes for each in dialects.values() if each.passes]
    return {package: vars(load_module(package))["PASSES"] for package in packages}


def _module_of(name: str) -> str | None:
    found = [
        f"{package}.{passes[name]}" for package, passes in _catalogues().items() if name in passes
    ]
    return found[-1] if found else None


def pass_names() -> list[str]:
    return sorted({*_passes}.union(*_catalogues().values()))


def is_pass_name(name: str) -> bool:
    return name in _passes or _module_of(name) is not None


def find_pass(name: str) -> type[Pass]:
    if not is_pass_name(name):
        from pyqopt.stock.passes import explain_pass, stock_names

        known = explain_pass(name, pass_names())
        raise PipelineError(
            f"'{name}' does not refer to a registered pass or pass pipeline"
            + (f": it {known}" if known else did_you_mean(name, [*pass_names(), *stock_names()]))
        )
    if name not in _passes and (module := _module_of(name)):
        load_module(module)
    return _passes[name]
