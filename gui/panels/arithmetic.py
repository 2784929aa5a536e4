"""The Arithmetic panel: the update at the cursor, laid out so that a pencil can follow it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from losslab.core.i18n.language import number, signed, tr, vector, whole
from losslab.core.models import ACTIVATIONS, HiddenLayer
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.notation import term_of
from losslab.core.runs.replay import Update
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import ARITHMETIC
from losslab.core.scenes.scene import Scene
from losslab.core.support.arrays import Floats
from losslab.core.support.stability import NOISE, denoise
from losslab.gui.panels.names import activation_of, extra_digits, subscripted
from losslab.gui.panels.page import Page, Remark
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import CENTRE, LEFT
from losslab.gui.widgets.text_table import LINE, TextCell, TextRow, TextTable, column_widths, note
from losslab.gui.widgets.theme import Theme

_MOST_WORKED_UNITS = 4
_SLOPES = {"tanh": "a′ = 1 − h²", "sigmoid": "a′ = h·(1 − h)"}


def _about_update(frame: Frame) -> str:
    trace = frame.chosen
    if trace is None or trace.update is None:
        return ""
    if trace.update.on_a_kink and frame.scene.view.shows("numbers"):
        return tr("A score is on the kink: the computer’s rounding chose r.")
    count = trace.experiment.updates_per_epoch
    return tr(
        "Update {number} of {count} in epoch {epoch}",
        epoch=trace.update.epoch,
        number=trace.update.number,
        count=count,
    )


@dataclass(frozen=True)
class _Rows:
    """The rows of the table, in as much detail as there is room for."""

    frame: Frame
    theme: Theme
    room: int  # how many rows fit
    digits: int
    compact: bool  # with short titles, and without the column of x

    @property
    def _secret(self) -> bool:
        return not self.frame.scene.view.shows("numbers")

    def _given(self, value: float) -> str:
        """Write a setting or a coordinate, which no scene hides."""
        return number(float(value), self.digits)

    def _figure(self, value: float) -> str:
        """Write a number that depends on the weights."""
        return "?" if self._secret else self._given(value)

    def _sum_row(
        self, title: object, values: Floats, span: int = 1, colour: str = "", total: bool = False
    ) -> TextRow:
        cells = [TextCell(self._figure(value), colour, total, room_for="−0.00") for value in values]
        return TextRow(
            [TextCell(str(title), colour, total, LEFT, span), *cells],
            self.theme.colours.shade if total else "",
        )

    def _weights(self, title: str, w: Floats) -> list[TextRow]:
        return [self._sum_row(title, w)]

    def rows(self) -> list[TextRow]:
        trace, muted = self.frame.chosen, self.theme.colours.muted
        if trace is None:
            return []
        update, algorithm = trace.update, trace.experiment.algorithm
        weights = self._weights("w", trace.weights)
        width = sum(cell.span for cell in weights[0].cells)
        if trace.experiment.one_step and algorithm.understood:
            return [note(tr("No updates: one formula gives the answer."), muted, width), *weights]
        if algorithm.working is None:
            text = tr("The class’s own sums cannot be seen from outside.")
            if algorithm.calls_library:
                text = tr("scikit-learn’s own sums cannot be seen from outside.")
            return [note(text, muted, width), *weights]
        if update is None and any(trace.cursor):
            return [note(tr("Working…"), muted, 1)]
        if update is None:
            hint = (
                tr("No update has been made yet.")
                if self.theme.presenting or trace.at_end
                else tr("Press ↓ to make the first update.")
            )
            return [*self._weights(tr("start w"), trace.weights), note(hint, muted, width)]
        return self._worked(trace.experiment, update, self.theme.line_colour(trace.colour))

    def _worked(self, experiment: Experiment, update: Update, colour: str) -> list[TextRow]:
        size, working = len(update.batch), update.working
        span = 1 if size == 1 else 5 - self.compact + experiment.balanced
        rate = "η·" if working.times_rate else ""
        above = [self._sum_row(title, values, span) for title, values in working.opening]
        if experiment.decay:
            above.insert(0, self._decayed(experiment, update, span + len(update.before)))
        *steps, result = working.closing
        below = [self._sum_row(title, values, span) for title, values in steps]
        below.append(self._sum_row(*result, span, total=True))
        if experiment.problem.regularised:
            title = f"− {rate}λ·w" if size == 1 else f"− {rate}b·λ·w,  b = {whole(size)}"
            below.insert(0, self._sum_row(title, update.shrinkage, span, colour))
        if experiment.standardise:
            below.append(self._standardising(experiment, update, span + len(update.before)))
        if size > 1 and not experiment.cost.sums_over_points:
            text = tr("This get_gradient is not the sum Σ r·x.")
            return [*above, note(text, self.theme.colours.muted, span + len(update.before)), *below]
        if size == 1:
            return [*above, *self._one_point(update, colour, rate), *below]
        room = self.room - len(above) - len(below) - 1
        return [*above, *self._batch(update, colour, rate, span, room), *below]

    def _decayed(self, experiment: Experiment, update: Update, span: int) -> TextRow:
        first, decay, now = map(self._given, (experiment.rate, experiment.decay, update.rate))
        text = f"η = {first} / (1 + {decay} × {whole(update.epoch - 1)}) = {now}"
        return note(text, self.theme.colours.muted, span)

    def _standardising(self, experiment: Experiment, update: Update, span: int) -> TextRow:
        design, digits = experiment.design, self.digits + extra_digits(experiment.data)
        figure, alone = partial(number, digits=digits), len(update.batch) == 1
        text = tr(
            "x is standardised: ({point} − {mean}) / {spread}",
            point=vector(map(figure, experiment.data.points[update.batch[0]]))
            if alone
            else tr("point"),
            mean=vector(map(figure, design.centre)),
            spread=vector(map(self._given, design.spread)),
        )
        return note(text, self.theme.colours.muted, span)

    def _point_row(self, update: Update, at: int) -> TextRow:
        point, accent = int(update.batch[at]) + 1, self.theme.colours.accent
        title = f"x, #{point}" if self.compact else tr("x of point {number}", number=point)
        x = (TextCell(self._given(value), accent) for value in update.rows[at])
        return TextRow([TextCell(title, accent, align=LEFT), *x])

    def _score_row(self, update: Update, at: int, sum_: str, colour: str, span: int) -> TextRow:
        """Return the band with the label, the score and the error term of a point of the batch."""
        said = [
            f"y = {signed(update.labels[at])}",
            f"{sum_} = {self._figure(update.scores[at])}",
            f"r = {self._figure(update.errors[at])}",
        ]
        if self.frame.scene.experiment.balanced:
            said.append(f"c = {self._given(update.importances[at])}")
        cell = TextCell("      ".join(said), colour, True, CENTRE, span)
        return TextRow([cell], self.theme.tint(colour))

    def _priorities(self, update: Update) -> Floats:
        """Rank the batch: the selected point first, and then the largest terms."""
        sizes = 0 if self._secret else np.abs(update.terms).sum(axis=1)  # they tell who pulls
        return np.where(update.batch == self.frame.scene.view.selected, np.inf, sizes)

    def _one_point(self, update: Update, colour: str, rate: str) -> list[TextRow]:
        experiment = self.frame.scene.experiment
        return [
            self._point_row(update, 0),
            self._score_row(update, 0, "s = w·x", colour, len(update.before) + 1),
            self._sum_row(f"+ {rate}{term_of(experiment)}", update.terms[0], colour=colour),
        ]

    def _batch(self, update: Update, colour: str, rate: str, span: int, room: int) -> list[TextRow]:
        """List the largest terms, the selected point's always among them, and the sum."""
        theme, figure, muted = self.theme, self._figure, self.theme.colours.muted
        experiment = self.frame.scene.experiment
        term = term_of(experiment)
        selected = update.batch == self.frame.scene.view.selected
        sizes = self._priorities(update)
        count = len(sizes) if len(sizes) <= max(2, room - 1) else max(1, room - 2)
        shown = np.argpartition(-sizes, count - 1)[:count]
        heads = [TextCell("#", muted, align=LEFT)]
        if not self.compact:
            heads.append(TextCell("x", muted, align=LEFT))
        heads += [TextCell(name, muted) for name in ("ysrc" if experiment.balanced else "ysr")]
        heads.append(TextCell(f"{rate}{term}", muted, align=CENTRE, span=len(update.before)))
        rows = [TextRow(heads)]
        for index in shown[np.lexsort((shown, -sizes[shown]))]:
            cells = [TextCell(str(update.batch[index] + 1), align=LEFT)]
            if not self.compact:
                cells.append(TextCell(vector(map(self._given, update.rows[index])), align=LEFT))
            cells += [
                TextCell(signed(update.labels[index])),
                TextCell(figure(update.scores[index])),
                TextCell(figure(update.errors[index]), colour),
            ]
            if experiment.balanced:
                cells.append(TextCell(self._given(update.importances[index])))
            cells += [TextCell(figure(part)) for part in update.terms[index]]
            rows.append(TextRow(cells, theme.tint(theme.colours.accent) if selected[index] else ""))
        if count < len(sizes):
            rest = np.delete(update.terms, shown, axis=0)
            rows.append(
                self._sum_row(tr("{count} more points", count=len(rest)), _total(rest), span, muted)
            )
        return [*rows, self._sum_row(f"+ {rate}Σ {term}", _total(update.terms), span, colour)]


