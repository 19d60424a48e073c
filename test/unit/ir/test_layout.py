"""Sizes in memory. The figures are those of LLVM's data layout for x86-64."""

import pytest

import pyqopt
from pyqopt import ir

LAYOUTS = {
    "i1": (1, 1), "i4": (1, 1), "i9": (2, 2), "i24": (4, 4), "i48": (8, 8), "i65": (16, 16),
    "i129": (32, 16), "i300": (48, 16), "index": (8, 8), "tf32": (4, 4), "f80": (16, 16),
    "complex<f32>": (8, 4), "complex<f80>": (32, 16), "complex<i24>": (8, 4),
    "vector<f32>": (4, 4), "vector<3xf32>": (16, 16), "vector<3x3xf32>": (48, 16),
    "vector<8xi1>": (1, 1), "vector<17xi1>": (4, 4), "vector<3x2xi1>": (3, 1),
    "vector<5xi4>": (4, 4), "vector<5xi24>": (16, 16), "vector<3xf80>": (32, 32),
    "vector<100xf32>": (512, 512), "memref<f32>": (24, 8), "memref<?x?xf32>": (56, 8),
    "memref<*xf32>": (16, 8), "vector<[4]xf32>": None,
}  # fmt: skip


def buffer_of(element):
    module = pyqopt.parse(f"%0 = memref.alloc() : memref<5x{element}>")
    return next(op for op in module.walk() if op.results).results[0].type


@pytest.mark.parametrize(("element", "expected"), LAYOUTS.items())
def test_size_and_alignment(element, expected):
    type = buffer_of(element)
    assert ir.data_layout(type.element) == expected
    assert type.static_bytes == (expected and 5 * expected[0])


def test_index_has_the_width_that_is_asked_for():
    assert ir.data_layout(buffer_of("vector<3xindex>").element, index_width=32) == (16, 16)
