"""Held-out points, the confusion matrix, asking about a spot, and the bias."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from losslab.core.scenes.panels import MISTAKES, SIDE_PANELS
from losslab.gui.widgets.text_table import cells_in
from losslab.gui.widgets.theme import LIGHT

from .driver import pixels
from .projector import texts
from .support import BLUE, PINK, cells, column, like, marked, offers, weights, written


def hold_out(app, title):
    app.press("S")
    dropdown = app.workspace.settings.held_out
    app.choose(dropdown, dropdown.itemData(dropdown.findText(title)))
    assert dropdown.currentText() == title
    app.press("Esc")


def show_panel(app, name):
    names = [name for name in SIDE_PANELS if name != "scores"]
    app.press(*"V" * (names.index(name) - names.index(app.scene.view.side)))
    return app.stage.side.page


def click_cell(app, table, row, column):
    size, widths = table.fitting()
    room, _ = list(cells_in(table.rect().toRectF(), table.rows[row : row + 1], widths, size))[
        column
    ]
    height = min(table.height() / len(table.rows), table.tallest_row * table.theme.body)
    app.click(table, QPointF(room.center().x(), (row + 0.5) * height))


def test_the_opening_view_has_none_of_it(app):
    assert not {"held out", "training", "recall", "Σ", "w"} & set(texts(app.stage.boundary))
    assert app.stage.side.tabs["mistakes"].isHidden()


@pytest.mark.slow
def test_a_share_is_held_out_and_comes_back(app):
    before = app.experiment.data
    hold_out(app, "30%")
    app.press("End")
    tally, trace = app.stage.boundary.tally, app.frame.chosen
    held = app.experiment.data.held_out
    wrong = ((trace.weights[0] + held.points @ trace.weights[1:] > 0) != (held.labels > 0)).sum()
    assert texts(tally)[-4:] == [
        "training",
        f"{trace.mistakes} of 14 wrong",
        "held out",
        f"{wrong} of 6 wrong",
    ]
    assert {"training", "held out"} <= set(texts(app.stage.side.page.view))
    assert marked(app.plot, BLUE, held.points[held.labels > 0], reach=1) == [False, False]
    hold_out(app, "None")
    assert app.experiment.data == before
    app.press("Ctrl+Z")
    assert app.experiment.data.held_count == 6


@pytest.mark.slow
def test_fresh_points_leave_the_line_where_it_was_and_follow_a_new_sample(app):
    app.pick(data="moons")
    app.press("End")
    line = weights(app)
    hold_out(app, "500 fresh")
    assert weights(app) == line
    app.set(size=40)
    assert (len(app.experiment.data), app.experiment.data.held_count) == (40, 500)


def test_dragging_a_held_out_point_moves_no_weight(app):
    hold_out(app, "20%")
    app.press("End")
    line, held = app.frame.chosen.weights, app.experiment.data.held_out
    start = app.plot.mapping.pixel(*held.points[0])
    app.drag(app.plot, [start, start + QPointF(20, 9), start + QPointF(60, -40)])
    assert (app.experiment.data.held_out.points[0] != held.points[0]).all()
    assert app.frame.chosen.weights.tolist() == line.tolist()


@pytest.mark.slow
def test_overfitting_is_named_only_once_the_points_show_and_its_fix_works(app):
    app.pick(data="few", cost="logistic")
    app.press("S")
    for name in ("x1*x2", "x1^2", "x2^2"):
        app.click(app.workspace.settings.checks[name])
    app.press("Esc", "End")
    app.submenu("layers")["The held-out points"].trigger()
    app.settle()
    assert "held" not in " ".join(texts(app.workspace)).lower()
    app.press("H")
    assert app.status.startswith("Overfits The held-out cost was lowest at epoch 13")
    wrong = app.frame.chosen.held_mistakes
    assert list(offers(app)) == ["Add L2, λ = 0.3", "Stop at epoch 13"]
    app.click(offers(app)["Stop at epoch 13"])
    app.play_out()
    assert app.frame.cursor.epoch == 13 and app.frame.chosen.held_mistakes < wrong


@pytest.mark.slow
def test_the_scoreboard_has_both_figures(app):
    app.pick(data="few")
    app.press("C", "End")
    assert column(app, "Training")[3] == "4 of 12 wrong"
    assert column(app, "Held out")[3] == f"{app.frame.traces[3].held_mistakes} of 500 wrong"


@pytest.fixture
def rare(app):
    app.pick(data="rare")
    app.set(rate=0.001)
    app.press("S")
    app.click(app.workspace.settings.zero)
    app.press("Esc", "End")
    return app


@pytest.mark.slow
def test_a_class_that_is_never_predicted_is_called_out(rare):
    assert rare.status.startswith("Misses a class Class +1 is never predicted: 0 of 10 caught.")
    page = show_panel(rare, "mistakes")
    assert cells(page.view.table)[2:] == [
        ["−1", "490", "0", "100%"],
        ["+1", "10", "0", "0%"],
        ["precision", "98%", "—", ""],
    ]
    assert page.view.reason.text == "(—) No point is predicted to be +1."
    rare.press("C")
    assert column(rare, "Verdict")[0] == "Misses a class"


@pytest.mark.slow
def test_the_threshold_moves_a_dashed_line_and_the_counts_follow(rare):
    rare.pick(cost="logistic")
    page = show_panel(rare, "mistakes")
    assert cells(page.view.table)[3] == ["+1", "4", "6", "60%"]
    page.view.slider.setFocus()
    rare.press(*["Left"] * 5)
    assert [row[1:3] for row in cells(page.view.table)[2:4]] == [["480", "10"], ["1", "9"]]
    assert rare.count == "11 of 500 wrong" and "s = −1" in texts(rare.plot)
    w = rare.frame.chosen.weights
    dashes = [((-1 - w[0] - w[2] * y) / w[1], y) for y in np.linspace(3, 4, 12)]
    assert any(marked(rare.plot, LIGHT.ink, dashes, 1, 60))
    rare.workspace.setFocus()
    rare.press("V")
    assert rare.count == "5 of 500 wrong"


@pytest.mark.slow
def test_a_click_on_a_cell_picks_out_its_points(rare):
    rare.pick(cost="logistic")
    table = show_panel(rare, "mistakes").view.table
    data, w = rare.experiment.data, rare.frame.chosen.weights
    before = like(pixels(rare.plot), LIGHT.accent, 5)
    click_cell(rare, table, 3, 1)
    spots = np.argwhere(like(pixels(rare.plot), LIGHT.accent, 5) & ~before)[:, ::-1]
    missed = rare.plot.mapping.pixels(data.points[:10][w[0] + data.points[:10] @ w[1:] < 0])
    gaps = np.hypot(*(spots[:, np.newaxis] - missed).T)
    assert len(missed) == 4 and gaps.min(axis=0).max() < 14 and gaps.min(axis=1).max() < 14
    click_cell(rare, table, 3, 1)
    assert rare.scene.view.of(MISTAKES).cell is None


@pytest.mark.parametrize(("height", "y"), [(200, -70), (0, 1)])
@pytest.mark.slow
def test_a_press_outside_the_table_picks_nothing(rare, height, y):
    table = show_panel(rare, "mistakes").view.table
    table.setFixedHeight(height)
    QTest.mouseClick(table, Qt.MouseButton.RightButton, pos=QPoint(50, y))
    assert rare.scene.view.of(MISTAKES).cell is None


def test_pointing_or_pinning_gives_the_score_the_class_and_the_probability(app):
    app.pick(data="twelve", cost="logistic")
    app.go_to(3)
    card, w, at = app.stage.boundary, app.frame.chosen.weights, app.plot.mapping.pixel(-1, 2.5)
    area = app.plot.mapping.area
    QTest.mouseMove(app.plot.viewport(), at.toPoint())
    app.settle()
    x, y = map(float, card.readout.text.replace("−", "-").partition(")")[0][1:].split(", "))
    score = w @ (1, x, y)
    said = f"s = {score:.3g}   → +1   P(+1) = {1 / (1 + np.exp(-2 * score)):.0%}"
    assert card.readout.text.endswith(said) and app.plot.mapping.area == area
    app.click(app.plot, at)
    QTest.mouseMove(app.plot.viewport(), (at + QPointF(0, 90)).toPoint())
    assert card.readout.text.endswith(said) and marked(app.plot, LIGHT.ink, [(x, y)]) == [True]
    neuron = texts(show_panel(app, "neuron").view)
    assert {f"x₂ = {y:.3g}", f"w₂ = {w[2]:.3g}", "Σ", f"s = {score:.3g}", "+1"} <= set(neuron)
    app.pick(cost="hinge")
    assert "s = " in card.readout.text and "P(" not in card.readout.text
    app.click(app.plot, app.plot.mapping.pixel(x, y))
    assert app.scene.view.probe is None


@pytest.mark.slow
def test_with_the_bias_off_the_line_passes_through_the_origin(app):
    app.press("S")
    app.click(app.workspace.settings.checks["bias"])
    assert not app.workspace.settings.start[0].isEnabled()
    app.press("Esc", "End")
    assert (weights(app), app.count) == (
        written([0, -0.9857, 1.0129]).replace("(0,", "(0.00,"),
        "6 of 20 wrong",
    )
    assert app.status.endswith("With a bias it could leave the origin, and would do better.")
    assert list(offers(app)) == ["Switch the bias on"]
    app.pick(cost="logistic")
    assert marked(app.plot, PINK, [(0, 0)]) == [True]
