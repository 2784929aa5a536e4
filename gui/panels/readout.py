"""Above the plane: the count of mistakes, and the figures of a point or a spot."""

import re
from functools import partial

import numpy as np

from losslab.core.i18n.language import number, percent, signed, tr, vector, whole
from losslab.core.runs.observation import NEITHER
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import stacks_of
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.gui.panels.names import class_name, extra_digits, subscripted
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import LEFT, RIGHT, Size, Text, elided
from losslab.gui.widgets.theme import text_width

LEAST_PROBABILITY = 0.001  # that is given in figures


def spot_of(scene: Scene) -> Floats | None:
    """Return the selected point, or else the pinned spot."""
    view = scene.view
    if view.selected is not None:
        return np.asarray(scene.experiment.data.points[view.selected])
    return None if view.probe is None else np.array(view.probe)


def describe_point(trace: Trace, row: int) -> str:
    data = trace.experiment.data
    if not trace.has_weights:
        name = class_name(data, int(data.classes[row]))
        point = tr("Point {number}:  y = {label}", number=row + 1, label=name)
        return f"{point}   → {class_name(data, int(trace.called[row]))}"
    standing = trace.standing(np.array([row]))
    values = (standing.scores, standing.margins, standing.penalties, standing.errors)
    s, m, penalty, r = (number(float(value[0]), 4) for value in values)
    stacked = int(stacks_of(data).sizes[row])
    point = tr("Point {number}:  y = {label}", number=row + 1, label=signed(standing.labels[0]))
    if stacked > 1:
        point += f"  (×{whole(stacked)})"
    charge = tr("penalty {penalty}   r = {r}", penalty=penalty, r=r)
    if trace.experiment.balanced:
        charge += f"   c = {number(float(standing.importances[0]), 4)}"
    return _unbroken(f"{point}   s = {s}   m = {m}   {charge}")


def _unbroken(text: str) -> str:
    """Make lone spaces non-breaking, so that a line wraps only between one figure and the next."""
    return re.sub(r"(?<! ) (?! )", "\N{NO-BREAK SPACE}", text)


def _equal_to(probability: float) -> str:
    """Write a probability, which is never 0 or 1 even where a float rounds it to that."""
    if probability < LEAST_PROBABILITY:
        return f"< {percent(LEAST_PROBABILITY)}"
    if probability > 1 - LEAST_PROBABILITY:
        return f"> {percent(1 - LEAST_PROBABILITY)}"
    return f"= {percent(probability)}"


def describe_spot(trace: Trace, spot: Floats, unit: int | None = None) -> str:
    data, design = trace.experiment.data, trace.experiment.design
    rows = design.rows(spot[np.newaxis])
    called = int(trace.call(rows)[0])
    scores = [
        number(float(design.scores(each.weights, rows)[0])) for each in trace.classes or [trace]
    ]
    name = class_name(data, called) if called != NEITHER else "—"
    figures = [number(x, 4 + extra_digits(data)) for x in spot.tolist()]
    said = [
        vector(figures) if data.feature_count == 2 else f"x = {figures[0]}",
        f"s = {scores[0]}   → {name}"
        if not trace.classes
        else tr("highest score: {name}, s = {score}", name=name, score=scores[called]),
    ]
    if not trace.has_weights:
        return f"{said[0]}   → {name}"
    if unit is not None:
        output = float(design.model.features(rows, trace.weights)[0, 1 + unit])
        said.insert(1, f"{subscripted('h', unit + 1)} = {number(output)}")
    of = called if trace.classes else 1
    if (probability := trace.probability(rows[0], of)) is not None:
        symbol = tr("normalised P") if trace.classes else f"P({class_name(data, 1)})"
        shifted = f" ({tr('shifted by balancing')})" if trace.experiment.balanced else ""
        said.append(f"{symbol} {_equal_to(probability)}{shifted}")
    return "   ".join(said)


def _count(wrong: int, total: int, brief: bool) -> str:
    if brief:
        return tr("{count} wrong", count=wrong)
    return tr("{count} of {total} wrong", count=wrong, total=total)


class Tally(Strip):
    def __init__(self) -> None:
        self.title = Text(tr("Decision boundary"), bold=True, hug=True)
        self.accuracy = Text(colour="muted", align=RIGHT)
        self.count = Text(size="key", bold=True, align=RIGHT)
        self.held_label = Text(tr("held out"), "small", "muted", align=RIGHT, hug=True)
        self.held_count = Text(size="large", bold=True, align=RIGHT)
        parts = (self.title, self.accuracy, 1, self.count, self.held_label, self.held_count)
        super().__init__(*parts, spacing=14)

    def _width_for_both(self, points: int, held: int) -> int:
        """Return how wide a card must be to give both counts in full, each beside its label."""
        theme = self.theme
        counts = _count(points, points, brief=False) + _count(held, held, brief=False)
        labels = tr("training") + tr("held out")
        words = text_width(counts, theme.large, True) + text_width(labels, theme.small)
        return words + theme.px(260)  # for the card's edges, and the gaps

    def draw(self, frame: Frame, width: int) -> None:
        scene, theme, data = frame.scene, self.theme, frame.scene.experiment.data
        trace = frame.chosen if scene.view.shows("numbers") else None
        tested = scene.tested and trace is not None
        name = elided(scene.names[scene.chosen], theme.body, width * (0.2 if tested else 0.4))
        size_name: Size = "large" if tested and width < theme.px(1200) else "key"
        brief = tested and width < self._width_for_both(len(data), data.held_count)
        for text, wrong, total in (
            (self.count, trace.mistakes if trace else 0, len(data)),
            (self.held_count, trace.held_mistakes if trace else 0, data.held_count),
        ):
            if text.size_name != size_name:
                text.size_name = size_name
                text.updateGeometry()
            wording = partial(_count, total=total, brief=brief)
            text.align = LEFT if tested else RIGHT  # next to the word that names it
            text.reserve(wording(total))
            text.show_text(wording(wrong) if trace else "")
        self.count.setVisible(scene.view.shows("numbers"))
        for text in (self.held_label, self.held_count):
            text.setVisible(tested)

        def beside_count(share: str) -> str:
            if tested:
                named = scene.several and width > theme.px(1000)
                return f"{name}: {tr('training')}" if named else tr("training")
            return f"{name}: {share}" if scene.several else tr("{share} correct", share=share)

        self.accuracy.size_name = "small" if tested else "body"
        self.accuracy.show_text(
            beside_count(percent(trace.accuracy)) if trace else "",
            theme.line_colour(scene.colour) if scene.several else "muted",
        )
        counts = (self.count, self.held_label, self.held_count) if tested else (self.count,)
        room = width - theme.px(50) - sum(text.sizeHint().width() + theme.px(14) for text in counts)
        room -= text_width(beside_count("100%"), theme.small if tested else theme.body)
        if room < 0 and not tested:
            self.accuracy.show_text("")  # the count says the same
        self.title.setVisible(trace is None or room >= self.title.sizeHint().width() + theme.px(14))
