"""Code from a file runs only when the user asks for it."""

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from losslab.core.usercode import remote
from losslab.gui.window.app import Code, open_window

from .driver import wait_until
from .test_code import MINE, choose_class


def has_run(words):
    return any(words in source.text for source in remote.allowed)


@pytest.fixture
def carriers(app, tmp_path):
    """Two files, each of which carries a class that has not been run."""
    for name, term in (("first", "y - s"), ("second", "y - 2 * s")):
        (tmp_path / f"{name}.py").write_text(MINE.format(term))
        app.drop(tmp_path / f"{name}.py")
        app.press("Ctrl+S")
        app.answer_file_dialog(tmp_path / name)
        app.press("Ctrl+N")
    remote.allowed.clear()
    return tmp_path / "first.losslab", tmp_path / "second.losslab"


@pytest.mark.slow
def test_consent_is_for_the_text_that_was_shown(app, carriers):
    for path in carriers:
        app.model.documents.open(path)
        app.settle()
    (dialog,) = app.dialogs()
    assert "y - 2 * s" in dialog.findChild(QPlainTextEdit).toPlainText()
    shown = app.model.classes.unrun
    app.answer("Cancel")
    app.drop(carriers[0])
    app.model.classes.run_carried(shown)
    app.settle()
    assert not has_run("y - s")
    app.answer("Run it")
    assert has_run("y - s") and not has_run("y - 2 * s")


def test_trust_does_not_pass_to_a_file_that_overtakes_the_trusted_one(carriers):
    window = open_window(str(carriers[0]), code=Code(trusted=True))
    window.files.open(carriers[1])
    wait_until(lambda: window.model.session.settled)
    window.close()
    window.deleteLater()
    assert not has_run("y - 2 * s")


def test_padding_cannot_push_code_out_of_the_dialog(app, carriers):
    padding = " \\n" * 300 + "pass;" + " " * 9000 + "hidden = 1\\n"
    path = carriers[0]
    padded = path.read_text(encoding="utf-8").replace("(y - s)\\n", "(y - s)\\n" + padding)
    path.write_text(padded, encoding="utf-8")
    app.drop(path)
    editor = app.dialogs()[0].findChild(QPlainTextEdit)
    assert editor.toPlainText().endswith("(y - s)\n\npass; … hidden = 1\n")
    assert editor.verticalScrollBar().maximum() == 0
    assert app.question.endswith("Lines of code: 7.")
    app.answer("Cancel")


@pytest.mark.parametrize("key", ["Ctrl+N", "Ctrl+Z", "3"])
def test_the_next_version_of_a_file_that_is_not_in_use_does_not_run(app, tmp_path, key):
    (path := tmp_path / "mine.py").write_text(MINE.format("y - s"))
    app.press("2")
    app.drop(path)
    app.press(key)
    path.write_text(MINE.format("y - 2 * s"))
    app.model.classes._settle.timeout.emit()  # The watcher would do so, at a time of its own.
    app.settle()
    assert not has_run("y - 2 * s")
    if key != "Ctrl+N":
        choose_class(app, app.workspace.top_bar.cost, "Mine")
        wait_until(lambda: has_run("y - 2 * s"))
