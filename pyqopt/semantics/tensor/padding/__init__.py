"""Rewrites that remove, shrink and move `tensor.pad`, for the passes that share them."""
