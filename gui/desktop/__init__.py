"""How LossLab is reached from outside: the application menu, a double click or a notebook."""
