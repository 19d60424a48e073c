"""Questions about the IR that passes ask. Nothing here changes it."""
