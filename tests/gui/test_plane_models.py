"""The plane with a hidden layer, and with one feature."""

from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.runs.run import Cursor
from losslab.core.scenes import geometry
from losslab.core.scenes.scene import scene_of
from losslab.gui.panels.legend import unit_shades
from losslab.gui.panels.plane_output import label_ticks, output_curve

from ..core.support import TWELVE, experiment_of, frame_of, with_ones
from .driver import rgb
from .support import BLUE, CREAM, PINK, SKY, marked, weights, words

# s = −1 + tanh(3·x₁ + 3) + tanh(3 − 3·x₁) is positive in a band, from x₁ = −1 to 1.
BAND = experiment_of(TWELVE, cost="logistic", hidden=2, start=(-1, 1, 1, 3, 3, 0, 3, -3, 0))
HOURS = Dataset("hours", [[1], [2], [3], [5], [6], [7]], [-1, -1, -1, 1, 1, 1], ("hours",))


def show(app, experiment):
    app.model.session.show(scene_of(experiment))
    app.settle()


def test_a_networks_boundary_is_where_its_score_is_zero():
    run = experiment_of(built_in("moons"), cost="logistic", hidden=4, start=(), epochs=200)
    scene = replace(scene_of(run), cursor=Cursor(200))
    trace = frame_of(scene).chosen
    v, units = trace.weights[:5], trace.weights[5:].reshape(4, 3)
    spots = with_ones(np.vstack(geometry.field_of(trace, scene.view.bounds).lines()))
    assert v[0] + np.tanh(spots @ units.T) @ v[1:] == pytest.approx(0, abs=0.03)
    for u, (line,) in zip(units, geometry.unit_lines(trace, scene.view.bounds), strict=True):
        assert with_ones(line) @ u == pytest.approx(0, abs=1e-9)


def test_each_of_several_networks_has_the_territory_where_it_is_highest():
    run = experiment_of(built_in("four-blobs"), cost="logistic", hidden=2, start=(), epochs=50)
    scene = replace(scene_of(run), cursor=Cursor(50))
    trace = frame_of(scene).chosen
    for own in range(4):
        borders = np.vstack(geometry.territory_of(trace, own, scene.view.bounds).borders)
        scores = [
            w[0] + np.tanh(with_ones(borders) @ w[3:].reshape(2, 3).T) @ w[1:3]
            for w in trace.class_weights
        ]
        assert scores[own] == pytest.approx(np.delete(scores, own, 0).max(axis=0), abs=0.15)


def test_a_unit_is_picked_by_its_line_and_shades_the_plane(app):
    show(app, BAND)
    plot, card = app.plot, app.stage.boundary
    assert [app.colour_at(x, -1) for x in (-2.8, 0.4, 2.8)] == [CREAM, SKY, CREAM]
    assert {"h₁", "h₂"} <= set(words(plot))
    assert weights(app) == "v = (−1.00, 1.00, 1.00)"
    app.click(plot, plot.mapping.pixel(1, -1.2))
    assert weights(app) == "v₂ = 1.00   u₂ = (3.00, −3.00, 0.00)"
    shades = unit_shades(plot.theme, 1)
    assert [app.colour_at(x, -1) for x in (2.8, -2.8)] == [rgb(shades[0]), rgb(shades[-1])]
    app.click(plot, plot.mapping.pixel(-2, 2))
    assert "h₂ = 1 " in card.readout.text
    app.click(plot, plot.mapping.pixel(1, -1.2))
    assert app.colour_at(2.8, -1) == CREAM


@pytest.mark.parametrize(
    ("cost", "output", "ticks"),
    [
        ("widrow-hoff", lambda s: s, ["−1", "0", "+1"]),
        ("perceptron", np.sign, ["−1", "0", "+1"]),
        ("logistic", np.tanh, ["−1", "0", "+1"]),
        ("sigmoid-mismatch", lambda s: 1 / (1 + np.exp(-s)), ["−1", "0", "+1"]),
        ("sigmoid-01", lambda s: 2 / (1 + np.exp(-s)) - 1, ["0", "0.5", "1"]),
    ],
)
def test_the_curve_through_one_feature_is_the_output_that_the_cost_uses(cost, output, ticks):
    scene = scene_of(experiment_of(HOURS, cost=cost, start=(-2, 0.5)))
    trace = frame_of(scene).chosen
    x, heights = output_curve(trace, trace.weights, scene.view.bounds).T
    assert heights == pytest.approx(output(0.5 * x - 2))
    assert [text for _, text in label_ticks(scene)] == ticks


def test_with_one_feature_points_and_the_threshold_move_only_sideways(app):
    show(app, experiment_of(HOURS, cost="logistic", start=(-2, 0.5)))
    plot, at = app.plot, app.plot.mapping.pixel
    assert "x = 4" in words(plot)
    assert marked(plot, PINK, [(2, np.tanh(-1)), (6.5, np.tanh(1.25))]) == [True, True]
    assert not app.stage.boundary.switches["drawing"].isVisible()
    app.drag(plot, [at(4, 1.4), at(4.2, 1), at(4.5, 0)])
    assert app.experiment.start == pytest.approx((-2.25, 0.5), abs=0.02)
    app.drag(plot, [at(5, 1), at(4, 0), at(1.5, -0.5)])
    assert marked(plot, BLUE, [(1.5, 1), (5, 1)]) == [True, False]
    app.press("E")
    app.click(app.stage.boundary.tools["positive"])
    app.click(plot, at(2.5, -0.3))
    assert app.experiment.data.places[-1] == pytest.approx((2.5, 1), abs=0.03)
    heights = plot.mapping.bounds[2:]
    app.wheel(plot, at(4, 1), 3)
    app.settle()
    assert plot.mapping.bounds[2:] == pytest.approx(heights)
    assert plot.mapping.bounds.width < 6
