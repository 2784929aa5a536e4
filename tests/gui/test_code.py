"""The Code panel, and users' classes in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton

from losslab.core.usercode import remote
from losslab.gui.state.preferences import home
from losslab.gui.window.app import Code

from ..core.support import TWELVE, by_hand
from .driver import pixels, wait_until
from .support import ROOT, column, descend, epoch, like, offers, weights, words, written

COURSE = (ROOT / "tests" / "data" / "classes" / "course.py.txt").read_text()
MINE = "class Mine:\n  @staticmethod\n  def get_gradient(X, y, s):\n    return X.T @ ({})\n"


def editor_of(app):
    if app.scene.view.side != "code":
        app.click(app.stage.side.tabs["code"])
    return app.stage.side.pages["code"].view


def marked_lines(editor):
    return [mark.cursor.block().text().strip() for mark in editor.extraSelections()]


def marked_in_red(editor):
    marks = (mark.format.background().color() for mark in editor.extraSelections())
    return any(colour.red() > colour.blue() for colour in marks)


def numbers(editor):
    return [editor.margin.label(line) for line in range(editor.blockCount())]


def retype(app, old, new):
    """Select the last `old`, type over it, and press Ctrl+Enter."""
    editor = editor_of(app)
    app.click(editor)
    app.press("Ctrl+End")
    assert editor.find(old, QTextDocument.FindFlag.FindBackward)
    QTest.keyClicks(editor, new)
    app.press("Ctrl+Return")


def titles(dropdown):
    return [dropdown.itemText(row) for row in range(dropdown.count())]


def choose_class(app, dropdown, title):
    app.choose(dropdown, dropdown.itemData(titles(dropdown).index(title)))


@pytest.fixture
def mine(app, tmp_path):
    (tmp_path / "mine.py").write_text(MINE.format("y - s"))
    app.pick(data="twelve")
    app.go_to(7)
    app.drop(tmp_path / "mine.py")
    return tmp_path / "mine.py"


def test_swapping_the_cost_marks_the_lines_that_changed(app):
    editor = editor_of(app)
    assert "r = y - y_pred" in editor.toPlainText() and marked_lines(editor) == []
    assert like(pixels(editor), app.window.theme.line_colour(0), 30).any()
    app.press("3")
    assert marked_lines(editor) == [
        "class HingeLoss:",
        "return np.mean(np.maximum(0, 1 - y * y_pred))",
        "r = np.where(y * y_pred < 1, y, 0)",
    ]
    app.click(app.stage.side.pages["code"].parts[True])
    loop = editor.toPlainText()
    app.press("1")
    assert editor.toPlainText() == loop and "for epoch in range(self.max_iter):" in loop
    app.pick(algorithm="momentum")
    assert "v = beta * v + pull" in marked_lines(editor)


@pytest.mark.slow
def test_changing_the_sigmoid_to_tanh_goes_from_65_to_100_percent(app):
    app.press("5", "End")
    retype(app, "expit", "tanh")
    assert app.status.startswith("SigmoidMismatch, line 4: get_cost no longer matches r")
    assert not app.workspace.status.notice.alarming and not marked_in_red(editor_of(app))
    assert marked_lines(editor_of(app))[0].startswith("return np.mean(np.logaddexp")
    app.press("Esc")
    app.click(app.stage.side.tabs["scores"])
    assert column(app, "Run") == ["Sigmoid bug", "SigmoidMismatch (edited)"]
    assert column(app, "Right") == ["65%", "100%"]
    retype(app, "tanh", "np.sign")
    app.click(app.stage.side.tabs["scores"])
    assert column(app, "Error term") == ["y − σ(s)", "y − sign(s)"]


def test_a_failed_edit_leaves_the_run_and_the_draft_and_marks_the_line(app):
    app.pick(data="twelve")
    app.go_to(5)
    retype(app, "return X.T @ r", "X.T @ r")
    editor = editor_of(app)
    assert app.status.startswith("WidrowHoff, line 9: get_gradient returns nothing")
    assert (marked_lines(editor), app.scene.several) == (["X.T @ r"], False)
    assert marked_in_red(editor)
    assert weights(app) == written(descend(lambda y, s: y - s, 5))
    draft = editor.toPlainText()
    app.press("Esc", "3", "1")
    assert editor.toPlainText() == draft


@pytest.mark.slow
def test_the_window_plays_on_while_a_class_loops_for_ever(app):
    app.pick(data="twelve")
    editor = editor_of(app)
    editor.setPlainText(MINE.format("y - s").replace("return", "while True: print(1)\n    return"))
    app.click(app.stage.side.pages["code"].run, settle=False)
    app.press("Right", "Right", settle=False)
    wait_until(lambda: epoch(app) == "2")
    assert not app.model.session.results.second_worker.idle
    app.settle()
    assert app.status.startswith("Mine, line 4: still running")
    assert weights(app) == written(descend(lambda y, s: y - s, 2))


@pytest.mark.slow
def test_a_dropped_file_joins_the_dropdowns_and_its_classes_train_step_and_compare(app, tmp_path):
    (tmp_path / "aula.py").write_text(COURSE)
    app.pick(data="twelve")
    app.drop(tmp_path / "aula.py")
    bar = app.workspace.top_bar
    assert titles(bar.cost)[-4:] == ["Squares", "Mistakes", "Margin", "Soft"]
    assert (titles(bar.algorithm)[-2:], bar.cost.currentText()) == (["Solve", "Walk"], "Soft")
    assert "Soft" in words(app.stage.penalty.plot)
    app.press("Down")
    assert weights(app) == written(descend(lambda y, s: y - np.tanh(s), 1))
    app.press("C", "End")
    assert column(app, "Cost")[-2:] == ["Logistic", "Soft"]
    assert len(set(column(app, "‖w‖")[-2:])) == 1
    app.press("C")
    choose_class(app, bar.algorithm, "Walk")
    app.go_to(3)
    start = np.random.RandomState(0).uniform(-1, 1, 3)
    assert weights(app) == written(by_hand(TWELVE, "logistic", 0.01, 3, start)[-1])


@pytest.mark.slow
def test_saving_the_file_reloads_it_at_the_same_epoch_and_a_bad_save_changes_nothing(app, mine):
    assert (epoch(app), weights(app)) == ("7", written(descend(lambda y, s: y - s, 7)))
    mine.with_suffix(".tmp").write_text(MINE.format("y - np.tanh(s)"))
    mine.with_suffix(".tmp").replace(mine)  # as many editors save
    after = written(descend(lambda y, s: y - np.tanh(s), 7))
    wait_until(lambda: weights(app) == after)
    mine.write_text(MINE.format("y - 1 // 0"))
    wait_until(lambda: "Mine, line 4: ZeroDivisionError" in app.status)
    assert (epoch(app), weights(app)) == ("7", after)


@pytest.mark.slow
def test_a_saved_file_asks_before_it_runs_its_code(app, mine, launch):
    saved, before = mine.with_suffix(".losslab"), weights(app)
    app.press("Ctrl+S")
    app.answer_file_dialog(saved)
    app.close()
    mine.unlink()
    remote.allowed.clear()
    again = launch(str(saved))
    (dialog,) = again.dialogs()
    lines = dialog.findChild(QPlainTextEdit).toPlainText().splitlines(keepends=True)
    assert "".join(line for line in lines if line[0] not in "#\n") == MINE.format("y - s")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    again.activate()
    again.press("End", "V", "V", "V", "V", "T", "W")
    assert again.status == "Failed Mine is code from a file, and has not been run."
    assert remote.allowed == set()
    again.command("run_code")
    again.answer("Cancel")
    assert list(offers(again)) == ["Read and run the code"]
    again.click(again.workspace.status.buttons[0])
    (dialog,) = again.dialogs()
    again.click(next(b for b in dialog.findChildren(QPushButton) if b.text() == "Run it"))
    again.activate()
    again.go_to(7)
    assert not offers(again)
    assert weights(again) == before
    again.close()
    remote.allowed.clear()
    trusting = launch(str(saved), code=Code(trusted=True))
    assert (trusting.dialogs(), weights(trusting)) == ([], before)


@pytest.mark.slow
def test_code_given_at_launch_follows_the_data(launch, tmp_path):
    (tmp_path / "mine.py").write_text(
        MINE.format("y - s") + MINE.format("s - y").replace("Mine", "Back")
    )
    app = launch("iris", code=Code(tmp_path / "mine.py"))
    assert (app.count, app.workspace.top_bar.cost.currentText()) == ("95 of 100 wrong", "Back")
    assert app.status.startswith("Back, line 8: the sign is flipped")
    app.click(app.workspace.status.buttons[0])
    assert "mine.py gives Mine, Back." in " ".join(
        label.text() for label in app.dialogs()[0].findChildren(QLabel)
    )


@pytest.mark.parametrize("title", ["The pocket algorithm", "Adam"])
@pytest.mark.slow
def test_the_examples_open_from_the_menu_and_separate_the_points(app, title):
    app.pick(data="twelve")
    app.submenu("examples")[title].trigger()
    app.settle()
    assert app.count == "9 of 12 wrong"
    app.press("End")
    assert (app.count, app.status.split()[0]) == ("0 of 12 wrong", "Settled")


@pytest.mark.slow
def test_an_error_term_is_told_from_a_penalty_and_matches_the_textbook(app):
    app.pick(data="and", algorithm="single", cost="formula")
    row = app.stage.penalty.formula
    app.type(row.field, "y - tanh(s)")
    assert (row.kind.text, list(offers(app))) == ("penalty =", ["Make it an error term"])
    app.click(app.workspace.status.buttons[0])
    assert (row.kind.text, app.stage.recipe.error_term.text) == ("error term:", "r = y − tanh(s)")
    app.choose(row.examples, "r = (y+1)/2 - step(s)")
    app.set(rate=0.1, epochs=10)
    app.press("S")
    app.click(app.workspace.settings.zero)
    app.click(app.workspace.settings.checks["shuffle"])
    app.press("Esc")
    assert app.count == "3 of 4 wrong" and "Everything is called +1" in words(app.plot)
    app.click(app.stage.side.pages["learning"].measures["updates"])
    counts = []
    for _ in range(6):
        app.press("Right")
        counts.append(int(app.stage.side.remark.text.split()[0]))
    assert (counts, weights(app)) == ([2, 5, 8, 10, 11, 11], "w = (−0.30, 0.20, 0.10)")


def type_at_end(app, text):
    app.click(editor_of(app))
    app.press("Ctrl+End")
    QTest.keyClicks(editor_of(app), text)
    return editor_of(app).toPlainText()


def kept_drafts():
    try:
        return [path.read_text() for path in (home() / "unsaved").glob("*.py")]
    except FileNotFoundError:  # A copy is renamed each time that it is written.
        return kept_drafts()


@pytest.mark.slow
def test_a_draft_outlives_quitting_and_never_passes_for_the_running_code(app, launch):
    listing = editor_of(app).toPlainText()
    assert not app.stage.side.pages["code"].revert.isVisible()
    draft = type_at_end(app, " * 2")
    app.close()
    again = launch()
    assert editor_of(again).toPlainText() == listing
    assert again.status.endswith("Your draft of the code “WidrowHoff”.")
    again.click(offers(again)["Restore"])
    assert editor_of(again).toPlainText() == draft
    again.click(again.stage.side.pages["code"].revert)
    other = type_at_end(again, " * 3")
    wait_until(lambda: sorted(kept_drafts()) == [draft, other])
    again.model.documents.discard(again.model.documents.earlier_work()[0])
    assert editor_of(again).toPlainText() == listing
    again.close()
    assert kept_drafts() == [draft]


@pytest.mark.slow
def test_a_draft_outlives_a_reload_and_stays_once_it_has_trained(app, mine):
    draft = type_at_end(app, " * 0.5")
    mine.write_text(MINE.format("y - np.tanh(s)"))
    wait_until(lambda: "tanh" in editor_of(app).toPlainText())
    next(iter(app.submenu("unsaved").values())).trigger()
    assert editor_of(app).toPlainText() == draft
    wait_until(lambda: kept_drafts() == [draft])
    app.click(app.stage.side.pages["code"].run)
    assert weights(app) == written(descend(lambda y, s: (y - s) / 2, 7))
    app.close()
    assert kept_drafts() == [draft]


def test_a_draft_that_the_disk_refuses_is_reported_and_tried_again(app):
    home().mkdir(exist_ok=True)
    (home() / "unsaved").touch()
    draft = type_at_end(app, " * 2")
    wait_until(lambda: app.status.startswith("Unsaved work is not being backed up."))
    (home() / "unsaved").unlink()
    app.close()
    assert kept_drafts() == [draft]


@pytest.mark.slow
def test_a_message_about_another_class_says_so_and_lines_are_numbered_as_in_the_file(app, tmp_path):
    flipped = MINE.format("s - y").replace("Mine", "Back")
    (tmp_path / "a.py").write_text(flipped + MINE.format("y - s"))
    app.drop(tmp_path / "a.py")
    assert app.status == "a.py gives Back, Mine. Not in use, and worth a look: Back."
    editor = editor_of(app)
    assert numbers(editor) == ["5", "6", "7", "8"]
    assert like(pixels(editor.margin), app.window.theme.colours.muted, 90).any()
    type_at_end(app, " ")
    assert numbers(editor) == ["1", "2", "3", "4"]
    (tmp_path / "a.py").write_text(flipped.replace("return ", "") + MINE.format("y - s"))
    wait_until(lambda: app.status.startswith("Left out: Back, line 4: get_gradient returns"))
    (tmp_path / "a.py").write_text(flipped + MINE.format("y - s").replace("return ", ""))
    wait_until(lambda: app.status.startswith("Mine, line 8: get_gradient returns nothing"))


@pytest.mark.slow
def test_a_file_of_the_same_name_in_another_folder_does_not_replace_the_first(app, mine):
    other = mine.parent / "rui" / mine.name
    other.parent.mkdir()
    other.write_text(MINE.format("y - np.tanh(s)"))
    app.press("K")
    app.drop(other)
    assert app.scene.names == ("Mine (mine.py)", "Mine (rui/mine.py)")
    assert titles(app.workspace.top_bar.cost)[-2:] == list(app.scene.names)
    assert "Mine (rui/mine.py)" in words(app.stage.penalty.plot)
    mine.write_text(MINE.format("y - np.sign(s)"))
    app.press("J")
    wait_until(lambda: weights(app) == written(descend(lambda y, s: y - np.sign(s), 7)))
    app.press("J")
    assert weights(app) == written(descend(lambda y, s: y - np.tanh(s), 7))


@pytest.mark.parametrize("algorithm", ["batch", "single", "momentum"])
@pytest.mark.slow
def test_the_loop_shows_whole_on_a_small_projector_in_type_as_large_as_the_rest(app, algorithm):
    app.resize(1024, 768)
    app.pick(algorithm=algorithm)
    editor = editor_of(app)
    app.click(app.stage.side.pages["code"].parts[True])
    assert editor.text_size >= app.window.theme.body
    assert not (editor.horizontalScrollBar().maximum() or editor.verticalScrollBar().maximum())


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["batch", "momentum", "pinv"])
def test_a_networks_edited_loop_trains_beside_the_original(app, algorithm):
    app.pick(data="moons", algorithm=algorithm)
    app.choose(app.workspace.top_bar.model, "4 tanh")
    app.model.intents.view(side="code", loop=True)
    app.press("End")
    retype(app, "s > 0", "s >= 0")
    ours, edited = app.frame.traces
    assert edited.experiment.algorithm.name == "Network"
    assert (edited.called == ours.called).all()


@pytest.mark.slow
@pytest.mark.parametrize("data", ["xor", "hours", "four-blobs"])
def test_an_edited_cost_trains_the_network_and_opens_again(launch, tmp_path, data):
    app = launch()
    app.pick(data=data)
    app.choose(app.workspace.top_bar.model, "4 tanh")
    app.model.intents.view(side="code")
    app.press("End")
    retype(app, "X.T @ r", "r @ X")
    ours, edited = (trace.weights for trace in app.frame.traces)
    assert app.experiment.cost.named and edited == pytest.approx(ours, rel=1e-6)
    app.model.documents.save_as(tmp_path / "net.losslab")
    app.settle()
    app.close()
    remote.allowed.clear()
    remote.profiles.clear()
    app = launch(str(tmp_path / "net.losslab"), code=Code(trusted=True))
    assert app.frame.chosen.weights == pytest.approx(edited)
    assert app.experiment.cost.ready
