"""All that one window knows and does, with no widgets."""
