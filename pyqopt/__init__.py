"""pyqopt: an optimizer for MLIR, for fitting tensor programs into small memories."""

__version__ = "0.1.0"
