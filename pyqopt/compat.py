"""Released names that have moved or been renamed. Importing `pyqopt` keeps them working."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.syntax import DialectEnum, codecs


def _dialect_flags(
    name: str, cases: Sequence[str], everything: str = "", separator: str = ", "
) -> DialectEnum:
    return DialectEnum(name, cases, everything, separator)


def _renamed_method(owner: type, old: str, new: str) -> None:
    setattr(owner, old, property(lambda self: getattr(self, new)))


vars(codecs).update(
    DialectEnum=DialectEnum, DialectFlags=_dialect_flags, SpelledCodec=codecs.SyntaxCodec
)
_renamed_method(ir.Attribute, "spell", "print")
_renamed_method(ir.AffineExpr, "spell", "print")
