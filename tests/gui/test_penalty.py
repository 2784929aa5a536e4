import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from .driver import pixels, pump
from .support import (
    BLUE,
    GREEN,
    LABELS,
    ORANGE,
    PINK,
    PURPLE,
    ROWS,
    RUST,
    SLATE,
    TWELVE,
    descend,
    ink,
    marked,
    start_from,
    weights,
    widrow_hoff,
    words,
)


@pytest.fixture
def plot(app):
    app.pick(data="twelve")
    return app.stage.penalty.plot


def test_four_named_curves_follow_their_formulas_and_the_chosen_one_is_thickest(app, plot):
    assert {"Widrow-Hoff", "Perceptron", "Hinge", "Logistic"} <= set(words(plot))
    assert marked(plot, PURPLE, [(2, 1), (2.5, 2.25), (3, 4)]) == [True] * 3
    assert marked(plot, SLATE, [(-2, 2), (-1, 1)], tolerance=30) == [True] * 2
    assert marked(plot, GREEN, [(-2, 3), (-1.5, 2.5)], tolerance=30) == [True] * 2
    assert marked(plot, PINK, [(-1.9, 3.822), (-1.5, 3.049)], tolerance=30) == [True] * 2

    def thickness():
        return (np.abs(ink(plot, GREEN, 40)[:, 0] + 1.25) < 0.1).sum()

    thin = thickness()
    app.press("3")
    assert thickness() > 1.5 * thin


def test_every_point_rides_the_chosen_curve_at_its_live_margin(app, plot):
    for epoch in (3, 1000):
        app.go_to(epoch)
        margins = LABELS * (ROWS @ descend(widrow_hoff, epoch))
        places = np.column_stack([margins, (1 - margins) ** 2])
        assert np.logical_or(marked(plot, BLUE, places, 4), marked(plot, ORANGE, places, 4)).all()
        drawn = np.vstack([ink(plot, BLUE), ink(plot, ORANGE)])[:, 0]
        assert np.abs(drawn[:, np.newaxis] - margins).min(axis=1).max() < 0.12


@pytest.mark.slow
def test_points_beyond_the_axes_show_at_the_edge(app, plot):
    app.press("3")
    start_from(app, 0, 50, 50)
    for colour in (BLUE, ORANGE):
        assert (ink(plot, colour)[:, 0] > 3).all()
    assert len(ink(plot, BLUE)) + len(ink(plot, ORANGE)) > 30


def test_hovering_gives_the_four_values_and_a_click_pins_them(app, plot):
    at_three = [
        *("m = 3", "penalty", "r if y = +1"),
        *("Widrow-Hoff", "4", "−2"),
        *("Perceptron", "0", "0"),
        *("Hinge", "0", "0"),
        *("Logistic", "0.00248", "0.00495"),
    ]

    def leave():
        QApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))
        pump()

    def painted():
        return words(plot.parentWidget())

    spot = plot.mapping.pixel(3, 2)
    QTest.mouseMove(plot.viewport(), spot.toPoint())
    assert painted()[-15:] == at_three
    leave()
    assert "m = 3" not in painted()
    app.click(plot, spot)
    leave()
    app.press("Right")
    assert painted()[-15:] == at_three
    app.click(app.stage.penalty.unpin)
    assert "m = 3" not in painted()


def test_pinned_values_make_way_for_the_curve_beside_them(app, plot):
    app.model.intents.view(pinned=3.0, stage=("penalty",))
    app.settle()
    margins = np.linspace(2.6, 2.93, 12)
    assert all(marked(plot, PURPLE, np.column_stack([margins, (1 - margins) ** 2])))


def test_the_bug_is_added_as_one_curve_for_each_class(app, plot):
    assert len(ink(plot, RUST)) == 0
    app.press("5")
    assert {"Sigmoid bug, y = +1", "Sigmoid bug, y = −1", "Hinge"} <= set(words(plot))
    assert marked(plot, RUST, [(2.5, 0.079), (2.5, -2.421)]) == [True, True]


