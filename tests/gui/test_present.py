"""Projector mode, measured on what is painted."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import wakepy
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from .driver import pixels, pump, wait_until
from .projector import (
    contrast,
    drawing_of,
    line_widths,
    look_at,
    painted,
    presenting,
    texts,
    tour,
    touring,
    unpainted,
)


@pytest.mark.slow
@touring
@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_the_back_row_can_read_every_scene_at_1080p(launch, language):
    key_number = r"\d+ of \d+ wrong|Erros: \d+ de \d+"  # At an answer, the epoch steps back.
    counted = 0
    for number, sight in tour(launch, (1920, 1080), language).items():
        assert [each for each in sight.words if each.size < 24] == [], number
        thin = {width for width in sight.line_widths if width < 4}
        assert thin == ({1} if number == 105 else set()), number  # 20,000 past updates
        key_sizes = [each.size for each in sight.words if re.fullmatch(key_number, each.text)]
        least = 33 if number == 108 else 40  # Its two counts share half the screen.
        assert [size for size in key_sizes if size < least] == [], number
        counted += len(key_sizes)
    assert counted > 20


@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.slow
def test_no_panel_has_small_text_at_1080p_off_the_script(launch, language):
    app, small = presenting(launch, "iris", (1920, 1080), language), {}
    for keys in (["End"], ["V"], ["V"], ["4", "P", "W", "N"], ["T"], ["C"], ["O"]):
        with unpainted(app):
            app.press(*keys)
        for words in painted(app.workspace):
            if words.size < 24:
                small[app.scene.view.side] = words.size, words.text
    assert small == {}


@pytest.mark.slow
@touring
@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)], ids=str)
def test_no_text_of_the_lesson_is_cut_short(launch, size, language):
    cut = {number: sight.cut_short for number, sight in tour(launch, size, language).items()}
    assert {number: words for number, words in cut.items() if words} == {}


@pytest.mark.slow
def test_text_and_lines_scale_with_the_screen(launch):
    app = presenting(launch, size=(3840, 2160))
    assert min(words.size for words in painted(app.workspace)) == 48
    assert min(line_widths(drawing_of(app.stage))) == 8
    app.resize(1280, 720)
    assert min(words.size for words in painted(app.workspace)) == 16


def test_contrast_is_measured_as_wcag_does():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#777777", "#ffffff") == pytest.approx(4.48, abs=0.005)


@pytest.mark.slow
@touring
@pytest.mark.parametrize("language", ["en", "pt_BR"], ids=["light", "dark"])
def test_all_text_of_the_lesson_stands_out_from_its_background(launch, language):
    for number, sight in tour(launch, (1920, 1080), language).items():
        assert sight.faint == {}, number


@pytest.mark.parametrize("keys", [[], ["Ctrl+D"]], ids=["light", "dark"])
@pytest.mark.slow
def test_all_text_at_the_desk_stands_out_from_its_background(app, keys):
    app.pick(data="twelve", cost="formula")
    for more in ([*keys, "Esc", "End", "P", "W", "N"], "2VV", "4V", "5T", "6CE", "3O"):
        with unpainted(app):
            app.press(*more)
            app.stage.penalty.formula.field.deselect()
        assert look_at(app).faint == {}


@pytest.mark.slow
def test_f5_leaves_only_the_stage_and_escape_brings_the_rest_back(app):
    chrome = (app.window.menus, app.workspace.top_bar, app.workspace.timeline)
    app.resize(800, 600)
    app.press("S", "F5")
    assert app.window.isFullScreen()
    assert not any(part.isVisible() for part in (*chrome, app.workspace.settings))
    assert {"18 of 20 wrong", "Epoch 0", "η = 0.01"} <= set(texts(app.workspace))
    buttons = {b.text() for b in app.workspace.findChildren(QAbstractButton) if b.isVisible()}
    assert buttons <= {"Penalty of one point", "Learning curve"}  # the panels' titles
    app.press("F5")  # as a clicker's start button does when pressed twice
    assert app.window.isFullScreen()
    app.press("Esc")
    assert not app.window.isFullScreen()
    assert all(part.isVisible() for part in chrome)
    assert app.window.size().toTuple() == (800, 600)


def test_presenting_fills_the_chosen_screen_or_else_the_windows_own(app):
    app.window.prefer(screen="a projector that has been unplugged")
    app.press("F5")
    assert app.window.geometry() == app.window.screen().geometry()
    app.press("Esc")
    next(iter(app.submenu("screens").values())).trigger()
    assert next(iter(app.submenu("screens").values())).isChecked()


@pytest.mark.slow
def test_the_keys_work_while_presenting(launch):
    app = presenting(launch, None)
    app.press("Right", "Right", "Left", "PgDown")
    assert "Epoch 2" in texts(app.stage)
    app.press("End")
    assert {"Epoch 10,000", "1 of 20 wrong"} <= set(texts(app.stage))
    app.press("5")
    assert app.stage.recipe.error_term.text == "r = y − σ(s)"
    app.press("Ctrl+Z", "C")
    assert {"Scoreboard", "Widrow-Hoff: 95%"} <= set(texts(app.stage))


@pytest.mark.slow
def test_a_key_summons_the_dropdowns_while_presenting(launch):
    app = presenting(launch, None)
    bar = app.workspace.top_bar
    app.press("D")
    assert bar.data.hasFocus()
    assert all(dropdown.isVisible() for dropdown in (bar.data, bar.algorithm, bar.cost))
    app.pick(data="twelve")
    assert app.count == "9 of 12 wrong"
    assert not app.window.menus.isVisible()


@pytest.mark.slow
def test_the_pointer_summons_the_dropdowns_at_the_top_only(launch):
    app = presenting(launch, None)
    QTest.mouseMove(app.window.windowHandle(), QPoint(400, 400))
    assert not app.workspace.top_bar.isVisible()
    QTest.mouseMove(app.window.windowHandle(), QPoint(400, 5))
    assert app.workspace.top_bar.isVisible()


@pytest.mark.slow
def test_a_point_can_be_dragged_while_presenting(launch):
    app = presenting(launch)
    path = [app.plot.mapping.pixel(*spot) for spot in ((2, 2.5), (0, 2.5), (-2, 2.5))]
    app.drag(app.plot, path)
    assert app.count == "8 of 12 wrong"


@pytest.mark.slow
def test_the_question_mark_lists_the_keys_while_presenting(launch):
    app = presenting(launch)
    app.press("?")
    (dialog,) = app.dialogs()
    listed = {label.text() for label in dialog.findChildren(QLabel)}
    assert {"Space", "→", "F5", "R", "B", "1–6", "Restore the scene", "Blank the screen"} <= listed


@pytest.mark.slow
def test_blanking_is_black_and_the_next_key_only_brings_the_picture_back(launch):
    app = presenting(launch)
    before = pixels(app.window)
    for key, wake in (("B", "B"), (".", "."), ("B", "PgDown"), (".", "Esc"), (":", ":")):
        app.press(key)
        assert not pixels(app.window).any()
        app.press(wake)
        assert np.array_equal(pixels(app.window), before)


def test_blanking_pauses_the_run_and_a_click_ends_it(launch):
    app = presenting(launch, None)
    app.press("Space", "B")
    assert not app.model.player.playing
    app.click(app.window.childAt(400, 400), QPointF(400, 400))
    pump()
    assert pixels(app.window).any()


def test_b_blanks_nothing_at_the_desk(app):
    before = pixels(app.window)
    app.press("B")
    assert np.array_equal(pixels(app.window), before)


@pytest.mark.slow
def test_presenting_beside_a_projector():
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "gui/two_screens.py"],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_the_scene_list_shows_the_class_no_notes_and_no_answer_before_its_time(launch):
    app = presenting(launch, "lesson-2")
    drawer = app.workspace.scenes
    app.press("L")
    assert drawer.list.isVisible()
    assert (drawer.answer.isVisible(), drawer.notes.isVisible()) == (False, False)
    app.press("PgDown")
    assert (drawer.answer.isVisible(), drawer.notes.isVisible()) == (True, False)
    app.press("PgDown")
    assert not drawer.answer.isVisible()
    app.press("Esc", "Esc", "L")
    assert (drawer.answer.isVisible(), drawer.notes.isVisible()) == (True, True)


@pytest.mark.parametrize("key", ["Esc", "PgDown", "PgUp"])
@pytest.mark.slow
def test_the_dropdowns_leave_at_the_next_click_and_the_presentation_goes_on(launch, key):
    app = presenting(launch)
    app.press("D", key)
    assert not app.workspace.top_bar.isVisible()
    assert app.window.theme.presenting


@pytest.mark.parametrize("key", ["PgDown", "Right"])
@pytest.mark.slow
def test_a_click_gets_past_a_list_that_tab_and_enter_have_opened(launch, key):
    app = presenting(launch)
    app.command("arrows")
    app.press("Tab", "Return")
    assert QApplication.activePopupWidget()
    QTest.keyClick(QApplication.focusWidget(), QKeySequence(key)[0].key())
    assert not (QApplication.activePopupWidget() or app.workspace.top_bar.isVisible())
    assert app.model.lecture.place > (0, 0)
    assert not app.model.lecture.off_script


@pytest.mark.slow
def test_leaving_full_screen_through_the_system_ends_the_presentation(app):
    app.press("F5", "B")
    app.window.windowHandle().setWindowStates(Qt.WindowState.WindowNoState)
    wait_until(app.window.menus.isVisible)
    assert app.window.size().toTuple() == (1280, 720)
    assert pixels(app.window).any()


@pytest.mark.slow
def test_a_maximised_window_is_maximised_again_afterwards(app):
    app.window.showMaximized()
    app.press("F5", "Esc")
    assert app.window.windowState() == Qt.WindowState.WindowMaximized


@pytest.mark.slow
def test_the_screen_is_kept_awake_while_presenting_and_no_longer(app):
    def held():
        return [(mode.name, mode.active) for mode in wakepy.global_modes()]

    for leave in (lambda: app.press("Esc"), app.close):
        app.press("F5")
        wait_until(lambda: held() == [("keep.presenting", True)])
        leave()
        wait_until(lambda: not held())


def test_presenting_goes_on_where_the_screen_cannot_be_kept_awake(app, monkeypatch):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "yes")
    app.press("F5")
    wait_until(lambda: [mode.active for mode in wakepy.global_modes()] == [False])
    app.press("Right")
    assert ("Epoch 1" in texts(app.stage), app.status) == (True, "")


def test_only_quit_and_about_may_move_to_the_application_menu_of_macos(app):
    titles = app.window.menus.actions()  # PySide6 6.10 forgets a menu along with its action.
    entries = [entry for title in titles for entry in title.menu().actions()]
    roles = {entry.text(): entry.menuRole() for entry in entries if not entry.isSeparator()}
    role = QAction.MenuRole
    moved = {text: each for text, each in roles.items() if each != role.NoRole}
    assert moved == {"Quit": role.QuitRole, "About LossLab": role.AboutRole}


@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)], ids=str)
def test_the_list_of_keys_fits_the_screen(launch, size, language):
    app = presenting(launch, None, size, language)
    app.press("?")
    (dialog,) = app.dialogs()
    assert dialog.width() <= size[0]
    assert dialog.height() <= size[1] - 40  # under its title bar
