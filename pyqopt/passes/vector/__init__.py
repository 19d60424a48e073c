"""Passes on the vector dialect."""
