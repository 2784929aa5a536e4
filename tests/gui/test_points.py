import numpy as np
import pytest
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from losslab.gui.widgets.theme import LIGHT, mixed

from .driver import pixels
from .support import (
    BLUE,
    FOUR,
    ORANGE,
    PURPLE,
    ROWS,
    column,
    descend,
    epoch,
    figure,
    marked,
    on_line,
    play,
    release,
    weights,
    widrow_hoff,
    words,
    written,
)


@pytest.fixture
def twelve(app):
    app.pick(data="twelve")
    return app


def click_at(app, x, y, tool=None):
    if tool:
        app.click(app.stage.boundary.tools[tool])
    app.click(app.plot, app.plot.mapping.pixel(x, y))


def rows_with_p_at(app, place):
    """P lands within a pixel of the pointer, and no other point moves."""
    rows, wanted = np.column_stack([np.ones(12), app.experiment.data.points]), ROWS.copy()
    wanted[10, 1:] = place
    assert rows == pytest.approx(wanted, abs=0.06)
    return rows


def test_the_run_follows_a_drag_on_still_axes_and_the_old_line_is_a_ghost(twelve):
    app, at = twelve, twelve.plot.mapping.pixel
    app.press("End")
    axes, old = app.plot.mapping, on_line(descend(widrow_hoff, 1000), np.linspace(-2.8, -2, 7))
    app.drag(app.plot, [at(2, 2.5), at(0, 2.5), at(-4, 2.5)], release=False)
    new = descend(widrow_hoff, 1000, rows=rows_with_p_at(app, (-4, 2.5)))
    assert (epoch(app), weights(app), app.plot.mapping) == ("1,000", written(new), axes)
    assert marked(app.plot, BLUE, [(2, 2.5), (-4, 2.5)]) == [False, True]
    assert all(marked(app.plot, PURPLE, on_line(new, [-1, 1])))
    ghost = mixed(LIGHT.regions[0], PURPLE, 0.45)
    assert sum(marked(app.plot, ghost, old, 3, 25)) >= 4
    release(app, at(-4, 2.5))
    app.press("Left")
    assert not any(marked(app.plot, ghost, old, 3, 25))


@pytest.mark.slow
def test_every_compared_run_follows_a_drag(twelve):
    app = twelve
    app.press("C")
    app.go_to(50)
    plot = app.stage.boundary.plots[2]
    at = plot.mapping.pixel
    app.drag(plot, [at(2, 2.5), at(0, 2.5), at(-2, 2.5)], release=False)
    rows = rows_with_p_at(app, (-2, 2.5))
    norms = [np.linalg.norm(descend(rule, 50, rows=rows)) for _, rule in FOUR.values()]
    assert column(app, "‖w‖") == [figure(norm) for norm in norms]
    app.drag(plot, [at(-2, 2.5)])


@pytest.mark.parametrize("settle", [True, False], ids=["slow hand", "fast hand"])
@pytest.mark.slow
def test_one_drag_is_one_step_to_undo(twelve, settle):
    app, at = twelve, twelve.plot.mapping.pixel
    app.press("End")
    before = pixels(app.plot)
    app.drag(app.plot, [at(x, 2.5) for x in np.linspace(2, -2, 9)], settle=settle)
    app.settle()
    after = written(descend(widrow_hoff, 1000, rows=rows_with_p_at(app, (-2, 2.5))))
    app.drag(app.plot, [at(-2, 2.5), at(-2, 2), at(-3, 2)])
    app.press("Ctrl+Z")
    assert weights(app) == after
    app.press("Ctrl+Z")
    assert np.array_equal(pixels(app.plot), before)
    assert app.workspace.top_bar.data.currentText() == "Twelve points"
    app.press("Ctrl+Shift+Z")
    assert weights(app) == after
    assert app.workspace.top_bar.data.currentText() == "Twelve points, edited"


@pytest.mark.slow
def test_points_are_added_flipped_and_deleted_in_the_plot_and_each_is_undone(twelve):
    app = twelve
    app.click(app.stage.boundary.edit)
    counts = [app.count]
    for tool, colours in [("positive", [True, False]), ("flip", [False, True])]:
        click_at(app, -2, 2.5, tool)
        assert [marked(app.plot, c, [(-2, 2.5)])[0] for c in (BLUE, ORANGE)] == colours
        counts.append(app.count)
    click_at(app, 2, 1, "delete")
    assert marked(app.plot, BLUE, [(2, 1)]) == [False]
    assert [*counts, app.count] == [
        *("9 of 12 wrong", "9 of 13 wrong", "10 of 13 wrong", "9 of 12 wrong")
    ]
    for count in reversed(counts):
        app.press("Ctrl+Z")
        assert app.count == count


def test_the_right_button_and_the_keys_edit_a_point_too(twelve):
    app, spot = twelve, twelve.plot.mapping.pixel(2, 1).toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, app.plot.mapToGlobal(spot))
    QApplication.sendEvent(app.plot.viewport(), event)
    app.press("Down", "Return")
    app.activate()
    assert (app.count, marked(app.plot, ORANGE, [(2, 1)])) == ("8 of 12 wrong", [True])
    click_at(app, 2, 1)
    app.press("F")
    assert app.count == "9 of 12 wrong"
    app.press("Del")
    assert app.count == "8 of 11 wrong"


def test_an_empty_plane_says_what_it_needs_until_it_trains(app):
    app.pick(data="empty")
    assert app.status == "Add points of both classes to start training."
    app.press("Space", "Right", "Down", "End")
    click_at(app, 1, 1)
    assert app.status == "Two classes are needed: add a point of class −1."
    click_at(app, -1, -1, "negative")
    app.press("End")
    assert app.count == "0 of 2 wrong"


def test_removing_a_class_and_then_every_point_during_play_leaves_editing_alive(twelve):
    app = twelve
    app.press("E")
    play(app, 3)
    app.click(app.stage.boundary.tools["delete"])
    for x, y in ROWS[1::2, 1:]:
        click_at(app, x, y)
    app.model.player.advance(1)
    needed = "Two classes are needed: add a point of class −1."
    assert (app.status, app.count, app.model.player.playing) == (needed, "", False)
    assert needed in words(app.plot)
    for x, y in ROWS[::2, 1:]:
        click_at(app, x, y)
    assert app.status == "Add points of both classes to start training."
    click_at(app, 1, 1, "positive")
    click_at(app, -1, -1, "negative")
    app.press("Space")
    app.play_out(5)
    assert (epoch(app), app.count) == ("1,000", "0 of 2 wrong")


def test_pan_and_zoom_move_only_the_view_and_fit_brings_it_back(twelve):
    app, fit = twelve, twelve.stage.boundary.fit
    before, axes = pixels(app.plot), app.plot.mapping
    assert not fit.isVisible()
    app.drag(app.plot, [axes.pixel(-2, 2), axes.pixel(-1, 2)])
    assert app.plot.mapping.bounds.left == pytest.approx(axes.bounds.left - 1, abs=0.03)
    anchor = app.plot.mapping.pixel(1, 2)
    app.wheel(app.plot, anchor, 2)
    assert app.plot.mapping.bounds.height == pytest.approx(axes.bounds.height * 0.85**2)
    assert app.plot.mapping.point(anchor) == pytest.approx([1, 2], abs=0.1)
    assert app.count == "9 of 12 wrong"
    app.click(fit)
    assert np.array_equal(pixels(app.plot), before)
