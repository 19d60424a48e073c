"""Syntax errors. They are apart from the reader because a compiled class must not extend them."""

from pyqopt.ir import Diagnostic, Location


class ParseError(Diagnostic):
    """An error at the character `within` a token, which may be a whole type or attribute."""

    def __init__(self, loc: Location, message: str, token: int) -> None:
        super().__init__(loc, message)
        self.token = token
        self.within = 0
