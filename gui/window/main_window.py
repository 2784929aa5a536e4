"""The main window: its theme and language, Esc, drops and closing."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QLibraryInfo,
    QLocale,
    QObject,
    Qt,
    QTimer,
    QTranslator,
)
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow

from losslab.core.i18n.language import InputError, Message, best_language, joined, set_language, tr
from losslab.gui.presenting.placement import size_as_remembered
from losslab.gui.presenting.presentation import Presentation
from losslab.gui.state.model import Model
from losslab.gui.state.preferences import ZOOMS, Preferences
from losslab.gui.widgets.code_editor import CodeEditor
from losslab.gui.widgets.dialog import Question
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.style import palette_for, sheet_for
from losslab.gui.widgets.theme import Theme, Themed, apply_theme
from losslab.gui.window.file_commands import FileCommands
from losslab.gui.window.menus import MenuEntry, Menus
from losslab.gui.window.workspace import Workspace


class Window(QMainWindow, Themed):
    def __init__(
        self, preferences: Preferences, menus_of: Callable[["Window"], dict[str, list[MenuEntry]]]
    ) -> None:
        super().__init__()
        self._menus_of = menus_of
        self.model = Model(preferences, self)
        self.files = FileCommands(self, self.model)
        self._closed = self._quitting_anyway = False
        self.presentation = Presentation(self, self.model)
        self.presentation.changed.connect(self._show_presentation)
        self.setAcceptDrops(True)
        size_as_remembered(self, preferences)
        self.model.session.show(self.model.session.scene)
        self.model.documents.changed.connect(self._show_title)
        self.model.lecture.changed.connect(self._fit_shortcuts)
        self._build()

    def _build(self) -> None:
        self.menus = Menus(self, self._menus_of(self), self.unblank)
        self.model.session.changed.connect(self.menus.refresh)
        self.model.lecture.changed.connect(self.menus.refresh)
        self.setMenuBar(self.menus)
        self.workspace = Workspace(
            self.model,
            self.presentation,
            self.files.importer,
            self.menus.by_name,
            self.files.choose_data,
        )
        self.setCentralWidget(self.workspace)
        self._restyle(always=True)
        self.presentation.use_actions(self.menus.by_name.values())
        self._show_title()
        self._fit_shortcuts()
        self.workspace.show()
        self.workspace.setFocus()

    def _fit_shortcuts(self) -> None:
        self.menus.leave_letters_for_typing(self.workspace.answering)

    def _show_title(self) -> None:
        documents = self.model.documents
        name = documents.path.name.replace("[*]", "[*][*]") + " – " if documents.path else ""
        self.setWindowTitle(f"{name}LossLab[*]")
        self.setWindowModified(documents.unsaved and documents.path is not None)

    def _restyle(self, always: bool = False) -> None:
        preferences, presenting = self.model.preferences, self.presentation.fills_window
        theme = Theme(
            Theme.scale_for(self.width(), self.height(), preferences.zoom),
            preferences.dark,
            presenting,
        )
        if theme != self.theme or always:
            QApplication.setPalette(palette_for(theme))
            self.setStyleSheet(sheet_for(theme))
            apply_theme(self, theme)
            self.menus.setVisible(not presenting)
            self.menus.refresh()

    def prefer(self, **changes: Any) -> None:
        vars(self.model.preferences).update(changes)
        self.presentation.place()
        self.model.background.run(self.model.preferences.save, lambda _: None)

    def flip_preference(self, name: str) -> None:
        self.prefer(**{name: not getattr(self.model.preferences, name)})

    def zoom(self, direction: int) -> None:
        step = ZOOMS.index(self.model.preferences.zoom) + direction
        self.prefer(zoom=ZOOMS[min(max(step, 0), len(ZOOMS) - 1)])

    def speak(self, language: str) -> None:
        use_language(language)
        self.prefer(language=language)
        QTimer.singleShot(0, self, self._rebuild)  # not from inside the menu that is about to go

    def _rebuild(self) -> None:
        for action in self.menus.by_name.values():
            self.removeAction(action)
        self.workspace.hide()
        self._build()

    def present(self, on: bool) -> None:
        if on == self.presentation.on:
            return
        self.workspace.open_drawer(None)
        if on:
            self._note_size()
            self.presentation.start()
        else:
            self.presentation.stop()

    def toggle_presenting(self) -> None:
        self.present(not self.presentation.on)

    def _show_presentation(self) -> None:
        self.model.intents.notices.set_audience(self.presentation.fills_window)
        if self.presentation.fills_window and not self.theme.presenting:
            self.workspace.open_drawer(None)
        self._restyle()
        self.workspace.restyle()
        self._fit_shortcuts()
        self.menus.refresh()

    def escape(self) -> None:
        """Step out of the innermost thing that the user is in."""
        focused, projector = QApplication.focusWidget(), self.presentation.projector
        answering = self.workspace.answering and focused is self.workspace.sheet.field
        if isinstance(focused, QLineEdit | CodeEditor) or answering:
            if isinstance(focused, NumberField):
                focused.abandon()
            (projector if projector and projector.isActiveWindow() else self.workspace).setFocus()
        elif self.workspace.drawer is not None:
            self.workspace.open_drawer(None)
        elif self.presentation.on and self.workspace.bar_in_use:
            self.workspace.dismiss_bar()
        elif self.presentation.on:
            self.present(False)
        else:
            self.model.intents.view(
                selected=None, pinned=None, probe=None, cell=None, unit=None, drawing=False
            )

    def unblank(self) -> bool:
        return self.presentation.unblank()

    def showEvent(self, event: QShowEvent) -> None:
        # The native window hears every move of the pointer, whichever widget is under it.
        self.windowHandle().installEventFilter(self)
        self.windowHandle().screenChanged.connect(self.presentation.place_soon)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.theme.presenting and isinstance(event, QMouseEvent):
            near_the_top = event.position().y() < self.theme.px(90)
            if near_the_top and event.type() == QEvent.Type.MouseMove and not event.buttons():
                self.workspace.summon_bar()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.receive(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's original
        event.accept()

    def _note_size(self) -> None:
        preferences = self.model.preferences
        preferences.maximised = self.isMaximized()
        if not preferences.maximised:
            preferences.width, preferences.height = self.width(), self.height()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Close, and ask only if some work has no copy or a student's file is out of date."""
        if self._closed:
            return
        self.workspace.setFocus()  # commits a number that is still being typed
        if not self._quitting_anyway and (trouble := self.model.documents.finish_writing()):
            event.ignore()
            self._ask_before_quitting(trouble)
            return
        if not self._quitting_anyway and self._answers_are_unsaved:
            event.ignore()
            self._ask_to_save_answers()
            return
        self._closed = True
        if not self.theme.presenting:
            self._note_size()
        self.presentation.close()
        self.hide()
        self.files.exporter.stop()
        self.model.close()
        with suppress(InputError):
            self.model.preferences.save()

    def _ask_before_quitting(self, trouble: Message) -> None:
        answers: dict[str, Callable[[], object]] = {}
        if self.model.documents.unsaved:
            answers[tr("Save as…")] = self.files.save_as
        elif self.model.documents.earlier_work():
            trouble = joined(trouble, Message("To save it, open it from File → Unsaved work."))
        self._ask(str(trouble), answers)

    @property
    def _answers_are_unsaved(self) -> bool:
        documents = self.model.documents
        return self.model.lecture.is_worksheet and documents.unsaved and bool(documents.path)

    def _ask_to_save_answers(self) -> None:
        """Ask, although the answers have a copy, since it is the file that will be handed in."""

        def save() -> None:
            self.model.documents.save()
            self.close()

        text = tr("Your latest answers and changes are not yet in the file that you will hand in.")
        self._ask(text, {tr("Save and quit"): save})

    def _ask(self, text: str, answers: dict[str, Callable[[], object]]) -> None:
        for earlier in self.findChildren(Question):
            earlier.reject()
        answers[tr("Quit without saving")] = self._quit_anyway
        Question(self, tr("Quit"), text, answers).open()

    def _quit_anyway(self) -> None:
        self._quitting_anyway = True
        self.close()


def use_language(language: str) -> None:
    """Switch LossLab and Qt to that language, or to the system's if the name is empty."""
    language = language or best_language(next(iter(QLocale.system().uiLanguages()), ""))
    set_language(language)
    application = QCoreApplication.instance()
    assert application is not None
    for earlier in application.findChildren(QTranslator):
        application.removeTranslator(earlier)
        earlier.deleteLater()
    if language != "en":
        # File dialogs, key names and the menus of text fields.
        translator = QTranslator(application)
        translator.load(
            f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        application.installTranslator(translator)
