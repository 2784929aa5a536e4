"""What each click of a lesson does: revealing, stepping, turning and giving the verdict."""

import pytest

from losslab.core.i18n.language import Message
from losslab.core.scenes.panels import TURNING

from .driver import pump
from .projector import click_on, texts, unpainted
from .support import epoch, offers, play, unplug_clock, weights
from .test_authoring import add_scene, use

HIDDEN = ("line", "numbers")


def in_the_drawer(app, reveal=None, by_update=False, verdict=None):
    app.press("L")
    if reveal:
        app.choose(app.workspace.scenes.reveal, reveal)
    if by_update:
        app.click(app.workspace.scenes.by_update)
    if verdict not in (None, app.workspace.scenes.verdict.isChecked()):
        app.click(app.workspace.scenes.verdict)
    app.press("Esc")


def present(app, size=(1280, 720)):
    app.press("F5")
    app.resize(*size)
    app.settle()


def hidden_at_each_click(app, key, count):
    seen = []
    for _ in range(count):
        click_on(app, key)
        seen.append(app.frame.scene.view.hidden)
    return seen


@pytest.mark.parametrize(("reveal", "at_the_run"), [("run", ()), ("answer", HIDDEN)])
@pytest.mark.slow
def test_a_scene_reveals_at_its_beat_and_going_back_hides_again(app, reveal, at_the_run):
    app.go_to(5)
    app.model.intents.view(hidden=HIDDEN)
    add_scene(app, "Bare", "Where?", "Here")
    in_the_drawer(app, reveal)
    app.press("R")
    assert app.frame.scene.view.hidden == HIDDEN
    assert hidden_at_each_click(app, "PgDown", 2) == [at_the_run, ()]
    assert hidden_at_each_click(app, "PgUp", 2) == [at_the_run, HIDDEN]


@pytest.mark.parametrize("reveal", ["run", "answer"])
@pytest.mark.slow
def test_a_reveal_is_a_beat_with_nothing_to_play_and_no_answer(app, reveal):
    app.model.intents.view(hidden=HIDDEN)
    add_scene(app, "Bare")
    in_the_drawer(app, reveal)
    app.press("R", "PgDown")
    assert (app.frame.scene.view.hidden, app.model.player.playing, epoch(app)) == ((), False, "0")
    app.press("PgDown")
    assert app.status == "That was the last scene."


@pytest.mark.slow
def test_the_reveal_is_offered_where_something_is_hidden_and_outlasts_an_update(app):
    add_scene(app, "Plain")
    app.press("L")
    assert not app.workspace.scenes.reveal.isVisible()
    app.press("Esc")
    app.model.intents.view(hidden=HIDDEN)
    use(app, "update")
    app.press("L")
    assert app.workspace.scenes.reveal.isVisible()
    app.press("Esc")
    in_the_drawer(app, "answer")
    assert app.frame.scene.view.hidden == ()
    app.press("3")
    use(app, "update")
    app.press("R")
    assert (app.experiment.cost.name, app.frame.scene.view.hidden) == ("hinge", HIDDEN)
    assert hidden_at_each_click(app, "PgDown", 1) == [()]


@pytest.mark.slow
def test_notes_reveal_and_stepping_are_saved_and_can_be_undone(app, launch, tmp_path):
    def written(app):
        drawer = app.workspace.scenes
        return drawer.notes.toPlainText(), drawer.reveal.currentData(), drawer.by_update.isChecked()

    app.model.intents.view(hidden=HIDDEN)
    add_scene(app, "Bare")
    app.press("L")
    app.type(app.workspace.scenes.notes, "Wait", enter=False)
    app.press("Esc")
    in_the_drawer(app, "answer", by_update=True)
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "mine")
    for expected in (("Wait", "answer", False), ("Wait", "run", False), ("", "run", False)):
        app.press("Ctrl+Z")
        assert written(app) == expected
    assert app.frame.scene.view.hidden == HIDDEN
    app.close()
    assert written(launch(str(tmp_path / "mine.losslab"))) == ("Wait", "answer", True)


