"""Passes that convert to, within and from the linalg dialect."""
