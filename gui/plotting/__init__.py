"""What our plots add to pyqtgraph."""
