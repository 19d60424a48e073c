"""IREE's passes around bufferization that serve every target."""
