"""What the plane draws of the perceptron's bound must be true with the bias's coordinate."""

import numpy as np
import pytest

from losslab.gui.widgets.theme import LIGHT

from .support import ROWS, marked, on_line, words


@pytest.fixture
def perceptron(app):
    assert not app.stage.boundary.switches["bound"].isVisible()
    app.pick(data="twelve", algorithm="single", cost="perceptron")
    app.set(epochs=20)
    app.click(app.stage.boundary.switches["bound"])
    return app


def test_the_circle_and_the_band_lie_where_their_labels_say(perceptron):
    plot = perceptron.plot
    assert {"‖x‖ = R = 3.354", "u·x = γ = 0.8321", "u·x = −γ"} <= set(words(plot))
    longest, turns = np.linalg.norm(ROWS, axis=1).max(), np.linspace(0.4, 1.1, 30)
    arc = np.column_stack([np.cos(turns), np.sin(turns)])

    def share_drawn(places):
        return np.mean(marked(plot, LIGHT.muted, places, reach=1, tolerance=60))

    assert share_drawn(arc * np.sqrt(longest**2 - 1)) > 0.6
    assert share_drawn(arc * longest) < 0.3
    widest = np.array([0, 3, 2]) / np.sqrt(13)
    for side in (1, -1):
        assert share_drawn(on_line(widest, np.linspace(-2, 2, 30), side * 3 / np.sqrt(13))) > 0.6


def test_it_asks_for_a_zero_start_and_offers_one(perceptron):
    note = perceptron.stage.boundary.bound
    perceptron.press("End")
    assert "needs a start of 0" in note.text.text
    assert "needs a start of 0" in perceptron.status
    perceptron.click(note.zero)
    assert "The bound (R/γ)² is 16.25." in note.text.text
    assert not note.zero.isVisible()


def test_there_is_no_band_without_a_separating_line_and_no_bound_for_another_cost(perceptron):
    perceptron.press(*"NNNNN", "F")
    assert "No line separates these points" in perceptron.stage.boundary.bound.text.text
    assert [word for word in words(perceptron.plot) if "γ" in word] == []
    perceptron.pick(cost="hinge")
    assert not perceptron.stage.boundary.bound.isVisible()
    assert [word for word in words(perceptron.plot) if "R" in word] == []
