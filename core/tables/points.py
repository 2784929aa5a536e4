"""Making a data set from a table and a choice, with a notice for everything left out."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ..data.dataset import MAX_COORDINATE, Dataset, HeldOut, labels_for
from ..i18n.language import InputError, Message
from ..scenes.lesson import MAX_TEXT
from ..support.arrays import Floats, Indices, Mask
from .cells import is_word, listed, quoted, shown
from .choice import Choice, check_columns, find_class
from .columns import NO_CLASS
from .roles import is_identifier, looks_like_labels
from .splitting import SPACES
from .table import Table

_FEWEST_SUMMED = 5


class AmbiguousNumbers(InputError):
    """An error for numbers such as 1.234, where nothing shows which mark is the decimal one."""


class Rows(NamedTuple):
    points: Floats
    classes: Indices  # positions in the choice
    held: Mask  # those that the table itself marks as held out
    notices: list[Message]


def chosen_rows(table: Table, choice: Choice) -> Rows:
    check_columns(table, choice.features, choice.label)
    named = {
        at: find_class(table, choice.label, name)
        for at, name in enumerate(choice.classes)
        if name is not None
    }
    if len(set(named.values())) < len(named):
        raise InputError(Message("Choose each class only once."))

    class_of_row = table.columns[choice.label].class_of_row()
    positions = np.full(len(class_of_row), NO_CLASS)
    for position, index in named.items():
        positions[class_of_row == index] = position
    chosen = positions != NO_CLASS
    others = ~chosen & (class_of_row != NO_CLASS)
    points = np.column_stack([_numbers(table, i, choice.decimal, chosen) for i in choice.features])
    used = chosen & ~np.isnan(points).any(axis=1)
    _check_range(table, choice, points, used)
    totals = table.layout.totals.copy()
    if used[-1] and not table.exported and _ends_in_sums(points):
        used[-1] = False
        totals.append(len(points) - 1)

    notices = [*table.notices, *_skip_notices(table, choice, ~used & ~others, totals)]
    if others.any():
        notices.append(Message("Rows of other classes left out: {count}.", count=int(others.sum())))
    held = np.zeros(len(used), bool) if table.held is None else table.held
    return Rows(points[used], positions[used], held[used], notices)


def to_dataset(table: Table, choice: Choice) -> tuple[Dataset, list[Message]]:
    points, classes, held, skipped = chosen_rows(table, choice)
    known = table.classes(choice.label)
    names = tuple(known[find_class(table, choice.label, name or "")] for name in choice.classes)
    for position, name in enumerate(names):
        if not (classes == position).any():
            raise InputError(
                Message("No row of class “{name}” has its numbers.", name=quoted(name))
            )
    axes = tuple(table.column_names[index] for index in choice.features)
    labels = labels_for(classes, len(names))
    data = Dataset(
        table.name,
        points[~held],
        labels[~held],
        axis_names=_short_enough(axes),
        class_names=_short_enough(names),
        held_out=HeldOut(points[held], labels[held]),
        label_name="" if table.exported else table.key_of(choice.label)[:MAX_TEXT],
    )
    notices = _choice_notices(table, choice) + skipped
    if data.held_out:
        notices.append(Message("Rows held out, as the table says: {count}.", count=data.held_count))
    if (data.axis_names, data.class_names) != (axes, names):
        notices.append(Message("Long names were cut to {limit} characters.", limit=MAX_TEXT))
    return data, notices


def _short_enough(names: tuple[str, ...]) -> tuple[str, ...]:
    """Cut names to what a lesson file holds, and number those that differ only past the cut."""
    alike = len({name[: MAX_TEXT - 1] for name in names}) < len(names)
    endings = (f"… {number}" if alike else "…" for number in range(1, len(names) + 1))
    return tuple(
        name if len(name) <= MAX_TEXT else name[: MAX_TEXT - len(ending)] + ending
        for name, ending in zip(names, endings, strict=True)
    )


def _ends_in_sums(points: Floats) -> bool:
    """Say whether the last row is the sum of the others, beyond coincidence."""
    above, last = np.nan_to_num(points[:-1].clip(-MAX_COORDINATE, MAX_COORDINATE)), points[-1]
    enough = (np.count_nonzero(above, axis=0) >= _FEWEST_SUMMED).all()
    apart = (np.abs(last) > np.abs(above).max(axis=0, initial=0)).all()
    return bool(enough and apart and np.allclose(above.sum(axis=0), last, rtol=1e-9, atol=0))


def _numbers(table: Table, index: int, decimal: str | None, wanted: Mask) -> Floats:
    """Read by the column's own decimal mark, else the user's, else that of the rest of the file."""
    column = table.columns[index]
    ambiguous = np.flatnonzero(column.ambiguous_rows() & wanted).tolist()
    if not ambiguous:
        return column.numbers()
    if len(column.decimal_marks) == 1:
        return column.numbers(*column.decimal_marks)
    if decimal is not None:
        return column.numbers(decimal)
    marks = {mark for other in table.numeric_columns for mark in table.columns[other].decimal_marks}
    if len(marks) == 1:
        return column.numbers(*marks)
    # Programs that separate cells with commas or spaces write a decimal point.
    if table.separator == "," or table.separator.startswith(SPACES):
        ambiguous = [row for row in ambiguous if "," in str(column.cell(row))]
        if not ambiguous:
            return column.numbers(".")
    raise AmbiguousNumbers(
        Message(
            "“{text}” on line {line} can be read in two ways: say whether the decimal mark is "
            "a point or a comma (--decimal on the command line).",
            text=quoted(column.cell(ambiguous[0])),
            line=str(table.layout.lines[ambiguous[0]]),
        )
    )


def _check_range(table: Table, choice: Choice, points: Floats, used: Mask) -> None:
    beyond = np.argwhere((np.abs(points) > MAX_COORDINATE) & used[:, None])
    if len(beyond):
        row, axis = beyond[0].tolist()
        raise InputError(
            Message(
                "“{text}” on line {line} is too large: coordinates must lie within ±{limit}.",
                text=quoted(table.columns[choice.features[axis]].cell(row)),
                line=str(table.layout.lines[row]),
                limit=MAX_COORDINATE,
            )
        )


def _choice_notices(table: Table, choice: Choice) -> list[Message]:
    notices = []
    if len(table.sheets) > 1:
        notices.append(Message("The table comes from sheet “{name}”.", name=quoted(table.sheet)))
    if table.one_hot and choice.label == len(table.columns) - 1:
        names = listed([table.column_names[index] for index in table.one_hot])
        notices.append(Message("The one-hot columns {names} were read as one label.", names=names))
    unused = set(range(len(table.columns))) - {*choice.features, choice.label, *table.one_hot}
    if any(
        not is_identifier(table, index)
        if table.columns[index].is_numeric
        else looks_like_labels(table, index)
        for index in unused
    ):
        notices.append(
            Message(
                "The label is “{label}”, predicted from {features}; other columns could be chosen.",
                label=quoted(table.column_names[choice.label]),
                features=[f"“{quoted(table.column_names[index])}”" for index in choice.features],
            )
        )
    return notices


def _skip_notices(table: Table, choice: Choice, skipped: Mask, totals: list[int]) -> list[Message]:
    layout = table.layout
    uneven = set(layout.uneven)
    missing: list[str] = []
    misshapen: list[str] = []
    unreadable: list[str] = []
    summing: list[str] = []
    example = ""
    # Each different cell is judged once, since a whole column may repeat one gap.
    judged: dict[str | float, bool] = {}
    for row in np.flatnonzero(skipped).tolist():
        line = str(layout.lines[row])
        cells = [layout.rows[row][index] for index in choice.features]
        judged.update((cell, is_word(cell)) for cell in cells if cell not in judged)
        words = [cell for cell in cells if judged[cell]]
        if row in totals:
            summing.append(line)
        elif row in uneven:
            misshapen.append(line)
        elif words:
            unreadable.append(line)
            example = example or shown(words[0])
        else:
            missing.append(line)

    notices = [
        Message("Line {line} was skipped as the table’s size.", line=str(layout.counts_line)),
        Message("Lines skipped for a missing value: {lines}.", lines=_lines(missing)),
        Message(
            "Lines skipped for text such as “{text}” in place of a number: {lines}.",
            text=quoted(example),
            lines=_lines(unreadable),
        ),
        Message("Lines skipped as sums or averages: {lines}.", lines=summing),
        Message("Lines skipped for too many or too few cells: {lines}.", lines=_lines(misshapen)),
    ]
    return list(compress(notices, (layout.counts_line, missing, unreadable, summing, misshapen)))


def _lines(lines: list[str]) -> list[str] | Message:
    first = listed(lines)
    return (
        first
        if first == lines
        else Message("{first} ({count} in all)", first=first, count=len(lines))
    )
