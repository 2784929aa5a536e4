"""Whatever a person typed, placed or wrote, and is in no file, has a copy until they discard it."""

import errno
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from losslab.core.files import lesson_file
from losslab.core.usercode import remote
from losslab.gui.state import copies
from losslab.gui.state.preferences import home

from .driver import wait_until
from .support import ROOT, break_the_disk, offers
from .test_code import editor_of, retype, type_at_end

# A lecturer's afternoon. It says what it made once that is on disk, and waits to be killed.
LECTURE = """
import json
import main
from PySide6.QtWidgets import QApplication
from losslab.gui.window.app import prepare
from tests.gui.driver import Driver
from tests.gui.test_copies import copied, editor_of, flip, retype

application = QApplication([])
prepare(application)
app = Driver("lesson")
labels = flip(app).labels.tolist()
app.model.intents.view(stage=(), side="code")
app.settle()
retype(app, "X.T @ r", "X.T @ (r / 2)")
app.press("Esc", "End")
made = [labels, editor_of(app).toPlainText(), app.frame.chosen.weights.tolist()]
while app.model.lecture.place.scene < 2:
    app.press("PgDown")
app.pick(data="iris")
copied(app)
print(json.dumps(made), flush=True)
application.exec()
"""


def copied(app):
    wait_until(lambda: not app.model.documents._delay.isActive())
    app.settle()


def flip(app, row=0):
    boundary = app.stage.boundary
    if not boundary.tools["flip"].isVisible():
        app.press("E")
    app.click(boundary.tools["flip"])
    app.click(app.plot, app.plot.mapping.pixel(*app.experiment.data.points[row]))
    assert app.experiment.data.edited
    return app.experiment.data


def listed(app):
    return [copy.title.rpartition(", ")[0] for copy in app.model.documents.earlier_work()]


def drafts(app):
    return sorted(copy.draft for copy in app.model.documents.earlier_work() if copy.draft)


def restore(app, words=""):
    next(entry for title, entry in app.submenu("unsaved").items() if words in title).trigger()
    app.settle()


@pytest.mark.slow
def test_after_a_kill_the_points_and_the_code_of_an_earlier_scene_come_back_and_train(launch):
    with subprocess.Popen([sys.executable, "-c", LECTURE], cwd=ROOT, stdout=subprocess.PIPE) as run:
        try:
            labels, code, weights = json.loads(run.stdout.readline())
        finally:
            run.kill()
    app = launch()
    assert "Your points and code" in app.status
    app.click(offers(app)["Restore"])
    assert (app.dialogs(), len(app.model.lecture.scenes)) == ([], 16)
    app.press("End")
    assert app.experiment.data.labels.tolist() == labels
    assert "(r / 2)" in code and editor_of(app).toPlainText() == code
    assert np.array_equal(app.frame.chosen.weights, weights)
    assert weights != list(app.experiment.start)
    assert drafts(app) == [code]


@pytest.mark.slow
def test_points_keep_one_copy_when_other_data_is_chosen_and_none_once_saved(app, tmp_path):
    app.pick(data="twelve")
    flip(app, 0)
    data = flip(app, 1)
    assert listed(app) == []
    app.pick(data="and")
    app.press("Ctrl+Z", "Ctrl+Shift+Z")
    copied(app)
    assert listed(app) == ["Your points in “Twelve points”"]
    restore(app)
    assert app.experiment.data == data
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "mine")
    copied(app)
    assert listed(app) == ["Settings for “AND gate”"]


@pytest.mark.slow
def test_a_typed_formula_and_trained_code_outlast_another_cost(app, launch):
    retype(app, "X.T @ r", "X.T @ (r / 2)")
    retype(app, "r / 2", "r / 3")
    app.press("Esc")
    app.pick(cost="formula")
    app.type(app.stage.penalty.formula.field, "exp(-2*m)")
    app.pick(cost="hinge")
    app.close()
    app = launch()
    assert listed(app)[:2] == ["Your formula “exp(-2*m)”", "Your code “WidrowHoff”"]
    (draft,) = drafts(app)
    assert "r / 3" in draft


@pytest.mark.slow
def test_trivial_changes_push_out_only_each_other(app, monkeypatch):
    monkeypatch.setattr(copies, "MOST_TRIVIAL", 2)
    app.press("Ctrl+Shift+N")
    app.type(app.workspace.scenes.title, "Aula 1/2: why?", enter=False)
    app.press("Esc", "Esc", "Ctrl+N")
    app.press(*["3", "Ctrl+N"] * 4)
    assert listed(app) == ["Lesson “Aula 1/2: why?”", *["Settings for “Unit square”"] * 2]
    assert len(list(copies.copies_folder().glob("*.losslab"))) == 3


def test_only_the_ticked_copies_are_discarded(app):
    app.press("3", "Ctrl+N")
    app.pick(data="and")
    app.press("Ctrl+N")
    restore(app, "Discard")
    app.dialogs()[0].findChild(QListWidget).item(1).setCheckState(Qt.CheckState.Checked)
    app.answer("Discard")
    assert listed(app) == ["Settings for “AND gate”"]
    assert len(list(copies.copies_folder().glob("*.losslab"))) == 1


