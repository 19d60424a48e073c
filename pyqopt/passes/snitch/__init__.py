"""Quidditch's passes for the Snitch cluster."""
