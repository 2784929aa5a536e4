"""A second table can give the points that are held out from the training on a first."""

from typing import NamedTuple

import numpy as np

from ..data.dataset import Dataset, labels_for
from ..i18n.language import InputError, Message
from .cells import listed, quoted
from .choice import (
    Choice,
    classes_called,
    guess_features,
    label_candidates,
    matches,
    named_column,
    named_features,
)
from .points import chosen_rows
from .table import Table


class Training(NamedTuple):
    """These are the names that the second table is searched for."""

    axes: tuple[str, str]
    classes: tuple[str, ...]

    def guess(self, table: Table, columns: str | None = None, label: str | None = None) -> Choice:
        """`columns` serves where the table has no columns with the axes' names."""
        first, second = (matches(table.column_names, name) for name in self.axes)
        features = None
        if len(first) == len(second) == 1 and {*first, *second} <= set(table.numeric_columns):
            features = (first[0], second[0]) if first != second else None
        elif columns is not None:
            features = named_features(table, columns)
        if label is not None:
            index = named_column(table, label)
        else:
            candidates = label_candidates(table, features or ())
            index = max(candidates, key=lambda each: self._fills(table, each))
        return Choice(features or guess_features(table, index), index, self.found_in(table, index))

    def found_in(self, table: Table, label: int) -> tuple[str | None, ...]:
        """Return each class as the column spells it."""
        known = table.classes(label)
        found = (classes_called(known, name) for name in self.classes)
        return tuple(known[each[0]] if len(each) == 1 else None for each in found)

    def _fills(self, table: Table, label: int) -> bool:
        """A stray 1 among row numbers or measurements does not make them labels."""
        known, found = table.classes(label), self.found_in(table, label)
        ours = [known.index(name) for name in found if name is not None]
        return bool(np.isin(table.columns[label].class_of_row(), ours).mean() > 0.25)

    def points_of(self, table: Table, choice: Choice) -> tuple[Dataset, list[Message]]:
        """Return its points under the training names. A table of ours gives its held-out ones."""
        if set(choice.classes) == {None}:
            raise InputError(
                Message(
                    "Column “{column}” has none of the training points’ classes: {classes}.",
                    column=quoted(table.column_names[choice.label]),
                    classes=listed(self.classes),
                )
            )
        points, classes, held, notices = chosen_rows(table, choice)
        if held.any():
            notices.append(
                Message("Its training rows left out: {count}.", count=int((~held).sum()))
            )
            points, classes = points[held], classes[held]
        if len(points) == 0:
            raise InputError(Message("No row of these classes has both features."))
        used = tuple(table.column_names[index] for index in choice.features)
        notices += [
            Message("“{column}” stands for “{axis}”.", column=quoted(column), axis=quoted(axis))
            for column, axis in zip(used, self.axes, strict=True)
            if not matches([column], axis)
        ]
        labels = labels_for(classes, len(self.classes))
        return Dataset(table.name, points, labels, self.axes, self.classes), notices
