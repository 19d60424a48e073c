"""From a file's bytes, however it was saved, to the text that the lexer reads."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyqopt.ir import Diagnostic, FileLoc

if TYPE_CHECKING:
    from mmap import mmap

# UTF-32's marks begin like UTF-16's, so they come first.
_BYTE_ORDER_MARKS = {
    b"\xff\xfe\0\0": "utf-32",
    b"\0\0\xfe\xff": "utf-32",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
}


def decode(data: bytes | mmap, name: str) -> str:
    """Bytes that are not UTF-8 survive, as surrogate escapes, for the strings that hold them."""
    start = data[:64]
    if start.startswith(b"ML\xefR"):
        raise Diagnostic(
            FileLoc(name, 1, 1),
            "this is MLIR bytecode, and pyqopt reads only text; turn it into text with the tool "
            "that wrote it, as in `mlir-opt FILE -o text.mlir` or `iree-opt FILE -o text.mlir`",
        )
    encoding = next((e for mark, e in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)
    if encoding is None and b"\0" in start[:2] and start[:2] != b"\0\0":
        encoding = "utf-16-le" if start[0] else "utf-16-be"
    if encoding is None:
        return clean_text(str(data, "utf-8", "surrogateescape"))
    try:
        return clean_text(str(data, encoding))
    except UnicodeDecodeError as error:
        message = (
            f"the file begins as {encoding.upper()} text, but byte {error.start} is not valid in it"
        )
        raise Diagnostic(FileLoc(name, 1, 1), message) from None


def clean_text(text: str) -> str:
    """Without a byte-order mark, and with Unix line ends."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
