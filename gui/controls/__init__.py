"""Buttons, bars, drawers and dialogs."""
