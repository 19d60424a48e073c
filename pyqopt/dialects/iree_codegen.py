"""The part of IREE's iree_codegen dialect that says how a kernel is compiled and launched."""

from pyqopt.ir import Attribute, DictionaryAttr, SymbolRefAttr
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import AttrDef, Parser, parameter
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
