"""Data with one feature, from the data set to the verdict."""

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_none_held, with_share_held
from losslab.core.scenes.view import bounds_around

HOURS = built_in("hours")


def test_a_point_is_drawn_at_its_feature_and_its_label():
    assert HOURS.points.shape == (20, 1)
    assert HOURS.places[[0, -1]].tolist() == [[0.5, -1], [9, 1]]
    assert tuple(bounds_around(HOURS)) == pytest.approx((-0.52, 10.02, -1.6, 1.6))


def test_placing_and_dragging_ignore_the_height():
    edited = HOURS.added((30, -0.4), 1).moved(0, (2.5, 0.9)).removed(1).flipped(1)
    assert edited.places[[0, 1, -1]].tolist() == [[2.5, -1], [1.4, 1], [30, 1]]
    assert HOURS.with_new_class((12, 0.3)).places[[0, -2, -1], 1].tolist() == [0, 1, 2]


def test_held_out_points_have_one_feature_too():
    split = with_share_held(HOURS, 0.25, 0)
    assert (split.held_out.points.shape, with_none_held(split)) == ((5, 1), HOURS)
    assert np.array_equal(split.held_out.places[:, 1], split.held_out.labels)
    assert split.moved(15, (3.3, 7)).held_out.points[0].tolist() == [3.3]
