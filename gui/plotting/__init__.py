"""This package holds what our plots add to pyqtgraph."""
