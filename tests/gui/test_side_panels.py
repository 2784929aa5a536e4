"""What the side panels draw for one neuron and for a network, mostly off screen."""

import re
from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.formula.cost import cost_named
from losslab.core.i18n.language import InputError
from losslab.core.runs.algorithm_list import ALGORITHMS, ONE_POINT
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor, finish
from losslab.core.scenes import comparing, edits, staging
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.panels import SIDE_PANELS
from losslab.core.scenes.scene import scene_of
from losslab.core.scenes.view import LAYERS
from losslab.gui.export.figure import Figure, Sheet
from losslab.gui.export.request import Request, handout
from losslab.gui.panels.neuron import output_function

from .driver import pump
from .support import start_from, words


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


@pytest.mark.parametrize("panel", sorted(SIDE_PANELS.keys() - {"code", "sweep", "hidden"}))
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


def network_for(units=2, data="xor", cost="logistic", epoch=1000, **settings):
    return scene_for(data, cost, epoch, **{"hidden": units, "start": (), "rate": 0.01} | settings)


def pencil_example(**settings):
    """One ReLU update on the point (1, 1), which is negative."""
    data = Dataset("two", np.array([(1.0, 1.0), (0.0, 1.0)]), np.array([-1.0, 1.0]))
    start = (0, 1, -1, 0, 1, 1, -1, 1, 1)
    recipe = {"algorithm": ONE_POINT, "shuffle": False, "standardise": False, "rate": 0.05}
    run = replace(set_up(data), hidden=2, activation="relu", start=start, **recipe | settings)
    return replace(scene_of(run), cursor=Cursor(0, 1))


def lines_of(page):
    return [" ".join(" ".join(cell.text for cell in row.cells).split()) for row in page.view.rows]


def test_the_arithmetic_works_a_point_forwards_and_back(drawn):
    assert lines_of(drawn("arithmetic", pencil_example())[1]) == [
        "x of point 1 1 1 1",
        "Forwards u z = u·x h = ReLU(z) v",
        "bias 1 0",
        "unit 1 0 1 1 2 2 1",
        "unit 2 −1 1 1 1 1 −1",
        "y = −1 s = v·h = 1 r = −2",
        "Backwards u + η·δ·x δ = r·v·a′ a′(z) v + η·r·h",
        "bias −0.1",
        "unit 1 −0.1 0.9 0.9 −2 1 0.8",
        "unit 2 −0.9 1.1 1.1 2 1 −1.1",
    ]


def test_with_regularisation_the_pass_back_spares_the_biases(drawn):
    # Each weight but the biases loses a further η·λ = 0.1 of itself.
    assert lines_of(drawn("arithmetic", pencil_example(l2=2.0))[1])[-4:] == [
        "bias −0.1",
        "unit 1 −0.1 0.8 0.8 −2 1 0.7",
        "unit 2 −0.9 1 1 2 1 −1",
        "λ leaves the biases alone.",
    ]


def test_in_a_batch_the_pass_back_gives_the_selected_points_terms(drawn):
    scene = replace(pencil_example(algorithm=ALGORITHMS["batch"]), cursor=Cursor(1))
    assert lines_of(drawn("arithmetic", scene, selected=0)[1])[-5:] == [
        "Backwards η·δ·x δ = r·v·a′ a′(z) η·r·h",
        "bias −0.1",
        "unit 1 −0.1 −0.1 −0.1 −2 1 −0.2",
        "unit 2 0.1 0.1 0.1 2 1 −0.1",
        "This is one point’s part of the update.",
    ]


def test_a_large_network_works_four_units_with_the_picked_one_among_them(drawn):
    lines = lines_of(drawn("arithmetic", network_for(8, epoch=1, epochs=1), unit=6)[1])
    assert [line.split()[1] for line in lines if line.startswith("unit")] == [*"1237"] * 2
    assert any(line.startswith("The other units add") for line in lines)


def test_the_network_shows_its_weights_and_a_points_values(drawn):
    texts, _ = drawn("neuron", network_for())
    weights = "3.90 4.74 4.77 −2.11 −2.98 −2.58 −3.02 2.88 2.75"
    assert {"Network", *weights.split()} <= set(texts)
    texts, _ = drawn("neuron", replace(pencil_example(), cursor=Cursor()), selected=0)
    assert {"h₁ = 2", "h₂ = 1", "s = 1"} <= set(texts)


