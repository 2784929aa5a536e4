"""The hidden layer's mathematics, against scikit-learn, finite differences and plain loops."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from losslab.core import (
    SGD,
    HiddenLayer,
    LogLikelihood,
    Momentum,
    NeuralNetwork,
    PseudoInverse,
    SigmoidZeroOne,
    WidrowHoff,
    include_bias,
)
from losslab.core.algorithms import Problem
from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.files.script import script_for
from losslab.core.formula.cost import typed_cost
from losslab.core.i18n.language import InputError
from losslab.core.models import ACTIVATIONS
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS, FOUR_COSTS
from losslab.core.runs.defaults import USUAL_UNITS, set_up
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.replay import replay, work_out
from losslab.core.runs.run import finish, train
from losslab.core.scenes import comparing, edits
from losslab.core.scenes.scene import scene_of
from losslab.core.verdicts.judging import judge_training


def network(data, cost, hidden, algorithm="batch", **settings):
    return Experiment(built_in(data), ALGORITHMS[algorithm], COSTS[cost], hidden, **settings)


def trained(*arguments, **settings):
    return finish(train(network(*arguments, **settings)))


@pytest.mark.parametrize(
    ("arguments", "settings", "weights", "wrong"),
    [
        (
            ("xor", "logistic", 2),
            {},
            [3.8982, 4.7352, 4.7688, -2.1097, -2.9751, -2.5846, -3.0180, 2.8798, 2.7528],
            0,
        ),
        (
            ("xor", "logistic", 2),
            {"l2": 0.01},
            [2.2857, 2.2919, 2.3689, -1.2715, -1.3810, -1.2533, -1.7519, 1.4750, 1.4107],
            1,
        ),
        (("xor", "logistic", 2), {"activation": "sigmoid"}, [3.0244, 7.7102, -7.1537, -4.3686], 0),
        (("xor", "logistic", 3), {"activation": "relu"}, [3.2874, 2.5720, -3.0314, -2.8438], 0),
        (("xor", "widrow-hoff", 4, "pinv"), {}, [-1.0190, -9.3904, 5.2259, 7.5896, 2.0152], 5),
        (("moons", "sigmoid-01", 3), {}, [0.1013, 4.3448, 3.8707, -3.6156], 1),
    ],
)
def test_the_reference_runs(arguments, settings, weights, wrong):
    run = trained(*arguments, **settings)
    assert run.weights[-1, : len(weights)] == pytest.approx(weights, abs=5e-5)
    assert run.mistakes[-1] == wrong


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_it_trains_as_scikit_learns_network_does(activation):
    random = np.random.RandomState(1)
    X, y, start = random.normal(size=(30, 5)), random.choice([-1, 1], 30), random.normal(size=22)
    name = "logistic" if activation == "sigmoid" else activation
    theirs = MLPClassifier(
        (3,), name, solver="sgd", alpha=0, momentum=0, batch_size=30, learning_rate_init=30 * 0.01
    )
    theirs.partial_fit(X, y, classes=[-1, 1])
    U = start[4:].reshape(3, 6)
    theirs.coefs_[0][:], theirs.intercepts_[0][:] = U[:, 1:].T, U[:, 0]
    theirs.coefs_[1][:, 0], theirs.intercepts_[1][:] = start[1:4], start[0]
    for _ in range(20):
        theirs.partial_fit(X, y)
    sgd = SGD(0.01, 20, SigmoidZeroOne, initial_weights=start, model=HiddenLayer(3, activation))
    ours = NeuralNetwork(sgd).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-12)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("cost", COSTS.values(), ids=COSTS)
def test_the_pull_is_the_costs_slope_by_finite_differences(activation, cost):
    random = np.random.RandomState(0)
    X, y = include_bias(random.normal(size=(9, 3))), np.array([1.0] * 3 + [-1.0] * 6)
    problem = Problem(X, y, cost, 0.1, True, HiddenLayer(3, activation))
    w = random.normal(size=16)

    def total(rows):
        return problem.mean_penalty(X, y, rows) + problem.regularisation(rows)

    slope = (total(w + 1e-6 * np.eye(16)) - total(w - 1e-6 * np.eye(16))) / 2e-6
    assert problem.pull(X, y, w) == pytest.approx(-len(y) * cost.k * slope, abs=1e-6)


def test_one_update_by_pencil():
    start = [0, 1, -1, 0, 1, 1, -1, 1, 1]
    sgd = SGD(0.05, 1, initial_weights=start, model=HiddenLayer(2, "relu"))
    expected = [-0.1, 0.8, -1.1, -0.1, 0.9, 0.9, -0.9, 1.1, 1.1]
    assert sgd.get_w([[1, 1, 1]], [-1]) == pytest.approx(expected)


def test_the_worked_terms_add_up_to_the_update():
    experiment = network("xor", "logistic", 3, "minibatch", l2=0.1, balanced=True)
    replayed = finish(replay(experiment, 0, tuple(experiment.initial_weights)))
    update = work_out(experiment, 0, 2, replayed)
    assert update.before + update.terms.sum(axis=0) + update.shrinkage == pytest.approx(
        update.after
    )


def test_a_course_style_cost_trains_it_unchanged():
    class Logistic:
        @staticmethod
        def get_gradient(X, y, y_pred):
            return X.T @ (y - np.tanh(y_pred))

    data = built_in("xor")
    theirs, ours = (
        Momentum(max_iter=5, cost_function=cost, model=HiddenLayer(2)).get_w(
            include_bias(data.points), data.labels
        )
        for cost in (Logistic, LogLikelihood)
    )
    assert theirs == pytest.approx(ours)


def test_several_classes_each_get_a_network():
    data = built_in("iris-all")
    fitted = NeuralNetwork(PseudoInverse(model=HiddenLayer(12))).fit(data.points, data.labels)
    assert fitted.w_.shape == (13 + 12 * 3, 3)
    assert fitted.score(data.points, data.labels) > 0.95
    assert not hasattr(fitted, "coef_")


def test_an_auto_rate_is_lowered_where_a_network_diverges(caplog):
    data = built_in("moons")
    with warnings.catch_warnings(action="error"):
        sgd = SGD(cost_function=WidrowHoff, model=HiddenLayer(8))
        fitted = NeuralNetwork(sgd).fit(data.points, data.labels)
    assert fitted.learning_rate_ < 0.01
    assert "diverges" in caplog.text


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: HiddenLayer(0), "units must be a whole number of at least 1"),
        (lambda: HiddenLayer(2, "swish"), "activation must be one of tanh, relu"),
        (lambda: network("xor", "hinge", 9), "Hidden units must be between 1 and 8"),
        (lambda: network("xor", "hinge", 2, activation="swish"), "“swish” is not one of"),
        (lambda: network("xor", "hinge", 2, start=(0.0,) * 3), "The start needs 9 weights"),
        (lambda: network("xor", "hinge", 2, "sklearn"), "cannot train a hidden layer"),
        (lambda: network("xor", "hinge", 2, bias=False), "always has its biases"),
    ],
)
def test_a_bad_model_is_refused_in_one_sentence(make, words):
    with pytest.raises((ValueError, InputError), match=words):
        make()


@pytest.mark.parametrize("data", ["xor", "circles", "moons"])
@pytest.mark.parametrize("cost", FOUR_COSTS, ids=lambda cost: cost.name)
def test_choosing_it_solves_the_curved_data_with_nothing_else_touched(data, cost):
    neuron = scene_of(replace(set_up(built_in(data)), cost=cost))
    model_last = edits.with_model(neuron, USUAL_UNITS)
    square = edits.with_model(edits.with_new_data(neuron, built_in("unit-square")), USUAL_UNITS)
    assert edits.with_new_data(square, built_in(data)).experiment == model_last.experiment
    assert finish(train(model_last.experiment)).mistakes[-1] == 0
    assert "The rate is now 0.003" in str(edits.side_effect(neuron, model_last))
    assert edits.with_model(model_last, None).experiment == neuron.experiment


def test_units_and_seeds_are_swept_and_a_neuron_is_kept_beside():
    neuron = scene_of(set_up(built_in("xor")))
    both = edits.with_model(edits.keeping(neuron), 2)
    assert [name.split(" · ")[-2:] for name in both.names][1] == ["2 units", "η = 0.003"]
    assert comparing.sweeping(both, "hidden").swept_values == [*range(1, 9)]
    seeds = comparing.sweeping(both, "seed")
    assert len({tuple(run.initial_weights) for run in seeds.experiments}) == 20
    assert seeds.experiment.algorithm == both.experiment.algorithm
    assert not edits.with_model(comparing.sweeping(both, "hidden"), None).swept


@pytest.mark.parametrize(
    ("data", "algorithm", "settings"),
    [
        ("xor", "batch", {}),
        ("xor", "momentum", {"activation": "relu", "l2": 0.01, "batch_size": 16, "decay": 0.1}),
        ("rare", "single", {"activation": "sigmoid", "balanced": True}),
        ("hours", "batch", {"activation": "identity", "standardise": True, "extras": ("x1^2",)}),
        ("iris-all", "pinv", {"l2": 0.1, "balanced": True}),
        ("moons", "minibatch", {"cost": typed_cost("exp(-m)"), "start": (0.1,) * 13}),
    ],
)
def test_the_script_prints_the_runs_weights(data, algorithm, settings, capsys):
    held = with_share_held(built_in(data), 0.2, 0)
    experiment = Experiment(held, ALGORITHMS[algorithm], hidden=3, rate=0.001, epochs=3, **settings)
    run = finish((train_classes if held.many_classes else train)(experiment))
    exec(script_for(run), {})
    printed = capsys.readouterr()
    weights = [each.weights[-1] for each in run.runs] if held.many_classes else run.weights[-1]
    assert np.array(eval(printed.out)) == pytest.approx(np.array(weights), abs=1e-9)
    accuracy = 1 - run.held_mistakes[-1] / held.held_count
    assert float(printed.err.split()[-1]) == pytest.approx(accuracy)


DEAD = (0.1, 0.5, -0.5, -9.0, 0.1, 0.1, 0.3, 1.0, -1.0)


@pytest.mark.parametrize(
    ("arguments", "settings", "wrong", "title", "words", "fix"),
    [
        (("xor", "logistic", 2), {}, 0, "Descending", "still on its way down", None),
        (("xor", "logistic", 2), {"start": (0.0,) * 9}, 50, "Zero start", "start of 0", "random"),
        (("xor", "logistic", 2), {"start": (0.5,) * 9}, 25, "Twin units", "1 and 2", "random"),
        (("xor", "hinge", 2), {}, 25, "Stuck", "another start", "seed 1"),
        (
            ("xor", "logistic", 4),
            {"activation": "identity", "rate": 0.003},
            48,
            "Still a line",
            "straight line",
            "tanh",
        ),
        (
            ("xor", "logistic", 2),
            {"activation": "relu", "start": DEAD},
            None,
            "Dead units",
            "1 of 2",
            "Use",
        ),
        (("circles", "logistic", 2), {}, 16, "Too few units", "more units do", "3 units"),
        (("circles", "widrow-hoff", 4), {}, 35, "Cycling", "too high", "rate 0.003"),
        (("moons", "widrow-hoff", 8), {}, None, "Diverged", "too high", "rate"),
        (("circles", "sigmoid-mismatch", 4), {}, 50, "Growing", "never reach", "tanh"),
        (("moons", "widrow-hoff", 2, "pinv"), {}, 12, "Too few units", "as drawn", "units"),
    ],
)
def test_the_verdict_explains_the_run_and_its_fix_works(
    arguments, settings, wrong, title, words, fix
):
    run = trained(*arguments, **settings)
    verdict = finish(judge_training(run, tested=True))
    assert wrong in (None, run.mistakes[-1])
    assert (str(verdict.title), run.experiment.rate_limit) == (title, None)
    assert words in str(verdict.cause)
    assert not {"minimum", "limit"} & set(str(verdict.cause).replace(",", "").split())
    if fix is None:
        assert not verdict.fixes
    else:
        assert fix in str(verdict.fixes[0].title)
        assert finish(train(verdict.fixes[0].experiment)).mistakes[-1] <= run.mistakes[-1] / 2
