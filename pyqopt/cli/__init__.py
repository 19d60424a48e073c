"""The commands. Nothing else in the package imports from here."""
