"""The data that a command names, and the flags that choose among a table's columns."""

import argparse
from argparse import Namespace
from pathlib import Path

from ..experiments.catalogue import BUILT_IN, built_in
from ..experiments.data import Dataset
from ..i18n.language import InputError, Message, tr

DECIMAL_MARKS = {"point": ".", "comma": ","}


def load(source: str, options: Namespace) -> tuple[Dataset, list[Message]]:
    """A built-in name wins over a file of that name, which is `./NAME`."""
    chosen = (options.columns, options.label, options.classes)
    if source in BUILT_IN and not any(chosen) and options.sheet is None:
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
        table = tables.read_table(Path(source), options.sheet)
    choice = tables.named_choice(table, *chosen, DECIMAL_MARKS.get(options.decimal))
    return tables.to_dataset(table, choice)


def add_table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NAME", help=tr("a workbook’s sheet, by name or number"))
    parser.add_argument(
        "--columns", metavar="A,B", help=tr("the two feature columns, by name or number")
    )
    parser.add_argument("--label", metavar="C", help=tr("the label column"))
    parser.add_argument("--classes", metavar="NEG,POS", help=tr("the labels to take as −1 and +1"))
    parser.add_argument(
        "--decimal",
        choices=("point", "comma"),
        help=tr("the decimal mark, where a file is ambiguous"),
    )
