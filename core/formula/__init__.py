"""Costs typed as text, which is parsed and never executed."""
