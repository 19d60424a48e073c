"""Regular expressions in the form that Python's engine runs, so that the tables can hold them.

Compiling the lexer's would take a fifteenth of a small run. `re` has no public way to store the
result, so this uses its two private steps, and the tables are kept for one engine only.
"""

import re
from typing import Any

_compiler: Any = vars(re)["_compiler"]

ENGINE: int = _compiler.MAGIC

Precompiled = tuple[str, int, list[int], int, dict[str, int], tuple[str | None, ...]]
"""The pattern, its flags, its code, and the count, numbers and names of its groups."""


def precompile(text: str) -> Precompiled:
    pattern = re.compile(text, re.ASCII)
    code = _compiler._code(_compiler._parser.parse(text, pattern.flags), pattern.flags)
    names = {number: name for name, number in pattern.groupindex.items()}
    groups = tuple(map(names.get, range(pattern.groups + 1)))
    return text, pattern.flags, [*map(int, code)], pattern.groups, {**pattern.groupindex}, groups


def restore(precompiled: Precompiled) -> re.Pattern[str]:
    pattern: re.Pattern[str] = _compiler._sre.compile(*precompiled)
    return pattern
