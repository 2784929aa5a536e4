"""The command line's grammar."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from ..data.catalogue import BUILT_IN
from ..i18n.language import LANGUAGES, InputError, Message, parse_number, parse_whole, tr
from ..plumbing.limits import check_names
from ..runs.algorithm_list import ALGORITHMS
from ..runs.cost_list import COSTS
from ..runs.experiment import ACTIVATION_TITLES, NUMBERS, SETTINGS, SWITCHES
from ..runs.settings import OWN_PREFIX
from ..runs.sweep import MOST_SWEPT
from ..scenes.lesson import BUILT_IN_LESSONS
from ..scenes.panels import PANELS, WHOLE_VIEW
from ..support.version import VERSION
from .code_flags import add_call_options
from .data_source import add_table_options

Parsed = TypeVar("Parsed")
SHOWN = "--shown"  # how `show` hands its points and models to the window
_SWEPT_FLAGS = {each.flag[2:]: each for each in NUMBERS.values() if not each.shared}
_SWEPT_NAMES = [*_SWEPT_FLAGS, f"{OWN_PREFIX}NAME"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(Message("Bad arguments ({cause}); see --help.", cause=message))


def _typed(parse: Callable[[str], Parsed]) -> Callable[[str], Parsed]:
    def convert(text: str) -> Parsed:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error).rstrip(".")) from error

    return convert


def _listed(text: str) -> list[str]:
    """Split at commas, or at semicolons, which leave the comma free for decimals."""
    return text.split(";" if ";" in text else ",")


def _weights(text: str) -> tuple[float, ...]:
    return tuple(map(parse_number, _listed(text)))


def _sweep(text: str) -> tuple[str, tuple[float, ...]]:
    """Return the setting's name, and its values."""
    flag, _, listed = text.partition("=")
    if not listed:
        raise InputError(Message("A sweep looks like rate=0.001,0.01,0.1."))
    if len(_listed(listed)) > MOST_SWEPT:
        raise InputError(Message("A sweep has at most {limit} runs.", limit=MOST_SWEPT))
    if flag.startswith(OWN_PREFIX):
        return flag, tuple(map(parse_number, _listed(listed)))
    check_names((flag,), _SWEPT_NAMES)
    setting = _SWEPT_FLAGS[flag]
    values = tuple(map(parse_whole if setting.whole else parse_number, _listed(listed)))
    return setting.name, values


def _size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().replace("×", "x").partition("x")
    if not height:
        raise InputError(Message("A size looks like 1920x1080."))
    return parse_whole(width), parse_whole(height)


def language_in(arguments: list[str]) -> str | None:
    """Read the language ahead of the rest, so that help and errors can use it."""
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", choices=LANGUAGES)
    language: str | None = parser.parse_known_args(arguments)[0].lang
    return language


def is_folder(word: str) -> bool:
    """Say whether the word names a folder. A built-in name wins over a folder that shares it."""
    return word not in (*BUILT_IN, *BUILT_IN_LESSONS) and os.path.isdir(word)  # noqa: PTH112


def parse(arguments: list[str]) -> argparse.Namespace:
    commands = {"train": _train, "export": _export, "menu": _menu}
    # --lang may come before the command.
    skip = 2 if arguments[:1] == ["--lang"] else int("".join(arguments[:1]).startswith("--lang="))
    command = next((word for word in arguments[skip : skip + 1] if word in commands), None)
    # Abbreviations would break as soon as a new flag made them ambiguous.
    parser = _Parser(prog=f"losslab {command or ''}".strip(), allow_abbrev=False)
    commands.get(command or "", _window)(parser)
    parser.add_argument("--lang", choices=LANGUAGES, help=tr("the language of all text"))
    options = parser.parse_args(arguments[:skip] + arguments[skip + 1 :] if command else arguments)
    options.command = command
    return options


