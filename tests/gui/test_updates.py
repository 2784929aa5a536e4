import re

import numpy as np
import pytest
from sklearn.datasets import load_iris

from losslab.gui.widgets.theme import LIGHT

from .driver import pixels
from .support import (
    LABELS,
    ROWS,
    SLATE,
    cells,
    descend,
    epoch,
    marked,
    on_line,
    ringed,
    weights,
    widrow_hoff,
    words,
    written,
)


@pytest.fixture
def rosenblatt(app):
    app.pick(data="twelve")
    app.press("S")
    drawer = app.workspace.settings
    app.type(drawer.fields["rate"], "0.1")
    app.type(drawer.fields["epochs"], "20")
    app.pick(algorithm="single", cost="perceptron")
    app.click(drawer.checks["shuffle"])
    app.press("Esc")
    return app


def worked(app):
    return cells(app.stage.side.pages["arithmetic"].view)


@pytest.mark.slow
def test_one_update_is_worked_as_a_pencil_would_and_drawn_before_and_after(rosenblatt):
    app = rosenblatt
    app.press("Down")
    assert worked(app) == [
        ["old w", "0", "−1", "0.5"],
        ["x of point 1", "1", "1", "0"],
        ["y = +1      s = w·x = −1      r = 2"],
        ["+ η·r·x", "0.2", "0.2", "0"],
        ["new w", "0.2", "−0.8", "0.5"],
    ]
    assert app.stage.side.remark.text == "Update 1 of 12 in epoch 1"
    assert ringed(app.plot, LIGHT.accent, 22) == [0]
    heights = np.linspace(-2.8, -0.4, 13)
    assert all(marked(app.plot, SLATE, on_line((0.2, -0.8, 0.5), heights), tolerance=4))
    assert sum(marked(app.plot, LIGHT.muted, on_line((0, -1, 0.5), heights), 3, 4)) >= 7
    assert "before" in words(app.plot)


@pytest.mark.slow
def test_down_and_up_cross_epochs_and_restore_the_exact_pixels(rosenblatt):
    app = rosenblatt
    app.press("Right", "Up")
    assert (epoch(app), app.stage.side.remark.text) == ("1", "Update 11 of 12 in epoch 1")
    before = pixels(app.window)
    app.press("Down", "Down")
    assert (epoch(app), app.stage.side.remark.text) == ("2", "Update 1 of 12 in epoch 2")
    app.press("Up", "Up")
    assert np.array_equal(pixels(app.window), before)
    app.press("Left", "Up")
    assert worked(app)[0] == ["start w", "0", "−1", "0.5"]


@pytest.mark.slow
def test_skipping_idle_updates_visits_the_five_real_ones(rosenblatt):
    app = rosenblatt
    app.click(app.stage.side.tabs["arithmetic"])
    app.click(app.stage.side.pages["arithmetic"].skip)
    for wrong in (8, 6, 5, 1, 0):
        app.press("Down")
        assert app.count == f"{wrong} of 12 wrong"
    assert worked(app)[-1] == ["new w", "−0.2", "0.7", "0.6"]
    app.click(app.stage.side.pages["arithmetic"].skip)
    for wrong in (1, 5, 6, 8):
        app.press("Shift+Up")
        assert app.count == f"{wrong} of 12 wrong"


def test_a_full_batch_shows_its_largest_terms_and_the_sum(app):
    app.pick(data="twelve")
    app.press("Down")
    rows = worked(app)
    assert rows[2] == ["10", "(1, −2.5, 1)", "−1", "3", "−4", "−0.04", "0.1", "−0.04"]
    assert rows[3][0] == "9"
    assert rows[-2:] == [
        ["+ η·Σ r·x", "0.015", "0.41", "0.0625"],
        ["new w", "0.015", "−0.59", "0.5625"],
    ]
    terms = [[float(text.replace("−", "-")) for text in row[-3:]] for row in rows[2:-2]]
    assert np.sum(terms, axis=0) == pytest.approx([0.015, 0.41, 0.0625], abs=2e-4)
    app.set(l2=0.5)
    assert worked(app)[-2] == ["− η·b·λ·w,  b = 12", "0", "0.06", "−0.03"]
    app.press("Down")
    assert weights(app) == written(descend(widrow_hoff, 2, l2=0.5))


def test_the_mini_batch_in_play_is_the_one_that_is_ringed(app):
    app.pick(data="twelve", algorithm="minibatch")
    seen = []
    for _ in range(3):
        app.press("Down")
        batch = sorted(int(row[0]) - 1 for row in worked(app)[2:-2])
        assert ringed(app.plot, LIGHT.accent, 22) == batch
        seen += batch
    assert (sorted(seen), epoch(app)) == (list(range(12)), "1")


def test_momentum_shows_its_velocity_and_steps_back_exactly(app):
    app.pick(data="twelve", algorithm="momentum")
    app.press("Down", "Down")
    before = pixels(app.window)
    first = (LABELS - ROWS @ (0, -1, 0.5)) @ ROWS
    w = (0, -1, 0.5) + 0.01 * first
    v = 0.9 * first + (LABELS - ROWS @ w) @ ROWS
    shown = {
        row[0]: [float(x.replace("−", "-")) for x in row[-3:]]
        for row in worked(app)
        if row[0] != "#"
    }
    expected = {"β · old v": 0.9 * first, "+ Σ r·x": v - 0.9 * first, "new v": v, "old w": w}
    for title, values in (expected | {"+ η·v": 0.01 * v, "new w": w + 0.01 * v}).items():
        assert shown[title] == pytest.approx(values, rel=5e-3), title
    assert app.stage.recipe.rule.text == "v ← β v + Σ r x;  w ← w + η v"
    app.press("End", "Home", "Down", "Down", "Down", "Up")
    assert np.array_equal(pixels(app.window), before)


@pytest.mark.slow
def test_an_epochs_last_batch_shows_the_b_that_it_really_has(app):
    app.pick(data="twelve", algorithm="minibatch")
    app.set(batch_size=5, l2=0.5)
    for size in (5, 5, 2):
        app.press("Down")
        old, decay = worked(app)[0], worked(app)[-2]
        assert decay[0].endswith(f"b = {size}")
        assert app.stage.recipe.constants.text.endswith(f"b = {size} points")
        w1, shrunk = (float(row[2].replace("−", "-")) for row in (old, decay))
        assert shrunk == pytest.approx(-0.01 * size * 0.5 * w1, rel=5e-3)


@pytest.mark.slow
def test_the_arithmetic_says_how_a_standardised_point_came_about(app):
    app.pick(data="iris", algorithm="single")
    app.press("Down")
    text = worked(app)[-1][0].replace("−", "-")
    assert text.startswith("x is standardised: ")
    point, mean, spread = np.array(re.findall(r"[\d.]+", text), dtype=float).reshape(3, 2)
    flowers = load_iris().data[:100, [0, 2]]
    assert point.tolist() == flowers[int(worked(app)[1][0].split()[-1]) - 1].tolist()
    assert [*mean, *spread] == pytest.approx([*flowers.mean(0), *flowers.std(0)], rel=5e-3)
    x = [float(cell.replace("−", "-")) for cell in worked(app)[1][2:]]
    assert (point - mean) / spread == pytest.approx(x, abs=0.01)
