"""LossLab is reached from outside by the application menu, a double click or a notebook."""