def test_in_the_hidden_space_the_outputs_line_splits_xor(drawn):
    scene = network_for()
    plot, data = drawn("hidden", scene)[1].view, scene.experiment.data
    U = np.array([(-2.1097, -2.9751, -2.5846), (-3.0180, 2.8798, 2.7528)])
    assert plot.places == pytest.approx(np.tanh(U[:, 0] + data.points @ U[:, 1:].T), abs=1e-3)
    assert (np.sign(3.8982 + plot.places @ (4.7352, 4.7688)) == data.labels).all()


@pytest.mark.parametrize("panel", ["neuron", "arithmetic", "hidden"])
def test_with_the_numbers_hidden_a_network_reads_the_same_from_any_seed(drawn, panel):
    def texts(seed, hidden):
        scene = network_for(activation="relu", epoch=2, epochs=2, seed=seed)
        return drawn(panel, scene, hidden=hidden, selected=2)[0]

    assert texts(0, ("numbers",)) == texts(1, ("numbers",))
    assert texts(0, ()) != texts(1, ())


def test_a_panel_that_cannot_show_the_model_leaves_the_stage():
    scene = edits.with_view(scene_for("xor"), stage=("boundary", "weights"), side="turning")
    assert "hidden" not in staging.offered(scene)
    two = edits.with_model(scene, 2)
    assert (two.view.stage, two.view.side) == (("boundary",), "learning")
    assert set(staging.offered(two)) ^ set(staging.offered(scene)) == {
        "weights",
        "turning",
        "hidden",
    }
    assert edits.with_model(edits.with_view(two, side="hidden"), 3).view.side == "learning"


def test_such_a_panel_is_not_exported():
    with pytest.raises(InputError, match="Weight space cannot show this model"):
        Request("png", handout((network_for(),)), "weights")


@pytest.mark.parametrize(
    "make",
    [
        lambda: scene_for("hours", "logistic", 3, epochs=3),
        lambda: network_for(2, "hours", epoch=3, epochs=3),
        lambda: network_for(2, "iris-all", epoch=3, epochs=3, algorithm=ALGORITHMS["momentum"]),
        lambda: network_for(3, cost="widrow-hoff", algorithm=ALGORITHMS["pinv"]),
        lambda: edits.with_model(edits.keeping(scene_for("xor", epoch=3, epochs=3)), 1),
        lambda: comparing.sweeping(network_for(epoch=3, epochs=3), "hidden"),
    ],
    ids=["one feature", "its network", "three classes", "solved", "kept", "swept"],
)
def test_every_panel_on_offer_draws(drawn, make):
    scene = make()
    for name in SIDE_PANELS.keys() & staging.offered(scene):
        texts, _ = drawn(name, scene, selected=1, roc=True)
        assert len(texts) > 3 and not {"Working…", "undefined"} & set(texts), name


@pytest.mark.parametrize("data", ["moons", "empty"])
def test_a_network_that_diverges_or_has_no_points_still_draws(drawn, data):
    scene = network_for(2, data, "widrow-hoff", activation="identity", rate=1.0)
    for name in ("neuron", "hidden", "arithmetic"):
        texts, _ = drawn(name, scene, probe=(1.0, 1.0))
        assert str(SIDE_PANELS[name].title_for(scene.experiment)) in texts


def test_with_one_feature_weight_space_is_the_whole_cost(drawn):
    scene = scene_for("hours", epoch=1000)
    texts, page = drawn("weights", scene)
    assert {"w₀", "w₁", "the whole cost · ★ minimum"} <= {*texts, page.view.parent().headline.text}
    design = scene.experiment.design
    assert page.view.frame.surface.minimum == pytest.approx(np.linalg.lstsq(design.X, design.y)[0])


@pytest.mark.slow
def test_the_model_is_two_clicks_away_and_a_click_picks_a_unit(app):
    models, side = app.workspace.top_bar.model, app.stage.side
    app.pick(data="xor")
    app.choose(models, "2 tanh")
    app.choose(models, "2 relu")
    assert (app.experiment.hidden, models.currentText()) == (2, "2 units, ReLU")
    app.click(side.tabs["neuron"])
    network = side.page.view
    for picked in (1, None):
        app.click(network, network.diagram().units[1].center())
        assert app.scene.view.unit == picked
    app.choose(models, "neuron")
    assert "Neuron" in words(side) and "h₁" not in words(side)


@pytest.mark.slow
def test_a_networks_start_is_typed_or_drawn_again(app):
    app.choose(app.workspace.top_bar.model, "2 tanh")
    start = (0, 1, -1, 0, 1, 1, -1, 1, 1)
    start_from(app, *start)
    assert app.experiment.start == start
    app.press("S")
    for seed in (0, 1):
        app.click(app.workspace.settings.random)
        drawn = np.random.RandomState(seed).uniform(-1, 1, 9)
        assert app.frame.chosen.weights == pytest.approx(drawn)
