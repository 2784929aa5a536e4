"""The update at the cursor, laid out so that a pencil can follow it."""

import math
from dataclasses import dataclass

import numpy as np

from losslab.core.arrays import Floats
from losslab.core.i18n.language import number, signed, tr, vector
from losslab.core.scenes.frame import Frame, Update
from losslab.core.stability import NOISE, denoise
from losslab.gui.widgets.text import CENTRE, LEFT
from losslab.gui.widgets.text_table import LINE, TextCell, TextRow, column_widths, note
from losslab.gui.widgets.theme import Theme


def about_update(frame: Frame) -> str:
    trace = frame.chosen
    if trace is None or trace.update is None:
        return ""
    if trace.update.on_a_kink:
        return tr("A score is on the kink: the computer’s rounding chose r.")
    count = trace.experiment.updates_per_epoch
    return tr(
        "Update {number} of {count} in epoch {epoch}",
        epoch=trace.update.epoch,
        number=trace.update.number,
        count=count,
    )


@dataclass(frozen=True)
class Working:
    """The rows of the table, in as much detail as there is room for."""

    frame: Frame
    theme: Theme
    room: int  # how many rows fit
    decimals: int
    show_x: bool

    def _figure(self, value: float) -> str:
        """So many decimals, as on paper, but never under two digits."""
        leading_zeros = -math.floor(math.log10(abs(value))) if 0 < abs(value) < 1 else 0
        return number(float(value), max(2, self.decimals + 1 - leading_zeros))

    def _sum_row(
        self, title: str, values: Floats, span: int = 1, colour: str = "", total: bool = False
    ) -> TextRow:
        cells = [TextCell(self._figure(value), colour, total, room_for="−0.00") for value in values]
        return TextRow(
            [TextCell(title, colour, total, LEFT, span), *cells], self.theme.colours.shade * total
        )

    def rows(self) -> list[TextRow]:
        trace, muted = self.frame.chosen, self.theme.colours.muted
        if trace is None:
            return []
        width, update = len(trace.weights) + 1, trace.update
        if trace.experiment.one_step:
            return [
                note(tr("No updates: one formula gives the answer."), muted, width),
                self._sum_row("w", trace.weights),
            ]
        if update is None and any(trace.cursor):
            return [note(tr("Working…"), muted, 1)]
        if update is None:
            hint = (
                tr("No update has been made yet.")
                if self.theme.presenting or trace.at_end
                else tr("Press ↓ to make the first update.")
            )
            return [self._sum_row(tr("start w"), trace.weights), note(hint, muted, width)]
        colour, l2 = self.theme.cost_colour(trace.experiment.cost), trace.experiment.l2 > 0
        span = 1 if len(update.batch) == 1 else 4 + self.show_x
        return [
            self._sum_row(tr("old w"), update.before, span),
            *(
                self._one_point(update, colour)
                if span == 1
                else self._batch(update, colour, span, self.room - 3 - l2)
            ),
            *([self._sum_row("− η·b·λ·w", update.decay, span, colour)] if l2 else []),
            self._sum_row(tr("new w"), update.after, span, total=True),
        ]

    def _one_point(self, update: Update, colour: str) -> list[TextRow]:
        y, s, r = (
            signed(update.labels[0]),
            self._figure(update.scores[0]),
            self._figure(update.errors[0]),
        )
        score = TextCell(
            f"y = {y}      s = w·x = {s}      r = {r}", colour, True, CENTRE, len(update.before) + 1
        )
        title = tr("x of point {number}", number=int(update.batch[0]) + 1)
        return [
            self._sum_row(title, update.rows[0], colour=self.theme.colours.accent),
            TextRow([score], self.theme.tint(colour)),
            self._sum_row("+ η·r·x", update.terms[0], colour=colour),
        ]

    def _batch(self, update: Update, colour: str, span: int, room: int) -> list[TextRow]:
        """The largest terms, the selected point's always among them, and the sum."""
        theme, figure, muted = self.theme, self._figure, self.theme.colours.muted
        selected = update.batch == self.frame.scene.view.selected
        sizes = np.where(selected, np.inf, np.abs(update.terms).sum(axis=1))
        count = len(sizes) if len(sizes) <= max(2, room - 1) else max(1, room - 2)
        shown = np.argpartition(-sizes, count - 1)[:count]
        heads = [
            TextCell("#", muted, align=LEFT),
            *[TextCell("x", muted, align=LEFT)] * self.show_x,
        ]
        heads += [TextCell(name, muted) for name in "ysr"]
        rows = [TextRow([*heads, TextCell("η·r·x", muted, align=CENTRE, span=len(update.before))])]
        for index in shown[np.lexsort((shown, -sizes[shown]))]:
            cells = [
                TextCell(str(update.batch[index] + 1), align=LEFT),
                *[TextCell(vector(map(figure, update.rows[index])), align=LEFT)] * self.show_x,
                TextCell(signed(update.labels[index])),
                TextCell(figure(update.scores[index])),
                TextCell(figure(update.errors[index]), colour),
                *(TextCell(figure(term)) for term in update.terms[index]),
            ]
            rows.append(TextRow(cells, theme.tint(theme.colours.accent) if selected[index] else ""))
        if count < len(sizes):
            rest = np.delete(update.terms, shown, axis=0)
            rows.append(
                self._sum_row(tr("{count} more points", count=len(rest)), _total(rest), span, muted)
            )
        return [*rows, self._sum_row("+ η·Σ r·x", _total(update.terms), span, colour)]


def _total(terms: Floats) -> Floats:
    """Terms that cancel give 0, as they would on paper."""
    return denoise(terms.sum(axis=0), NOISE * np.abs(terms).sum(axis=0))


def arithmetic_rows(frame: Frame, theme: Theme, width: int, height: int) -> list[TextRow]:
    """Detail gives way before the type gets too small for the back row."""
    room = int(height / (theme.small * LINE * 1.1))
    for decimals, show_x in ((4, True), (3, True), (2, True), (3, False), (2, False)):
        rows = Working(frame, theme, room, decimals, show_x).rows()
        if not rows or sum(column_widths(rows, theme.smallest + 1)) <= width:
            break
    return rows