def test_error_terms_show_that_sigma_never_reaches_minus_one_and_tanh_does(app, plot):
    app.press("5")
    app.click(app.stage.penalty.modes[True])
    assert {"score s = w·x", "y = +1", "y = −1"} <= set(words(plot))
    assert marked(plot, RUST, [(-4, -1.018), (-4, 0), (4, 0.018)]) == [True, False, True]
    assert marked(plot, ORANGE, [(3, -1.953)]) == [True]
    app.press("4")
    assert marked(plot, PINK, [(-4, -1), (-4, 0), (4, 0)]) == [False, True, True]
    assert marked(plot, BLUE, [(-2.75, 1.992)]) == [True]


def test_a_clicked_point_is_selected_in_every_panel(app, plot):
    app.click(app.stage.side.tabs["weights"])
    plots = (app.plot, plot, app.stage.side.pages["weights"].view)
    before = [pixels(each) for each in plots]
    app.click(app.plot, app.plot.mapping.pixel(2, 2.5))
    said = "Point 11:  y = +1   s = −0.75   m = −0.75   penalty 3.062   r = 1.75"
    assert said in [text.replace("\xa0", " ") for text in words(app.stage.boundary)]
    assert not any(map(np.array_equal, before, map(pixels, plots)))
    app.press("Esc")
    assert all(map(np.array_equal, before, map(pixels, plots)))
    app.click(plot, plot.mapping.pixel(-0.75, 3.0625))
    assert said in [text.replace("\xa0", " ") for text in words(app.stage.boundary)]


def pulling(app):
    """The rows of the points that gain a halo when Who pulls is switched on."""

    def surroundings():
        green, spots = pixels(app.plot) >> 8 & 255, app.plot.mapping.pixels(TWELVE).astype(int)
        return np.array([np.median(green[y - 16 : y + 17, x - 16 : x + 17]) for x, y in spots])

    plain = surroundings()
    app.click(app.stage.boundary.switches["pulls"])
    darkening = plain - surroundings()
    app.press("W")
    return np.flatnonzero(darkening > 15).tolist()


@pytest.mark.slow
def test_only_mistakes_pull_the_perceptron_and_the_bug_never_lets_go_of_negatives(app, plot):
    app.press("2")
    assert pulling(app) == [0, 1, 4, 5, 6, 7, 8, 9, 10]
    plain = pixels(plot)
    app.press("W")
    assert (pixels(plot) != plain).sum() > 1000
    app.press("W", "5", "End")
    assert app.count == "0 of 12 wrong"
    assert pulling(app) == [1, 3, 5, 7, 9, 11]


def test_widrow_hoff_pulls_back_on_points_that_are_too_right(app, plot):
    app.press("W", "End")
    assert "pulls back" in words(app.stage.boundary)
    app.press("4")
    assert "pulls back" not in words(app.stage.boundary)


@pytest.mark.slow
def test_hinge_with_l2_is_held_by_four_support_vectors(app, plot):
    app.press("3", "W")
    start_from(app, 0, 5, 1)
    app.set(epochs=2000)
    app.press("End")
    assert weights(app).endswith("nearest point 0.205 from the line")
    app.set(l2=0.1)
    assert 0.82 <= float(weights(app).split()[-4]) <= 0.834
    assert "support vector" in words(app.stage.boundary)
    assert app.stage.recipe.classic.text == "Linear SVM"
    app.press("W")
    for _ in range(2):
        assert pulling(app) == [0, 1, 2, 3]
        app.press("Left")


def test_the_axes_stay_still_when_a_line_first_appears_with_pulls_shown(app, plot):
    app.press("3", "W", "S")
    app.click(app.workspace.settings.zero)
    app.press("Esc")
    axes = app.plot.mapping
    app.press("Right")
    assert app.plot.mapping == axes
