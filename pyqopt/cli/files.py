"""Reading the input and writing the output."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable
from typing import BinaryIO

from pyqopt.cli.arguments import UsageError
from pyqopt.syntax import Source


def read_source(path: str) -> Source:
    try:
        if path == "-":
            data = sys.stdin.buffer.read()
        else:
            with open(path, "rb") as file:
                data = file.read()
    except OSError as error:
        raise UsageError(f"cannot open input file '{path}': {error.strerror}") from None
    return Source(data.decode("utf-8", "surrogateescape"), "<stdin>" if path == "-" else path)


def _write_pieces(file: BinaryIO, pieces: Iterable[str]) -> None:
    for piece in pieces:
        file.write(piece.encode("utf-8", "surrogateescape"))
    file.flush()


def write_output(path: str, pieces: Iterable[str]) -> None:
    """Write to standard output for "-". A regular file is replaced whole, or not at all."""
    try:
        if path == "-":
            _write_pieces(sys.stdout.buffer, pieces)
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                _write_pieces(device, pieces)
        else:
            _replace_file(os.path.realpath(path), pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write output file '{path}': {error.strerror}") from None


def _replace_file(path: str, pieces: Iterable[str]) -> None:
    partial = os.path.join(os.path.dirname(path), f".pyqopt-{os.urandom(6).hex()}.tmp")
    try:
        with open(partial, "xb") as file:
            _write_pieces(file, pieces)
        if os.path.exists(path):
            os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.remove(partial)
