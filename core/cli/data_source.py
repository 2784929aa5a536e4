"""The data that a command names, and the flags that choose among a table's columns."""

import argparse
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..data.catalogue import BUILT_IN, built_in
from ..data.dataset import Dataset
from ..data.holding_out import untested_classes, with_share_held, with_table_held
from ..i18n.language import InputError, Message, tr
from ..runs.experiment import SETTINGS

DECIMAL_MARKS = {"point": ".", "comma": ","}


def load(source: str, options: Namespace) -> tuple[Dataset, list[Message]]:
    """Return the data and notices. A built-in name wins over a file, which is then `./NAME`."""
    chosen = (options.columns, options.label, options.classes)
    whole = chosen == (None, None, "all") and source != "iris"  # which is two species of three
    if source in BUILT_IN and (whole or not any(chosen)) and options.sheet is None:
        return built_in(source), []
    from .. import tables

    if options.sheet is not None and source in BUILT_IN | tables.SKLEARN_TABLES:
        raise InputError(Message("“{name}” is not a workbook, so it has no sheets.", name=source))
    if source in tables.SKLEARN_TABLES:
        table = tables.sklearn_table(source)
    elif source in BUILT_IN:
        raise InputError(Message("{name} has no columns or classes to choose.", name=source))
    elif not Path(source).suffix and not Path(source).exists():
        names = [name for name in BUILT_IN | tables.SKLEARN_TABLES if name != "empty"]
        raise InputError(
            Message("“{name}” is neither a file nor one of {known}.", name=source, known=names)
        )
    else:
        table = tables.read_table(Path(source), options.sheet, encoding=options.encoding)
    choice = tables.named_choice(table, *chosen, DECIMAL_MARKS.get(options.decimal))
    data, notices = tables.to_dataset(table, choice)
    if table.encoding and options.encoding is None:
        notices.append(Message("If letters look wrong, name the file’s encoding with --encoding."))
    return data, notices


def held_out(data: Dataset, options: Namespace) -> tuple[Dataset, list[Message]]:
    """Return the data with the points that `--test` or `--test-file` asks for set aside."""
    dropped = Message(
        "Held-out points that came with the data left out: {count}.", count=data.held_count
    )
    replaced = [dropped] if data.held_out else []
    if options.test is not None:
        seed = getattr(options, "seed", SETTINGS["seed"].default)
        SETTINGS["seed"].check(seed)
        split = with_share_held(data, options.test, seed)
        return split, replaced + untested_classes(split)
    if options.test_file is None:
        return data, []
    try:
        table, notices = _second_table(data, options)
    except InputError as error:
        raise InputError(_about(options.test_file, error.message)) from error
    tested = with_table_held(data, table)
    about_table = [_about(options.test_file, each) for each in notices]
    return tested, replaced + about_table + untested_classes(tested)


def _second_table(data: Dataset, options: Namespace) -> tuple[Dataset, list[Message]]:
    from .. import tables

    training = tables.Training.of(data)
    guess = partial(training.guess, columns=options.columns, label=options.label)
    table = tables.read_table(options.test_file, None, guess, options.encoding)
    choice = replace(guess(table), decimal=DECIMAL_MARKS.get(options.decimal))
    points = training.points_of(table, choice)
    strangers = [name for name in table.classes(choice.label) if name not in choice.classes]
    # Other classes are to be expected only where the training table has some too.
    if strangers and options.classes in (None, tables.ALL_CLASSES) and options.data != "iris":
        raise InputError(
            Message(
                "The held-out table has a class {name}, and the training points have only {known}.",
                name=strangers[0][:40],
                known=data.class_names,
            )
        )
    return points


def _about(path: Path, message: Message) -> Message:
    return Message("{name}: {cause}", name=path.name, cause=message)


def add_table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NAME", help=tr("a workbook’s sheet, by name or number"))
    parser.add_argument(
        "--columns", metavar="A[,B]", help=tr("one feature column or two, by name or number")
    )
    parser.add_argument("--label", metavar="C", help=tr("the label column"))
    parser.add_argument(
        "--classes",
        metavar="NEG,POS",
        help=tr("the labels to take as −1 and +1; or up to six, or all"),
    )
    parser.add_argument(
        "--decimal",
        choices=("point", "comma"),
        help=tr("the decimal mark, where a file is ambiguous"),
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help=tr("a text file’s encoding, such as cp850 or cp1251")
    )
