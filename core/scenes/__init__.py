"""Experiments as they are looked at, and all that the panels need to draw them."""
