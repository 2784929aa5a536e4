"""From a table and a choice to a data set, with a notice for everything left out."""

import numpy as np

from ..arrays import Floats, Mask
from ..experiments.data import MAX_COORDINATE, Dataset
from ..i18n.language import InputError, Message
from ..scenes.lesson import MAX_TEXT
from .cells import is_word, listed, quoted, shown
from .choice import Choice, check_columns, find_class
from .columns import NO_CLASS
from .roles import is_identifier, looks_like_labels
from .table import Table
from .text import SPACES

_FEWEST_SUMMED = 5


class AmbiguousNumbers(InputError):
    """The choice needs a `decimal`: nothing in the table says what 1.234 or 1,234 means."""


def to_dataset(table: Table, choice: Choice) -> tuple[Dataset, list[Message]]:
    check_columns(table, choice.features, choice.label)
    negative, positive = (find_class(table, choice.label, name) for name in choice.classes)
    if negative == positive:
        raise InputError(Message("Choose two different classes."))

    class_of_row = table.columns[choice.label].class_of_row()
    chosen = (class_of_row == negative) | (class_of_row == positive)
    others = ~chosen & (class_of_row != NO_CLASS)
    points = np.column_stack([_numbers(table, i, choice.decimal, chosen) for i in choice.features])
    used = chosen & ~np.isnan(points).any(axis=1)
    _check_range(table, choice, points, used)
    totals = table.layout.totals.copy()
    if used[-1] and _ends_in_sums(points):
        used[-1] = False
        totals.append(len(points) - 1)

    classes = table.classes(choice.label)
    for index in (negative, positive):
        if not (class_of_row[used] == index).any():
            raise InputError(
                Message(
                    "Two classes are needed, but no row of class “{name}” has both features.",
                    name=quoted(classes[index]),
                )
            )
    axes = table.column_names[choice.features[0]], table.column_names[choice.features[1]]
    names = classes[negative], classes[positive]
    data = Dataset(
        table.name,
        points[used],
        np.where(class_of_row[used] == positive, 1.0, -1.0),
        axis_names=_short_enough(axes),
        class_names=_short_enough(names),
    )
    notices = _choice_notices(table, choice) + _skip_notices(table, choice, ~used & ~others, totals)
    if others.any():
        notices.append(Message("Rows of other classes left out: {count}.", count=int(others.sum())))
    if (data.axis_names, data.class_names) != (axes, names):
        notices.append(Message("Long names were cut to {limit} characters.", limit=MAX_TEXT))
    return data, notices


def _short_enough(names: tuple[str, str]) -> tuple[str, str]:
    """What a lesson file can hold. Two names that differ only past the cut are numbered."""
    alike = names[0][: MAX_TEXT - 1] == names[1][: MAX_TEXT - 1]
    first, second = (
        name if len(name) <= MAX_TEXT else name[: MAX_TEXT - len(ending)] + ending
        for name, ending in zip(names, ("… 1", "… 2") if alike else ("…", "…"), strict=True)
    )
    return first, second


def _ends_in_sums(points: Floats) -> bool:
    """Whatever the last row is called. Among few points, or near them, a sum is a coincidence."""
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
    unused = set(range(len(table.columns))) - {*choice.features, choice.label}
    if any(
        not is_identifier(table, index)
        if table.columns[index].is_numeric
        else looks_like_labels(table, index)
        for index in unused
    ):
        first, second = (quoted(table.column_names[index]) for index in choice.features)
        notices.append(
            Message(
                "The features are “{first}” and “{second}”, and the label is “{label}”; "
                "other columns could be chosen.",
                first=first,
                second=second,
                label=quoted(table.column_names[choice.label]),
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

    notices = []
    if missing:
        notices.append(
            Message("Lines skipped for a missing value: {lines}.", lines=_lines(missing))
        )
    if unreadable:
        notices.append(
            Message(
                "Lines skipped for text such as “{text}” in place of a number: {lines}.",
                text=quoted(example),
                lines=_lines(unreadable),
            )
        )
    if summing:
        notices.append(Message("Lines skipped as sums or averages: {lines}.", lines=summing))
    if misshapen:
        notices.append(
            Message(
                "Lines skipped for too many or too few cells: {lines}.", lines=_lines(misshapen)
            )
        )
    return notices


def _lines(lines: list[str]) -> list[str] | Message:
    first = listed(lines)
    return (
        first
        if first == lines
        else Message("{first} ({count} in all)", first=first, count=len(lines))
    )
