"""Reads the JSON file of tiles that docs/snitch.md describes."""

import json
from collections.abc import Collection
from typing import Any

from pyqopt.dialects.quidditch_snitch import LoweringConfig
from pyqopt.ir import did_you_mean
from pyqopt.rewrite.passes import PipelineError

VERSION = 1
_LISTS = ("workgroup_tiles", "l1_tiles", "l1_tiles_interchange")


def read_tile_file(path: str) -> dict[str, LoweringConfig]:
    """The configuration of each function's root op, by the function's name."""
    try:
        with open(path, "rb") as file:
            return _parse(json.load(file, object_pairs_hook=_without_repeats))
    except OSError as error:
        raise PipelineError(f"cannot read the tiles file '{path}': {error.strerror}") from None
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise PipelineError(f"{place}: the tiles file is not JSON: {error.msg}") from None
    except RecursionError:
        raise PipelineError(f"{path}: the tiles file is nested too deeply") from None
    except ValueError as error:
        raise PipelineError(f"{path}: bad tiles file: {error}") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries: dict[str, object] = {}
    for key, value in pairs:
        if key in entries:
            raise ValueError(f"'{key}' is given twice")
        entries[key] = value
    return entries


def _object(value: object, what: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be an object")
    for key in value:
        if keys is not None and key not in keys:
            raise ValueError(f"{what} has an unknown key '{key}'{did_you_mean(key, keys)}")
    return value


def _parse(document: object) -> dict[str, LoweringConfig]:
    version = _object(document, "the top level").get("version")
    if type(version) is not int or version != VERSION:
        raise ValueError(f"'version' must be {VERSION}, not {json.dumps(version)}")
    functions = _object(document, "the top level", ("version", "functions")).get("functions")
    return {name: _config(name, each) for name, each in _object(functions, "'functions'").items()}


def _config(name: str, value: object) -> LoweringConfig:
    what = f"function '{name}'"
    entry = _object(value, what, (*_LISTS, "dual_buffer"))
    lists = [entry.get(key, []) for key in _LISTS]
    for key, items in zip(_LISTS, lists, strict=True):
        if not isinstance(items, list) or not all(type(n) is int and n < 2**63 for n in items):
            raise ValueError(f"'{key}' of {what} must be a list of 64-bit integers")
    dual_buffer = entry.get("dual_buffer", False)
    if not isinstance(dual_buffer, bool):
        raise ValueError(f"'dual_buffer' of {what} must be true or false")
    workgroup, l1, interchange = map(tuple, lists)
    config = LoweringConfig(workgroup, l1, interchange, dual_buffer)
    try:
        config.verify()
    except ValueError as fault:
        raise ValueError(f"{what}: {fault}") from None
    return config
