"""What the File menu does: asking for names, and handing files to whoever reads or writes them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from losslab.core.data.catalogue import BUILT_IN
from losslab.core.i18n.language import InputError, Message, tr
from losslab.core.scenes.carried_code import carried_by
from losslab.core.scenes.lesson import BUILT_IN_LESSONS, SUFFIX
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.worksheet import span_of
from losslab.core.usercode import source
from losslab.gui.export.exporter import Exporter
from losslab.gui.export.request import (
    PICTURES,
    POINTS,
    STUDENTS_COPY,
    UPDATES,
    Part,
    Request,
    check_output,
    handout,
    input_names,
    walkthrough,
)
from losslab.gui.state.model import Model
from losslab.gui.widgets.dialog import ask_for_file
from losslab.gui.window.class_table import ClassTable
from losslab.gui.window.export_dialog import (
    PictureDialog,
    ask_about_handout,
    ask_about_page,
    ask_about_table,
)
from losslab.gui.window.importer import Importer
from losslab.gui.window.own_code import ask_to_run, show_code_to_send, show_details
from losslab.gui.window.top_bar import OPEN_FILE, WHOLE


class FileCommands:
    def __init__(self, window: QWidget, model: Model) -> None:
        self._window, self._model = window, model
        self.importer = Importer(
            window, model.background, model.player, model.intents, self._folder
        )
        self.exporter = Exporter(model.session.results, model.intents)
        self.class_table: ClassTable | None = None
        model.documents.name_wanted.connect(self.save_as)
        model.documents.students_copy_wanted.connect(self.export_for_students)
        self.trusting = False  # the first file, by the user's word on the command line
        model.documents.opened.connect(self._offer_code)
        model.classes.consent_wanted.connect(partial(ask_to_run, window, model.classes.run_carried))
        model.classes.details_wanted.connect(partial(show_details, window))

    def _offer_code(self, has_run: bool) -> None:
        classes, trusting, self.trusting = self._model.classes, self.trusting, False
        if (trusting or has_run) and classes.unrun:
            classes.run_carried()
        else:
            classes.ask_about_unrun()

    def open_named(self, name: str) -> None:
        """Open a word from the command line: a file, the built-in lesson, or built-in data."""
        if name in BUILT_IN_LESSONS:
            self._model.documents.open_built_in(name)
        elif name in BUILT_IN:
            self.importer.choose(name)
        else:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        self.trusting = False  # This file may overtake the one that the user vouched for.
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            self.read_class(path)
        elif path.suffix.lower() == SUFFIX:
            self._model.documents.open(path)
        elif path.suffix.lower() in source.SUFFIXES:
            self._model.preferences.remember(path)
            self._model.classes.open(path)
        else:
            self._model.preferences.remember(path)
            self.importer.open_file(path)

    def choose_data(self, choice: str) -> None:
        if choice == OPEN_FILE:
            self.ask_to_open()
        elif choice.startswith(WHOLE):
            self.importer.open_whole(choice.removeprefix(WHOLE))
        else:
            self.importer.choose(choice)

    def ask_to_open(self) -> None:
        from losslab.core.tables import SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *SUFFIXES, *source.SUFFIXES))
        kinds = f"{tr('Lessons, tables and code')} ({patterns});;{tr('All files')} (*)"
        ask_for_file(self._window, self._folder(), tr("Open"), kinds, self.open)

    def ask_for_class(self) -> None:
        dialog = QFileDialog(self._window, tr("The folder of students’ files"), str(self._folder()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Kind of file:"))
        dialog.fileSelected.connect(lambda name: self.read_class(Path(name)))
        dialog.open()

    def read_class(self, folder: Path) -> None:
        if self.class_table:
            self.class_table.stop()
            self.class_table.deleteLater()
        self.class_table = ClassTable(self._window, self._model, folder)
        self.class_table.open()

    def receive(self, dropped: QMimeData) -> None:
        files = [url.toLocalFile() for url in dropped.urls() if url.isLocalFile()]
        if files:
            self.open(Path(files[0]))
        elif dropped.text().strip():
            self.importer.open_text(dropped.text())
        else:
            self._model.intents.refuse(
                Message("There is no table here: copy some cells or a file first.")
            )

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData() or QMimeData())

    def _folder(self) -> Path:
        """Return where the user last was. After a double-click, the working folder is the app's."""
        recent = [Path(name).parent for name in self._model.preferences.recent[:1]]
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        return next(filter(os.path.isdir, (*recent, Path(documents))), Path.home())

    def _suggestion(self, suffix: str) -> Path:
        """Suggest a name to save under, never that of the user's own table or code file."""
        path, data = self._model.documents.path, self._model.session.scene.experiment.data
        stem = tr("lesson") if self._model.lecture.scenes else re.sub(r"\W+", "-", data.name)[:60]
        name = path.with_suffix(suffix) if path else Path((stem or "-") + suffix)
        named_after_data = not (path or self._model.lecture.scenes or suffix == SUFFIX)
        if named_after_data or name.name.casefold() in input_names(self._scenes()):
            return name.with_stem(f"{name.stem}-losslab")
        return name

    def _scenes(self) -> tuple[Scene, ...]:
        return (*self._model.lecture.scenes, self._model.session.scene)

    def save_as(self) -> None:
        ask_for_file(
            self._window,
            self._folder(),
            tr("Save as"),
            f"LossLab (*{SUFFIX})",
            self._model.documents.save_as,
            self._suggestion(SUFFIX),
        )

    def request(
        self, kind: str, panel: str = "all", size: tuple[int, int] = (1920, 1080)
    ) -> Request:
        model = self._model
        scene = model.session.scene
        part = Part(scene, model.lecture.slide, span_of(scene))
        return Request(kind, [part], panel, size, model.preferences.dark)

    def _ask_to_export(self, request: Request) -> None:
        ending = "csv" if request.kind in (POINTS, UPDATES) else request.kind
        name = self._suggestion(f".{ending}")
        if not request.answers:  # so that a sheet and its key do not replace each other
            name = name.with_stem(f"{name.stem}-{tr('questions')}")

        def save(path: Path) -> None:
            with self._refusing():
                check_output(path, self._model.documents.path, self._scenes())
                self.exporter.start(request, path)

        ask_for_file(
            self._window,
            self._folder(),
            tr("Export"),
            f"{ending.upper()} (*.{ending})",
            save,
            name,
        )

    def export(self, kind: str) -> None:
        if kind in PICTURES:
            copy = partial(self.exporter.start, path=None)
            PictureDialog(self._window, kind, self.request, self._ask_to_export, copy).open()
            return
        with self._refusing():
            self._ask_to_export(self.request(kind))

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._model.intents.refuse(error.message)

    def export_handout(self) -> None:
        def save(answers: bool, paper: str) -> None:
            lecture = self._model.lecture
            parts = handout(lecture.scenes, answers)
            with self._refusing():
                self._ask_to_export(
                    Request(
                        "pdf", parts, paper=paper or None, answers=answers, titles=lecture.titles
                    )
                )

        ask_about_handout(self._window, save)

    def export_for_students(self) -> None:
        with self._refusing():
            lecture = self._model.lecture
            parts = walkthrough(lecture.scenes)
            request = Request(STUDENTS_COPY, parts, answers=False, titles=lecture.titles)
            if code := carried_by(lecture.scenes):
                show_code_to_send(self._window, code, partial(self._ask_to_export, request))
            else:
                self._ask_to_export(request)

    def export_table(self) -> None:
        ask_about_table(self._window, self.export)

    def export_page(self) -> None:
        """Export the whole lesson as it was written, or else the experiment on screen."""
        lecture, dark = self._model.lecture, self._model.preferences.dark

        def save(answers: bool) -> None:
            with self._refusing():
                parts = walkthrough(lecture.scenes)
                self._ask_to_export(
                    Request("html", parts, dark=dark, answers=answers, titles=lecture.titles)
                )

        if lecture.scenes:
            ask_about_page(self._window, save)
        else:
            self.export("html")

    def copy_picture(self) -> None:
        with self._refusing():
            self.exporter.start(self.request("png"), None)
