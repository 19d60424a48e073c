"""Saves what is needed to see a difference again."""

from __future__ import annotations

import shlex
import tempfile
from pathlib import Path

from pyqopt import plugins
from pyqopt.interp.check.trial import Mismatch
from pyqopt.interp.machine import Settings
from pyqopt.interp.npy import save_array
from pyqopt.ir import Op
from pyqopt.syntax import print_ir


def save_evidence(name: str, before: Op, after: Op, mismatch: Mismatch, settings: Settings) -> str:
    """Write the IR and the input to a new temporary directory, and say how to use them."""
    try:
        folder = Path(tempfile.mkdtemp(prefix="pyqopt-semantics-"))
        for stem, root in (("before", before), ("after", after)):
            (folder / f"{stem}.mlir").write_text(print_ir(root), errors="surrogateescape")
        command = ["pyqopt-run", str(folder / "before.mlir"), f"--function={name}"]
        files = [each for each in plugins.loaded if Path(each).is_absolute()]
        command += [f"--load-dialect-plugin={file}" for file in files]
        if mismatch.input.gap:
            command.append(f"--layout-gap={mismatch.input.gap}")
        if settings.compute_cores != Settings.compute_cores:
            command.append(f"--compute-cores={settings.compute_cores}")
        arrays = [data.array for data in mismatch.input.arguments if data]
        for number, array in enumerate(arrays):
            save_array(folder / f"input{number}.npy", array)
            command.append(f"--input=@{folder / f'input{number}.npy'}")
        for position, call in enumerate(mismatch.input.earlier):
            for number, data in enumerate(filter(None, call.arguments)):
                save_array(folder / f"earlier{position}.input{number}.npy", data.array)
        command += [f"--constant={number}" for number in mismatch.input.bindings.constants]
        for (group, number), array in sorted(mismatch.input.bindings.contents.items()):
            save_array(path := folder / f"binding{group}.{number}.npy", array)
            command.append(f"--binding={group}.{number}=@{path}")
    except OSError as error:
        return f"the input and the IR could not be saved: {error.strerror}"
    saved = "the input and the IR before and after the pass are saved"
    if mismatch.input.earlier:
        return f"{saved}, with the inputs of the earlier calls; the last is: {shlex.join(command)}"
    return f"{saved}; run: {shlex.join(command)}"
