"""What the side panels draw for a scene, off screen."""

import re
from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.formula.cost import cost_named
from losslab.core.runs.algorithm_list import ONE_POINT
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor, finish
from losslab.core.scenes import edits
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.panels import SIDE_PANELS
from losslab.core.scenes.scene import scene_of
from losslab.core.scenes.view import LAYERS
from losslab.gui.export.figure import Figure, Sheet
from losslab.gui.panels.neuron import output_function

from .driver import pump


def scene_for(data="twelve", cost="widrow-hoff", epoch=0, **settings):
    run = replace(set_up(built_in(data)), cost=cost_named(cost), **settings)
    return replace(scene_of(run), cursor=Cursor(epoch))


@pytest.fixture
def drawn(application):
    """Paint one panel of a scene, and return its texts and its page."""
    figures = []

    def draw(panel, scene, **view):
        (frame,) = finish(frames_of([edits.with_view(scene, stage=(panel,), **view)]))
        figures.append(Figure(panel, (1200, 900), dark=False))
        layers = figures[-1].layers(Sheet(frame, None))
        texts = [text.text for layer in layers for text in layer.iterfind(".//{*}text")]
        return [text for text in texts if text], figures[-1].content.page

    yield draw
    for figure in figures:
        figure.deleteLater()
    pump()


@pytest.mark.parametrize("panel", [name for name in SIDE_PANELS if name not in ("code", "sweep")])
def test_with_the_numbers_hidden_a_panel_reads_the_same_whatever_the_weights(drawn, panel):
    def texts(start, hidden):
        scene = scene_for(cost="logistic", epoch=3, epochs=3, start=start)
        return drawn(panel, scene, hidden=hidden, selected=2, roc=True)[0]

    starts = (0.0, -1.0, 0.5), (3.0, 7.0, 5.0)
    assert texts(starts[0], ("numbers",)) == texts(starts[1], ("numbers",))
    assert texts(starts[0], ()) != texts(starts[1], ())


@pytest.mark.parametrize("panel", ["learning", "weights", "mistakes"])
def test_a_bare_scene_draws_the_same_at_any_epoch(application, panel):
    def picture(epoch, hidden):
        scene = edits.with_view(scene_for(epoch=epoch), stage=(panel,), hidden=hidden, roc=True)
        figure = Figure(panel, (640, 480), dark=False)
        figure.deleteLater()
        return figure.image(Sheet(finish(frames_of([scene]))[0], None))

    assert picture(0, tuple(LAYERS)) == picture(40, tuple(LAYERS))
    assert picture(0, ()) != picture(40, ())
    pump()


@pytest.mark.parametrize(
    ("cost", "formula", "function"),
    [
        ("widrow-hoff", "m", "s"),
        ("hinge", "m", "s"),
        ("perceptron", "m", "sign(s)"),
        ("logistic", "m", "tanh(s)"),
        ("sigmoid-01", "m", "σ(s)"),
        ("sigmoid-mismatch", "m", "σ(s)"),
        ("formula", "log(1 + exp(-m))", "σ(s)"),
        ("formula", "r = y - tanh(s)", "tanh(s)"),
        ("formula", "exp(-m)", "s"),
    ],
)
def test_the_neuron_applies_the_function_that_the_cost_uses(cost, formula, function):
    assert output_function(cost_named(cost, formula)).text == function


def test_the_neuron_gives_the_value_of_that_function(drawn):
    texts, _ = drawn("neuron", scene_for(cost="logistic"), selected=0)
    assert {"s = −1", "tanh(s) = −0.762"} <= set(texts)


@pytest.mark.parametrize("panel", ["neuron", "mistakes"])
@pytest.mark.parametrize("balanced", [False, True])
def test_a_balanced_probability_is_said_to_be_shifted(drawn, panel, balanced):
    texts, _ = drawn(panel, scene_for(cost="logistic", balanced=balanced), selected=0)
    assert any("shifted by balancing" in text for text in texts) == balanced


def test_the_perceptrons_curve_opens_on_mistakes_until_the_user_chooses():
    scene = scene_for("xor", "perceptron", algorithm=ONE_POINT)
    assert scene.measure == "mistakes"
    assert edits.with_cost_named(scene, "hinge").measure == "cost"
    assert edits.with_view(scene, measure="cost").measure == "cost"


def test_steady_growth_is_a_straight_line(drawn):
    scene = scene_for("unit-square", "sigmoid-mismatch", epoch=1000, epochs=1000)
    texts, page = drawn("learning", scene, measure="norm")
    (series,) = page.view._series
    assert np.corrcoef(series.upper.T)[0, 1] > 0.999
    assert {"0", "500", "1,000"} <= set(texts)


def test_the_total_of_the_updates_is_drawn_under_the_perceptrons_bound(drawn):
    settings = {"algorithm": ONE_POINT, "start": (0.0, 0.0, 0.0), "shuffle": False}
    scene = scene_for(cost="perceptron", epoch=5, epochs=5, **settings)
    texts, page = drawn("learning", scene, measure="updates", bound=True)
    assert "(R/γ)² = 16.25" in "".join(texts)
    assert page.view._series[0].upper[-1, 1] == 3
    texts, _ = drawn("learning", scene, measure="updates", bound=True, hidden=("numbers",))
    assert not any(re.search("16|3", text) for text in texts)
