"""Data with one feature, from the data set to the verdict."""

from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_none_held, with_share_held
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import finish, train
from losslab.core.scenes.view import bounds_around
from losslab.core.tables import read_table

from .test_tables_text import FILES, load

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


def trained(data, **settings):
    """Return the weights in the data's units, and the threshold."""
    experiment = replace(set_up(data), **settings)
    w = experiment.design.in_data_units(finish(train(experiment)).weights[-1])
    return w, -w[0] / w[1]


def test_a_far_point_drags_the_threshold_of_least_squares_and_not_the_logistic_one():
    near = load(read_table(FILES / "study_hours.csv"))[0]
    far = near.added((30, 1), 1)
    exact = {"algorithm": ALGORITHMS["pinv"]}
    logistic = {"cost": COSTS["sigmoid-01"], "standardise": True, "rate": 0.5, "epochs": 3000}
    assert trained(near, **exact)[0] == pytest.approx([-1.3125, 0.2883], abs=5e-5)
    assert trained(near, **logistic)[0] == pytest.approx([-5.3008, 1.2730], abs=5e-5)
    thresholds = [trained(data, **how)[1] for how in (exact, logistic) for data in (near, far)]
    assert thresholds == pytest.approx([4.552, 2.528, 4.164, 4.164], abs=5e-4)


@pytest.mark.parametrize("cost", ["widrow-hoff", "hinge", "logistic", "sigmoid-01"])
def test_the_built_in_hours_end_where_scikit_learn_does_with_no_setting_touched(cost):
    ours = trained(HOURS, cost=COSTS[cost])[1]
    theirs = trained(HOURS, cost=COSTS[cost], algorithm=ALGORITHMS["sklearn"])[1]
    assert ours == pytest.approx(theirs, abs=0.1)
