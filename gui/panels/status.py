"""The bottom line shows a notice, else the run's verdict, else a hint. A long one wraps."""

import html
import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent

from losslab.core.i18n.language import Message, tr
from losslab.core.scenes.carried_code import unrun_in
from losslab.core.scenes.frame import Frame
from losslab.core.verdicts.verdict import Fix, Verdict
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import Text, elided
from losslab.gui.widgets.theme import metrics

_MOST_OFFERS = 2
_MOST_LINES = 8  # only a message that quotes a user's text can be longer


class StatusLine(Card):
    def __init__(self, intents: Intents, apply_fix: Callable[[Fix], object] | None = None) -> None:
        """Without `apply_fix` it has no buttons, for a picture or an audience."""
        super().__init__(across=True)
        self._apply_fix, self._notices = apply_fix, intents.notices
        self._read_code = Offer(Message("Read and run the code"), intents.carried_code_wanted.emit)
        self.notice: Notice | None = None
        self._frame: Frame | None = None
        self._hint: Message | None = None
        self._offers: tuple[Offer, ...] = ()
        self._colour, self._shown = "", object()
        self.heading, self.text = Text(bold=True, hug=True), Text()
        self.buttons = [
            Button("", partial(self._accept, index), "small") for index in range(_MOST_OFFERS)
        ]
        self.dismiss = Button("×", intents.notices.dismiss, "small")
        self.dismiss.setAccessibleName(tr("Dismiss the message"))
        for widget in (self.heading, self.text, *self.buttons, self.dismiss):
            self.box.addWidget(widget, int(widget is self.text))
        for button in self.buttons:
            button.mark(True)

    def restyle(self) -> None:
        theme = self.theme
        self.box.setContentsMargins(theme.padding, 1, theme.px(10), 1)
        self.box.setSpacing(theme.px(12))
        self._show()

    @property
    def least_height(self) -> int:
        """Return the height of two lines."""
        return max(self.theme.px(62 if self.theme.presenting else 52), self._lines_high(2))

    def _lines_high(self, count: int) -> int:
        return count * math.ceil(metrics(self.theme.small).lineSpacing()) + 2

    def height_for(self, width: int) -> int:
        beside = [w for w in (self.heading, *self.buttons, self.dismiss) if not w.isHidden()]
        margins = self.box.contentsMargins()
        width -= margins.left() + margins.right()
        width -= sum(widget.sizeHint().width() + self.box.spacing() for widget in beside)
        wrapped = metrics(self.theme.small).boundingRect(
            QRectF(0, 0, max(1, width), 0), Qt.TextFlag.TextWordWrap, self.text.text
        )
        needed = min(math.ceil(wrapped.height()) + 2, self._lines_high(_MOST_LINES))
        return self.least_height if needed <= self.least_height else needed + self.theme.px(6)

    def _fit(self) -> None:
        self.setFixedHeight(self.height_for(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def fill_and_edge(self) -> tuple[str, str] | None:
        return (self.theme.tint(self._colour), self._colour) if self._colour else None

    def show_notice(self, notice: Notice | None) -> None:
        self.notice = notice
        self._show()

    def show_hint(self, hint: Message | None) -> None:
        self._hint = hint
        self._show()

    def draw(self, frame: Frame) -> None:
        self._frame = frame
        self._show()

    def _accept(self, index: int) -> None:
        self._notices.accept(self._offers[index])

    def _verdict(self) -> Verdict | None:
        frame = self._frame
        if frame and frame.chosen and frame.scene.view.shows("numbers"):
            return frame.chosen.verdict
        return None

    def _show(self) -> None:
        frame, colours, notice = self._frame, self.theme.colours, self.notice
        trace = frame and frame.chosen
        verdict = self._verdict()
        missing = frame and frame.scene.experiment.data.missing
        name = frame.name_of(trace) if frame and trace and frame.scene.several else ""
        if self._shown == (shown := (notice, verdict, missing, name, self._hint, self.theme)):
            return
        self._shown = shown
        heading, message, self._offers, self._colour = "", missing or self._hint, (), ""
        if notice is not None:
            message, self._offers = notice.message, notice.offers
            self._colour = colours.alarm if notice.alarming else colours.accent
        elif verdict:
            heading, message = str(verdict.title), verdict.cause
            heading = (
                f"{elided(name, self.theme.body, self.theme.px(380), True)}: {heading.lower()}"
                if name
                else heading
            )
            if apply := self._apply_fix:
                self._offers = tuple(Offer(fix.title, partial(apply, fix)) for fix in verdict.fixes)
                if frame and verdict.kind == "failed" and unrun_in([frame.scene]):
                    self._offers = (self._read_code,)
            self._colour = colours.alarm if verdict.alarming else colours.accent
        self.heading.show_text(heading, self._colour or "ink")
        self.heading.setVisible(bool(heading))
        self.text.show_text(str(message or ""), "ink" if self._colour else "muted")
        self.text.setToolTip(f"<p>{html.escape(self.text.text)}</p>" if notice else "")
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(self._offers))
            if index < len(self._offers):
                button.relabel(str(self._offers[index].title))
        self.dismiss.setVisible(notice is not None)
        self._fit()
        self.update()