def stepping_scene(app, skip_idle, updates):
    with unpainted(app):
        app.pick(data="twelve", algorithm="single", cost="perceptron")
        app.model.intents.settings(shuffle=False, rate=0.1)
        app.model.intents.view(skip_idle=skip_idle)
        app.press(*["Down"] * updates)
        add_scene(app, "By hand", "Next?", "Done")
        in_the_drawer(app, by_update=True)
        app.press("R")


def perceptron_by_hand(app, skip_idle, updates):
    w, seen = list(app.experiment.start), []
    data = app.experiment.data
    for (x1, x2), y in [*zip(data.points, data.labels, strict=True)] * 3:
        wrong = y * (w[0] + w[1] * x1 + w[2] * x2) <= 1e-12
        w = [each + 0.1 * 2 * y * x * wrong for each, x in zip(w, (1, x1, x2), strict=True)]
        if wrong or not skip_idle:
            seen.append(pytest.approx(w))
    return seen[:updates]


@pytest.mark.parametrize("skip_idle", [False, True])
@pytest.mark.slow
def test_each_click_makes_one_update_and_page_up_takes_it_back(app, skip_idle):
    stepping_scene(app, skip_idle, 4)
    start, expected = weights(app), perceptron_by_hand(app, skip_idle, 4)
    for w in expected:
        app.press("PgDown")
        assert not app.model.player.playing
        assert (list(app.frame.chosen.weights), app.stage.caption.answer.text) == (w, "")
        assert ("next update" in app.status) == (w is not expected[-1])
    app.press("PgDown")
    assert app.stage.caption.answer.text == "Done"
    for w in expected[::-1]:
        app.press("PgUp")
        assert (list(app.frame.chosen.weights), app.stage.caption.answer.text) == (w, "")
    app.press("PgUp")
    assert (weights(app), app.model.lecture.place) == (start, (0, 0))


@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "pinv"])
@pytest.mark.slow
def test_a_mark_that_a_change_has_put_out_of_reach_does_not_trap_the_clicker(app, algorithm):
    stepping_scene(app, False, 7)
    app.pick(algorithm=algorithm)
    app.press(*["PgDown"] * 8)
    assert app.stage.caption.answer.text == "Done"


def turn(app):
    return app.frame.scene.view.of(TURNING).turn


@pytest.mark.slow
def test_the_keys_and_the_timeline_turn_the_line_and_leave_nothing_to_undo(app):
    app.model.intents.view(side="turning")
    for key, degrees in (("Left", 0), ("Right", 5), ("End", 360), ("Right", 360), ("Left", 355)):
        app.press(key)
        assert (turn(app), epoch(app)) == (degrees, str(degrees))
    slider = app.workspace.timeline.slider
    app.click(slider, slider.at(0.25))
    assert turn(app) == 90
    app.press("Home")
    play(app, 2.5)
    app.settle()
    assert turn(app) == 90
    assert app.play_out() == 7.5
    assert (turn(app), app.frame.cursor) == (360, (0, 0))
    assert not (app.model.session.can_undo() or app.model.documents.unsaved)


def test_leaving_the_turning_panel_stops_the_sweep(app):
    app.model.intents.view(side="turning")
    play(app, 1)
    app.model.intents.view(side="learning")
    app.settle()
    assert app.play_out() == 0.5
    assert epoch(app) == "0"


@pytest.mark.slow
def test_a_turning_scene_sweeps_at_its_run_and_a_click_finishes_it(app):
    app.go_to(3)
    app.model.intents.view(side="turning", turn=40.0)
    add_scene(app, "Round", "How?", "So")
    unplug_clock(app)
    app.press("R")
    assert (turn(app), app.frame.cursor) == (0, (3, 0))
    app.press("PgDown")
    app.model.player.advance(5)
    app.settle()
    assert (turn(app), app.model.lecture.off_script) == (180, False)
    app.press("PgDown")
    assert (turn(app), app.stage.caption.answer.text) == (360, "So")
    assert not app.model.player.playing
    app.press("PgUp", "PgUp")
    assert turn(app) == 0


