"""The penalty plot's curves, each named where the name covers least."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from losslab.core.i18n.language import signed, tr
from losslab.core.runs.cost_list import FOUR_COSTS, Cost
from losslab.core.scenes.naming import cost_title, files_to_name
from losslab.core.scenes.panels import PENALTY
from losslab.core.scenes.scene import Scene
from losslab.core.support.arrays import Floats
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.widgets.theme import Theme, faded

_PROBE = np.linspace(-4, 4, 33)


class Curve(NamedTuple):
    title: str
    cost: Cost | None  # None is the step that charges 1 for a mistake
    label: float  # the class it is drawn for
    error_term: bool
    strong: bool
    dashed: bool = False
    tone: int = 0  # its colour, among the theme's lines

    def colour(self, theme: Theme) -> str:
        return theme.line_colour(self.tone) if self.cost else theme.colours.ink

    def heights(self, across: Floats) -> Floats:
        """Return the error terms at these scores, or the penalties at these margins."""
        if self.cost is None:
            return (across <= 0).astype(float)
        cost, y = self.cost, np.full_like(across, self.label)
        return cost.error_term(y, across) + 0.0 if self.error_term else cost.penalty(y, y * across)


def _differs_by_class(cost: Cost) -> bool:
    if cost.only_measures:  # which differs only for a point exactly on the line
        return False
    ones = np.ones_like(_PROBE)
    return not np.allclose(cost.penalty(ones, _PROBE), cost.penalty(-ones, -_PROBE), equal_nan=True)


def labels_shown(scene: Scene) -> tuple[float, ...]:
    """Return the labels y that get a curve: both, or among several costs the selected point's."""
    view = scene.view
    if view.of(PENALTY).error_terms and len(set(scene.costs)) > 1 and view.selected is not None:
        return (float(scene.experiment.design.y[view.selected]),)
    return 1.0, -1.0


def curves_for(scene: Scene) -> tuple[Curve, ...]:
    """Return the curves to draw, with the chosen cost's last, so that they lie on top."""
    view, chosen, alone = scene.view, scene.experiment.cost, len(set(scene.costs)) == 1
    error_terms, curves = view.of(PENALTY).error_terms, []
    costs = scene.costs if error_terms else (*FOUR_COSTS, *scene.costs)
    if view.of(PENALTY).counting and not error_terms:
        curves.append(Curve(tr("0-1 loss"), None, 1.0, False, False, dashed=True))
    for cost in (*dict.fromkeys(cost for cost in costs if cost != chosen), chosen):
        if not cost.ready:
            continue
        title, strong = cost_title(cost) + files_to_name(costs).get(cost, ""), cost == chosen
        if error_terms or _differs_by_class(cost):
            for label in labels_shown(scene):
                text = f"y = {signed(label)}"
                if not (error_terms and alone):
                    text = f"{title}, {text}"
                curves.append(Curve(text, cost, label, error_terms, strong))
        else:
            curves.append(Curve(title, cost, 1.0, False, strong))
        if cost.formula and strong and not error_terms:
            curves.insert(0, Curve(tr("its r, for y = +1"), cost, 1.0, True, False, True))
    return tuple(
        each._replace(tone=scene.colour_of(each.cost)) if each.cost else each for each in curves
    )


