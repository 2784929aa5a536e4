"""Writing a data set as CSV that is safe in a spreadsheet and reads back unchanged."""

import csv
import io
from collections.abc import Sequence

from ..data.dataset import Dataset, HeldOut
from ..files.safe_cells import safe_cell, unescaped
from .cells import Cell, shown

# The reader knows our files by these names, so they are never translated.
_LABEL_COLUMNS = ("label", "class name")
HELD_COLUMN = "held out"  # 1 or 0, where any point is


def original_text(cell: Cell) -> str:
    return unescaped(cell) if isinstance(cell, str) else shown(cell)


def dataset_csv(data: Dataset) -> str:
    """Return each point with its label and class name, since a name does not say which is −1."""
    text, head = io.StringIO(), [*map(safe_cell, data.axis_names), *_LABEL_COLUMNS]
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow([*head, HELD_COLUMN] if data.held_out else head)
    names = dict(zip(data.class_labels.tolist(), map(safe_cell, data.class_names), strict=True))
    parts: list[Dataset | HeldOut] = [data, data.held_out] if data.held_out else [data]
    for held, part in enumerate(parts):
        for point, label in zip(part.points.tolist(), part.labels.tolist(), strict=True):
            row = [*point, int(label), names[label]]
            writer.writerow([*row, held] if data.held_out else row)
    return text.getvalue()


def is_export_header(row: Sequence[Cell]) -> bool:
    endings = _LABEL_COLUMNS, (*_LABEL_COLUMNS, HELD_COLUMN)
    return any(tuple(row[features:]) in endings for features in (1, 2))
