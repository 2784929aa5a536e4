import numpy as np
import pytest

from losslab.gui.widgets.theme import LIGHT, mixed

from ..core.support import TWELVE, by_hand
from .driver import rgb, wait_until
from .support import (
    LABELS,
    PURPLE,
    ROWS,
    descend,
    epoch,
    ink,
    marked,
    release,
    weights,
    widrow_hoff,
    words,
    written,
)


def numbers(app):
    return [float(text) for text in weights(app)[5:-1].replace("−", "-").split(",")]


def test_walking_ends_on_the_star_where_jumping_does(app):
    side = app.stage.side
    app.click(side.tabs["weights"])
    assert side.remark.text == "slice at bias −2.20 · ★ minimum"
    assert app.colour_at(1.3953, 2.5910, side.pages["weights"].view) == rgb(LIGHT.ink)
    assert app.colour_at(-2, -1.5, side.pages["weights"].view) == rgb(PURPLE)
    assert marked(side.pages["weights"].view, PURPLE, [(1.3953, 2.5910)], 18, 40) == [False]
    app.press("End")
    assert marked(side.pages["weights"].view, PURPLE, [(1.3953, 2.5910)], 18, 40) == [True]
    assert (weights(app), app.count) == ("w = (−2.20, 1.40, 2.59)", "1 of 20 wrong")


def test_the_path_goes_as_far_as_the_cursor_and_no_further(app):
    app.pick(data="twelve")
    app.click(app.stage.side.tabs["weights"])
    app.go_to(2)
    path = [descend(widrow_hoff, epochs)[1:] for epochs in (1, 2, 4, 6)]
    assert marked(app.stage.side.pages["weights"].view, PURPLE, path) == [True, True, False, False]


@pytest.mark.slow
def test_a_step_far_off_the_plot_keeps_its_direction(app):
    app.pick(data="twelve")
    app.click(app.stage.side.tabs["weights"])
    app.set(rate=1e6, l2=0.1)
    app.press("Right")
    # Every first step is a multiple of Σ r·x − n·λ·w, whatever the rate.
    start = np.array([-1, 0.5])
    heading = (descend(widrow_hoff, 1)[1:] - start) / 0.01 - 12 * 0.1 * start
    along = [start + heading * share for share in (0.008, 0.016, 0.024)]
    assert marked(app.stage.side.pages["weights"].view, PURPLE, along) == [True] * 3


@pytest.mark.slow
def test_no_star_is_drawn_where_there_is_no_minimum(app):
    app.pick(data="twelve", cost="logistic")
    side = app.stage.side
    app.click(side.tabs["weights"])
    assert side.remark.text.endswith("no single minimum")
    assert len(ink(side.pages["weights"].view, LIGHT.ink)) == 0
    app.set(l2=0.1)
    assert side.remark.text.endswith("★ minimum")
    assert len(ink(side.pages["weights"].view, LIGHT.ink)) > 50


def test_a_click_sets_the_start_and_the_axes_stay(app):
    app.pick(data="twelve")
    app.click(app.stage.side.tabs["weights"])
    plot = app.stage.side.page.view
    app.go_to(5)
    axes = plot.mapping.bounds
    app.click(plot, plot.mapping.pixel(-0.5, 0.1))
    assert numbers(app) == pytest.approx([-0.097, -0.5, 0.1], abs=0.02)  # the slice's bias
    assert (epoch(app), plot.mapping.bounds) == ("0", axes)


def test_dragging_the_line_sets_the_start_with_mistakes_and_cost_following(app):
    app.pick(data="twelve")
    at = app.plot.mapping.pixel
    app.drag(app.plot, [at(-1.4, -2.8), at(-2.5, 0), at(-2, 2)], release=False)
    w = np.array(numbers(app))
    assert all(marked(app.plot, PURPLE, [(-2, 2), (2, -2)], 4))
    wrong = ((ROWS @ w > 0) != (LABELS > 0)).sum()
    assert app.count == f"{wrong} of 12 wrong" != "9 of 12 wrong"
    cost = float(app.stage.side.remark.text.split()[1])
    assert cost == pytest.approx(((LABELS - ROWS @ w) ** 2).mean(), rel=0.03)
    release(app, at(-2, 2))
    assert epoch(app) == "0"
    app.press("Ctrl+Z")
    assert weights(app) == "w = (0.00, −1.00, 0.50)"
    app.drag(app.plot, [at(0, 0), at(0.5, 0), at(1.5, 0)])
    assert numbers(app) == pytest.approx([1.5, -1, 0.5], abs=0.03)


