"""Reading the input and writing the output."""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from pyqopt.ir.diagnostics import UsageError
from pyqopt.syntax import Source
from pyqopt.syntax.decoding import decode

MAX_FILE_BYTES = 2**31

_MAPPED_BYTES = 1 << 18
"""A larger file is mapped into memory rather than read."""


def read_source(path: str, is_log: bool = False) -> Source:
    """Read a file, or standard input for "-". Raises a diagnostic if it is not text.

    In a log, a carriage return by itself redraws a line; it is given as a form feed.
    """
    name = "<stdin>" if path == "-" else os.fsencode(path).decode("utf-8", "surrogateescape")
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            size = os.fstat(file.fileno()).st_size
            if _MAPPED_BYTES < size <= MAX_FILE_BYTES and file.tell() == 0 and not is_log:
                import mmap

                with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
                    return Source(decode(mapped, name), name)
            data = file.read(_MAPPED_BYTES)
            if len(data) == _MAPPED_BYTES and size <= MAX_FILE_BYTES:
                data += file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise UsageError(f"cannot open input file '{name}': {error.strerror}") from None
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise UsageError(f"input file '{name}' is over the limit of {MAX_FILE_BYTES >> 30} GiB")
    if is_log and b"\n" in data:
        data = re.sub(rb"\r(?!\0?\n)", b"\f", data)
    return Source(decode(data, name), name)


def split_source(source: Source, marker: str | None) -> Iterator[Source]:
    """The pieces between markers, which keep the line numbers of the file."""
    text, start, line = source.text, 0, 1
    end = text.find(marker) if marker else -1
    while marker and end >= 0:
        after = end + len(marker)
        # A longer rule of dashes is only a comment.
        if not text.startswith("-", after):
            yield Source(text[start:end], source.name, line)
            line += text.count("\n", start, end)
            start = after
        end = text.find(marker, after)
    yield Source(text[start:], source.name, line)


def is_stream(path: str) -> bool:
    """Whether it is a device or a pipe, which can be neither replaced nor read twice."""
    return path.startswith(("/dev/std", "/dev/fd/")) or (
        os.path.exists(path) and not os.path.isfile(path)
    )


def _write_pieces(file: BinaryIO, pieces: Iterable[str]) -> None:
    for piece in pieces:
        file.write(piece.encode("utf-8", "surrogateescape"))
    file.flush()


def write_output(path: str, pieces: Iterable[str]) -> None:
    """Write to standard output for "-". A regular file is replaced whole, or not at all."""
    write_outputs([(path, pieces)])


def write_outputs(outputs: Iterable[tuple[str, Iterable[str]]]) -> None:
    """Like `write_output` for each, but no regular file is replaced until all are written."""
    partials: dict[str, str] = {}
    try:
        for path, pieces in outputs:
            if path == "-":
                sys.stdout.flush()
                _write_pieces(sys.stdout.buffer, pieces)
            elif is_stream(path):
                with open(path, "wb") as device:
                    _write_pieces(device, pieces)
            else:
                folder = os.path.dirname(os.path.realpath(path))
                partials[path] = os.path.join(folder, f".pyqopt-{os.urandom(6).hex()}.tmp")
                _write_beside(path, partials[path], pieces)
        for path, partial in partials.items():
            os.replace(partial, os.path.realpath(path))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write output file '{path}': {error.strerror}") from None
    finally:
        for partial in filter(os.path.exists, partials.values()):
            os.remove(partial)


def _write_beside(path: str, partial: str, pieces: Iterable[str]) -> None:
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with open(partial, "xb") as file:
        _write_pieces(file, pieces)
    if os.path.exists(path):
        os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
