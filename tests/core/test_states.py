"""Short cuts through training, which must change no result."""

import numpy as np
import pytest

from losslab.core import SGD
from losslab.core.runs.replay import find_change
from losslab.core.runs.run import Cursor, finish, train

from .support import SQUARE, START, TWELVE, by_hand, experiment_of, run_of


def test_a_full_batch_at_rest_fills_its_epochs_without_training_them(monkeypatch):
    steps, step = [], SGD.direction
    monkeypatch.setattr(SGD, "direction", lambda *given: steps.append(1) or step(*given))
    run = run_of(SQUARE, cost="perceptron", start=START, epochs=4000)
    assert run.weights == pytest.approx(by_hand(SQUARE, "perceptron", 0.01, 4000))
    assert (run.stopped_early, run.mistakes[-1], run.costs[-1]) == (False, 0, 0)
    assert len(steps) < 1000


def test_skipping_idle_updates_looks_into_the_epoch_that_is_still_training():
    experiment = experiment_of(TWELVE, "single", "perceptron", rate=0.1, shuffle=False, start=START)
    just_begun = next(train(experiment))
    path = by_hand(TWELVE, "perceptron", 0.1, 1, batch_size=1)
    moves = np.flatnonzero(np.diff(path, axis=0).any(axis=1)) + 1
    assert just_begun.epochs == 0
    assert finish(find_change(just_begun, Cursor(0, moves[0]), 1)) == (0, moves[1])
    assert finish(find_change(just_begun, Cursor(0, moves[1]), -1)) == (0, moves[0])
