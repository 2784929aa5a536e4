import math

import numpy as np
import pytest

from .driver import pixels
from .support import (
    PURPLE,
    RUST,
    SLATE,
    descend,
    epoch,
    ink,
    play,
    weights,
    widrow_hoff,
    written,
)


@pytest.mark.slow
def test_keys_and_buttons_step_through_the_real_run(app):
    app.pick(data="twelve")
    for key, expected in [
        ("Left", 0), ("Right", 1), ("PgDown", 2), ("Right", 3), ("PgUp", 2), ("Left", 1),
        ("End", 1000), ("Right", 1000), ("Left", 999), ("Home", 0),
    ]:  # fmt: skip
        app.press(key)
        assert (epoch(app), weights(app)) == (
            f"{expected:,}",
            written(descend(widrow_hoff, expected)),
        )
    for name, expected in [("forward", "1"), ("last", "1,000"), ("back", "999"), ("first", "0")]:
        app.click(app.workspace.timeline.buttons[name])
        assert epoch(app) == expected


def test_the_keys_still_work_after_using_a_dropdown_a_plot_or_the_epoch_field(app):
    app.pick(data="twelve")
    app.press("Right")
    app.click(app.plot, app.plot.mapping.pixel(-2, 2))
    app.press("Right")
    assert epoch(app) == "2"
    app.go_to(5)
    app.press("Right")
    assert epoch(app) == "6"
    app.workspace.top_bar.cost.setFocus()
    app.press("End")
    assert (epoch(app), app.workspace.top_bar.cost.currentText()) == ("1,000", "Widrow-Hoff")


def test_a_typed_epoch_is_reached_clamped_or_refused(app):
    app.pick(data="twelve")
    app.go_to(4)
    assert weights(app) == written(descend(widrow_hoff, 4))
    app.go_to("soon")
    assert epoch(app) == "4"
    assert "soon" in app.status
    app.go_to(123456)
    assert (epoch(app), app.workspace.top_bar.cost.currentText()) == ("1,000", "Widrow-Hoff")


def test_scrubbing_is_logarithmic_and_pauses(app):
    slider = app.workspace.timeline.slider
    play(app, 1)
    app.drag(slider, [slider.at(0.1), slider.at(0.5)])
    assert 95 <= int(epoch(app)) <= 103
    assert not app.model.player.playing
    app.drag(slider, [slider.at(0.5), slider.at(1) * 2])
    assert (epoch(app), weights(app)) == ("10,000", "w = (−2.20, 1.40, 2.59)")


@pytest.mark.parametrize(("speed", "seconds"), [(1.0, 15), (4.0, 3.75)])
def test_ten_thousand_epochs_take_fifteen_seconds_at_normal_speed(app, speed, seconds):
    app.choose(app.workspace.timeline.speed, speed)
    play(app, 2 / speed)
    assert epoch(app) == "2"
    assert 2 / speed + app.play_out(1 / speed) == pytest.approx(seconds, abs=2.01 / speed)
    assert (epoch(app), app.count) == ("10,000", "1 of 20 wrong")


def test_space_pauses_resumes_and_replays_from_the_end(app):
    app.pick(data="twelve")
    button, player = app.workspace.timeline.play, app.model.player
    stopped = pixels(button)
    play(app, 3)
    assert (epoch(app), player.playing) == ("5", True)
    assert not np.array_equal(pixels(button), stopped)
    app.press("Space")
    assert (epoch(app), player.playing) == ("5", False)
    assert np.array_equal(pixels(button), stopped)
    app.click(button)
    assert (epoch(app), player.playing) == ("5", True)
    app.play_out(5)
    assert epoch(app) == "1,000"
    app.press("Space")
    assert (epoch(app), player.playing) == ("0", True)


