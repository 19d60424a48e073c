"""Pipeline text, such as `builtin.module(func.func(canonicalize{top-down=false},cse))`."""

from __future__ import annotations

from typing import Any

from pyqopt.ir import did_you_mean
from pyqopt.rewrite.passes import Pass, Pipeline, PipelineError, find_pass, is_function_anchor

_CLOSERS = {"(": ")", "{": "}", '"': '"', "'": "'"}


class Nested:
    """Steps to run on each op named `anchor`; "any" stands for every isolated op."""

    def __init__(self, anchor: str, steps: list[Pass | Nested]) -> None:
        self.anchor = anchor
        self.steps = steps
        for step in steps:
            if step.anchor == "builtin.module" and is_function_anchor(anchor):
                raise PipelineError(
                    f"Can't add pass '{step}' restricted to 'builtin.module' on a PassManager "
                    f"intended to run on '{anchor}'"
                )

    def passes(self) -> list[tuple[str, Pass]]:
        """Every pass, nested ones too, with the anchor of the list that it is in."""
        return [
            found
            for step in self.steps
            for found in (step.passes() if isinstance(step, Nested) else [(self.anchor, step)])
        ]

    def __str__(self) -> str:
        return f"{self.anchor}({','.join(map(str, self.steps))})"


def parse_pipeline(text: str) -> Nested:
    """A whole pipeline, which names the op that it starts from."""
    items = _split(text, ",")
    anchor, bracket, _ = items[0].partition("(") if len(items) == 1 else ("", "", "")
    if not bracket or "{" in anchor:
        raise PipelineError(
            "expected pass pipeline to be wrapped with the anchor operation type, "
            "e.g. 'builtin.module(...)'"
        )
    (nested,) = parse_steps(text)
    assert isinstance(nested, Nested)
    return nested


def parse_steps(text: str) -> list[Pass | Nested]:
    """A list of passes and nested pipelines, with commas between them."""
    steps: list[Pass | Nested] = []
    for item in _split(text, ","):
        start = min((item.index(mark) for mark in "({" if mark in item), default=len(item))
        name, rest = item[:start].strip(), item[start:]
        if rest and _closing_index(rest, 0) != len(rest) - 1:
            raise PipelineError(f"expected ',' after '{name}{rest[: _closing_index(rest, 0) + 1]}'")
        if rest.startswith("("):
            steps.append(Nested(name, parse_steps(rest[1:-1])))
        else:
            steps += make_steps(name, rest[1:-1])
    return steps


def make_steps(name: str, options: str = "") -> list[Pass | Nested]:
    """The pass with this name and these options, or the passes that it stands for."""
    pass_class = find_pass(name)
    values: dict[str, Any] = {}
    for setting in _split(options, " \t\r\n"):
        key, _, text = setting.partition("=")
        declared = pass_class.options.get(key)
        if declared is None:
            raise PipelineError(
                f"no such option {key} for '{name}'{did_you_mean(key, pass_class.options)}"
            )
        try:
            if declared.is_list:
                items = [declared.parse(_unwrap(item)) for item in _split(_unwrap(text), ",")]
                values[declared.field] = (*values.get(declared.field, ()), *items)
            else:
                values[declared.field] = declared.parse(_unwrap(text))
        except ValueError as wanted:
            raise PipelineError(
                f"option {key} of '{name}' must be {wanted}, not '{text}'"
                + did_you_mean(text, declared.choices)
            ) from None
    return expand(pass_class(**values))


def expand(step: Pass | str) -> list[Pass | Nested]:
    if isinstance(step, str):
        return parse_steps(step)
    step.check_options()
    if isinstance(step, Pipeline):
        return [inner for each in step.steps() for inner in expand(each)]
    return [step]


def _closing_index(text: str, start: int) -> int:
    closer, index = _CLOSERS[text[start]], start + 1
    while index < len(text):
        if text[index] == closer:
            return index
        if closer in ")}" and text[index] in _CLOSERS:
            index = _closing_index(text, index)
        index += 1
    raise PipelineError(f"missing closing {closer!r} in pipeline text: {text}")


def _split(text: str, separators: str) -> list[str]:
    """Cut at the separators that stand outside brackets and quotes."""
    pieces, start, index = [], 0, 0
    while index < len(text):
        if text[index] in _CLOSERS:
            index = _closing_index(text, index)
        elif text[index] in ")}":
            raise PipelineError(f"encountered extra closing {text[index]!r} in: {text}")
        elif text[index] in separators:
            pieces.append(text[start:index])
            start = index + 1
        index += 1
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def _unwrap(text: str) -> str:
    if text[:1] in ("{", '"', "'") and _closing_index(text, 0) == len(text) - 1:
        return text[1:-1].strip()
    return text
