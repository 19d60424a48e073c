"""What `pyqopt` does with one chunk of input: parse, verify, run the passes, print."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pyqopt import ir
from pyqopt.cli.arguments import Arguments
from pyqopt.ir import Diagnostic, Op
from pyqopt.syntax import LATEST_VERSION, Printer, PrintOptions, Source, parse_source, print_ir

if TYPE_CHECKING:
    from pyqopt.cli.memory_report import MemoryReport
    from pyqopt.rewrite.manager import PassManager


def print_options(arguments: Arguments) -> PrintOptions:
    hex_above = arguments.number("mlir-print-elementsattrs-with-hex-if-larger")
    return PrintOptions(
        generic=arguments.is_on("mlir-print-op-generic"),
        local_scope=arguments.is_on("mlir-print-local-scope"),
        debug_info=arguments.is_on("mlir-print-debuginfo"),
        skip_regions=arguments.is_on("mlir-print-skip-regions"),
        unique_ids=arguments.is_on("mlir-print-unique-ssa-ids"),
        nameloc_prefix=arguments.is_on("mlir-use-nameloc-as-prefix"),
        keep_names=arguments.is_on("keep-names"),
        elide_elements_above=arguments.number("mlir-elide-elementsattrs-if-larger"),
        elide_resources_above=arguments.number("mlir-elide-resource-strings-if-larger"),
        hex_above=100 if hex_above is None else hex_above,
        version=arguments.number("mlir-version") or LATEST_VERSION,
    )


class Job:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self.print_options = print_options(arguments)
        self.memory_report: MemoryReport | None = None
        if (path := arguments.text("memory-report")) is not None:
            from pyqopt.cli import memory_report

            self.memory_report = memory_report.MemoryReport(path)
        self.manager: PassManager | None = None
        if arguments.passes or not arguments.flags.keys().isdisjoint(_PIPELINE_FLAGS):
            # A run without passes does not pay for importing the rewriter.
            from pyqopt.cli.pipeline import pass_manager

            self.manager = pass_manager(arguments, self.print_options)

    def process(self, source: Source) -> Iterable[str] | None:
        """The pieces of the output, or None after an error. Diagnostics are emitted."""
        if len(source.text) > _SMALL_FILE and self.arguments.flags.keys().isdisjoint(
            _ONE_PIECE_FLAGS
        ):
            from pyqopt.cli.shards import process_in_shards

            pieces = process_in_shards(source.text, self._parse, self.manager, self.print_options)
            if pieces is not None:
                return pieces
        try:
            root = self._parse(source)
            ir.verify(root)
            if self.arguments.is_on("verify-roundtrip"):
                self._verify_roundtrip(root)
            succeeded = self.manager is None or self.manager.run(root)
            if succeeded and self.manager and not self.manager.verify_each:
                ir.verify(root)
            if self.memory_report:
                plans = self.manager.context.memory_plans if self.manager else []
                self.memory_report.take(root, plans, is_valid=succeeded)
            if not succeeded:
                return None
            return Printer(root, self.print_options).file(root, end="\n")
        except Diagnostic as error:
            ir.emit(error)
            return None

    def _parse(self, source: Source) -> Op:
        return parse_source(
            source,
            allow_unregistered=self.arguments.is_on("allow-unregistered-dialect"),
            implicit_module=not self.arguments.is_on("no-implicit-module"),
        )

    def _verify_roundtrip(self, root: Op) -> None:
        reference = print_ir(root, generic=True)
        for form, text in (("generic", reference), ("custom", print_ir(root))):
            try:
                again = print_ir(self._parse(Source(text, f"<{form} form>")), generic=True)
            except Diagnostic as error:
                message = f"failed to parse the {form} form back: {error}"
                raise Diagnostic(root.loc, message) from None
            if again != reference:
                raise Diagnostic(root.loc, f"the {form} form does not read back as the same IR")


_SMALL_FILE = 200_000
_ONE_PIECE_FLAGS = {
    "mlir-disable-threading",
    "memory-report",
    "no-implicit-module",
    "verify-roundtrip",
}
_PIPELINE_FLAGS = {"verify-semantics", "pass-pipeline"}
