"""Names for learning curves that end together, placed where each curve stands alone."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from losslab.core.support.arrays import Floats
from losslab.gui.plotting.canvas import Canvas

_STEP = 4  # pixels between the spots at which a curve is looked at
_MOST_SPOTS = 400
_CORNERS = np.array([(1, -1), (-1, 1), (1, 1), (-1, -1)])


class NamedPath(NamedTuple):
    points: Floats
    name: str
    colour: int  # among the theme's lines


def _spots_along(path: Floats) -> Floats:
    """Return evenly spaced pixels of a path."""
    lengths = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
    along = np.linspace(0, lengths[-1], min(_MOST_SPOTS, int(lengths[-1] / _STEP) + 2))
    return np.column_stack([np.interp(along, lengths, axis) for axis in path.T])


def _gaps(centres: Floats, half: Floats, ink: Floats) -> Floats:
    """Return the gap from a box at each centre to the nearest ink."""
    across, down = (
        np.maximum(np.abs(centres[:, np.newaxis, axis] - ink[:, axis]) - half[axis], 0)
        for axis in (0, 1)
    )
    return np.asarray(np.sqrt((across**2 + down**2).min(axis=1)))


def _place_apart(own: Floats, others: Floats, name: QRectF, area: QRectF) -> QRectF | None:
    """Return the name's box at a spot beside its own curve that is furthest from the others."""
    half = np.array(name.size().toTuple()) / 2
    centres = (own[::4, np.newaxis] + _CORNERS * (half + _STEP)).reshape(-1, 2)
    inside = np.abs(centres - area.center().toTuple()) < np.array(area.size().toTuple()) / 2 - half
    centres = centres[inside.all(axis=1) & (_gaps(centres, half, own) > _STEP / 2)]
    clearance = _gaps(centres, half, others)
    if clearance.max(initial=0) < half[1]:
        return None
    placed = QRectF(name)
    placed.moveCenter(QPointF(*centres[clearance.argmax()]))
    return placed


def name_merged(canvas: Canvas, curves: list[NamedPath]) -> list[int]:
    """Name the curves that end together, and return the positions of those still unnamed."""
    paths = [_spots_along(canvas.pixels(curve.points)) for curve in curves]
    taken: list[Floats] = []
    unnamed = []
    for index, (curve, own) in enumerate(zip(curves, paths, strict=True)):
        others, box = [path for path in paths if path is not own], None
        if any(math.dist(own[-1], path[-1]) < canvas.theme.line for path in others):
            size = canvas.label_box(curve.name, canvas.area.center())
            box = _place_apart(own, np.vstack([*others, *taken]), size, canvas.area)
        if box is None:
            unnamed.append(index)
            continue
        canvas.label(curve.name, box.center(), canvas.theme.line_colour(curve.colour), plate=False)
        middle = box.center().y()
        taken.append(_spots_along(np.array([(box.left(), middle), (box.right(), middle)])))
    return unnamed
