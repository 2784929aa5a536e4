"""The Code panel shows the cost or the training loop as a class to edit and run."""

from difflib import SequenceMatcher
from functools import partial

from PySide6.QtCore import QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import date_and_time, tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.listing import Listing, listing_of
from losslab.core.scenes.panels import CODE
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.page import Page, Remark
from losslab.gui.state.drafts import Draft
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.code_editor import CodeEditor
from losslab.gui.widgets.theme import Theme, mixed


def _changed_lines(old: str, new: str) -> list[int]:
    steps = SequenceMatcher(None, old.split("\n"), new.split("\n"), autojunk=False).get_opcodes()
    return [
        line for kind, _, _, first, end in steps if kind != "equal" for line in range(first, end)
    ]


def _title(draft: Draft) -> str:
    return f"{draft.class_name or tr('Draft')}, {date_and_time(draft.changed, seconds=True)}"


class CodePage(Page):
    view: CodeEditor

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = CodeEditor(str(CODE.title))
        self.parts = {
            loop: Button(title, partial(intents.view, loop=loop), "small")
            for loop, title in ((False, tr("Cost")), (True, tr("Training loop")))
        }
        tip = tr("Train the edited class beside the original ({key})", key=key_name("Ctrl+Enter"))
        self.run = Button(tr("Train this"), self._run, "small", tip)
        tip = tr("Code that you typed here")
        self.drafts = Button(tr("Drafts"), self._list_drafts, "small", tip)
        self.buttons = [*self.parts.values(), self.drafts, self.run]
        self._shown: tuple[object, object, bool] | None = None
        self._listing, self._text = Listing(""), ""
        self._changed: list[int] = []
        self._blamed, self._failed = 0, False
        self.view.entered.connect(self._run)
        self.view.textChanged.connect(self._keep_draft)
        # A page is no QObject, so Qt would go on calling it after its editor had gone.
        self.view.destroyed.connect(
            partial(QObject.disconnect, intents.code_blamed.connect(self._blame))
        )

    def _run(self) -> None:
        self.intents.code_entered.emit(self._text)

    @property
    def _draft(self) -> Draft | None:
        return self.intents.drafts.over.get(self._listing.text)

    def _keep_draft(self) -> None:
        if (text := self.view.toPlainText()) != self._text:
            self._text = text
            self.intents.drafts.write(self._listing.text, text)
            self._show_whose()

    def _show_whose(self) -> None:
        """A draft is run by itself, so messages count its lines from 1."""
        self.view.number_lines(() if self._draft else self._listing.numbers)
        any_drafts = bool(self.intents.drafts.all)
        self.buttons = [*self.parts.values(), self.run]
        if any_drafts:
            self.buttons.insert(-1, self.drafts)
        self.drafts.mark(self._draft is not None)
        if self.drafts.parent():
            self.drafts.setVisible(any_drafts and self.view.isVisibleTo(self.view.window()))

    def _list_drafts(self) -> None:
        menu = QMenu(self.drafts)
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for draft in (None, *self.intents.drafts.all):
            title = _title(draft) if draft else tr("The code that is running")
            action = menu.addAction(title, partial(self._turn_to, draft))
            action.setCheckable(True)
            action.setChecked(draft is self._draft)
        menu.addSeparator()
        menu.addAction(tr("Discard this draft"), self._discard).setEnabled(bool(self._draft))
        menu.popup(self.drafts.mapToGlobal(QPoint(0, -menu.sizeHint().height())))

    def _turn_to(self, draft: Draft | None) -> None:
        self.intents.drafts.show(self._listing.text, draft)
        self._fill(self._listing.text)

    def _discard(self) -> None:
        self.intents.drafts.discard(self._listing.text)
        self._fill(self._listing.text)

    def _blame(self, line: int, failed: bool) -> None:
        self._blamed, self._failed = line, failed
        self._mark()

    def _mark(self) -> None:
        colours = self.view.theme.colours
        lines, colour = self._changed, colours.classes[0]
        if self._blamed:
            lines, colour = [self._blamed - 1], colours.alarm if self._failed else colours.accent
        self.view.mark_lines(lines, mixed(colours.card, colour, 0.16))

    def draw(self, frame: Frame, card: Card) -> Remark:
        scene, experiment = frame.scene, frame.scene.experiment
        loop = scene.view.of(CODE).loop
        other = scene.experiments[scene.chosen - 1]
        if self._shown != (experiment, other, loop):
            # Marked against the run beside it, or else against what it has taken the place of.
            swapped = self._shown is not None and self._shown[2] == loop
            compared = self._listing.text if swapped and not self.view.theme.exporting else None
            self._shown, listing = (experiment, other, loop), listing_of(experiment, loop)
            beside = listing_of(other, loop).text
            self._show(listing, beside if beside != listing.text else compared)
        for part, button in self.parts.items():
            button.mark(part == loop)
        self._mark()
        hint = tr("Edit it, then {key}", key=key_name("Ctrl+Enter"))
        return Remark("" if self.view.theme.exporting else hint)

    def _show(self, listing: Listing, compared: str | None) -> None:
        old = self._listing
        if listing != old:
            if self._draft and self._draft.text == listing.text:
                self.intents.drafts.follow(self._draft)
            self._listing = listing
            self._fill(compared)
        elif compared not in (None, listing.text):
            self._fill(compared)

    def _fill(self, compared: str | None) -> None:
        """Show the code, and mark the lines that differ from `compared`."""
        text, before = (self._draft or self._listing).text, self._text
        self._changed = [] if compared is None else _changed_lines(compared, text)
        if text != before:
            self._blamed = 0
        with QSignalBlocker(self.view):
            self.view.show_code(text)
        self._text = self.view.toPlainText()
        self._show_whose()
        self._mark()

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        shown = scene.experiment, scene.view.of(CODE).loop
        listing = self._listing if self._shown and shown == self._shown[::2] else listing_of(*shown)
        lines = listing.text.count("\n") + 1
        return max(
            0.5 * room, theme.px(100 if theme.presenting else 135) + lines * 1.4 * theme.body
        )
