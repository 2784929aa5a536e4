"""This package exports figures, animations, web pages, tables and scripts."""
