"""A decaying rate and balanced classes, against reference values, plain loops and scikit-learn."""

import itertools
import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from losslab import main
from losslab.core import SGD, LogLikelihood, Momentum, NeuralNetwork, PseudoInverse
from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.files import lesson_file
from losslab.core.runs.notation import constants_of, rule_of
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of

from .support import (
    ERROR_TERMS,
    SQUARE,
    START,
    TWELVE,
    experiment_of,
    frame_of,
    run_of,
    verdict_of,
    with_ones,
)

RARE = built_in("rare")
LOPSIDED = TWELVE.flipped(0).flipped(2).flipped(4)  # three points of +1, and nine of −1


def by_hand(cost, size, beta, epochs):
    """Return w after each update, with η = 0.02, D = 0.3, λ = 0.1 and balanced classes."""
    rows, labels = with_ones(LOPSIDED.points), LOPSIDED.labels.tolist()
    path, v = [list(START)], [0.0] * 3
    for epoch, first in itertools.product(range(epochs), range(0, 12, size)):
        w, v = path[-1], [beta * part for part in v]
        for x, y in zip(rows[first : first + size], labels[first : first + size], strict=True):
            r = ERROR_TERMS[cost](y, sum(w[i] * x[i] for i in range(3)))
            c = 12 / (2 * labels.count(y))
            v = [v[i] + c * r * x[i] - (0.1 * w[i] if i else 0) for i in range(3)]
        path.append([w[i] + 0.02 / (1 + 0.3 * epoch) * v[i] for i in range(3)])
    return np.array(path)


def both(algorithm, **settings):
    usual = {"rate": 0.02, "decay": 0.3, "l2": 0.1, "start": START, "shuffle": False, "epochs": 9}
    return experiment_of(LOPSIDED, algorithm, balanced=True, **usual | settings)