@pytest.mark.slow
def test_two_windows_keep_apart_their_work_and_join_their_preferences(app, launch):
    app.press("3", "Ctrl+D")
    mine = type_at_end(app, " * 2")
    copied(app)
    (lock,) = copies.copies_folder().glob("*.lock")
    os.utime(lock, (0, 0))  # Qt suspects an old lock, and a lecture is long.
    other = launch()
    assert (offers(other), listed(other)) == ({}, [])
    other.press("Ctrl++")
    theirs = type_at_end(other, " * 3")
    other.close()
    app.close()
    app = launch()
    assert drafts(app) == [mine, theirs]
    assert (app.model.preferences.dark, app.model.preferences.zoom) == (True, 1.1)


@pytest.mark.slow
def test_two_windows_that_continue_one_draft_keep_both_versions(app, launch):
    start = type_at_end(app, " * 2")
    app.close()
    windows = [launch(), launch()]
    for window, typed in zip(windows, "34", strict=True):
        window.activate()
        window.click(offers(window)["Restore"])
        type_at_end(window, typed)
        window.close()
    assert drafts(launch()) == [start + "3", start + "4"]


def test_quitting_asks_about_a_draft_that_cannot_be_written(app, monkeypatch):
    break_the_disk(monkeypatch, errno.ENOSPC)
    type_at_end(app, " * 2")
    app.press("Esc", "Ctrl+Q")
    assert app.question.startswith("Unsaved work will be lost")
    app.answer("Quit without saving")


@pytest.fixture
def lesson(app, tmp_path):
    app.pick(data="twelve")
    app.press("Ctrl+Shift+N", "Esc", "Ctrl+Shift+N", "Esc", "Esc", "Ctrl+S")
    app.answer_file_dialog(tmp_path / "aula")
    return tmp_path / "aula.losslab"


@pytest.mark.slow
def test_a_lesson_is_saved_with_what_is_on_screen_beside_its_scenes(app, lesson, launch):
    written = lesson_file.read(lesson).scenes
    app.set(rate=0.5)
    app.press("3", "Ctrl+S")
    assert not app.window.isWindowModified()
    assert lesson_file.read(lesson).scenes == written
    assert lesson.parent.name not in lesson.read_text(encoding="utf-8")
    app.close()
    app = launch(str(lesson))
    run = app.experiment
    assert (run.rate, run.cost.name, app.model.lecture.place.scene) == (0.5, "hinge", 1)
    assert (app.model.documents.path, app.window.isWindowModified()) == (lesson, False)
    assert offers(app) == {}
    app.press("R")
    assert app.scene.work == written[1].work


@pytest.mark.slow
def test_points_that_a_later_save_leaves_out_of_the_lesson_get_a_copy(app, lesson):
    data = flip(app)
    app.press("Ctrl+S", "R")
    assert listed(app) == []
    app.press("Ctrl+S")
    assert lesson_file.read(lesson).resume is None
    restore(app)
    assert app.experiment.data == data


def test_all_that_the_second_release_stored_opens_whole(launch):
    shutil.copytree(ROOT / "tests" / "data" / "release_home", home())
    (stored,) = (home() / "drafts").iterdir()
    draft = stored.rename(stored.with_suffix("")).read_text()  # As .py, it would be linted.
    app = launch(size=None)
    assert (app.window.theme.colours.page.lower(), app.model.preferences.zoom) == ("#0e1218", 1.1)
    assert sorted(listed(app)) == [
        "From an earlier version",
        "Points placed during a lesson",
        "Your draft of the code “HingeLoss”",
    ]
    restore(app, "earlier version")
    assert app.stage.caption.title.text == "Minha aula · 1/1"
    assert (app.experiment.data.name, app.experiment.cost.name) == ("and", "hinge")
    restore(app, "draft")
    assert editor_of(app).toPlainText() == draft
    restore(app, "Points placed")
    assert len(app.experiment.data) == 13


@pytest.mark.slow
def test_the_copies_and_drafts_of_the_third_release_open_whole(launch):
    shutil.copytree(ROOT / "tests" / "data" / "third_release_home", home())
    (stored,) = copies.copies_folder().glob("*.txt")
    draft = stored.rename(stored.with_suffix("")).read_text()
    app = launch()
    restore(app, "Your draft of the code “WidrowHoff”")
    assert editor_of(app).toPlainText() == draft and "r / 2" in draft
    restore(app, "Your points and code")
    app.answer("Run it")  # That release did not record whose code it was.
    assert app.experiment.data.edited and "r / 2" in app.experiment.cost.named.source.text
    restore(app, "Your answers")
    assert app.model.lecture.attempt.answer == "Para a esquerda"


@pytest.mark.slow
def test_a_copy_of_code_that_was_never_run_still_asks(app, tmp_path, launch):
    retype(app, "X.T @ r", "X.T @ (r / 2)")
    app.press("Ctrl+S")
    app.answer_file_dialog(path := tmp_path / "theirs.losslab")
    assert listed(app) == []  # The file holds the draft now.
    app.press("Ctrl+N")
    remote.allowed.clear()
    app.drop(path)
    app.answer("Cancel")
    app.model.intents.settings(rate=0.02)
    app.press("Ctrl+N")
    restore(app)
    assert app.question.startswith("This file carries the Python code")
    app.answer("Cancel")


@pytest.mark.slow
def test_a_copy_that_is_opened_as_a_file_cannot_vouch_for_its_code(app, tmp_path):
    retype(app, "X.T @ r", "X.T @ (r / 2)")
    copied(app)
    (copy,) = copies.copies_folder().glob("*.losslab")
    assert lesson_file.read(copy).resume.code_has_run
    remote.allowed.clear()
    app.drop(shutil.copy(copy, tmp_path / "sent.losslab"))
    assert app.question.startswith("This file carries the Python code")
    app.answer("Cancel")