def draw_curves(canvas: Canvas, curves: tuple[Curve, ...], reserved: list[QRectF]) -> None:
    theme, bounds, area = canvas.theme, canvas.bounds, canvas.area
    across = np.arange(round(bounds.left * 100), round(bounds.right * 100) + 1) / 100
    traced = []
    for curve in curves:
        heights = np.clip(curve.heights(across), bounds.bottom - 1, bounds.top + 1)
        points = np.column_stack([across, heights])
        width = theme.bold_line if curve.strong else theme.line
        canvas.lines([points], curve.colour(theme), width, curve.dashed)
        traced.append(canvas.pixels(points[canvas.shows(points)][::5]))
    ink = np.vstack([np.empty((0, 2)), *traced])
    owners = np.repeat(np.arange(len(curves)), [len(pixels) for pixels in traced])
    # The chosen curve carries the points, which need room on either side of it.
    clearance = np.array([theme.px(12 if curve.strong else 4) for curve in curves], dtype=float)[
        owners
    ]
    taken = np.array(
        [[*box.center().toTuple(), box.width() / 2, box.height() / 2] for box in reserved]
    ).reshape(-1, 4)
    # The chosen curve chooses first, and then the one with least of its own to point at.
    stretches = [
        _distinct(own, ink[owners != index], theme.px(9)) for index, own in enumerate(traced)
    ]
    for curve, own in sorted(
        zip(curves, stretches, strict=True), key=lambda pair: (not pair[0].strong, len(pair[1]))
    ):
        if len(own) and (curve.strong or area.height() > 3.5 * theme.small):
            box = canvas.label_box(curve.title, area.center(), curve.strong)
            half = np.array([box.width() - theme.small * 0.4, theme.small * 1.1]) / 2
            centre = _best_place(canvas, half, own, ink, clearance, taken)
            if (
                (np.abs(centre - taken[:, :2]) < half + taken[:, 2:] - theme.px(3))
                .all(axis=1)
                .any()
            ):
                continue  # there is no room left for its name
            taken = np.vstack([taken, [*centre, *(half + theme.px(3))]])
            _lead_to_curve(canvas, centre, half, own, curve.colour(theme))
            canvas.label(
                curve.title, QPointF(*centre), curve.colour(theme), curve.strong, plate=False
            )


def _gaps(centres: Floats, half: float, ink: Floats) -> Floats:
    """Return the gaps, along one axis, from a box at each centre to each spot of ink."""
    gaps: Floats = np.maximum(np.abs(centres[:, np.newaxis] - ink) - half, 0)
    return gaps


def _distinct(own: Floats, others: Floats, apart: float) -> Floats:
    """Return the stretches of a curve that no other shares, or all of it if there are none."""
    squares = _gaps(own[:, 0], 0, others[:, 0]) ** 2 + _gaps(own[:, 1], 0, others[:, 1]) ** 2
    alone = squares.min(axis=1, initial=np.inf) > apart**2
    return own[alone] if alone.any() else own


def _lead_to_curve(canvas: Canvas, centre: Floats, half: Floats, own: Floats, colour: str) -> None:
    """Join a name to its curve where there was no room right beside it."""
    theme, gaps = canvas.theme, np.hypot(*np.maximum(np.abs(own - centre) - half, 0).T)
    if gaps.min() > theme.small * 0.8:
        end = own[gaps.argmin()]
        ends = (np.clip(end, centre - half, centre + half), end)
        leader = [canvas.point(QPointF(*pixel)) for pixel in ends]
        canvas.lines([leader], faded(colour, 0.55), theme.hairline)


def _best_place(
    canvas: Canvas, half: Floats, own: Floats, ink: Floats, clearance: Floats, taken: Floats
) -> Floats:
    """Search a grid for the spot beside `own` that is clear of every curve and of other names."""
    area, inset, size = canvas.area, canvas.theme.px(6), canvas.theme.small
    across = np.linspace(area.left() + half[0] + inset, area.right() - half[0] - inset, 36)
    down = np.linspace(area.top() + half[1] + inset, area.bottom() - half[1] - inset, 20)
    spots = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
    # A box meets a spot when both its column and its row do, which one product counts.
    in_column = _gaps(across, half[0], ink[:, 0]) <= clearance
    crossings = ((_gaps(down, half[1], ink[:, 1]) <= clearance) @ in_column.T.astype(float)).ravel()
    squares = (
        _gaps(down, half[1], own[::2, 1])[:, np.newaxis] ** 2
        + _gaps(across, half[0], own[::2, 0]) ** 2
    )
    on_the_axis = np.abs(spots[:, 1] - canvas.pixel(0, 0).y()) < half[1]
    # Points whose penalty is off the scale wait along the top left edge.
    in_the_queue = (spots[:, 1] - half[1] < area.top() + size * 1.3) & (
        spots[:, 0] - half[0] < canvas.pixel(-1, 0).x()
    )
    on_a_name = (np.abs(spots[:, np.newaxis] - taken[:, :2]) < half + taken[:, 2:]).all(axis=2)
    badness = 1e4 * on_a_name.any(axis=1) + size * (
        4 * (crossings > 0) + 0.3 * crossings + on_the_axis + 2 * in_the_queue
    )
    best: Floats = spots[(badness + np.sqrt(squares.min(axis=2)).ravel()).argmin()]
    return best
