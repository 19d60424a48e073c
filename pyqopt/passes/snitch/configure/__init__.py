"""Choosing tiles: from a file, or by a search over a cost model that real compiles check."""
