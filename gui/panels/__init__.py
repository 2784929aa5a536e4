"""Widgets that draw a Frame and say what the user wants, without training anything."""
