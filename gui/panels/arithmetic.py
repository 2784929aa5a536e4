"""The update at the cursor, laid out so that a pencil can follow it."""

import math

import numpy as np

from core.arrays import Floats
from core.frame import Frame, Trace, Update
from core.language import number, signed, tr, vector
from core.stability import NOISE, denoise
from gui.controls.text import CENTRE, LEFT
from gui.panels.table import Cell, TableRow, note
from gui.theme import Theme


def _figure(value: float) -> str:
    """Four decimals, as on paper, but never fewer than two digits or more than five."""
    digits = 5 + math.floor(math.log10(abs(value))) if 0 < abs(value) < 1 else 5
    return number(float(value), max(2, digits))


def _sum_row(
    title: str, values: Floats, span: int, colour: str = "", bold: bool = False, fill: str = ""
) -> TableRow:
    cells = [Cell(_figure(value), colour, bold, room_for="−0.00") for value in values]
    return TableRow([Cell(title, colour, bold, LEFT, span), *cells], fill)


def about_update(frame: Frame) -> str:
    trace = frame.chosen
    if trace is None or trace.update is None:
        return ""
    if trace.update.on_a_kink:
        return tr("A score is on the kink: the computer’s rounding chose r.")
    count = trace.experiment.updates_per_epoch
    return tr(
        "Epoch {epoch}, update {number} of {count}",
        epoch=trace.update.epoch,
        number=trace.update.number,
        count=count,
    )


def arithmetic_rows(frame: Frame, theme: Theme, room: int) -> list[TableRow]:
    """`room` is how many rows fit."""
    trace, muted = frame.chosen, theme.colours.muted
    if trace is None:
        return []
    if trace.experiment.jumps:
        return [
            note(tr("No updates: one formula gives the answer."), muted, len(trace.weights) + 1),
            _sum_row("w", trace.weights, 1),
        ]
    if trace.update is None and any(trace.cursor):
        return [note(tr("Working…"), muted, 1)]
    if trace.update is None:
        hint = (
            tr("No update has been made yet.")
            if theme.presenting
            else tr("Press ↓ to make the first update.")
        )
        return [
            _sum_row(tr("start w"), trace.weights, 1),
            note(hint, muted, len(trace.weights) + 1),
        ]
    update, colour = trace.update, theme.cost_colour(trace.experiment.cost)
    single = len(update.batch) == 1
    span, l2 = (1 if single else 5), trace.experiment.l2 > 0
    middle = (
        _one_point(trace, update, theme) if single else _batch(frame, update, theme, room - 3 - l2)
    )
    return [
        _sum_row(tr("old w"), update.before, span),
        *middle,
        *([_sum_row("− η·b·λ·w", update.decay, span, colour)] if l2 else []),
        _sum_row(tr("new w"), update.after, span, bold=True, fill=theme.colours.shade),
    ]


def _one_point(trace: Trace, update: Update, theme: Theme) -> list[TableRow]:
    colour, width = theme.cost_colour(trace.experiment.cost), len(update.before) + 1
    y, s, r = signed(update.labels[0]), _figure(update.scores[0]), _figure(update.errors[0])
    score = f"y = {y}      s = w·x = {s}      r = {r}"
    return [
        _sum_row(
            tr("x of point {number}", number=int(update.batch[0]) + 1),
            update.rows[0],
            1,
            theme.colours.accent,
        ),
        TableRow([Cell(score, colour, True, CENTRE, width)], theme.tint(colour)),
        _sum_row("+ η·r·x", update.terms[0], 1, colour),
    ]


def _batch(frame: Frame, update: Update, theme: Theme, room: int) -> list[TableRow]:
    muted, colour = theme.colours.muted, theme.cost_colour(frame.scene.experiment.cost)
    selected = update.batch == frame.scene.view.selected
    sizes = np.where(selected, np.inf, np.abs(update.terms).sum(axis=1))
    count = len(sizes) if len(sizes) <= max(2, room - 1) else max(1, room - 2)
    shown = np.argpartition(-sizes, count - 1)[:count]
    shown = shown[np.lexsort((shown, -sizes[shown]))]
    heads = [
        Cell("#", muted, align=LEFT),
        Cell("x", muted, align=CENTRE),
        *(Cell(name, muted) for name in "ysr"),
    ]
    rows = [TableRow([*heads, Cell("η·r·x", muted, align=CENTRE, span=len(update.before))])]
    for index in shown:
        cells = [
            Cell(str(update.batch[index] + 1), align=LEFT),
            Cell(vector(map(_figure, update.rows[index])), align=CENTRE),
            Cell(signed(update.labels[index])),
            Cell(_figure(update.scores[index])),
            Cell(_figure(update.errors[index]), colour),
            *(Cell(_figure(term)) for term in update.terms[index]),
        ]
        rows.append(TableRow(cells, theme.tint(theme.colours.accent) if selected[index] else ""))
    if count < len(sizes):
        rest = np.delete(update.terms, shown, axis=0)
        rows.append(_sum_row(tr("the other {count}", count=len(rest)), _total(rest), 5, muted))
    return [*rows, _sum_row("+ η·Σ r·x", _total(update.terms), 5, colour)]


def _total(terms: Floats) -> Floats:
    """Terms that cancel give 0, as they would on paper."""
    return denoise(terms.sum(axis=0), NOISE * np.abs(terms).sum(axis=0))