def test_continue_from_here_lets_one_cost_take_over_from_another(app):
    app.pick(data="twelve")
    app.click(app.stage.side.tabs["weights"])
    app.go_to(4)
    app.click(app.stage.side.pages["weights"].take_over)
    reached = descend(widrow_hoff, 4)
    assert (epoch(app), weights(app)) == ("0", written(reached))
    app.press("4")
    app.go_to(30)
    assert weights(app) == written(descend(lambda y, s: y - np.tanh(s), 30, start=reached))


def test_each_contour_joins_weights_of_equal_cost(app):
    app.pick(data="twelve")
    app.click(app.stage.side.tabs["weights"])
    bias = np.linalg.lstsq(ROWS, LABELS)[0][0]
    contour = ink(
        app.stage.side.pages["weights"].view, mixed(LIGHT.card, PURPLE, 0.5 - 0.04 * 4), 0
    )
    costs = ((LABELS - bias - contour @ ROWS[:, 1:].T) ** 2).mean(axis=1)
    assert len(costs) > 30
    assert np.mean(np.abs(costs / np.median(costs) - 1) < 0.06) > 0.6


@pytest.mark.slow
def test_stepping_by_update_stays_here_and_draws_every_update(app):
    app.pick(data="twelve", algorithm="single")
    app.set(rate=0.1, epochs=50)
    app.press("S")
    app.click(app.workspace.settings.checks["shuffle"])
    app.press("Esc")
    app.click(app.stage.side.tabs["weights"])
    app.press(*["Down"] * 5)
    plot, path = (
        app.stage.side.pages["weights"].view,
        by_hand(TWELVE, "widrow-hoff", 0.1, 50, batch_size=1),
    )
    assert plot.isVisible()
    assert all(marked(plot, PURPLE, (path[:5, 1:] + path[1:6, 1:]) / 2, tolerance=40))
    assert marked(plot, PURPLE, path[9:10, 1:], tolerance=40) == [False]
    app.press("End")
    assert all(marked(plot, PURPLE, (path[3:11, 1:] + path[4:12, 1:]) / 2, tolerance=90))


@pytest.mark.slow
def test_the_path_and_the_contours_show_while_the_run_still_trains(app):
    app.pick(data="twelve", algorithm="single")
    app.click(app.stage.side.tabs["weights"])
    app.press("S")
    app.type(app.workspace.settings.fields["epochs"], "100000", settle=False)
    app.type(app.workspace.timeline.epoch, "3", settle=False)
    wait_until(
        lambda: app.frame.surface and app.frame.cursor == (3, 0) and app.experiment.epochs > 1000
    )
    plot, trace = app.stage.side.pages["weights"].view, app.frame.chosen
    assert not trace.run.finished
    assert "Working…" not in words(plot)
    assert marked(plot, PURPLE, trace.run.weights[1:4, 1:], tolerance=40) == [True] * 3
    assert app.stage.side.remark.text.endswith("★ minimum")


@pytest.mark.slow
def test_the_wheel_zooms_in_on_the_noise_and_0_fits_the_path_again(app):
    app.pick(data="twelve", algorithm="single")
    app.set(epochs=60)
    app.click(app.stage.side.tabs["weights"])
    app.press("End")
    plot = app.stage.side.pages["weights"].view
    whole, minimum = plot.mapping.bounds, np.linalg.lstsq(ROWS, LABELS)[0][1:]
    for _ in range(3):
        app.wheel(plot, plot.mapping.pixel(*minimum), 5)
        app.settle()
    assert plot.mapping.bounds.width == pytest.approx(whole.width * 0.85**15)
    assert app.colour_at(*minimum, plot) == rgb(LIGHT.ink)
    assert len(ink(plot, PURPLE)) > 500
    app.press("0")
    assert plot.mapping.bounds == pytest.approx(whole)
