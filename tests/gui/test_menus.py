"""No menu is long, and folding one loses neither an entry nor a key."""

import re

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.gui.window.menus import Menus, Submenu, SubmenuItem
from losslab.gui.window.top_bar import compare_menu

from .support import ROOT


def opened(menu):
    """Open it and each menu within it, giving the titles in each."""
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    entries = [entry for entry in menu.actions() if not entry.isSeparator()]
    yield [entry.text() for entry in entries]
    inner = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for entry in entries:
        if entry in inner:
            yield from opened(inner[entry])


def test_no_menu_has_over_twelve_entries(app):
    app.set(epochs=2)
    app.press("K")
    menus = app.window.menus
    lists = list(opened(menus))
    assert "Next update that changes w" in {title for titles in lists for title in titles}
    for name in ("batch", "minibatch", "momentum"):
        app.model.intents.settings(algorithm=ALGORITHMS[name], batch_size=4)
        lists += opened(compare_menu(app.window, app.scene, app.model.intents, menus.by_name))
    assert [titles for titles in lists if len(titles) > 12] == []


def test_a_long_list_goes_on_in_further_menus(app):
    items = [SubmenuItem(str(number), print) for number in range(30)]
    menus = Menus(app.window, {"File": [Submenu("long", "Long", lambda: items)]}, bool)
    menus.setParent(app.window)
    lists = list(opened(menus))[2:]
    assert [len(titles) for titles in lists] == [12, 12, 8]
    shown = [title for titles in lists for title in titles if title != "More…"]
    assert shown == [item.title for item in items]


def test_the_window_has_a_command_for_each_key_in_the_manual(app):
    table = (ROOT / "docs" / "window.md").read_text(encoding="utf-8").split("## Keys")[1]
    rows = [line.split("|") for line in table.splitlines() if line.startswith("| ")][1:]
    cells = " ".join(cell for row in rows for cell in row[1:4:2])
    keys = set(re.findall(r"(?:(?:Ctrl|Shift)\+)*\b(?:[A-Z0-9]|F\d|Space|Home|End|Del)\b", cells))
    assert len(keys) > 25
    bound = {key for action in app.window.actions() for key in action.shortcuts()}
    assert {key for key in keys if QKeySequence(key) not in bound} == set()
