"""Figures, animations, tables and scripts."""
