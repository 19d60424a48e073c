"""Ownership-based deallocation: place conditional frees, simplify them, and lower them."""
