"""What a kernel gets through `hal.interface`: push constants, and its bindings' first contents."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pyqopt.interp import elements
from pyqopt.interp.elements import Array
from pyqopt.interp.faults import Fault
from pyqopt.ir import Type

BindingKey = tuple[int, int]
"""The descriptor set and the binding's number."""

Filler = Callable[[Type, int], Array]
"""Makes this many elements of a type."""


class Bindings:
    """Bindings that are not `given` are made by `fill`, and grow as far as a run looks.

    They keep their contents, so every run that shares this object starts from the same ones.
    """

    def __init__(
        self,
        fill: Filler | None = None,
        given: Mapping[BindingKey, Array] | None = None,
        constants: Sequence[int] = (),
    ) -> None:
        self.constants = constants
        self._fill = fill or (lambda element, count: np.zeros(count, elements.dtype_of(element)))
        self.contents = dict(given or {})
        self._fixed = frozenset(self.contents)

    def first_bytes(self, key: BindingKey, element: Type, size: int) -> Array:
        """At least `size` bytes of a binding, as they are before the run."""
        have = self.contents.get(key, np.zeros(0, np.uint8))
        if have.size < size:
            if key in self._fixed:
                raise Fault(f"needs {size} bytes of binding {key[1]}, whose input has {have.size}")
            count = -(-(size - have.size) // elements.element_bytes(element))
            more = elements.to_bytes(self._fill(element, count), element)
            have = self.contents[key] = np.concatenate([have, more.ravel()])
        return have
