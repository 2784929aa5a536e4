import numpy as np
import pytest

from losslab.core.data.catalogue import GENERATED, built_in
from losslab.core.data.dataset import Sample
from losslab.core.i18n.language import InputError
from losslab.core.runs.defaults import set_up
from losslab.core.runs.notation import classic_name

from .support import INCOMES, SQUARE, TWELVE, experiment_of, run_of


def test_unit_square_is_twenty_points_split_by_the_diagonal():
    assert SQUARE.points[0] == pytest.approx([0.80500292, 0.80794079])
    assert [y > 0 for y in SQUARE.labels] == [a + b > 1 for a, b in SQUARE.points]
    assert run_of(set_up(SQUARE), epochs=1).mistakes[0] == 18


@pytest.mark.parametrize(
    ("name", "start", "epochs", "standardise"),
    [
        ("unit-square", (2, -2, -1.5), 10_000, False),
        ("twelve", (0, -1, 0.5), 1000, False),
        ("iris", (0.5, -1, -1), 1000, True),
    ],
)
def test_choosing_data_sets_the_run_and_keeps_the_cost(name, start, epochs, standardise):
    previous = experiment_of(INCOMES, "single", "hinge", rate=3, epochs=7).with_extras(("x1^2",))
    data = built_in(name)
    assert set_up(data, previous) == experiment_of(
        data, "single", "hinge", epochs=epochs, start=start, standardise=standardise
    )


@pytest.mark.parametrize("name", GENERATED)
def test_generated_data_is_seeded_and_starts_with_something_to_learn(name):
    data = built_in(name, Sample(60, 0.1, 4))
    assert data.class_sizes.tolist() == ([15] * 4 if name == "four-blobs" else [30, 30])
    assert data == built_in(name, Sample(60, 0.1, 4))
    assert (data.points != built_in(name, Sample(60, 0.1, 5)).points).any()
    run = run_of(set_up(data), epochs=100)
    assert run.mistakes[0] >= data.class_sizes[0] and run.costs[-1] < run.costs[0]


def test_a_table_in_awkward_units_trains_at_once():
    assert run_of(set_up(INCOMES)).mistakes[-1] == 0


def test_the_safe_rate_is_rounded_down():
    assert experiment_of(SQUARE).safe_rate == 0.033  # half of the limit 0.06676
    assert experiment_of(SQUARE, l2=1).safe_rate == 0.02


def test_an_empty_plane_has_no_limit_and_any_rate_is_safe():
    empty = set_up(built_in("empty"))
    assert (empty.rate_limit, empty.safe_rate) == (None, 0.01)


@pytest.mark.parametrize(
    ("algorithm", "cost", "l2", "name"),
    [
        ("single", "perceptron", 0, "Rosenblatt’s perceptron"),
        ("batch", "perceptron", 0, "Vectorised perceptron"),
        ("pinv", "widrow-hoff", 0, "Adaline by pseudo-inverse"),
        ("batch", "widrow-hoff", 0, "Adaline by gradient"),
        ("minibatch", "logistic", 0, "Logistic regression"),
        ("single", "hinge", 0.1, "Linear SVM"),
        ("single", "hinge", 0, "None"),
    ],
)
def test_classic_names(algorithm, cost, l2, name):
    assert str(classic_name(experiment_of(TWELVE, algorithm, cost, l2=l2))) == name


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rate": 0}, "Learning rate"),
        ({"rate": np.nan}, "Learning rate"),
        ({"epochs": 100_001}, "Epochs"),
        ({"beta": 1}, "Momentum β must be between 0 and 0.9999"),
        ({"l2": -1}, "L2"),
        ({"start": (0, 0)}, "3 weights"),
        ({"start": (0, 0, np.inf)}, "start weight"),
        ({"cost": "nothing"}, "not one of"),
        ({"extras": ("x1^2", "x1^2")}, "twice"),
        ({"algorithm": "pinv", "cost": "hinge"}, "Widrow-Hoff only"),
    ],
)
def test_impossible_settings_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        experiment_of(TWELVE, **settings)


def test_a_new_extra_feature_starts_at_zero_and_an_old_one_keeps_its_weight():
    experiment = experiment_of(TWELVE, start=(1, 2, 3, 4), extras=("x2^2",))
    assert experiment.with_extras(("x1*x2", "x2^2")).start == (1, 2, 3, 0, 4)
