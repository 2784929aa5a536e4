"""What the learning curve, the threshold and the readout show is true of the run."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPointF

from losslab.core.runs.run import Cursor
from losslab.core.scenes.scene import scene_of
from tests.core.support import TWELVE, experiment_of

from .driver import items_of
from .support import cells, words
from .test_new_points import hold_out, show_panel

L2_NOTE = "Training cost includes L2; held-out cost does not."


def show(app, experiment):
    app.model.session.show(replace(scene_of(experiment), cursor=Cursor(experiment.epochs)))
    app.settle()


@pytest.mark.parametrize("settings", [{"cost": "perceptron", "rate": 1.0}, {"cost": "logistic"}])
def test_every_corner_of_a_learning_curve_is_a_value_that_the_run_had(app, settings):
    show(app, experiment_of(TWELVE.moved(10, (-3, -3)), epochs=1000, **settings))
    app.model.intents.view(measure="cost")
    app.settle()
    plot, costs = app.stage.side.page.view, app.frame.chosen.run.costs
    plot.grab()
    across, heights = np.hstack([each.getData() for each in items_of(plot, pg.PlotCurveItem)])
    epochs = np.expm1(across).round().astype(int)
    assert heights == pytest.approx(costs[epochs])
    late = heights[epochs >= 500]
    assert (late.min(), late.max()) == pytest.approx((costs[500:].min(), costs[500:].max()), 0.02)


@pytest.mark.slow
def test_the_learning_curve_says_which_cost_includes_l2(app):
    hold_out(app, "30%")
    plot = app.stage.side.page.view
    assert L2_NOTE not in words(plot)
    app.set(l2=0.1)
    assert L2_NOTE in words(plot)
    app.click(app.stage.side.page.measures["mistakes"])
    assert L2_NOTE not in words(plot)


@pytest.mark.parametrize("far", [3, 8, 13, 40])
def test_the_threshold_passes_every_score(app, far):
    show(app, experiment_of(TWELVE.moved(0, (-far, 0)), cost="logistic", epochs=1))
    view = show_panel(app, "mistakes").view
    for x, counts in ((1, ["0", "6"]), (view.slider.width() - 1, ["6", "0"])):
        app.click(view.slider, QPointF(x, 10))
        assert [row[1:3] for row in cells(view.table)[2:4]] == [counts, counts]


def test_no_spot_is_certain(app):
    show(app, experiment_of(TWELVE, cost="logistic", start=(0, 50, 0), epochs=1))
    for x, said in ((2, "P(+1) > 99.9%"), (-2, "P(+1) < 0.1%")):
        app.click(app.plot, app.plot.mapping.pixel(x, -2))
        assert app.stage.boundary.readout.text.endswith(said)