def trained(words, capsys):
    assert main.main(["train", *words.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)["runs"][0]


@pytest.mark.parametrize("size", [1, 5, 12])
@pytest.mark.parametrize("cost", ERROR_TERMS)
@pytest.mark.parametrize(("algorithm", "beta"), [("minibatch", 0), ("momentum", 0.5)])
def test_together_they_follow_a_plain_loop(algorithm, beta, cost, size):
    run = run_of(both(algorithm, cost=cost, batch_size=size, beta=0.5))
    assert run.weights == pytest.approx(by_hand(cost, size, beta, 9)[:: -(-12 // size)], abs=1e-12)


@pytest.mark.parametrize("size", [1, 5, 12])
@pytest.mark.parametrize(("algorithm", "beta"), [("minibatch", 0), ("momentum", 0.5)])
def test_the_arithmetic_adds_up_to_the_update(algorithm, beta, size):
    experiment = both(algorithm, batch_size=size, beta=0.5)
    scene = edits.with_view(scene_of(experiment), side="arithmetic")
    update = frame_of(replace(scene, cursor=Cursor(6))).chosen.update
    (_, opening), (_, closing) = update.working.opening[0], update.working.closing[0]
    assert opening + update.terms.sum(axis=0) + update.shrinkage == pytest.approx(closing)
    assert update.rate == pytest.approx(0.02 / (1 + 0.3 * 5))
    assert update.importances == pytest.approx(np.where(update.labels > 0, 2, 2 / 3))
    assert update.after == pytest.approx(by_hand("widrow-hoff", size, beta, 6)[-1])


@pytest.mark.parametrize(
    ("words", "weights", "verdict"),
    [
        (
            "unit-square --cost hinge --l2 0.01 --rate 0.5 --decay 0.1",
            [-2.4069, 0.8645, 3.3684],
            "settled",
        ),
        ("twelve --cost widrow-hoff --rate 0.08 --decay 1", [-0.0967, 0.4219, 0.3172], "settled"),
        ("rare --cost logistic --rate 0.001 --balanced", [-4.4865, 2.3312, 1.3959], "settled"),
        ("rare --algorithm pinv --balanced", [-0.7677, 0.4655, 0.2584], "settled"),
    ],
)
def test_reference_values(words, weights, verdict, capsys):
    run = trained(words, capsys)
    assert (run["weights"], run["verdict"]) == (pytest.approx(weights, abs=5e-5), verdict)


def test_balancing_changes_the_cost_and_the_limit_and_leaves_counts_plain():
    run = run_of(RARE, algorithm="pinv", balanced=True)
    assert (run.costs[-1], run.mistakes[-1]) == (pytest.approx(0.2613, abs=5e-5), 35)
    limits = [experiment_of(RARE, balanced=on).rate_limit for on in (False, True)]
    assert limits == pytest.approx([0.003476, 0.000763], rel=1e-3)
    assert verdict_of(run_of(RARE, rate=0.001, balanced=True)).kind == "diverged"


def test_held_out_points_count_as_the_training_points_of_their_class_do():
    data = with_share_held(RARE, 0.25, 0)
    run, held = run_of(data, algorithm="pinv", balanced=True), data.held_out
    c = [len(data) / (2 * np.sum(data.labels == y)) for y in held.labels]
    gaps = held.labels - with_ones(held.points) @ run.weights[-1]
    assert run.held_costs[-1] == pytest.approx(np.mean(c * gaps**2))


def test_the_library_agrees_with_scikit_learns_balanced_classes():
    X, y = LOPSIDED.points, LOPSIDED.labels
    ridge = Ridge(alpha=1.2).fit(X, y, np.where(y > 0, 2, 2 / 3))
    ours = NeuralNetwork(PseudoInverse(0.1, balanced=True)).fit(X, y)
    assert ours.w_ == pytest.approx([ridge.intercept_, *ridge.coef_])
    theirs = LogisticRegression(C=4 / 1.2, class_weight="balanced", tol=1e-10).fit(X, y)
    descent = Momentum(0.02, 800, LogLikelihood(), l2=0.1, decay=0.001, balanced=True)
    assert 2 * NeuralNetwork(descent).fit(X, y).coef_ == pytest.approx(theirs.coef_, abs=1e-5)


def test_each_of_several_classes_is_balanced_against_its_own_rest(capsys):
    iris = built_in("iris-all")
    X = (iris.points - iris.points.mean(axis=0)) / iris.points.std(axis=0)
    weights = trained("iris-all --algorithm pinv --balanced", capsys)["weights"]
    for one, w in enumerate(weights):
        own = iris.labels == one
        ridge = Ridge(alpha=0).fit(X, np.where(own, 1, -1), np.where(own, 1.5, 0.75))
        assert w == pytest.approx([ridge.intercept_, *ridge.coef_])


def test_a_course_style_cost_is_balanced_too():
    class Tanh:
        @staticmethod
        def get_gradient(X, y, y_pred):
            return X.T @ (y - np.tanh(y_pred))

    sgd = SGD(0.02, 9, Tanh, 5, False, 0.1, START, decay=0.3, balanced=True)
    w = sgd.get_w(with_ones(LOPSIDED.points), LOPSIDED.labels)
    assert w == pytest.approx(by_hand("logistic", 5, 0, 9)[-1])


def test_positional_arguments_keep_their_places():
    assert Momentum(0.1, 5, None, None, True, 0.0, None, 0, 0.3).beta == 0.3


@pytest.mark.parametrize("rate", [0.08, 0.5, 2.0])
def test_a_rate_that_comes_under_the_limit_is_never_said_to_diverge(rate):
    experiment = experiment_of(TWELVE, rate=rate, decay=1.0)
    assert verdict_of(run_of(experiment)).kind == "settled"
    under = int(rate / experiment.rate_limit) + 2
    for epochs in (under, under + 3, under + 10):
        assert not verdict_of(run_of(experiment, epochs=epochs)).fault, epochs
    with warnings.catch_warnings(action="error"):
        w = SGD(rate, decay=1).get_w(with_ones(TWELVE.points), TWELVE.labels)
    assert w == pytest.approx([-0.0967, 0.4219, 0.3172], abs=2e-3)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rate": 0.5, "decay": 1e-4}, "before decay could bring it down"),
        ({"rate": 0.0555, "decay": 1e-6, "epochs": 60}, "still above this data’s limit"),
        ({"data": SQUARE, "rate": 0.01, "decay": 5.0}, "hardly falls"),
        ({"rate": 0.05, "l2": 1.0}, "λ = 1 lowers this data’s limit"),
        ({"cost": "logistic", "l2": 30.0}, "too high for λ = 30"),
    ],
)
def test_trouble_with_decay_or_l2_is_named_and_mended(settings, words):
    verdict = verdict_of(run_of(TWELVE, **settings))
    assert words in str(verdict.cause)
    assert verdict.fixes
    assert not any(verdict_of(run_of(fix.experiment)).fault for fix in verdict.fixes)


def test_they_are_named_written_on_the_board_and_saved():
    kept = edits.keeping(scene_of(experiment_of(LOPSIDED)))
    scene = edits.with_settings(kept, decay=0.1, balanced=True)
    assert scene.names == ("D = 0", "D = 0.1 · balanced")
    assert rule_of(scene.experiment) == "w ← w + η/(1 + D e) · Σ c r x"
    assert constants_of(scene.experiment)["balanced"] == "c₊ = 2   c₋ = 0.6667"
    document = Document((scene,))
    assert lesson_file.parse(lesson_file.content_of(document, "a"), "a") == document


def test_train_takes_a_rate_that_converges_only_where_none_was_given(capsys):
    assert main.main(["train", "rare", "--cost", "widrow-hoff", "--cost", "hinge", "--json"]) == 0
    printed = capsys.readouterr()
    squares, hinge = json.loads(printed.out)["runs"]
    best = np.linalg.lstsq(with_ones(RARE.points), RARE.labels)[0]
    assert (squares["weights"], hinge["rate"]) == (pytest.approx(best), 0.01)
    assert (
        f"widrow-hoff: rate 0.01 diverges on these points, so {squares['rate']} was" in printed.err
    )
    assert trained("rare --cost widrow-hoff --rate 0.01", capsys)["verdict"] == "diverged"
