"""Checks that each kernel keeps its meaning under the pass that its first line names.

    python test/support/check_kernels.py FILE...

The first line is a comment that holds JSON with a list of "flags". The exit status is 1 unless
every function of every file was checked.
"""

import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def check(path: Path) -> tuple[str, str]:
    """The verdict on a file, and a line that gives it with the reasons."""
    flags = json.loads(path.read_text().partition("\n")[0].removeprefix("//"))["flags"]
    command = [sys.executable, "-m", "pyqopt", path, *flags, "--split-input-file", "-o", os.devnull]
    start = time.monotonic()
    done = subprocess.run([*command, "--verify-semantics=strict"], capture_output=True, text=True)
    errors = re.findall(r": error: (.*)", done.stderr)
    is_skipped = errors and all("could not be checked" in error for error in errors)
    verdict = "checked" if done.returncode == 0 else "skipped" if is_skipped else "FAILED"
    reasons = errors or done.stderr.splitlines()[-1:]
    head = f"{verdict} {path.name} ({time.monotonic() - start:.0f} s)"
    return verdict, "\n    ".join([head, *(reasons if done.returncode else ())])


def main() -> int:
    verdicts = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for verdict, line in pool.map(check, map(Path, sys.argv[1:])):
            verdicts.append(verdict)
            print(line, flush=True)
    counts = (f"{verdicts.count(each)} {each.lower()}" for each in ("checked", "skipped", "FAILED"))
    print(*counts, sep=", ")
    return int(set(verdicts) != {"checked"})


if __name__ == "__main__":
    sys.exit(main())
