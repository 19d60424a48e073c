"""Released names that have moved. Importing `pyqopt` keeps them working where they were."""

from collections.abc import Sequence

from pyqopt.syntax import DialectEnum, codecs


def _dialect_flags(
    name: str, cases: Sequence[str], everything: str = "", separator: str = ", "
) -> DialectEnum:
    return DialectEnum(name, cases, everything, separator)


vars(codecs).update(DialectEnum=DialectEnum, DialectFlags=_dialect_flags)
