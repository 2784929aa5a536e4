"""The answers in a folder of students' files, as one table. No code in the files is run."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..i18n.language import InputError, Message
from ..plumbing.atomic import write_bytes
from ..scenes.lesson import SUFFIX, Document
from ..scenes.students import describe_changes
from . import lesson_file
from .safe_cells import safe_cell


class Answer(NamedTuple):
    """One student's work on one scene. The fields are the table's columns."""

    name: str
    file: str  # its path within the folder
    scene: int  # from 1
    question: str
    answer: str
    changes: str


class ClassAnswers(NamedTuple):
    """The table's rows, and a sentence for each file that gave none."""

    rows: list[Answer]
    left_out: list[Message]

    def write(self, path: Path) -> None:
        """Write a CSV in which no cell can be taken for a formula."""
        text = io.StringIO()
        cells = ([safe_cell(str(cell)) for cell in row] for row in self.rows)
        csv.writer(text).writerows([Answer._fields, *cells])
        # Without the mark, Excel reads accents in the wrong encoding.
        write_bytes(path, text.getvalue().encode("utf-8-sig", errors="replace"))


class Progress(NamedTuple):
    """How many of the files have been read."""

    done: int
    total: int


def read_answers(folder: Path) -> Iterator[Progress | ClassAnswers]:
    """Read the files in a folder and its subfolders, as a job that ends with the table.

    The lesson is the one that most of the files hold.
    """
    paths = []
    for parent, _, names in os.walk(folder):
        # A Mac puts a hidden `._` twin beside each file in a zip or on a memory stick.
        found = (Path(parent, name) for name in names if not name.startswith("._"))
        paths += [path for path in found if path.suffix.lower() == SUFFIX]
        yield Progress(0, len(paths))
    if not paths:
        raise InputError(Message("There is no .losslab file in {folder}.", folder=str(folder)))
    rows, lessons, left_out = {}, {}, []
    for done, path in enumerate(sorted(paths), start=1):
        name = path.relative_to(folder).as_posix()
        try:
            document = lesson_file.parse(lesson_file.content_at(path), name)
        except InputError as error:
            left_out.append(error.message)
        else:
            rows[name] = list(_rows_of(document, name))
            if rows[name]:
                lessons[name] = _questions_of(document)
            else:
                left_out.append(Message("{name} is not a student’s copy.", name=name))
        yield Progress(done, len(paths))
    counts = Counter(lessons.values())
    usual = max(counts, key=counts.__getitem__, default=None)
    others = [name for name in lessons if lessons[name] != usual]
    left_out += [Message("{name} is from another lesson.", name=name) for name in others]
    kept = [row for name in lessons if lessons[name] == usual for row in rows[name]]
    yield ClassAnswers(kept, left_out)


def _questions_of(document: Document) -> object:
    """Return what all the copies of one lesson share, in whichever language they were answered."""
    return tuple(
        frozenset((caption.title, caption.question) for caption in scene.captions.values())
        for scene in document.scenes
    )


def _rows_of(document: Document, file: str) -> Iterator[Answer]:
    for number, scene in enumerate(document.scenes, start=1):
        if attempt := scene.attempt:
            changes = describe_changes(scene, attempt.scene) if attempt.scene else ""
            question = scene.caption.question
            yield Answer(document.student, file, number, question, attempt.answer, changes)
