"""The ROC curve is checked against a count of pairs, which shares nothing with scikit-learn."""

import numpy as np
import pytest

from losslab.core.data.dataset import Dataset
from losslab.core.runs.confusion import roc_of
from losslab.core.runs.experiment import Experiment

from .support import PINK, cells, marked, words


def test_the_spot_and_figures_follow_the_matrix_and_a_drag_moves_the_threshold(app):
    app.pick(data="rare", cost="logistic")
    app.set(rate=0.001)
    app.model.intents.view(side="mistakes")
    app.press("End")
    page = app.stage.side.page
    assert not app.frame.metrics_loaded
    app.click(page.roc)
    plot = page.view.roc
    assert "area = 0.9939 · F1 = 0.706" in words(plot)  # 6 of 10 caught, with 1 false alarm
    assert marked(plot, PINK, [(0.025, 0.6), (0.025, 0.3)], reach=1) == [True, False]
    app.drag(plot, [plot.mapping.pixel(*spot) for spot in ((0, 0.6), (0.1, 0.9), (0.5, 1))])
    negatives, positives = cells(page.view.table)[2:4]
    assert positives[1:3] == ["0", "10"]
    assert int(negatives[2]) == pytest.approx(245, abs=4)
    assert f"area = 0.9939 · F1 = {20 / (20 + int(negatives[2])):.3g}" in words(plot)


@pytest.mark.parametrize("seed", range(8))
def test_the_area_counts_pairs_and_each_spot_has_a_threshold_that_gives_it(seed):
    random = np.random.RandomState(seed)
    points, labels = random.randint(-3, 4, (30, 2)), np.tile([1.0, -1.0], 15)
    run, w = Experiment(Dataset("", points, labels)), random.randint(-2, 3, 3) * 10.0 ** (seed - 4)
    scores = np.round((w[0] + points @ w[1:]) / 10.0 ** (seed - 4))
    ahead = np.sign(np.subtract.outer(scores[::2], scores[1::2]))
    curve = roc_of(run.design, tuple(w), False)
    assert curve.area == pytest.approx((ahead.mean() + 1) / 2)
    for index, spot in enumerate(curve.spots):
        called = run.called_positive(w, threshold=curve.threshold_at(index))
        assert (called[1::2].mean(), called[::2].mean()) == pytest.approx(spot)
