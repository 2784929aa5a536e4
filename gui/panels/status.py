"""One line that is always there: a notice, else the run's verdict, else a hint."""

import html
from collections.abc import Callable
from functools import partial

from losslab.core.experiments.verdict import KINDS, Fix
from losslab.core.i18n.language import Message, tr
from losslab.core.scenes.frame import Frame
from losslab.gui.state.intents import Intents, Notice, Offer
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import Text, elided

_MOST_OFFERS = 2


class StatusLine(Card):
    def __init__(
        self, intents: Intents, apply_fix: Callable[[Fix], object] = lambda fix: None
    ) -> None:
        super().__init__(across=True)
        self._apply_fix, self._withdraw = apply_fix, partial(intents.noticed.emit, None)
        self.notice: Notice | None = None
        self._frame: Frame | None = None
        self._hint: Message | None = None
        self._offers: tuple[Offer, ...] = ()
        self._colour, self._shown = "", object()
        self.heading, self.text = Text(bold=True, hug=True), Text()
        self.buttons = [
            Button("", partial(self._accept, index), "small") for index in range(_MOST_OFFERS)
        ]
        self.dismiss = Button("×", self._withdraw, "small")
        self.dismiss.setAccessibleName(tr("Dismiss the message"))
        for widget in (self.heading, self.text, *self.buttons, self.dismiss):
            self.box.addWidget(widget, int(widget is self.text))
        for button in self.buttons:
            button.mark(True)

    def restyle(self) -> None:
        theme = self.theme
        self.box.setContentsMargins(theme.padding, 1, theme.px(10), 1)
        self.box.setSpacing(theme.px(12))
        self.setFixedHeight(theme.px(62 if theme.presenting else 52))
        self._show()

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
        offer = self._offers[index]
        self._withdraw()
        offer.accept()

    def _show(self) -> None:
        frame, colours, notice = self._frame, self.theme.colours, self.notice
        trace = frame and frame.chosen
        verdict = trace and trace.verdict
        missing = frame and frame.scene.experiment.data.missing
        name = frame.name_of(trace) if frame and trace and frame.scene.several else ""
        if self._shown == (shown := (notice, verdict, missing, name, self._hint, self.theme)):
            return
        self._shown = shown
        heading, message, self._offers, self._colour = "", missing or self._hint, (), ""
        if notice is not None:
            message, self._offers = notice.message, notice.offers
            self._colour = colours.alarm if notice.alarming else colours.accent
        elif trace and verdict:
            heading, message = str(KINDS[verdict.kind]), verdict.cause
            heading = (
                f"{elided(name, self.theme.body, self.theme.px(380), True)}: {heading.lower()}"
                if name
                else heading
            )
            self._offers = tuple(
                Offer(fix.title, partial(self._apply_fix, fix)) for fix in verdict.fixes
            )
            self._colour = colours.alarm if verdict.fault else colours.accent
        self.heading.show_text(heading, self._colour or "ink")
        self.heading.setVisible(bool(heading))
        self.text.show_text(str(message or ""), "ink" if self._colour else "muted")
        self.text.setToolTip(f"<p>{html.escape(self.text.text)}</p>" if notice else "")
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(self._offers) and not self.theme.exporting)
            if index < len(self._offers):
                button.relabel(str(self._offers[index].title))
        self.dismiss.setVisible(notice is not None)
        self.update()
