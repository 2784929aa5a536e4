"""Ways in which work could be overwritten, dropped or left with no copy."""

import errno
import json
from contextlib import contextmanager
from threading import Event

import numpy as np
import pytest
from PySide6.QtTest import QTest

from losslab.core.data.dataset import Dataset
from losslab.core.files import lesson_file
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.edits import with_settings
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of
from losslab.core.scenes.students import for_students
from losslab.core.scenes.your_line import YourLine
from losslab.gui.state import history
from losslab.gui.state.copies import copies_folder

from .driver import LEFT, wait_until
from .support import break_the_disk, offers
from .test_copies import flip, listed, restore
from .test_export import ask_to_export

CONFLICT = "Not saved: another window or program changed work.losslab."


@pytest.fixture
def saved(app, tmp_path):
    app.press("2", "Ctrl+S")
    app.answer_file_dialog(tmp_path / "work")
    return tmp_path / "work.losslab"


def cost_in(path):
    return lesson_file.read(path).scenes[0].experiment.cost.name


def change_elsewhere(path):
    """To the same length, so that only the content tells."""
    path.write_bytes(content := path.read_bytes().replace(b'"seed": 0', b'"seed": 7'))
    return content


@contextmanager
def worker_held(app):
    release = Event()
    app.model.background.run(release.wait, lambda _: None)
    try:
        yield
    finally:
        release.set()


def copies_on_disk():
    return sorted(copies_folder().glob("*.losslab"))


@pytest.mark.parametrize(("command", "ending"), [("save_as", ".losslab"), ("history", ".csv")])
@pytest.mark.parametrize("typed", ["week1.2", "week1"])
def test_the_name_that_is_really_written_is_confirmed(app, tmp_path, command, ending, typed):
    (path := tmp_path / (typed + ending)).write_text("precious")
    for answer in ("Cancel", "Replace it"):
        ask_to_export(app, command)
        app.answer_file_dialog(tmp_path / typed)
        assert app.question == f"{path.name} exists already. Replace it?"
        assert path.read_bytes() == b"precious"
        app.answer(answer)
    assert path.read_bytes() != b"precious"
    assert not (tmp_path / typed).exists()


def test_a_file_that_changed_elsewhere_is_replaced_only_when_asked(app, saved):
    theirs = change_elsewhere(saved)
    app.press("3", "Ctrl+S", "Ctrl+S")
    assert (app.status, saved.read_bytes(), app.dialogs()) == (CONFLICT, theirs, [])
    app.click(offers(app)["Replace it"])
    assert (app.status, cost_in(saved)) == ("Saved work.losslab.", "hinge")
    change_elsewhere(saved)
    app.press("Ctrl+S")
    app.click(offers(app)["Save as…"])
    app.answer_file_dialog(saved.with_name("mine"))
    assert app.window.windowTitle().startswith("mine.losslab")


@pytest.mark.slow
def test_a_file_that_another_window_saved_is_not_overwritten(app, saved, launch):
    other = launch(str(saved))
    app.activate()
    app.press("3", "Ctrl+S")
    other.activate()
    other.press("4", "Ctrl+S")
    assert (other.status, cost_in(saved)) == (CONFLICT, "hinge")


@pytest.mark.parametrize("changed", [False, True])
@pytest.mark.slow
def test_restored_work_knows_whether_its_file_has_changed(app, saved, launch, changed):
    app.press("3")
    app.close()
    if changed:
        change_elsewhere(saved)
    app = launch()
    app.click(offers(app)["Restore"])
    app.press("Ctrl+S")
    expected = (CONFLICT, "perceptron") if changed else ("Saved work.losslab.", "hinge")
    assert (app.status, cost_in(saved)) == expected


@pytest.mark.slow
def test_a_backup_that_does_not_know_its_file_asks_first(app, saved, launch):
    app.press("3")
    app.close()
    (copy,) = copies_on_disk()
    content = json.loads(copy.read_bytes())
    del content["resume"]["fingerprint"]
    copy.write_text(json.dumps(content))
    app = launch()
    restore(app)
    app.press("Ctrl+S")
    assert app.status == "Not saved: work.losslab may be newer than this restored work."


def test_a_refused_save_outlasts_a_load_and_offers_nothing_to_the_new_file(app, saved):
    change_elsewhere(saved)
    with worker_held(app):
        app.press("3", "Ctrl+S", settle=False)
        app.drop(saved, settle=False)
    app.settle()
    assert (app.status, offers(app), app.experiment.seed) == (CONFLICT, {}, 7)


