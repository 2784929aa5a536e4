"""These widgets draw a Frame and say what the user wants. They train nothing."""
