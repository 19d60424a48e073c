"""The exceptions of the parser and the printer. A compiled class must not extend them."""

from pyqopt.ir import Diagnostic, Location


class ParseError(Diagnostic):
    """An error at the character `within` a token, which may be a whole type or attribute."""

    def __init__(self, loc: Location, message: str, token: int) -> None:
        super().__init__(loc, message)
        self.token = token
        self.within = 0


class NoCustomForm(Exception):
    """Raised by an op's `print`, before anything else, to have it printed in generic form."""
