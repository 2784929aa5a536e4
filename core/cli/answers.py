"""`export FOLDER -o answers.csv`, which gathers a class's answers."""

import sys
from argparse import Namespace
from pathlib import Path

from ..files.class_answers import ClassAnswers, read_answers
from ..i18n.language import InputError, Message, tr


def export_answers(options: Namespace) -> None:
    output = Path(options.output)
    chooses = options.points or options.updates or options.scene or not options.answers
    if output.suffix.lower() != ".csv" or chooses:
        raise InputError(Message("A folder gives one table of answers: export FOLDER -o NAME.csv."))
    for step in read_answers(Path(options.file)):
        if isinstance(step, ClassAnswers):
            _write(step, output)
        elif sys.stderr.isatty():
            text = tr("Read {done} of {total} files.", done=step.done, total=step.total)
            print(text, end="\n" if 0 < step.done == step.total else "\r", file=sys.stderr)


def _write(answers: ClassAnswers, output: Path) -> None:
    for message in answers.left_out:
        print(message, file=sys.stderr)
    if not answers.rows:
        raise InputError(Message("No file holds a student’s answers."))
    answers.write(output)
