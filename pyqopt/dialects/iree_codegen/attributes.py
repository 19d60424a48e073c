"""How a kernel is compiled and launched."""

from typing import Literal

from pyqopt.ir import Attribute, DictionaryAttr, SymbolRefAttr
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import AttrDef, Parser, TypeDef, parameter
from pyqopt.syntax.codecs import INTS


class Pipeline:
    """`pipeline = #iree_gpu.pipeline<...>`. Older IREE has a word, at first with no key."""

    @staticmethod
    def parse(p: Parser) -> tuple[Attribute | str, bool]:
        has_key = p.accept("pipeline")
        if has_key:
            p.expect("=")
        return p.keyword() if p.at_keyword else p.attribute(), has_key

    @staticmethod
    def print(out: AsmPrinter, pipeline: Attribute | str, has_key: bool) -> str:
        text = pipeline if isinstance(pipeline, str) else out.attribute(pipeline)
        return "pipeline = " * has_key + text


class TranslationInfo(AttrDef, name="iree_codegen.translation_info"):
    """The pipeline that compiles a kernel, and the size of its workgroups."""

    pipeline: Attribute | str
    has_key: bool = False
    codegen_spec: SymbolRefAttr | None = None
    workgroup_size: tuple[int, ...] = parameter(INTS, default=())
    subgroup_size: int | None = None
    configuration: DictionaryAttr | None = None
    syntax = """
        `<` custom<Pipeline>($pipeline, $has_key) (`codegen_spec` `=` $codegen_spec^)?
        (`workgroup_size` `=` $workgroup_size^)? (`subgroup_size` `=` $subgroup_size^)?
        (`,` $configuration^)? `>`
    """
    has_other_forms = True


class WorkgroupMapping(AttrDef, name="iree_codegen.workgroup_mapping"):
    """Gives the iterations of a forall to workgroups. Several dimensions share `z` by number."""

    axis: Literal["x", "y", "z"]
    delinearized_dim: int = 0
    syntax = "`<` $axis (`` `:` `` $delinearized_dim^)? `>`"

    def verify(self) -> None:
        if self.delinearized_dim and self.axis != "z":
            raise ValueError("only the axis `z` can be delinearized")


class NullPointerType(TypeDef, name="iree_codegen.null_pointer"):
    """An absent buffer argument of a microkernel."""
