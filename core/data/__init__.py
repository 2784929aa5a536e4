"""Labelled points: built in, held out, and turned into the rows that are trained on."""
