"""The font and the icon."""
