"""Passes that remove, shrink and move `tensor.pad`."""
