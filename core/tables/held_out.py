"""Reading a second table as the test set for data that came from elsewhere."""

from typing import NamedTuple

import numpy as np

from ..data.dataset import Dataset, labels_for
from ..i18n.language import InputError, Message
from .cells import is_blank, listed, quoted
from .choice import Choice, classes_called, matches, named_column, named_features
from .column_names import names_label
from .points import chosen_rows
from .roles import ranked_features, ranked_labels
from .table import Table

NO_LABEL = -1


def _has_header(table: Table) -> bool:
    return not all(map(is_blank, table.layout.header))


class Training(NamedTuple):
    """The training data's names, for which the second table is searched."""

    axes: tuple[str, ...]
    classes: tuple[str, ...]
    label: str = ""  # as in `Dataset.label_name`

    @staticmethod
    def of(data: Dataset) -> "Training":
        return Training(data.axis_names, data.class_names, data.label_name)

    def guess(self, table: Table, columns: str | None = None, label: str | None = None) -> Choice:
        """Match the columns by name. `columns` and `label` serve where the table lacks the names.

        The choice has `NO_LABEL` where no column is known to be the label.
        """
        found = [matches(table.column_names, name) for name in self.axes]
        features = tuple(each[0] for each in found if len(each) == 1)
        if len(set(features) & set(table.numeric_columns)) < len(self.axes):
            features = () if columns is None else named_features(table, columns)
        by_flag = label is not None and not (self.label and _has_header(table))
        index = named_column(table, label or "") if by_flag else self._label_in(table, features)
        features = features or tuple(sorted(ranked_features(table, index)[: len(self.axes)]))
        if len(features) != len(self.axes):
            raise InputError(Message("It needs a column for each of {axes}.", axes=self.axes))
        return Choice(features, index, self.found_in(table, index))

    def _label_in(self, table: Table, features: tuple[int, ...]) -> int:
        """Find the label by its name or place. Only where it has none do the values decide."""
        if table.exported:
            return len(table.columns) - 1
        places = [str(number) for number in range(1, len(table.columns) + 1)]
        found = matches(table.column_names, self.label) or matches(places, self.label)
        if len(found) == 1 and found[0] not in features:
            return found[0]
        bare = not _has_header(table) and len(table.columns) == len(self.axes) + 1
        if self.label.isdigit() or (self.label and not bare):
            return NO_LABEL
        filled = (index for index in ranked_labels(table, features) if self._fills(table, index))
        return next(filled, NO_LABEL)

    def found_in(self, table: Table, label: int) -> tuple[str | None, ...]:
        """Return each class as the column spells it."""
        known = () if label == NO_LABEL else table.classes(label)
        found = (classes_called(known, name) for name in self.classes)
        return tuple(known[each[0]] if len(each) == 1 else None for each in found)

    def _fills(self, table: Table, label: int) -> bool:
        """Say whether the classes fill the column, unlike a stray 1 among measurements."""
        known, found = table.classes(label), self.found_in(table, label)
        ours = [known.index(name) for name in found if name is not None]
        return bool(np.isin(table.columns[label].class_of_row(), ours).mean() > 0.25)

    def points_of(self, table: Table, choice: Choice) -> tuple[Dataset, list[Message]]:
        """Return its points under the training names. A table of ours gives its held-out ones."""
        if choice.label == NO_LABEL:
            raise InputError(self._no_label())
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
            raise InputError(Message("No row of these classes has its numbers."))
        used = tuple(table.column_names[index] for index in choice.features)
        notices += [
            Message("“{column}” stands for “{axis}”.", column=quoted(column), axis=quoted(axis))
            for column, axis in zip(used, self.axes, strict=True)
            if not matches([column], axis)
        ]
        label = table.key_of(choice.label)
        known = matches([label], self.label) if self.label else names_label(label)
        if not (known or table.exported):
            label = quoted(table.column_names[choice.label])
            notices.append(Message("“{column}” was taken as the label.", column=label))
        labels = labels_for(classes, len(self.classes))
        return Dataset(table.name, points, labels, self.axes, self.classes), notices

    def _no_label(self) -> Message:
        if self.label:
            return Message(
                "It has no column “{name}”, so its points cannot be scored: "
                "give it the same label column as the training table.",
                name=quoted(self.label),
            )
        return Message(
            "No column holds the training points’ classes: {classes}.", classes=listed(self.classes)
        )
