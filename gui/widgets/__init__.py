"""This package holds the theme, and small controls that know nothing of classifiers."""
