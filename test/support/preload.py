"""A plug-in that imports all that pyqopt would load on demand. No output may depend on it."""

import pkgutil
from importlib import import_module

from pyqopt import ir

# Backwards, since a run tends to meet the dialects in the order of their names.
for layer in ("passes", "semantics", "versions", "dialects"):
    package = import_module(f"pyqopt.{layer}")
    for module in list(pkgutil.walk_packages(package.__path__, f"pyqopt.{layer}."))[::-1]:
        import_module(module.name)
ir.registry.all_ops()