class _NetworkRows(_Rows):
    """One point's pass forwards through a hidden layer and back, with a row for each unit.

    The columns line up, so that each new weight stands under the old one.
    """

    @property
    def _model(self) -> HiddenLayer:
        model = self.frame.scene.experiment.model
        assert isinstance(model, HiddenLayer)
        return model

    def _heads(self, title: str, of_u: str, columns: int, *others: str) -> TextRow:
        muted = self.theme.colours.muted
        first = [TextCell(title, "", True, LEFT), TextCell(of_u, muted, align=CENTRE, span=columns)]
        return TextRow([*first, *(TextCell(text, muted) for text in others)])

    def _unit_row(self, unit: int, values: Floats) -> TextRow:
        colour = self.theme.unit_colour(unit)
        title = subscripted("h", unit + 1) if self.compact else tr("unit {number}", number=unit + 1)
        row = self._sum_row(title, values, colour=colour)
        return (
            row._replace(fill=self.theme.tint(colour))
            if unit == self.frame.scene.view.unit
            else row
        )

    def _bias_row(self, span: int, weight: float, h: str = "") -> TextRow:
        title = TextCell(tr("bias"), align=LEFT, span=span)
        return TextRow([title, TextCell(h), TextCell(self._figure(weight))])

    def _weights(self, title: str, w: Floats) -> list[TextRow]:
        v, U = self._model.layers(w)
        bias = self._sum_row(tr("bias"), v[:1], span=1 + U.shape[1])
        units = (self._unit_row(*each) for each in enumerate(np.column_stack([U, v[1:]])))
        return [self._heads(title, "u", U.shape[1], "v"), bias, *units]

    def _worked(self, experiment: Experiment, update: Update, colour: str) -> list[TextRow]:
        picked = self.frame.scene.view.unit
        units = sorted(range(self._model.units), key=lambda unit: unit != picked)
        units, at = sorted(units[:_MOST_WORKED_UNITS]), int(self._priorities(update).argmax())
        x, width = update.rows[at], len(update.rows[at]) + 4
        rows = [
            self._point_row(update, at),
            *self._forwards(experiment, update.before, x, units),
            self._score_row(update, at, "s = v·h", colour, width),
            *self._back(experiment, update, at, units),
        ]
        if experiment.decay:
            rows.append(self._decayed(experiment, update, width))
        if experiment.standardise:
            rows.append(self._standardising(experiment, update, width))
        return rows

    def _forwards(
        self, experiment: Experiment, w: Floats, x: Floats, units: list[int]
    ) -> list[TextRow]:
        v, U = self._model.layers(w)
        z = denoise(self._model.sums(x[np.newaxis], w)[0], NOISE * (np.abs(U) @ np.abs(x)))
        h = ACTIVATIONS[experiment.activation].function(z)
        table = np.column_stack([U, z, h, v[1:]])
        heads = ("z = u·x", "h = " + activation_of(experiment, "z"), "v")
        rows = [
            self._heads(tr("Forwards"), "u", len(x), *heads),
            self._bias_row(len(x) + 2, v[0], "1"),
            *(self._unit_row(unit, table[unit]) for unit in units),
        ]
        if len(rest := np.delete(v[1:] * h, units)):
            text = tr("The other units add {sum} to s.", sum=self._figure(rest.sum()))
            rows.append(note(text, self.theme.colours.muted, len(x) + 4))
        return rows

    def _back(
        self, experiment: Experiment, update: Update, at: int, units: list[int]
    ) -> list[TextRow]:
        """End with the new weights if this point alone decides them, and else with its terms."""
        x, r = update.rows[at], "c·r" if experiment.balanced else "r"
        h = self._model.hidden(x[np.newaxis], update.before)[0]
        slopes = ACTIVATIONS[experiment.activation].slope(h)
        old_v, _ = self._model.layers(update.before)
        deltas = update.importances[at] * update.errors[at] * old_v[1:] * slopes
        rate, said = "η·" if update.working.times_rate else "", ""
        if len(update.batch) > 1 or not rate:
            result, of_u, of_v = update.terms[at], f"{rate}δ·x", f"{rate}{r}·h"
            said = tr("This is one point’s part of the update.")
        elif experiment.problem.regularised:
            result, of_u, of_v = update.after, "u + η·(δ·x − λ·u)", f"v + η·({r}·h − λ·v)"
            said = tr("λ leaves the biases alone.")
        else:
            result, of_u, of_v = update.after, "u + η·δ·x", f"v + η·{r}·h"
        v, U = self._model.layers(result)
        table = np.column_stack([U, deltas, slopes, v[1:]])
        slope = _SLOPES.get(experiment.activation, "a′(z)")
        return [
            self._heads(tr("Backwards"), of_u, len(x), f"δ = {r}·v·a′", slope, of_v),
            self._bias_row(len(x) + 2, v[0]),
            *(self._unit_row(unit, table[unit]) for unit in units),
            *([note(said, self.theme.colours.muted, len(x) + 4)] if said else []),
        ]


