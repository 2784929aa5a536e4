import numpy as np
import pytest

from losslab.gui.widgets.theme import LIGHT

from .driver import pixels
from .support import LABELS, ROWS, descend, epoch, like, weights, widrow_hoff, words, written


@pytest.fixture
def drawer(app):
    app.pick(data="twelve")
    app.click(app.workspace.top_bar.buttons["settings"])
    return app.workspace.settings


def shown(drawer):
    start = [field.text() for field in drawer.start if field.isVisible()]
    rate, epochs = (drawer.fields[name].text() for name in ("rate", "epochs"))
    return start, rate, epochs, drawer.checks["standardise"].isChecked()


@pytest.mark.slow
def test_choosing_data_sets_the_start_rate_epochs_and_standardising(app, drawer):
    for name, expected in [
        ("iris", (["0.5", "−1", "−1"], "0.01", "1,000", True)),
        ("unit-square", (["2", "−2", "−1.5"], "0.01", "10,000", False)),
        ("twelve", (["0", "−1", "0.5"], "0.01", "1,000", False)),
    ]:
        app.type(drawer.fields["rate"], "0.003")
        app.pick(data=name)
        assert shown(drawer) == expected


@pytest.mark.slow
def test_generated_data_has_a_safe_rate_a_size_a_noise_and_new_samples(app, drawer):
    assert not drawer.new_sample.isVisible()
    app.pick(data="moons")
    rows = np.column_stack([np.ones(100), app.experiment.data.points])
    safe = 1 / np.linalg.eigvalsh(rows.T @ rows).max()
    assert float(drawer.fields["rate"].text()) == pytest.approx(safe / 5, rel=0.1)
    app.type(drawer.fields["size"], "30")
    assert app.count.endswith("of 30 wrong")
    first = pixels(app.plot)
    app.click(drawer.new_sample)
    second = pixels(app.plot)
    app.type(drawer.fields["noise"], "0.5")
    assert not np.array_equal(first, second)
    assert not np.array_equal(second, pixels(app.plot))
    app.press("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(first, pixels(app.plot))


def test_rate_epochs_l2_and_start_reach_the_run(app, drawer):
    for name, text in [("rate", "0,02"), ("epochs", "3"), ("l2", "0.5")]:
        app.type(drawer.fields[name], text)
    app.type(drawer.start[0], "2")
    app.press("End")
    assert epoch(app) == "3"
    assert weights(app) == written(descend(widrow_hoff, 3, 0.02, 0.5, start=(2, -1, 0.5)))
    assert app.stage.recipe.constants.text == "η = 0.02   λ = 0.5   b = 12 points"


@pytest.mark.slow
def test_batch_size_shuffle_and_seed_decide_the_updates(app, drawer):
    assert not drawer.fields["batch_size"].isEnabled()
    app.pick(algorithm="minibatch")
    app.type(drawer.fields["rate"], "0.05")
    app.type(drawer.fields["batch_size"], "5")
    app.press("Right")
    shuffled = weights(app)
    app.type(drawer.fields["seed"], "7")
    assert weights(app) != shuffled
    app.type(drawer.fields["seed"], "0")
    assert weights(app) == shuffled
    app.click(drawer.checks["shuffle"])
    w = np.array([0, -1, 0.5])
    for batch in (slice(0, 5), slice(5, 10), slice(10, 12)):
        w += 0.05 * (LABELS[batch] - ROWS[batch] @ w) @ ROWS[batch]
    assert weights(app) == written(w)


def test_a_bad_value_is_explained_and_the_old_one_stays(app, drawer):
    before = shown(drawer)
    for name, text, cause in [
        ("rate", "-1", "Learning rate η must be between"),
        ("rate", "fast", "fast"),
        ("rate", "nan", "nan"),
        ("epochs", "0", "Epochs must be between 1 and 100,000"),
        ("epochs", "2.5", "2.5"),
    ]:
        app.type(drawer.fields[name], text)
        assert cause in app.status
        assert shown(drawer) == before


def test_keys_typed_in_a_field_stay_there_and_escape_abandons_them(app, drawer):
    app.type(drawer.fields["rate"], "0.5 ", enter=False)
    app.press("Home", "Right")
    assert (epoch(app), app.model.player.playing) == ("0", False)
    assert app.workspace.top_bar.cost.currentText() == "Widrow-Hoff"
    app.press("Esc")
    assert (drawer.fields["rate"].text(), drawer.isVisible()) == ("0.01", True)
    app.press("Esc")
    assert not drawer.isVisible()


def test_the_rate_control_marks_the_limit_where_there_is_one(app, drawer):
    slider = drawer.rate_slider
    assert "limit 0.054" in words(slider)
    assert like(pixels(slider), LIGHT.alarm).any()
    app.drag(slider, [slider.at(0.5), slider.at(0.7), slider.at(1)])
    assert drawer.fields["rate"].text() == "1"
    app.press("Ctrl+Z")
    assert drawer.fields["rate"].text() == "0.01"
    app.press("3")
    assert not like(pixels(slider), LIGHT.alarm).any()


def test_standardising_keeps_the_plot_in_centimetres_and_shows_both_weights(app):
    app.pick(data="iris", algorithm="pinv")
    assert weights(app).splitlines() == [
        "w = (0.00, −0.176, 1.11) standardised",
        "w = (−0.70, −0.275, 0.772) in the data’s units",
    ]
    axes = app.plot.mapping.bounds
    assert axes.left < 4.3 < 7 < axes.right
    assert {"sepal length (cm)", "setosa (−1)", "versicolor (+1)"} <= set(words(app.stage.boundary))
    app.click(app.stage.boundary.switches["standardise"])
    assert weights(app) == "w = (−0.70, −0.275, 0.772)"


@pytest.mark.slow
def test_undo_and_redo_cover_every_kind_of_change(app, drawer):
    def state():
        bar = app.workspace.top_bar
        chosen = [box.currentText() for box in (bar.data, bar.algorithm, bar.cost)]
        return chosen, shown(drawer), weights(app)

    states = [state()]
    for change in (
        lambda: app.pick(cost="hinge"),
        lambda: app.pick(algorithm="minibatch"),
        lambda: app.type(drawer.fields["epochs"], "20"),
        lambda: app.click(drawer.zero),
        lambda: app.pick(algorithm="pinv"),
        lambda: app.pick(data="unit-square"),
    ):
        change()
        assert state() != states[-1]
        states.append(state())
    for expected in states[-2::-1]:
        app.press("Ctrl+Z")
        assert state() == expected
    for expected in states[1:]:
        app.press("Ctrl+Shift+Z")
        assert state() == expected
