"""A lecturer hands a lesson out, a student answers it, and the lecturer reads what came back."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit

from losslab.core.files import lesson_file
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.carried_code import sources_in
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import Attempt, Caption
from losslab.core.scenes.students import for_students
from losslab.gui.presenting.projector import Projector
from losslab.gui.state.copies import copies_folder
from losslab.gui.state.model import opening_scene
from main import main

from ..core.test_class_answers import hand_in
from .driver import pump
from .projector import texts
from .support import offers
from .test_code import MINE

CAPTIONS = {
    "en": Caption("Rates", "Which is faster?", "SECRET answer", "SECRET notes"),
    "pt_BR": Caption("Taxas", "Qual é mais rápida?", "SECRET resposta", "SECRET notas"),
}


def scenes():
    scene = edits.with_settings(opening_scene(), epochs=5)
    return (replace(scene, captions=CAPTIONS, mark=Cursor(5)),) * 3


def write(path, written):
    path.write_bytes(lesson_file.content_of(Document(tuple(written)), path.name))
    return path


@pytest.fixture
def lesson(tmp_path):
    return write(tmp_path / "lesson.losslab", scenes())


@pytest.fixture
def sheet(tmp_path):
    return write(tmp_path / "sheet.losslab", map(for_students, scenes()))


def answer(app, text):
    app.type(app.workspace.sheet.field, text, enter=False)
    app.press("Esc")


def shown_answer(app):
    field = app.workspace.sheet.field
    assert field.isVisible()
    return field.toPlainText()


def test_a_save_says_once_what_it_holds_and_offers_a_copy_without_it(launch, lesson, tmp_path):
    app = launch(str(lesson))
    assert not app.workspace.sheet.isVisible()
    app.set(rate=0.0321)
    app.press("Ctrl+S")
    assert app.status.endswith("It holds the answers and the speaker’s notes.")
    app.click(offers(app)["A copy for students…"])
    app.answer_file_dialog(tmp_path / "copy.losslab")
    content = (tmp_path / "copy.losslab").read_text("utf-8")
    assert "Qual é mais rápida?" in content
    assert "SECRET" not in content and "0.0321" not in content
    app.press("Ctrl+S")
    assert app.status.startswith("Saved") and "holds" not in app.status


def test_the_command_writes_the_whole_lesson_with_its_title_and_no_secret(tmp_path):
    path, whole = tmp_path / "copy.losslab", lesson_file.built_in_lesson("lesson-2")
    assert main(["export", "lesson-2", "--no-answers", "-o", str(path)]) == 0
    copy = lesson_file.read(path)
    assert copy.titles == whole.titles != {}
    for scene, original in zip(copy.scenes, whole.scenes, strict=True):
        assert scene.work == original.work
        for language, caption in original.captions.items():
            assert scene.captions[language] == Caption(caption.title, caption.question)


def test_the_copy_never_replaces_the_lesson(launch, lesson):
    app, before = launch(str(lesson)), lesson.read_bytes()
    app.command("for_students")
    app.answer_file_dialog(lesson)
    assert "choose another name" in app.status
    assert lesson.read_bytes() == before


def test_a_copy_has_no_other_students_work_no_unused_formula_and_no_verdict(launch, tmp_path):
    scene = edits.with_view(scenes()[0], formula="exp(-7*m)")
    scene = replace(scene, attempt=Attempt("SECRET", edits.with_settings(scene, rate=0.0321)))
    path = write(tmp_path / "copy.losslab", [for_students(scene)])
    assert not any(each in path.read_text("utf-8") for each in ("SECRET", "0.0321", "-7*m"))
    app = launch(str(path))
    app.press("Esc", "End")
    assert app.frame.chosen.verdict and not app.workspace.status.heading.text


@pytest.mark.slow
def test_the_lecturer_sees_each_answer_and_change_beside_the_scene_as_set(launch, sheet):
    app, as_set = launch(str(sheet)), lesson_file.read(sheet).scenes
    answer(app, "The <b>larger</b> one")
    app.model.intents.settings(rate=0.02)
    app.model.lecture.jump(2)
    assert (shown_answer(app), app.experiment.rate) == ("", 0.01)
    app.command("cost:hinge")
    answer(app, "Hinge")
    assert app.window.isWindowModified()
    app.press("Ctrl+S")
    assert app.status == "Saved sheet.losslab, with your answers and your changes."
    assert not app.window.isWindowModified()
    app.close()
    assert list(copies_folder().glob("*.losslab")) == []
    assert tuple(replace(s, attempt=Attempt()) for s in lesson_file.read(sheet).scenes) == as_set

    app = launch(str(sheet))
    row = app.workspace.sheet
    assert (shown_answer(app), app.experiment.rate) == ("The <b>larger</b> one", 0.02)
    app.click(row.as_set)
    assert app.experiment.rate == 0.01
    app.click(row.changed)
    assert app.experiment.rate == 0.02
    app.press("PgDown", "PgUp")
    assert app.experiment.rate == 0.02
    app.model.lecture.jump(1)
    assert (shown_answer(app), row.changed.isVisible()) == ("", False)
    app.model.lecture.jump(2)
    assert (shown_answer(app), app.experiment.cost.name) == ("Hinge", "hinge")
    assert not app.window.isWindowModified()


def test_discarding_the_changes_keeps_the_answer_and_can_be_undone(launch, sheet):
    app = launch(str(sheet))
    answer(app, "Mine")
    app.command("cost:hinge")
    app.click(app.workspace.sheet.discard)
    assert app.model.lecture.attempt == Attempt("Mine")
    app.click(offers(app)["Undo"])
    assert (shown_answer(app), app.experiment.cost.name) == ("Mine", "hinge")
    app.close()


def test_points_that_a_save_replaces_get_a_copy(launch, sheet):
    app = launch(str(sheet))
    app.model.intents.data(lambda data: data.flipped(0))
    app.press("Ctrl+S")
    flipped = app.experiment.data
    app.click(app.workspace.sheet.as_set)
    app.pick(cost="hinge")
    app.press("Ctrl+S")
    app.close()
    (copy,) = copies_folder().glob("*.losslab")
    assert lesson_file.read(copy).resume.scene.experiment.data == flipped


@pytest.mark.slow
def test_an_unsaved_answer_comes_back_at_the_next_start(launch, lesson):
    app = launch(str(lesson))
    app.command("write_answer")
    assert app.workspace.sheet.field.hasFocus()
    answer(app, "Mine")
    app.command("cost:hinge")
    app.model.lecture.jump(1)
    app.close()
    app = launch()
    assert "Your answers in the lesson “Rates”" in app.status
    app.click(offers(app)["Restore"])
    app.model.lecture.jump(0)
    assert (shown_answer(app), app.experiment.cost.name) == ("Mine", "hinge")


@pytest.mark.slow
def test_an_answer_reaches_neither_kind_of_presentation(launch, sheet):
    app = launch(str(sheet))
    answer(app, "PRIVATE")
    assert "PRIVATE" in texts(app.workspace)
    projector = Projector(app.model, [], app.window.screen())
    assert "Which is faster?" in texts(projector) and "PRIVATE" not in texts(projector)
    projector.close()
    projector.deleteLater()
    pump()
    app.activate()
    app.press("F5")
    assert "Which is faster?" in texts(app.workspace) and "PRIVATE" not in texts(app.workspace)
    app.press("Esc")
    assert shown_answer(app) == "PRIVATE"
    app.close()


@pytest.mark.slow
def test_typing_anywhere_goes_to_the_answer_and_the_scenes_cannot_be_rewritten(launch, sheet):
    app = launch(str(sheet))
    form, before = app.workspace.sheet, app.scene
    assert form.name.hasFocus()
    QTest.keyClicks(form.name, "Ana")
    app.press("Esc")
    for letter in "Large 4 R.":
        QTest.keyClicks(QApplication.focusWidget(), letter)
    assert (shown_answer(app), app.scene, app.workspace.drawer) == ("Large 4 R.", before, None)
    app.press("Ctrl+Shift+N")
    assert len(app.model.lecture.scenes) == 3
    assert not app.window.menus.by_name["scenes"].isEnabled()
    app.press("Ctrl+N", "3")
    assert (app.experiment.cost.name, form.isVisible()) == ("hinge", False)


@pytest.mark.slow
def test_a_student_walks_the_sheet_with_its_buttons_and_hands_it_in(launch, sheet):
    app = launch(str(sheet))
    form = app.workspace.sheet
    assert (form.question.text, form.answered.text) == ("Which is faster?", "0 of 3 answered")
    app.click(form.reveal)
    app.play_out()
    assert (app.scene.cursor, form.reveal.isEnabled()) == (Cursor(5), False)
    answer(app, "First")
    app.click(form.next)
    app.click(form.back)
    assert (shown_answer(app), form.back.isEnabled()) == ("First", False)
    assert not form.hand_in.isVisible()
    app.click(form.next)
    app.click(form.next)
    assert "write your name" in form.hand_in.text() and form.answered.text == "1 of 3 answered"
    app.type(form.name, "Ana")
    app.click(form.save)
    assert form.hand_in.text().startswith("Saved. To hand in your work, send your lecturer sheet.")
    answer(app, "Last")
    app.press("Ctrl+Q")
    app.answer("Save and quit")
    assert not app.window.isVisible()
    app = launch(str(sheet))
    assert app.workspace.sheet.name.text() == "Ana" and not app.workspace.sheet.name.hasFocus()
    assert [each.attempt.answer for each in app.model.lecture.scenes] == ["First", "", "Last"]


def test_restoring_earlier_changes_keeps_the_file_and_the_answers_written_since(launch, sheet):
    app = launch(str(sheet))
    app.model.intents.settings(rate=0.02)
    app.press("Ctrl+S")
    app.click(app.workspace.sheet.as_set)
    app.command("cost:hinge")
    app.click(app.workspace.sheet.next)
    answer(app, "Written later")
    app.press("Ctrl+S")
    documents = app.model.documents
    (earlier,) = documents.earlier_work()
    documents.restore(earlier)
    app.settle()
    app.press("Ctrl+S")
    first, second, _ = (scene.attempt for scene in lesson_file.read(sheet).scenes)
    assert (first.scene.experiment.rate, second.answer) == (0.02, "Written later")
    (replaced,) = documents.earlier_work()
    assert documents.copies.reader(replaced)().resume.scene.experiment.cost.name == "hinge"


def test_typing_goes_on_after_the_scene_has_been_played(launch, sheet):
    app = launch(str(sheet))
    answer(app, "flat")
    app.click(app.workspace.sheet.reveal)
    app.press("Space", "X")
    assert shown_answer(app).lower() == "flat x"
    app.close()


def test_the_table_of_a_class_opens_a_students_scene_and_comes_back(app, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name in ("Ana", "Bia"):
        hand_in(folder / f"{name}.losslab", name, f"<b>{name}", rate=0.02)
    (folder / "torn.losslab").write_text("{")
    app.command("read_class")
    app.answer_file_dialog(folder)
    (dialog,) = app.dialogs()
    table = dialog.table
    assert table.rowCount() == 6 and "torn.losslab is damaged" in dialog.left_out.toPlainText()
    (cell,) = table.findItems("<b>Bia", Qt.MatchFlag.MatchExactly)
    table.setCurrentItem(cell)
    table.activated.emit(table.currentIndex())
    app.activate()
    app.settle()
    assert (app.model.lecture.place.scene, shown_answer(app)) == (1, "<b>Bia")
    assert (app.experiment.rate, app.dialogs()) == (0.02, [])
    assert "your work" not in app.status and "saves them" not in app.status
    app.press("W", "X")
    QTest.keyClicks(app.workspace.sheet.field, "oops")
    assert shown_answer(app) == "<b>Bia"
    app.click(app.workspace.sheet.to_class)
    assert (app.dialogs(), table.currentItem()) == ([dialog], cell)
    app.click(dialog.save)
    app.answer_file_dialog(tmp_path / "all", among=QFileDialog)
    assert len((tmp_path / "all.csv").read_text("utf-8").splitlines()) == 7
    dialog.reject()


@pytest.mark.slow
def test_the_code_that_a_copy_will_carry_is_shown_before_it_is_written(app, tmp_path):
    (tmp_path / "mine.py").write_text(MINE.format("y - s") + "KEY = 'SECRET'\n")
    app.drop(tmp_path / "mine.py")
    app.press("Ctrl+Shift+N")
    app.command("for_students")
    shown = app.dialogs()[0].findChild(QPlainTextEdit).toPlainText()
    assert "class Mine" in shown and "SECRET" not in shown
    app.answer("Save…")
    app.answer_file_dialog(path := tmp_path / "copy.losslab")
    assert [each.whole_text for each in sources_in(lesson_file.read(path).scenes)] == [shown]


def test_the_verdicts_box_stays_as_it_is_while_an_answer_is_typed_or_erased(app):
    app.press("Ctrl+Shift+N")
    drawer = app.workspace.scenes
    app.type(drawer.answer, "Because", enter=False)
    assert drawer.verdict.isChecked() and app.model.lecture.current.shows_verdict
    app.click(drawer.verdict)
    drawer.answer.clear()
    assert not drawer.verdict.isChecked()


def test_a_hidden_line_comes_with_the_run_unless_the_author_says_otherwise(app):
    app.go_to(5)
    app.press("H", "Ctrl+Shift+N")
    drawer = app.workspace.scenes
    assert drawer.reveal.currentData() == "run"
    app.choose(drawer.reveal, "never")
    app.go_to(6)
    app.click(drawer.tools["update"])
    assert (app.model.lecture.current.mark.epoch, drawer.reveal.currentData()) == (6, "never")


def test_an_answer_has_its_verdict_only_if_the_author_asks(launch, lesson):
    app = launch(str(lesson))
    app.press("PgDown", "PgDown", "L")
    assert app.stage.caption.answer.text and not app.workspace.status.heading.text
    app.click(app.workspace.scenes.verdict)
    assert app.workspace.status.heading.text == "Descending"


@pytest.mark.parametrize(("version", "reveal", "verdict"), [(2, "never", True), (3, "run", False)])
def test_a_file_of_version_2_keeps_its_meaning(lesson, version, reveal, verdict):
    content = json.loads(lesson.read_bytes()) | {"version": version}
    first = content["scenes"][0]
    first["view"]["hidden"] = ["line"]
    del first["reveal"], first["verdict"]
    scene = lesson_file.parse(json.dumps(content).encode(), "old").scenes[0]
    assert (scene.reveal, scene.shows_verdict) == (reveal, verdict)
    assert lesson_file.read(write(lesson, [scene])).scenes == (scene,)
