"""Choosing which columns and classes of a table to use, by guess or by name."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..data.dataset import MAX_CLASSES
from ..i18n.language import InputError, Message
from .cells import fold, is_number, listed, quoted, readings, unaccented
from .roles import (
    MOST_CLASSES,
    is_marked_identifier,
    looks_like_labels,
    ranked_features,
    ranked_labels,
)
from .table import Table

ALL_CLASSES = "all"


@dataclass(frozen=True)
class Choice:
    features: tuple[int, ...]  # one or two
    label: int
    classes: tuple[str | None, ...]  # of two, −1 and then +1; None where a held-out table lacks one
    decimal: str | None = None  # "." or ",", for numbers such as 1.234 that can be read both ways


def guess_choice(table: Table, classes: int = 2) -> Choice:
    """Return the likeliest choice. It has the first few classes, or all if one-hot or exported."""
    label = label_candidates(table, ())[0]
    whole = table.exported or (table.one_hot and label == len(table.columns) - 1)
    chosen = _at_least_two_classes(table, label)[: MAX_CLASSES if whole else classes]
    return Choice(guess_features(table, label), label, chosen)


def named_choice(
    table: Table, columns: str | None, label: str | None, classes: str | None, decimal: str | None
) -> Choice:
    """Return the choice that the command line names, with guesses for whatever it leaves out."""
    features = None if columns is None else named_features(table, columns)
    if label is not None:
        label_index = named_column(table, label)
    else:
        candidates = label_candidates(table, features or ())
        holding = (index for index in candidates if _holds_classes(table, index, classes))
        label_index = next(holding, candidates[0])
        if classes in (None, ALL_CLASSES) and _holds_measurements(table, label_index):
            raise InputError(
                Message("No column looks like labels: add one, or name it with --label.")
            )
    features = features or guess_features(table, label_index)
    check_columns(table, features, label_index)

    found = _at_least_two_classes(table, label_index)
    if classes not in (None, ALL_CLASSES):
        found = tuple(found[index] for index in _named_classes(table, label_index, str(classes)))
    elif classes is None and 2 < len(found) <= MAX_CLASSES:
        raise InputError(
            Message(
                "Column “{column}” has more than two classes ({classes}): "
                "say which to use with --classes=NEG,POS, --classes=A,B,C or --classes=all.",
                column=quoted(table.column_names[label_index]),
                classes=listed(found),
            )
        )
    if len(found) > MAX_CLASSES:
        raise InputError(
            Message(
                "{count} classes are too many: name at most {most} of {classes}, "
                "as in --classes={example}.",
                count=len(found),
                most=MAX_CLASSES,
                classes=listed(found),
                example=shlex.quote(",".join(map(quoted, found[:2]))),
            )
        )
    return Choice(features, label_index, found, decimal)


def check_columns(table: Table, features: tuple[int, ...], label: int) -> None:
    for index in (*features, label):
        if not 0 <= index < len(table.columns):
            raise _no_such_column(table, str(index + 1))
    if len({*features, label}) <= len(features):
        raise InputError(Message("The features and the label must be different columns."))
    for index in features:
        if not table.columns[index].is_numeric:
            raise InputError(
                Message(
                    "Column “{column}” does not hold numbers, so it cannot be a feature.",
                    column=quoted(table.column_names[index]),
                )
            )


def find_class(table: Table, label: int, name: str) -> int:
    classes = table.classes(label)
    found = classes_called(classes, name)
    if len(found) != 1:
        raise InputError(
            Message(
                "Column “{column}” has no class “{name}”: choose from {classes}.",
                column=quoted(table.column_names[label]),
                name=quoted(name),
                classes=listed(classes),
            )
        )
    return found[0]


def classes_called(classes: Sequence[str], name: str) -> list[int]:
    found = matches(classes, name)
    if not found and is_number(name):
        value = _value(name)
        return [index for index, text in enumerate(classes) if _value(text) == value]
    return found


def _value(text: str) -> float:
    return readings(text.replace(",", "."))[0]


def label_candidates(table: Table, features: Sequence[int]) -> list[int]:
    if len(table.columns) == 1:
        raise InputError(
            Message(
                "Only one column was found: separate the features and the label "
                "with commas, semicolons, tabs or spaces."
            )
        )
    if not table.numeric_columns:
        raise _no_feature()
    if candidates := ranked_labels(table, features):
        return candidates
    raise InputError(Message("The table needs a column of labels besides its features."))


def guess_features(table: Table, label: int) -> tuple[int, ...]:
    """Return the two likeliest features, or the only one that is not an identifier."""
    best = ranked_features(table, label)[:2]
    if not best:
        raise _no_feature()
    if not table.exported and is_marked_identifier(table, best[-1]):
        return (best[0],)
    return tuple(sorted(best))


def _no_feature() -> InputError:
    return InputError(
        Message("A column of numbers is needed besides the label, and the table has none.")
    )


def _at_least_two_classes(table: Table, label: int) -> tuple[str, ...]:
    classes, column = table.classes(label), quoted(table.column_names[label])
    if not classes:
        raise InputError(
            Message("Two classes are needed, but column “{column}” is empty.", column=column)
        )
    if len(classes) == 1:
        raise InputError(
            Message(
                "Two classes are needed, but column “{column}” has only “{name}”.",
                column=column,
                name=quoted(classes[0]),
            )
        )
    return classes


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """Return where the name is, at the strictest spelling that finds it."""
    if wanted in names:
        return [index for index, name in enumerate(names) if name == wanted]
    spellings: tuple[Callable[[str], str], ...] = (fold, lambda name: unaccented(fold(name)))
    for spell in spellings:
        target = spell(wanted)
        if found := [index for index, name in enumerate(names) if spell(name) == target]:
            return found
    return []


def named_column(table: Table, name: str) -> int:
    found = matches(table.column_names, name)
    if len(found) > 1:
        raise InputError(
            Message("Several columns are named “{name}”: give its number.", name=quoted(name))
        )
    numbers = [str(index + 1) for index in range(len(table.columns))]
    if found := found or matches(numbers, name):
        return found[0]
    raise _no_such_column(table, name)


def _no_such_column(table: Table, name: str) -> InputError:
    return InputError(
        Message(
            "There is no column “{name}”: choose from {names}.",
            name=quoted(name),
            names=listed(table.column_names),
        )
    )


def named_features(table: Table, text: str) -> tuple[int, ...]:
    names = _names(text, table.column_names)
    if len(names) > 2:
        raise InputError(
            Message("Name one column, or two with a comma between them, as in --columns 1,2.")
        )
    return tuple(named_column(table, name) for name in names)


def _named_classes(table: Table, label: int, text: str) -> tuple[int, ...]:
    names = _names(text, table.classes(label))
    if len(names) < 2:
        raise InputError(
            Message("Name two classes or more with commas between them, as in --classes=no,yes.")
        )
    return tuple(find_class(table, label, name) for name in names)


def _names(text: str, known: Sequence[str]) -> list[str]:
    """Split at each comma that is not inside a known name."""
    pieces, names = text.split(","), []
    with_commas = [name for name in known if "," in name]
    while pieces:
        longer = range(len(pieces), 1, -1)
        count = next((n for n in longer if matches(with_commas, ",".join(pieces[:n]))), 1)
        names.append(",".join(pieces[:count]))
        del pieces[:count]
    return names


def _holds_measurements(table: Table, index: int) -> bool:
    many_numbers = table.columns[index].is_numeric and len(table.classes(index)) > 1
    return many_numbers and not looks_like_labels(table, index)


def _holds_classes(table: Table, label: int, text: str | None) -> bool:
    if text is None or text == ALL_CLASSES:
        return True
    # Searching every column of measurements would be slow, and find only coincidences.
    if len(table.classes(label)) > MOST_CLASSES and table.columns[label].is_numeric:
        return False
    try:
        _named_classes(table, label, text)
    except InputError:
        return False
    return True