@pytest.mark.slow
def test_a_failed_backup_does_not_hide_a_refused_save(app, saved, monkeypatch):
    change_elsewhere(saved)
    break_the_disk(monkeypatch, errno.ENOSPC)
    with worker_held(app):
        app.press("3", "Ctrl+S", settle=False)
        wait_until(lambda: not app.model.documents._delay.isActive())
    app.settle()
    app.press("4")
    assert app.status.startswith(f"{CONFLICT} Unsaved work is not being backed up.")
    app.close()


@pytest.mark.slow
def test_a_quick_save_follows_the_new_name(app, saved):
    with worker_held(app):
        app.press("3", "Ctrl+Shift+S", settle=False)
        app.answer_file_dialog(other := saved.with_name("other.losslab"), settle=False)
        app.press("4", "Ctrl+S", settle=False)
    app.settle()
    assert (cost_in(saved), cost_in(other)) == ("perceptron", "logistic")


def test_a_save_refused_on_the_way_out_is_not_passed_over(app, saved):
    change_elsewhere(saved)
    with worker_held(app):
        app.press("3", "Ctrl+S", "Ctrl+Q", settle=False)
    assert app.question == CONFLICT
    app.answer("Cancel")


@pytest.fixture
def placed(launch):
    """A point added to the first scene of the lesson, and then two scenes walked through."""
    app = launch("lesson")
    app.press("E")
    app.click(app.stage.boundary.tools["positive"])
    app.click(app.plot, app.plot.mapping.pixel(-2, 2))
    data = app.experiment.data
    assert len(data) == 13
    while app.model.lecture.place.scene < 2:
        app.press("PgDown")
    return app, data


@pytest.mark.slow
def test_undo_returns_to_points_placed_scenes_ago(placed):
    app, data = placed
    app.press("Ctrl+Z")
    assert app.experiment.data == data
    assert app.stage.caption.title.text == "Counting mistakes · 1/16"
    app.press("Ctrl+Z")
    assert len(app.experiment.data) == 12


@pytest.mark.parametrize("then", ["next_beat", "new", "built_in", "close_lesson", "quit"])
@pytest.mark.slow
def test_points_placed_during_a_lesson_stay_in_unsaved_work(placed, launch, then):
    app, data = placed
    if then == "quit":
        app.close()
        app = launch()
    else:
        app.command(then)
        wait_until(copies_on_disk)
    restore(app, "Your points")
    assert app.experiment.data == data
    assert app.model.lecture.scenes == lesson_file.built_in_lesson().scenes


def save_as(app, path):
    app.press("Ctrl+Shift+S")
    app.answer_file_dialog(path)


def student_starts_again(app, folder):
    scenes = tuple(map(for_students, lesson_file.built_in_lesson().scenes[1:3]))
    (path := folder / "sheet.losslab").write_bytes(lesson_file.content_of(Document(scenes), ""))
    app.drop(path)
    app.command("keep")
    app.model.intents.settings(rate=0.02)
    work = app.scene.work
    for command in ("save", "restore", "cost:logistic", "save"):
        app.command(command)
    return work


def scene_is_updated(app, _folder):
    flip(app)
    work = app.scene.work
    app.press("Ctrl+Shift+N")
    app.pick(data="and")
    app.click(app.workspace.scenes.tools["update"])
    return work


def scene_is_updated_with_other_points_of_the_same_name(app, _folder):
    flip(app, 0)
    work = app.scene.work
    app.press("Ctrl+Shift+N")
    app.pick(data="unit-square")
    flip(app, 1)
    app.click(app.workspace.scenes.tools["update"])
    return work


def file_is_saved_again(app, folder):
    flip(app)
    work = app.scene.work
    save_as(app, folder / "mine")
    app.pick(data="and")
    app.press("Ctrl+S")
    return work


def line_goes_with_its_points(app, _folder):
    app.model.intents.view(your_line=YourLine(0, 0, 1, 1))
    work = app.scene.work
    app.pick(data="and")
    return work


