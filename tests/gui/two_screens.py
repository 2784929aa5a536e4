"""Presenting beside a projector.

Qt's screens are fixed at its start, so test_present.py runs this in a process of its own.
"""

import os
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from losslab.core.i18n.language import Message
from losslab.gui.widgets.text import Text

from .driver import pixels, pump, wait_until
from .projector import click_on, texts
from .support import unplug_clock
from .test_authoring import add_scene


@pytest.fixture(scope="session")
def qapp_args():
    # Relative, since a drive's colon would end the option.
    config = os.path.relpath(Path(__file__).with_suffix(".json"))
    return ["tests", "-platform", f"offscreen:configfile={config}"]


@pytest.fixture
def talk(app):
    app.pick(data="twelve")
    app.press("End")
    add_scene(app, "Bowl", "Does it settle?", "It does")
    app.model.lecture.write("notes", "Wait for <b>hands</b>")
    app.press("3")
    add_scene(app, "Hinge", "And now?", "It stops")
    app.model.lecture.jump(0)
    app.press("F5")
    return app


def projector(app):
    return app.window.presentation.projector


def turn_to(window):
    window.activateWindow()
    wait_until(window.isActiveWindow)


def choose_screen(app, name):
    next(item for title, item in app.submenu("screens").items() if name in title).trigger()
    app.activate()
    app.settle()


def test_the_class_sees_the_stage_and_the_lecturer_the_rest(talk):
    shown, workspace = projector(talk), talk.workspace
    assert (shown.screen().name(), shown.size().toTuple()) == ("projector", (1024, 768))
    assert (shown.isFullScreen(), talk.window.isFullScreen()) == (True, False)
    for control in (talk.window.menus, workspace.top_bar, workspace.timeline, workspace.stage):
        assert control.isVisible()
    secrets = {"It does", "Wait for <b>hands</b>", "2. Hinge", "And now?"}
    assert secrets | {"0 min so far"} <= set(texts(workspace.prompter))
    before = pixels(shown)
    talk.model.intents.refuse(Message("Saved {name}.", name="a file"))
    talk.press("L", "Esc", "S", "Esc", "D", "Esc", "?")
    assert talk.dialogs()[0].screen().name() == "laptop"
    talk.answer("Close")
    assert (pixels(shown) == before).all()
    assert {"Does it settle?", "9 of 12 wrong"} <= set(texts(shown))
    assert not secrets & set(texts(shown))
    plot = shown.stage.boundary.plots[0]
    QTest.mouseClick(
        shown.windowHandle(),
        Qt.MouseButton.RightButton,
        pos=plot.mapTo(shown, plot.rect().center()),
    )
    assert not any(menu.isVisible() for menu in shown.findChildren(QMenu))


def test_the_clicker_works_from_either_window(talk):
    shown = projector(talk)
    turn_to(shown)
    talk.press("Tab", "Return")
    click_on(talk)
    assert "Epoch 1,000" in texts(shown)
    assert not {"Settled", "It does"} & set(texts(shown))
    turn_to(talk.window)
    talk.press("PgDown")
    assert {"Settled", "It does"} <= set(texts(shown))
    assert "It does" not in texts(talk.workspace.prompter)
    turn_to(shown)
    talk.press("L")
    wait_until(talk.window.isActiveWindow)
    talk.press("Esc")
    talk.model.intents.view(side="code")
    talk.settle()
    turn_to(shown)
    talk.press("Esc")
    assert projector(talk) is None
    assert not talk.workspace.prompter.isVisible()
    talk.model.intents.code_blamed.emit(1, True)  # must not reach the stage that has gone


def test_the_projector_is_closed_and_not_just_hidden(talk, monkeypatch):
    """On macOS, hiding a full screen leaves a black Space."""
    closed = []
    monkeypatch.setattr(projector(talk), "closeEvent", closed.append)
    talk.press("Esc")
    assert (projector(talk), len(closed)) == (None, 1)


