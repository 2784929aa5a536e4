"""Presenting: the projector, the clicker and what only the lecturer sees."""
