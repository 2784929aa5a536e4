"""Experiments and their settings, and training them a slice at a time."""
