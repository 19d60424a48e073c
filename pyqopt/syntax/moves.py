"""The codes in the LALR tables, which their compiler writes and the reader follows."""

from typing import Final

DROP: Final = 0
POSITION: Final = 1
MEANING: Final = 2
"""What a shifted token gives the rule's builder: nothing, its index, or what it spells."""

PUSH: Final = 0
START_LIST: Final = 1
APPEND: Final = 2
DISCARD: Final = 3
"""Where a move puts its value. The last three stand for a reduction that would follow at once."""
