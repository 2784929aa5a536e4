"""Widgets that draw a Frame and report what the user wants. They train nothing."""
