"""Gives allocations their places in one block of memory."""