def _total(terms: Floats) -> Floats:
    """Add the terms up, so that those that cancel give 0, as they would on paper."""
    return denoise(terms.sum(axis=0), NOISE * np.abs(terms).sum(axis=0))


class ArithmeticPage(Page):
    view: TextTable

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = TextTable(str(ARITHMETIC.title))
        self.skip = Button(
            tr("Skip idle"),
            lambda: intents.view(skip_idle=not self.skip.isChecked()),
            "small",
            tr("Skip the updates that change nothing"),
        )
        self.buttons = [self.skip]
        steps = (("↑", -1, tr("One update back")), ("↓", 1, tr("One update forward")))
        for arrow, way, name in steps:
            self.buttons.append(Button(arrow, partial(intents.stepped.emit, way), "small", name))
            self.buttons[-1].setAccessibleName(name)

    def draw(self, frame: Frame, card: Card) -> Remark:
        """Drop digits and columns before the type gets too small for the back row."""
        theme, experiment = self.view.theme, frame.scene.experiment
        height = card.height() - theme.px(66 if theme.presenting else 108)
        room = int(height / (theme.small * LINE * 1.1))
        extra = 0 if experiment.standardise else extra_digits(experiment.data)
        kind = _NetworkRows if experiment.hidden else _Rows
        for digits, compact in ((5, False), (4, False), (3, False), (4, True), (3, True)):
            rows = kind(frame, theme, room, digits + extra, compact).rows()
            needed = sum(column_widths(rows, theme.smallest + 1)) if rows else 0
            if needed <= card.width() - 2 * theme.padding:
                break
        self.view.show_rows(rows)
        self.skip.mark(frame.scene.view.skip_idle)
        return Remark(_about_update(frame))

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        run = scene.experiment
        if run.hidden:
            return room
        # Each remembered vector takes three more lines.
        more = 3 * len(run.algorithm.memory) + run.standardise + bool(run.decay)
        if run.points_per_update == 1:
            return min((0.58 + 0.03 * more) * room, theme.px(110) + (6 + more) * theme.body * 1.55)
        return (0.58 + 0.03 * more) * room