@pytest.mark.slow
def test_the_verdict_waits_for_the_answer_unless_the_script_is_left(app):
    app.pick(data="twelve")
    app.press("End")
    add_scene(app, "Bowl", "Does it settle?", "Yes")
    in_the_drawer(app, verdict=True)
    app.press("R")
    click_on(app)
    assert (epoch(app), app.status) == ("1,000", "PgDn shows the answer.")
    app.press("2")
    assert app.status.startswith("Settled")
    app.press("Ctrl+Z")
    assert app.status == "PgDn shows the answer."
    app.press("PgDown")
    assert app.status.startswith("Settled")


def test_hidden_numbers_hide_the_verdict(app):
    app.press("End")
    assert app.status.startswith("Settled")
    app.model.intents.view(hidden=("numbers",))
    app.settle()
    assert "Settled" not in app.status


@pytest.mark.slow
def test_the_bottom_row_comes_with_a_click_and_only_for_a_verdict(app):
    app.pick(data="twelve")
    app.go_to(5)
    add_scene(app, "Part of the way", "Q", "A")
    in_the_drawer(app, verdict=False)
    app.set(rate=0.056)
    app.press("End")
    add_scene(app, "Diverging early", "Q", "A")
    in_the_drawer(app, verdict=True)
    add_scene(app, "With no answer", "Q")
    app.model.lecture.jump(0)
    present(app)
    below = []
    for _ in range(8):
        below.append(app.window.height() - app.stage.geometry().bottom())
        with unpainted(app):
            click_on(app)
    assert below == [below[0]] * 5 + [below[5]] * 3
    assert below[0] < 10 < 40 < below[5]


@pytest.mark.slow
def test_the_plots_hold_still_while_a_drag_leaves_the_script(app):
    app.pick(data="twelve")
    add_scene(app, "Drag")
    present(app)
    before = app.stage.size()
    path = [app.plot.mapping.pixel(x, 2.5) for x in (2, 0, -2)]
    app.drag(app.plot, path, release=False)
    assert app.stage.size() == before
    app.drag(app.plot, path[-1:])
    assert "You have left the script. R restores the scene." in texts(app.workspace)
    assert not app.stage.geometry().intersects(app.workspace.status.geometry())


def assert_wraps_and_covers_nothing(app):
    status = app.workspace.status
    assert status.text.fitting()[1]
    assert status.text.fitting()[0] >= status.theme.small
    assert status.height() > status.least_height
    assert app.workspace.rect().contains(status.geometry())
    for other in (app.stage, app.workspace.timeline):
        assert not (other.isVisible() and other.geometry().intersects(status.geometry()))


@pytest.mark.slow
def test_a_long_verdict_wraps_beside_its_two_fixes(launch):
    app = launch("iris-all", language="pt_BR")
    app.model.intents.settings(epochs=200)
    app.press("K", "5", "End", "Ctrl++", "Ctrl++")
    present(app, (1024, 768))
    assert len(offers(app)) == 2
    assert_wraps_and_covers_nothing(app)


def test_a_long_notice_wraps_at_the_desk_and_gives_its_room_back(app):
    before = app.stage.size()
    app.model.intents.refuse(Message("Loading {name}…", name="a long name " * 50))
    pump()
    assert_wraps_and_covers_nothing(app)
    app.click(app.workspace.status.dismiss)
    assert app.stage.size() == before


def test_a_run_that_ignores_a_class_is_titled_by_that_and_alarms(launch):
    app = launch("rare")
    app.model.intents.settings(rate=0.001)
    app.press("End")
    verdict, heading = app.frame.chosen.verdict, app.workspace.status.heading
    assert (verdict.fault, heading.text) == (False, str(verdict.concern))
    assert heading.colour == app.window.theme.colours.alarm
