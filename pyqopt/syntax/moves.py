"""The form of the LALR tables, which their compiler writes and the reader follows."""

from typing import TYPE_CHECKING, Final, TypedDict

from pyqopt.syntax.precompiled import Precompiled

DROP: Final = 0
POSITION: Final = 1
MEANING: Final = 2
"""What a shifted token gives the rule's builder: nothing, its index, or what it means."""

PUSH: Final = 0
START_LIST: Final = 1
APPEND: Final = 2
DISCARD: Final = 3
"""Where a move puts its value. The last three stand for a reduction that would follow at once."""

Move = tuple[int, int, int]
"""The next state, what the symbol gives, and where that goes."""
Reduction = tuple[str, int, int, tuple[int, ...], str]
"""The nonterminal, states to pop, values to pop, positions of absent parts, and builder."""
Actions = tuple[dict[str, Move], Reduction | None]
"""A state's move on each token kind or nonterminal, and what to reduce by when none fits."""

if TYPE_CHECKING:

    class LexerTables(TypedDict):
        """See lexer.py."""

        splitter: Precompiled
        shape: Precompiled
        classifier: Precompiled
        comment: str
        """A regular expression, for use in others."""
        marks: dict[str, str]
        """The text that a terminal begins with, for sigils, quotes and comments."""
        keywords: dict[str, str]
        """The nonterminal of each word that begins one token, which runs up to its closing `>`."""

    class Tables(LexerTables):
        states: list[bytes]
        """Each state's `Actions`, marshalled, since a run reaches few of them."""
        starts: dict[str, tuple[int, int]]
        """The first and the last state of each nonterminal that can be read on its own."""
        literals: dict[str, str]
        """The token kind of each keyword and punctuation mark."""
