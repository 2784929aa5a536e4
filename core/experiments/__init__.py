"""What determines a run, training it, and judging how it ended."""
