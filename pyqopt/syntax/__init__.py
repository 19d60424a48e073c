"""Text to IR and back."""

from pyqopt.syntax.definitions import AttrDef, TypeDef, parameter
from pyqopt.syntax.enums import DialectEnum
from pyqopt.syntax.format_elements import join_mixed, split_mixed
from pyqopt.syntax.formats import Format, declared_format
from pyqopt.syntax.lexer import Source
from pyqopt.syntax.options import LATEST_VERSION, PrintOptions, Version
from pyqopt.syntax.parse_file import parse_attribute, parse_source, text_parser, verify_parsed
from pyqopt.syntax.parser import Argument, Parser, ensure_terminator
from pyqopt.syntax.printer import Printer, print_ir, print_pieces
from pyqopt.syntax.value_syntax import SHAPE

__all__ = [
    "LATEST_VERSION",
    "SHAPE",
    "Argument",
    "AttrDef",
    "DialectEnum",
    "Format",
    "Parser",
    "PrintOptions",
    "Printer",
    "Source",
    "TypeDef",
    "Version",
    "declared_format",
    "ensure_terminator",
    "join_mixed",
    "parameter",
    "parse_attribute",
    "parse_source",
    "print_ir",
    "print_pieces",
    "split_mixed",
    "text_parser",
    "verify_parsed",
]