def test_a_point_can_be_dragged_on_the_projector(talk):
    plot = projector(talk).stage.boundary.plots[0]
    talk.drag(plot, [plot.mapping.pixel(x, 2.5) for x in (2, 0, -2)])
    assert talk.count == projector(talk).stage.boundary.count.text == "8 of 12 wrong"
    assert ("R restores" in talk.status, projector(talk).status.text.text) == (True, "")
    talk.press("Ctrl+Z")
    assert talk.count == "9 of 12 wrong"


def test_the_projector_gets_every_frame_of_a_run_and_the_laptop_catches_up(app):
    app.press("F5")
    unplug_clock(app)
    app.press("Space")
    for _ in range(3):
        app.model.player.advance(2)
        assert projector(app).stage.frame.cursor == app.scene.cursor > (0, 0)
    wait_until(lambda: app.frame.cursor == app.scene.cursor)


def test_a_fix_is_offered_on_the_laptop_alone(app):
    app.press("F5", "5", "End")
    shown = projector(app)
    assert "Growing" in texts(shown)
    assert app.workspace.status.buttons[0].isVisible()
    assert not any(button.isVisible() for button in shown.status.findChildren(QAbstractButton))


def test_blanking_leaves_the_laptop_lit(talk):
    talk.press("B")
    assert not pixels(projector(talk)).any()
    assert "The projector is blank." in texts(talk.workspace)
    talk.press("PgDown")
    assert pixels(projector(talk)).any()
    assert talk.model.lecture.place == (0, 0)


def test_the_projector_follows_the_theme_and_the_language(talk):
    talk.press("Ctrl+D")
    assert pixels(projector(talk))[1, 1] == 0x0E1218
    talk.submenu("languages")["Português (Brasil)"].trigger()
    talk.settle()
    assert "Erros: 9 de 12" in texts(projector(talk))
    assert talk.workspace.prompter.isVisible()
    turn_to(projector(talk))
    talk.press("Right")
    assert "Época 1" in texts(projector(talk))


@pytest.mark.parametrize("name", ["laptop", "mirror"])
def test_the_windows_own_screen_or_its_mirror_makes_it_one_screen(talk, name):
    desk = talk.window.geometry()
    talk.press("L")
    choose_screen(talk, name)
    assert (projector(talk), talk.window.isFullScreen()) == (None, True)
    assert not {"It does", "Wait for <b>hands</b>"} & set(texts(talk.workspace))
    choose_screen(talk, "Another screen")
    assert (projector(talk).screen().name(), talk.window.geometry()) == ("projector", desk)


@pytest.mark.parametrize("leave", ["close", "showNormal"])
def test_ending_the_projectors_full_screen_through_the_system_ends_the_presentation(talk, leave):
    getattr(projector(talk), leave)()
    wait_until(lambda: projector(talk) is None)
    assert talk.window.isVisible()
    assert not talk.workspace.top_bar.buttons["present"].isChecked()


def cut_short(window):
    return [
        text.text
        for text in window.findChildren(Text)
        if text.isVisible() and not text.fitting()[1]
    ]


def test_a_720p_projector_at_150_percent_is_not_cropped(talk):
    choose_screen(talk, "small")
    assert projector(talk).size().toTuple() == (853, 480)
    assert cut_short(projector(talk)) == []


def test_a_window_presents_whole_on_a_small_screen_and_comes_back_fitting_it(app):
    (small,) = (screen for screen in QApplication.screens() if screen.name() == "small")
    choose_screen(app, "laptop")
    app.press("F5")
    # As the system does when the screen under it is replaced.
    native = app.window.windowHandle()
    native.setWindowStates(Qt.WindowState.WindowNoState)
    native.setGeometry(small.geometry())
    pump()
    native.setWindowStates(Qt.WindowState.WindowFullScreen)
    app.model.preferences.screen = "small"
    pump()
    assert (app.window.screen(), app.window.size().toTuple()) == (small, (853, 480))
    assert cut_short(app.window) == []
    app.press("Esc")
    assert small.geometry().contains(app.window.frameGeometry())
