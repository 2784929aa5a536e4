"""The Code panel shows the cost or the training loop as a class to edit and run."""

from difflib import SequenceMatcher
from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.listing import Listing, listing_of
from losslab.core.scenes.panels import CODE
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.page import Page, Remark
from losslab.gui.state.intents import Intents
from losslab.gui.state.own_work import Copy
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.code_editor import CodeEditor
from losslab.gui.widgets.theme import Theme, mixed


def _changed_lines(old: str, new: str) -> list[int]:
    steps = SequenceMatcher(None, old.split("\n"), new.split("\n"), autojunk=False).get_opcodes()
    return [
        line for kind, _, _, first, end in steps if kind != "equal" for line in range(first, end)
    ]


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
        tip = tr("Show the code that is running. Your draft stays under File → Unsaved work.")
        self.revert = Button(tr("Revert"), self._revert, "small", tip)
        self.buttons = [*self.parts.values(), self.revert, self.run]
        self._trained: set[str] = set()  # These listings are drafts that have become classes.
        self._shown: tuple[object, object, bool] | None = None
        self._listing, self._text = Listing(""), ""
        self._changed: list[int] = []
        self._blamed, self._failed = 0, False
        self.view.entered.connect(self._run)
        self.view.textChanged.connect(self._keep_draft)
        # A page is no QObject, so Qt would go on calling it after its editor had gone.
        for connection in (
            intents.code_blamed.connect(self._blame),
            intents.drafts_swapped.connect(self._show_draft),
        ):
            self.view.destroyed.connect(partial(QObject.disconnect, connection))

    def _run(self) -> None:
        self.intents.code_entered.emit(self._text)

    @property
    def _draft(self) -> Copy | None:
        return self.intents.drafts.get(self._listing.text)

    def _keep_draft(self) -> None:
        if (text := self.view.toPlainText()) != self._text:
            self._text, listing = text, self._listing.text
            copy = self.intents.drafts.setdefault(listing, Copy())
            copy.draft = text
            if text == listing and listing not in self._trained:  # The typing was taken back.
                self.intents.drafts.pop(listing).draft = ""
            self.intents.code_typed.emit(copy)
            self._show_whose()

    def _show_whose(self) -> None:
        """Show a draft's own line numbers, as its messages use them, and the way back from it."""
        self.view.number_lines(() if self._draft else self._listing.numbers)
        edited = self._draft is not None and self._draft.draft != self._listing.text
        self.buttons = [*self.parts.values(), self.run]
        if edited:
            self.buttons.insert(-1, self.revert)
        if self.revert.parent():
            self.revert.setVisible(edited and self.view.isVisibleTo(self.view.window()))

    def _revert(self) -> None:
        del self.intents.drafts[self._listing.text]
        self._show_draft()

    def _show_draft(self) -> None:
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
            if self._draft and self._draft.draft == listing.text:
                # The draft is now the code that is running, and further typing continues it.
                self._trained.add(listing.text)
                self.intents.drafts[listing.text] = self.intents.drafts.pop(old.text)
            self._listing = listing
            self._fill(compared)
        elif compared not in (None, listing.text):
            self._fill(compared)

    def _fill(self, compared: str | None) -> None:
        """Show the code, and mark the lines that differ from `compared`."""
        text, before = self._draft.draft if self._draft else self._listing.text, self._text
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
