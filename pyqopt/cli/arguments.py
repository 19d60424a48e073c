"""Scans a command line in LLVM's manner: one dash or two, and passes as flags, in order.

click cannot say that, and importing it would nearly double the time of a small run; it lays
out --help (help.py) from the same table of flags.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from pyqopt.cli.flags import FLAGS, Flag
from pyqopt.ir import did_you_mean
from pyqopt.ir.diagnostics import UsageError

_BY_NAME = {name: flag for flag in FLAGS for name in (flag.name, flag.short) if name}


class Arguments:
    """`flags` holds each given flag's value, and `passes` the other flags with their options."""

    def __init__(self, words: Sequence[str]) -> None:
        self.flags: dict[str, list[str]] = {}
        self.passes: list[tuple[str, str]] = []
        self.files: list[str] = []
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.files += rest
            elif word == "-" or not word.startswith("-"):
                self.files.append(word)
            else:
                name, equals, text = word[1:].removeprefix("-").partition("=")
                if name in _BY_NAME:
                    flag = _BY_NAME[name]
                    value = _value(flag, text if equals else None, rest)
                    self.flags.setdefault(flag.name, []).append(value)
                else:
                    self.passes.append((name, text))

    def text(self, name: str) -> str | None:
        """The last value given to a flag."""
        assert name in _BY_NAME
        return self.flags[name][-1] if name in self.flags else None

    def is_on(self, name: str, default: bool = False) -> bool:
        value = self.text(name)
        return default if value is None else value != "false"

    def number(self, name: str) -> int | None:
        value = self.text(name)
        try:
            return None if value is None else int(value)
        except ValueError:
            raise UsageError(f"--{name} takes an integer, not '{value}'") from None


def unknown_flag(name: str, passes: Iterable[str]) -> UsageError:
    near = did_you_mean(name, [*_BY_NAME, *passes], "--")
    return UsageError(f"unknown command line argument '--{name}'{near or '; see --help'}")


def _value(flag: Flag, given: str | None, rest: Iterator[str]) -> str:
    if not flag.value:
        switch = (given or "true").lower()
        if switch not in ("true", "1", "false", "0"):
            raise UsageError(f"--{flag.name} takes true or false, not '{given}'")
        return "true" if switch in ("true", "1") else "false"
    value = given if given is not None else flag.bare if flag.bare is not None else next(rest, None)
    if value is None:
        raise UsageError(f"--{flag.name} needs a value: {flag.value}")
    if "|" in flag.value and value not in flag.value.split("|"):
        raise UsageError(f"--{flag.name} takes {flag.value.replace('|', ' or ')}, not '{value}'")
    return value
