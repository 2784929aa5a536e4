"""The chosen cost, or the training loop, as a class that can be edited and run."""

from difflib import SequenceMatcher
from functools import partial

from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.listing import listing_of
from losslab.core.scenes.panels import CODE
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.page import Page, Remark
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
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
        tip = tr("Train the edited class beside the original (Ctrl+Enter)")
        self.run = Button(tr("Train this"), self._run, "small", tip)
        self.buttons = [*self.parts.values(), self.run]
        self._shown: tuple[object, bool] | None = None
        self._listing = ""
        self._changed: list[int] = []
        self._blamed = 0
        self.view.entered.connect(self._run)
        self.view.textChanged.connect(self._keep_draft)
        intents.code_blamed.connect(self._blame)

    def _run(self) -> None:
        self.intents.code_entered.emit(self.view.toPlainText())

    def _keep_draft(self) -> None:
        if self.view.hasFocus():
            self.intents.drafts[self._listing] = self.view.toPlainText()

    def _blame(self, line: int) -> None:
        self._blamed = line
        self._mark()

    def _mark(self) -> None:
        colours = self.view.theme.colours
        lines, colour = self._changed, colours.classes[0]
        if self._blamed:
            lines, colour = [self._blamed - 1], colours.alarm
        self.view.mark_lines(lines, mixed(colours.card, colour, 0.16))

    def draw(self, frame: Frame, card: QWidget) -> Remark:
        experiment, loop = frame.scene.experiment, frame.scene.view.loop
        if self._shown != (experiment, loop):
            same_part = self._shown is not None and self._shown[1] == loop
            self._shown = experiment, loop
            self._show(listing_of(experiment, loop), same_part)
        for part, button in self.parts.items():
            button.mark(part == loop)
        self._mark()
        return Remark("" if self.view.theme.exporting else tr("Edit it, then Ctrl+Enter"))

    def _show(self, listing: str, same_part: bool) -> None:
        old, drafts = self._listing, self.intents.drafts
        if listing == old:
            return
        if drafts.get(old) == listing:
            del drafts[old]  # it has become a class of its own
        self._listing, text = listing, drafts.get(listing, listing)
        self._changed = (
            _changed_lines(old, text) if same_part and not self.view.theme.exporting else []
        )
        self._blamed *= text == self.view.toPlainText()
        self.view.show_code(text)

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        lines = self._listing_for(scene).count("\n") + 1
        return max(
            0.5 * room, theme.px(100 if theme.presenting else 135) + lines * 1.4 * theme.body
        )

    def _listing_for(self, scene: Scene) -> str:
        shown = scene.experiment, scene.view.loop
        return self._listing if shown == self._shown else listing_of(*shown)
