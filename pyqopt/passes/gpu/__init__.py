"""The memory passes of IREE's GPU code generation."""
