"""Saving, opening, and never losing work."""

import errno
import json
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

from .driver import pixels, wait_until
from .projector import unpainted
from .support import DISK_FAULTS, ROOT, break_the_disk, offers

LECTURER = """
import sys
import main
from PySide6.QtWidgets import QApplication
from losslab.gui.window.app import prepare
from tests.gui.driver import Driver

application = QApplication([])
prepare(application)
app = Driver(*sys.argv[1:])
app.pick(data="twelve", cost="hinge")
"""
# Stops for good with half of the next file's bytes written.
STALLED_SAVE = """
import pathlib, threading
def half(path, content):
    with path.open("wb") as file:
        file.write(content[: len(content) // 2])
    print("writing", flush=True)
    threading.Event().wait()
pathlib.Path.write_bytes = half
app.press("Ctrl+S", settle=False)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


@pytest.fixture
def saved(app, folder):
    with unpainted(app):
        app.pick(data="twelve", cost="perceptron")
        app.press("Ctrl+S")
        app.answer_file_dialog(folder / "work")
    return folder / "work.losslab"


@pytest.fixture
def another_process():
    started = []

    def start(script, *arguments):
        command = [sys.executable, "-c", script + "application.exec()", *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_a_saved_file_is_versioned_json_with_the_points_in_it(app, saved):
    content = json.loads(saved.read_bytes())
    assert (content["format"], content["version"]) == ("losslab", 4)
    assert content["data"][0]["points"][:2] == [[1, 0, 1], [-1, 0, -1]]
    assert app.status == "Saved work.losslab."
    assert app.window.windowTitle().startswith("work.losslab")
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.slow
def test_an_opened_file_shows_the_same_picture(app, launch, folder):
    app.pick(data="moons", algorithm="minibatch", cost="logistic")
    app.set(epochs=50, seed=7, l2=0.01)
    app.press("End", "W", "P", "V", "Ctrl+S")
    app.answer_file_dialog(folder / "moons.losslab")
    before = pixels(app.stage)
    app.close()
    app = launch()
    app.press("Ctrl+O")
    app.answer_file_dialog(folder / "moons.losslab")
    assert np.array_equal(pixels(app.stage), before)


def test_save_asks_for_a_name_once_and_save_as_every_time(app, saved):
    def cost_in(path):
        return json.loads(path.read_bytes())["scenes"][0]["runs"][0]["cost"]

    app.press("3")
    assert app.window.isWindowModified()
    app.press("Ctrl+S")
    assert (app.dialogs(), cost_in(saved), app.window.isWindowModified()) == ([], "hinge", False)
    app.press("4", "Ctrl+Shift+S")
    app.answer_file_dialog(saved.with_name("cópia v1.2"))
    assert (cost_in(saved), cost_in(saved.with_name("cópia v1.2.losslab"))) == ("hinge", "logistic")


def test_recent_files_outlast_the_window_newest_first(app, saved, launch):
    app.press("3", "Ctrl+Shift+S")
    app.answer_file_dialog(other := saved.with_name("other.losslab"))
    app.close()
    app = launch()
    assert list(app.submenu("recent")) == [str(other), str(saved)]
    app.submenu("recent")[str(saved)].trigger()
    app.settle()
    assert (app.experiment.cost.name, app.count) == ("perceptron", "9 of 12 wrong")
    assert list(app.submenu("recent")) == [str(saved), str(other)]
    other.unlink()
    app.submenu("recent")[str(other)].trigger()
    app.settle()
    assert app.status == "Could not open other.losslab: there is no such file or folder."


def test_a_dropped_file_opens(app, saved):
    app.press("Ctrl+N")
    assert app.count == "18 of 20 wrong"
    app.drop(saved)
    assert (app.experiment.cost.name, app.count) == ("perceptron", "9 of 12 wrong")


def test_a_version_1_file_opens(app):
    app.drop(ROOT / "tests" / "data" / "version1.losslab")
    assert app.window.windowTitle().startswith("aula 1.losslab")  # the work that it resumes
    assert app.stage.caption.isVisible()


@pytest.mark.slow
def test_a_bad_file_is_refused_with_the_reason_and_nothing_changes(app, saved):
    good, bad = saved.read_bytes(), saved.with_name("bad.losslab")
    app.press("3")
    before = pixels(app.stage)
    for content, reason in (
        (good[: len(good) // 2], "is damaged: it is cut short, or is not JSON, at line"),
        (b"", "is damaged: it is cut short, or is not JSON, at line"),
        (b"[1, 2]", "is not a LossLab file."),
        (good.replace(b'"version": 4', b'"version": 5'), "newer LossLab, in format 5"),
        (good.replace(b'"rate": 0.01', b'"rate": "x"'), "scene 1, the value of runs #1.rate"),
        (good.replace(b'"perceptron"', b'"mystery"'), "mystery"),
        (good + b" " * 200_000_000, "is over the limit of 200 MB"),
    ):
        bad.write_bytes(content)
        app.drop(bad)
        assert app.status.startswith("bad.losslab ")
        assert reason in app.status
        assert np.array_equal(pixels(app.stage), before)
        assert app.window.windowTitle().startswith("work.losslab")
    bad.unlink()
    assert list(app.submenu("recent")) == [str(saved)]
    app.press("Ctrl+Z")
    assert app.experiment.cost.name == "perceptron"


@pytest.mark.parametrize(("code", "reason"), DISK_FAULTS)
def test_a_failed_save_says_why_and_keeps_the_old_file(app, saved, monkeypatch, code, reason):
    before = saved.read_bytes()
    break_the_disk(monkeypatch, code)
    app.press("3", "Ctrl+S")
    assert f"Could not write work.losslab: {reason}." in app.status
    assert (list(saved.parent.iterdir()), saved.read_bytes()) == ([saved], before)
    assert app.window.isWindowModified()
    app.close()


def test_a_failed_backup_is_reported(app, monkeypatch):
    break_the_disk(monkeypatch, errno.ENOSPC)
    app.press("3")
    wait_until(lambda: "Unsaved work is not being backed up." in app.status)
    assert "the disk is full" in app.status
    app.close()


@pytest.mark.slow
def test_quitting_asks_nothing_and_the_work_is_offered_next_time(app, launch):
    app.pick(data="twelve", cost="hinge")
    app.go_to(5)
    before = pixels(app.stage)
    app.press("Ctrl+Q", settle=False)
    assert (app.window.isVisible(), app.dialogs()) == (False, [])
    app = launch()
    assert app.status.startswith("There is unsaved work from ")
    assert app.count == "18 of 20 wrong"
    app.click(offers(app)["Restore"])
    assert np.array_equal(pixels(app.stage), before)
    app.close()
    assert "Restore" in offers(launch())  # it is still unsaved


@pytest.mark.slow
def test_an_unsaved_lesson_comes_back_at_its_scene(launch):
    app = launch("lesson")
    app.press("PgDown", "PgDown", "PgDown", "L")
    app.type(app.workspace.scenes.title, "Mine", enter=False)
    app.close()
    app = launch()
    app.click(offers(app)["Restore"])
    assert app.stage.caption.title.text == "Mine · 2/16"


@pytest.mark.slow
def test_declined_work_is_not_offered_again_but_stays_in_the_menu(app, launch):
    app.press("3")
    app.close()
    app = launch()
    app.click(offers(app)["Not now"])
    app.close()
    app = launch()
    assert offers(app) == {}
    entry, _discard = app.submenu("unsaved").values()
    entry.trigger()
    app.settle()
    assert app.experiment.cost.name == "hinge"


def test_saved_work_is_not_offered(app, saved, launch):
    app.close()
    app = launch()
    assert (offers(app), list(app.submenu("unsaved"))) == ({}, ["None"])


def test_opening_a_file_keeps_the_unsaved_work_that_it_replaces(app, saved):
    app.press("3")
    app.drop(saved)
    assert app.experiment.cost.name == "perceptron"
    entry, _discard = app.submenu("unsaved").values()
    entry.trigger()
    app.settle()
    assert app.experiment.cost.name == "hinge"


@pytest.mark.slow
def test_unsaved_work_is_offered_when_the_next_start_opens_the_lesson(app, launch):
    app.press("3")
    app.close()
    assert "Restore" in offers(launch("lesson"))


@pytest.mark.slow
def test_unsaved_work_survives_a_kill(launch, another_process, tmp_path):
    def backed_up():
        assert process.poll() is None
        copies = (tmp_path / "home" / "unsaved").glob("*.losslab")
        with suppress(FileNotFoundError):  # A copy is renamed each time that it is written.
            return any(b'"hinge"' in copy.read_bytes() for copy in copies)

    process = another_process(LECTURER)
    wait_until(backed_up)
    process.kill()
    process.wait()
    app = launch()
    app.click(offers(app)["Restore"])
    assert (app.experiment.cost.name, app.count) == ("hinge", "9 of 12 wrong")


@pytest.mark.slow
def test_a_kill_during_a_save_keeps_the_old_file(app, saved, another_process):
    before = saved.read_bytes()
    process = another_process(LECTURER + STALLED_SAVE, saved)
    assert process.stdout.readline() == "writing\n"
    process.kill()
    process.wait()
    assert saved.read_bytes() == before
