"""The window as on a Mac, as far as that is our own doing. Qt's part is not simulated."""

import re
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from losslab.core.i18n import keys
from scripts.translations import templates

from .projector import texts
from .support import TABLES, confirm

FOREIGN = r"Ctrl|Shift\+|Alt\+|Pg(Dn|Down|Up)|\bF\d"


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))


@pytest.mark.parametrize(
    ("key", "usual", "on_mac"),
    [
        ("Ctrl+Shift+Z", "Ctrl+Shift+Z", "⇧⌘Z"),
        ("Ctrl+Enter", "Ctrl+Enter", "⌘↩"),
        ("Ctrl++", "Ctrl++", "⌘+"),
        ("Shift+Down", "Shift+↓", "⇧↓"),
        ("PgDown", "PgDn", "⌘→"),
        ("F5", "F5", "⌥⌘P"),
        ("Del", "Del", "⌫"),
        ("?", "?", "?"),
    ],
)
def test_names(monkeypatch, key, usual, on_mac):
    for system, name in (("win32", usual), ("darwin", on_mac)):
        monkeypatch.setattr(keys, "sys", SimpleNamespace(platform=system))
        assert keys.key_name(key) == name


@pytest.mark.slow
def test_no_message_spells_out_a_key_that_differs_on_a_mac():
    assert [text for text in templates() if re.search(FOREIGN, text)] == []


def test_a_lesson_is_presented_with_a_macbooks_keys(mac, launch):
    app = launch("lesson")
    start = app.model.lecture.place
    assert app.status == "⌘→ goes on, ⌘← goes back. ⌥⌘P presents."
    app.press("Ctrl+Alt+P", "Ctrl+Right")
    assert app.window.presentation.on
    assert app.model.lecture.place != start
    app.press("Ctrl+Left")
    assert app.model.lecture.place == start


def test_the_list_of_keys_has_none_that_a_macbook_lacks(mac, launch):
    app = launch()
    app.press("?")
    listed = texts(app.dialogs()[0])
    assert {"⌘Z", "⌘C", "⌥⌘P", "⌘→", "⌘↓", "⌫"} <= set(listed)
    assert [text for text in listed if re.search(FOREIGN, text)] == []
    bound = [key for action in app.window.menus.by_name.values() for key in action.shortcuts()]
    assert len({key.toString() for key in bound}) == len(bound)


@pytest.mark.slow
def test_the_edit_menu_has_the_four_items_that_native_dialogs_need(mac, launch):
    app = launch()
    guessed = {
        action.text(): action
        for action in app.window.menus.by_name.values()
        if action.menuRole() == QAction.MenuRole.TextHeuristicRole
    }
    assert list(guessed) == ["Cut", "Copy", "Paste", "Select All"]
    QApplication.clipboard().setText((TABLES / "clean.csv").read_text())
    app.press("Ctrl+V")
    confirm(app)
    assert len(app.experiment.data) == 8
    app.press("S")
    field = app.workspace.settings.fields["epochs"]
    app.type(field, "77", enter=False)
    guessed["Select All"].trigger()
    guessed["Cut"].trigger()
    assert (field.text(), QApplication.clipboard().text()) == ("", "77")