# Each takes some work off the screen and out of the lesson and the file, and returns that work.
LOSSES = {
    each.__name__: each
    for each in (
        student_starts_again,
        scene_is_updated,
        scene_is_updated_with_other_points_of_the_same_name,
        file_is_saved_again,
        line_goes_with_its_points,
    )
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.slow
def test_work_that_nothing_else_holds_any_more_has_a_copy(app, tmp_path, loss):
    work = LOSSES[loss](app, tmp_path)
    app.close()
    assert work in [lesson_file.read(path).resume.scene.work for path in copies_on_disk()]


@pytest.mark.slow
def test_points_that_are_reworked_and_saved_or_updated_leave_no_copy(app, tmp_path):
    flip(app, 0)
    app.press("Ctrl+Shift+N")
    save_as(app, tmp_path / "mine")
    flip(app, 1)
    app.click(app.workspace.scenes.tools["update"])
    app.press("Ctrl+S")
    assert listed(app) == []


@pytest.mark.slow
def test_restored_work_asks_before_it_saves_over_points_that_only_the_file_holds(
    app, saved, launch
):
    flip(app)
    app.press("Ctrl+S")
    app.pick(data="and")
    app.close()
    app = launch()
    restore(app)
    app.press("Ctrl+S")
    assert lesson_file.read(saved).scenes[0].experiment.data.edited
    app.dialogs()[0].reject()


@pytest.mark.slow
def test_a_lecture_that_changed_only_settings_leaves_no_unsaved_work(launch):
    app = launch("lesson")
    app.press("3", "PgDown", "PgDown", "PgDown")
    app.close()
    assert copies_on_disk() == []


def test_of_backups_that_wait_only_the_newest_is_written(app, monkeypatch):
    written, asked, encode = [], [], lesson_file.content_of
    monkeypatch.setattr(
        lesson_file, "content_of", lambda *given: written.append(given[0]) or encode(*given)
    )
    delay = app.model.documents._delay
    delay.setInterval(0)
    delay.timeout.connect(lambda: asked.append(1))
    with worker_held(app):
        for key in "234":
            app.press(key, settle=False)
            wait_until(lambda: not delay.isActive())
    app.settle()
    assert len(asked) >= 3
    assert [each.resume.scene.experiment.cost.name for each in written if each] == ["logistic"]


@pytest.mark.slow
def test_quitting_asks_where_no_backup_can_be_written(launch, tmp_path):
    (tmp_path / "home").write_text("in the way")
    app = launch()
    app.press("3", "Ctrl+Q")
    assert app.question == (
        "Unsaved work will be lost: it has no backup. Writing failed: "
        f"a file has the name that a folder needs ({tmp_path / 'home' / 'unsaved'})."
    )
    app.answer("Cancel")
    app.press("4", "Ctrl+Q")
    app.answer("Save as…")
    app.answer_file_dialog(tmp_path / "rescued")
    app.press("Ctrl+Q", settle=False)
    assert (app.window.isVisible(), cost_in(tmp_path / "rescued.losslab")) == (False, "logistic")


def test_work_with_no_backup_outlasts_new_and_can_be_given_up(app, monkeypatch):
    break_the_disk(monkeypatch, errno.ENOSPC)
    app.press("3", "Ctrl+N")
    assert app.dialogs() == []
    app.press("Ctrl+Q")
    assert "the disk is full" in app.question
    app.answer("Cancel")
    restore(app)
    assert app.experiment.cost.name == "hinge"
    app.press("Ctrl+Q")
    app.answer("Quit without saving")
    assert not app.window.isVisible()


@pytest.mark.slow
def test_a_backup_that_failed_is_written_once_the_disk_allows(app, monkeypatch, launch):
    with monkeypatch.context() as patch:
        break_the_disk(patch, errno.ENOSPC)
        app.press("3", "Ctrl+N")
    assert app.window.close()
    app = launch()
    restore(app)
    assert app.experiment.cost.name == "hinge"


def test_edits_made_during_a_slow_drag_all_count(app):
    app.pick(data="twelve")
    app.set(epochs=300)
    app.press("End")
    pixel, viewport = app.plot.mapping.pixel, app.plot.viewport()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app.model.session.results.trainer, "_ask", lambda: None)
        app.drag(app.plot, [pixel(2, 1), pixel(1.5, 1), pixel(1, 1)], release=False, settle=False)
        assert not app.model.session.latest.caught_up
        app.press("3", "W", settle=False)
        QTest.mouseMove(viewport, pixel(-1, 2).toPoint())
    QTest.mouseRelease(viewport, LEFT, pos=pixel(-1, 2).toPoint())
    app.settle()
    shown = app.frame.scene
    assert (shown.experiment.cost.name, shown.view.pulls) == ("hinge", True)
    assert shown.experiment.data.points[4] == pytest.approx([-1, 2], abs=0.1)


@pytest.mark.parametrize(("change", "steps"), [("flipped", 12), ("removed", 4)])
def test_the_history_is_bounded_by_the_memory_that_it_holds(monkeypatch, change, steps):
    monkeypatch.setattr(history, "MAX_BYTES", 100_000)
    data = Dataset("many", np.random.default_rng(0).normal(size=(1000, 2)), np.ones(1000))
    scene, past = scene_of(Experiment(data)), history.History()
    for row in range(30):
        after = with_settings(scene, data=getattr(scene.experiment.data, change)(row))
        past.record(history.Moment(scene), history.Moment(after))
        scene = after
    assert (len(past.done), past.undo().after.scene) == (steps, scene)
