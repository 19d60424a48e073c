"""How other versions of MLIR write the ops, one module for each dialect. See docs/versions.md.

Nothing here is imported until text fails as MLIR 22, or another version is to be printed.
"""
