"""The theme, and small controls that know nothing of classifiers."""
