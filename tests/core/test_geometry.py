import numpy as np
import pytest

from losslab.core.data.features import Design
from losslab.core.scenes.geometry import (
    nearest_distance,
    score_field,
    shifted,
    territory,
    towards_boundary,
    turned,
)
from losslab.core.scenes.view import Bounds

from .support import SQUARE, TWELVE

PLAIN = Design(TWELVE, (), False)
WINDOW = Bounds(-2, 2, -3, 3)


def field(*w, design=PLAIN):
    return score_field(design, np.array(w, dtype=float), WINDOW)


def area(outlines):
    return sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in map(np.transpose, outlines)) / 2


def test_a_vertical_line():
    vertical = field(-1, 2, 0)
    assert sorted(np.vstack(vertical.lines()).tolist()) == [[0.5, -3], [0.5, 3]]
    assert area(vertical.region(0, np.inf)) == pytest.approx(1.5 * 6)
    assert area(vertical.region(-1, 1)) == pytest.approx(1 * 6)
    assert vertical.label_everywhere(False) is None


@pytest.mark.parametrize(("bias", "label"), [(0, -1), (-1, -1), (1, 1)])
def test_no_boundary(bias, label):
    flat = field(bias, 0, 0)
    assert (flat.lines(), flat.label_everywhere(False)) == ([], label)
    assert area(flat.region(0, np.inf)) == (24 if label > 0 else 0)


def test_squared_features_draw_a_circle():
    circle = field(1, 0, 0, -1, -1, design=Design(TWELVE, ("x1^2", "x2^2"), False))
    assert np.hypot(*np.vstack(circle.lines()).T) == pytest.approx(1, abs=0.005)
    assert area(circle.region(-np.inf, 0)) == pytest.approx(24 - np.pi, abs=0.02)


def test_a_standardised_line_is_drawn_in_the_units_of_the_data():
    line = np.vstack(field(-1, 1, 0, design=Design(SQUARE, (), True)).lines())
    assert line[:, 0] == pytest.approx(SQUARE.points[:, 0].mean() + SQUARE.points[:, 0].std())


@pytest.mark.parametrize(
    ("w", "way"),
    [((-50, 1, 0), (1, 0)), ((50, 0, 1), (0, -1)), ((-1e30, -1, 0), (-1, 0)), ((1, 0, 0), (0, 0))],
)
def test_the_arrow_points_at_a_line_outside_the_plot(w, way):
    assert tuple(towards_boundary(PLAIN, np.array(w, dtype=float), WINDOW)) == way


def test_distance_to_the_nearest_point():
    assert nearest_distance(PLAIN, np.array([0.0, 3, 2])) == pytest.approx(3 / 13**0.5)


def test_dragging_shifts_or_turns_the_line():
    w = np.array([0.0, 2, 0])
    assert shifted(PLAIN, w, np.array([1.5, 9])).tolist() == [-3, 2, 0]
    pivot, grabbed = np.array([0.0, 1]), np.array([0.0, 2])
    assert turned(PLAIN, w, pivot, grabbed, np.array([-5.0, 1])) == pytest.approx([-2, 0, 2])
    assert turned(PLAIN, w, pivot, grabbed, pivot) == pytest.approx(w)


@pytest.mark.parametrize("extras", [(), ("x1*x2",)])
def test_classes_that_tie_but_for_rounding_leave_the_plane_to_the_first(extras):
    design = Design(TWELVE, extras, False)
    weights = 1e-16 * np.random.default_rng(0).normal(size=(3, 3 + len(extras)))
    weights[:, 0] -= 1 / 3
    areas = [area(territory(design, weights, own, WINDOW).outlines) for own in range(3)]
    assert areas == [24, 0, 0]
