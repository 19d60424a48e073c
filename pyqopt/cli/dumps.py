"""--mlir-print-ir-before, -after and their kin, and --print-ir-diff."""

from __future__ import annotations

import os
import re
from difflib import unified_diff

from pyqopt import ir
from pyqopt.cli.arguments import Arguments
from pyqopt.cli.files import write_output
from pyqopt.cli.messages import write_styled
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.ir.diagnostics import UsageError
from pyqopt.rewrite.manager import Instrument
from pyqopt.rewrite.passes import Pass, find_pass
from pyqopt.syntax import PrintOptions, print_ir


def _root_of(op: Op) -> Op:
    return [op, *op.ancestors()][-1]


def self_contained_text(op: Op, options: PrintOptions) -> str:
    """Text that can be read back: a function comes with declarations of the symbols it names."""
    if op.parent is None:
        return print_ir(op, options)
    local = options.replace(local_scope=True)
    texts = [print_ir(op, local)]
    for symbol in ir.Symbols().named_inside(op, roots=True):
        if not op.contains(symbol) and not symbol.contains(op):
            is_function = isinstance(symbol, FunctionLike)
            copy = symbol.clone(regions=not is_function)
            if is_function:
                copy.with_attributes({"sym_visibility": ir.StringAttr("private")})
            texts.append(print_ir(copy, local))
            copy.erase()
    return "".join(texts)


def _pass_names(arguments: Arguments, flag: str) -> set[str]:
    names = {name.strip() for text in arguments.flags.get(flag, ()) for name in text.split(",")}
    return {find_pass(name).name for name in sorted(names)}


class Dumps(Instrument):
    """Prints the IR around passes, to standard error or to a tree of files."""

    def __init__(self, arguments: Arguments, options: PrintOptions) -> None:
        self.options = options
        self.before = _pass_names(arguments, "mlir-print-ir-before")
        self.after = _pass_names(arguments, "mlir-print-ir-after")
        self.before_all = arguments.is_on("mlir-print-ir-before-all")
        self.only_changes = arguments.is_on("mlir-print-ir-after-change")
        self.on_failure = arguments.is_on("mlir-print-ir-after-failure")
        self.after_all = arguments.is_on("mlir-print-ir-after-all") or (
            self.only_changes and not self.after
        )
        self.module_scope = arguments.is_on("mlir-print-ir-module-scope")
        self.tree = arguments.text("mlir-print-ir-tree-dir")
        self._counts: dict[Op, int] = {}
        self._written: set[str] = set()
        self._fingerprint = ""

    def _is_wanted_after(self, step: Pass) -> bool:
        return self.after_all or step.name in self.after

    def before_pass(self, step: Pass, op: Op) -> None:
        if self.before_all or step.name in self.before:
            self._dump("Before", step, op)
        if self.only_changes and self._is_wanted_after(step):
            self._fingerprint = print_ir(op, generic=True)

    def after_pass(self, step: Pass, op: Op) -> None:
        if self._is_wanted_after(step):
            if not self.only_changes or print_ir(op, generic=True) != self._fingerprint:
                self._dump("After", step, op)

    def after_failure(self, step: Pass, op: Op) -> None:
        if self.on_failure or self._is_wanted_after(step):
            self._dump("After", step, op, " Failed")

    def _dump(self, when: str, step: Pass, op: Op, outcome: str = "") -> None:
        title = f"IR Dump {when} {type(step).__name__}{outcome} ({step.name})"
        shown, options = op, self.options
        if self.module_scope:
            name = ir.symbol_name(op)
            title += f" ('{op.name}' operation{f': @{ir.bare_or_quoted(name)}' if name else ''})"
            shown = _root_of(op)
        if outcome and not _is_valid(shown):
            options = options.replace(generic=True)
        text = f"// -----// {title} //----- //\n{self_contained_text(shown, options)}\n"
        if self.tree is None:
            write_styled([(text, "")])
        else:
            write_output(self._next_path(self.tree, step, op), [text])

    def _next_path(self, tree: str, step: Pass, op: Op) -> str:
        """A folder for each op around; the file's name counts the dumps at each of those levels."""
        chain = [op, *op.ancestors()][::-1]
        names = [
            f"{each.name.replace('.', '_')}_{ir.symbol_name(each) or 'no-symbol-name'}"
            for each in chain
        ]
        folder = os.path.join(tree, *(re.sub(r"[/\\\0]", "_", name)[:120] for name in names))
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot make the folder '{folder}': {error.strerror}") from None
        while True:
            counts = "".join(f"{self._counts.get(each, 0)}_" for each in chain)
            self._counts[op] = self._counts.get(op, 0) + 1
            path = os.path.join(folder, f"{counts}{step.name}.mlir")
            if path not in self._written:
                self._written.add(path)
                return path


def _is_valid(op: Op) -> bool:
    try:
        ir.verify(op)
    except ir.Diagnostic:
        return False
    return True


class Diffs(Instrument):
    """Shows the lines that each pass changed."""

    _STYLES = {"+": "green", "-": "red", "@": "cyan"}

    def __init__(self, options: PrintOptions) -> None:
        # Fresh numbers would make every line after a change look changed.
        self.options = options.replace(local_scope=True, keep_names=True)
        self._before: list[str] = []

    def _lines(self, op: Op) -> list[str]:
        return print_ir(op, self.options).splitlines(keepends=True)

    def before_pass(self, step: Pass, op: Op) -> None:
        self._before = self._lines(op)

    def after_pass(self, step: Pass, op: Op) -> None:
        name = ir.symbol_name(op)
        title = f"{step.name} on @{name}" if name else step.name
        changes = list(unified_diff(self._before, self._lines(op)))[2:]
        header = f"// -----// IR Diff After {title}{'' if changes else ': no change'} //----- //\n"
        write_styled(
            [(header, "bold"), *((line, self._STYLES.get(line[0], "")) for line in changes)]
        )
