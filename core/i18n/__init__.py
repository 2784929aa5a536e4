"""Messages, numbers and catalogues in the user's language."""
