"""One-Shot Bufferize: from tensors to memrefs, in place wherever no later read forbids it.

`driver.bufferize` is the entry point, and `rules` is how an op takes part.
"""