@pytest.mark.parametrize("algorithm", ["batch", "minibatch"])
def test_going_back_restores_the_exact_pixels(app, algorithm):
    app.pick(data="twelve", algorithm=algorithm)

    def on_screen():
        """What has been painted piece by piece, where `pixels` would paint it all afresh."""
        return app.window.screen().grabWindow(app.window.winId()).toImage()

    first = on_screen()
    app.press("Right", "Right")
    second, afresh = on_screen(), pixels(app.window)
    assert second != first
    app.press("Right", "Left")
    assert on_screen() == second
    app.press("End", "Home")
    assert on_screen() == first
    app.go_to(2)
    assert np.array_equal(pixels(app.window), afresh)


def test_changing_the_cost_during_play_keeps_the_data_the_start_and_the_epoch(app):
    app.pick(data="twelve")
    play(app, 3)
    app.press("4")
    logistic = descend(lambda y, s: y - np.tanh(s), 5)
    assert (epoch(app), weights(app)) == ("5", written(logistic))
    app.pick(cost="hinge")
    assert (epoch(app), weights(app)) == ("5", written(descend(lambda y, s: y * (y * s < 1), 5)))
    assert app.model.player.playing
    app.play_out(5)
    assert epoch(app) == "1,000"


def test_the_learning_curve_has_three_measures_and_a_click_seeks(app):
    app.pick(data="twelve")
    side = app.stage.side
    assert side.remark.text == "cost 4.906"
    app.click(side.pages["learning"].measures["mistakes"])
    assert side.remark.text == "mistakes 9"
    app.click(side.pages["learning"].measures["norm"])
    assert side.remark.text == "‖w‖ 1.118"
    plot = side.pages["learning"].view
    app.click(plot, plot.mapping.pixel(500, 0.5))  # the norm's axis is linear
    assert int(epoch(app)) == pytest.approx(500, abs=2)
    app.click(side.pages["learning"].measures["cost"])
    app.click(plot, plot.mapping.pixel(math.log1p(10), 0.5))
    app.click(side.pages["learning"].measures["norm"])
    assert epoch(app) == "10"
    assert side.remark.text == f"‖w‖ {math.hypot(*descend(widrow_hoff, 10)):.4g}"


@pytest.mark.slow
def test_the_learning_curve_ends_at_the_cursor_for_zero_negative_and_exploding_costs(app):
    app.pick(data="twelve")
    app.set(rate=0.056)
    plot = app.stage.side.pages["learning"].view
    for key, colour, holds in [
        ("2", SLATE, lambda cost: cost == 0),
        ("5", RUST, lambda cost: cost < -100),
        ("1", PURPLE, lambda cost: cost > 1e6),
    ]:
        app.press(key, "End")
        assert holds(float(app.stage.side.remark.text.split()[1].replace("−", "-")))
        x, y = ink(plot, colour).T
        assert x.min() < 0.1
        assert x.max() == pytest.approx(math.log1p(int(epoch(app).replace(",", ""))), abs=0.15)
        assert (y[x.argmax()] > y[x.argmin()]) == (key == "1")
    app.go_to(10)
    assert ink(plot, PURPLE)[:, 0].max() == pytest.approx(math.log1p(10), abs=0.15)


@pytest.mark.slow
def test_f5_fills_the_screen_and_escape_comes_back(app):
    app.press("F5", "Right")
    assert app.window.isFullScreen()
    assert app.stage.recipe.epoch.text == "Epoch 1"
    app.press("Esc")
    assert not app.window.isFullScreen()
    assert app.workspace.timeline.isVisible()


@pytest.mark.slow
def test_zoom_changes_the_size_of_the_text_and_ctrl_q_closes(app):
    count = app.stage.boundary.count
    normal = count.fitting()[0]
    app.press("Ctrl+=")
    assert count.fitting()[0] > normal
    app.press("Ctrl+-", "Ctrl+-")
    assert count.fitting()[0] < normal
    app.press("Ctrl+Q")
    assert not app.window.isVisible()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_the_words_above_the_epoch_have_their_whole_height(launch, size):
    state = launch(size=size).workspace.timeline.state
    assert state.height() >= state.height_for(state.width())