def _window(parser: argparse.ArgumentParser) -> None:
    parser.description = tr("Open the window. The other commands are train, export and menu.")
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help=tr("a table, a .losslab file, or lesson")
    )
    parser.add_argument("--present", action="store_true", help=tr("start in projector mode"))
    parser.add_argument(
        "--code", type=Path, metavar="FILE", help=tr("your own classes, in a .py or .ipynb file")
    )
    parser.add_argument("--trust", action="store_true", help=tr("run the code that FILE carries"))
    parser.add_argument(SHOWN, type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"LossLab {VERSION}")


def _train(parser: argparse.ArgumentParser) -> None:
    add, number = parser.add_argument, _typed(parse_number)
    parser.description = tr("Train with no window, and print how each cost ended.")
    names = [name for name in BUILT_IN if name != "empty"]
    add("data", metavar="DATA", help=tr("a table file, or one of {names}", names=names))
    add("--cost", action="append", default=[], choices=COSTS, help=tr("may be repeated"))
    add(
        "--formula",
        action="append",
        default=[],
        metavar="TEXT",
        help=tr("a penalty in m, or in y and s; or “r = …”, an error term"),
    )
    add("--code", type=Path, metavar="FILE", help=tr("your own classes, in a .py or .ipynb file"))
    add_call_options(parser, number)
    add("--algorithm", choices=ALGORITHMS)
    _add_settings(parser)
    add(
        "--sweep",
        type=_typed(_sweep),
        metavar="NAME=V1,V2,…",
        help=tr("a run for each value; NAME is one of {names}", names=_SWEPT_NAMES),
    )
    held = parser.add_mutually_exclusive_group().add_argument
    held("--test", type=number, metavar="FRACTION", help=tr("hold out this share of each class"))
    held("--test-file", type=Path, metavar="FILE", help=tr("a table of held-out points"))
    add_table_options(parser)
    add("--json", action="store_true")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each setting. One that is not given is left out of the result."""
    kinds: dict[str, dict[str, Any]] = {"start": {"type": _typed(_weights), "metavar": "W0,W1,W2"}}
    kinds["activation"] = {"metavar": "|".join(ACTIVATION_TITLES)}
    for name, number in NUMBERS.items():
        parse = parse_whole if number.whole else parse_number
        kinds[name] = {"type": _typed(parse), "metavar": "N" if number.whole else "X"}
    for name in SWITCHES:
        kinds[name] = {"action": argparse.BooleanOptionalAction}
    for name, setting in SETTINGS.items():
        if name in kinds:
            title = str(setting.title)
            parser.add_argument(setting.flag, default=argparse.SUPPRESS, help=title, **kinds[name])


def _export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.description = tr("Write a web page, a figure, a table or a script, with no display.")
    add(
        "file",
        metavar="FILE",
        help=tr("a table, a .losslab file, lesson, or a folder of students’ answers"),
    )
    add("-o", "--output", required=True, metavar="OUT", help="html, png, svg, pdf, gif, csv, py")
    add(
        "--scene",
        type=_typed(parse_whole),
        metavar="K",
        help=tr("from 1; a PDF or a web page with none has every scene"),
    )
    add("--panel", choices=(WHOLE_VIEW, *PANELS), default=WHOLE_VIEW)
    add("--size", type=_typed(_size), metavar="WxH")
    add("--trust", action="store_true", help=tr("run the code that FILE carries"))
    add("--theme", choices=("light", "dark"), default="light")
    rows = parser.add_mutually_exclusive_group().add_argument
    rows("--points", action="store_true", help=tr("a CSV of the points rather than the history"))
    rows("--updates", action="store_true", help=tr("a CSV with a row for each update"))
    add("--paper", choices=("a4", "letter"), help=tr("a PDF handout to print"))
    add(
        "--no-answers",
        dest="answers",
        action="store_false",
        help=tr("leave out the answers and the verdicts"),
    )
    add_table_options(parser)


def _menu(parser: argparse.ArgumentParser) -> None:
    parser.description = tr("Add LossLab to the desktop’s application menu, or remove it.")
    parser.add_argument("action", choices=("add", "remove"))
