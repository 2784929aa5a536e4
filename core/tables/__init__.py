"""Turning tables, as people save them, into data sets.

    bytes ─ formats, workbook, saved_arrays ─▶ Grid
    Grid ─ reshaping, layout, columns ─▶ Table
    Table ─ choice, points ─▶ Dataset

Whatever cannot be read raises an `InputError` that names the cause.
"""

from .choice import ALL_CLASSES, Choice, guess_choice, named_choice
from .export import dataset_csv
from .held_out import NO_LABEL, Training
from .points import AmbiguousNumbers, to_dataset
from .reading import (
    ENCODINGS,
    SKLEARN_TABLES,
    SUFFIXES,
    Preview,
    parse_table,
    previewing,
    read_table,
    sklearn_table,
)
from .table import Table

__all__ = [
    "ALL_CLASSES",
    "ENCODINGS",
    "NO_LABEL",
    "SKLEARN_TABLES",
    "SUFFIXES",
    "AmbiguousNumbers",
    "Choice",
    "Preview",
    "Table",
    "Training",
    "dataset_csv",
    "guess_choice",
    "named_choice",
    "parse_table",
    "previewing",
    "read_table",
    "sklearn_table",
    "to_dataset",
]
