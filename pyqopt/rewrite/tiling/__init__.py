"""Tiling of structured ops through their indexing maps, for any target."""
