"""The tour opens from Help, and what it says is true of a window that follows it."""

import re

import pytest
from PySide6.QtWidgets import QApplication

from losslab.core.i18n import keys
from losslab.core.i18n.language import LANGUAGES, tr
from losslab.gui.window.tour import FOLDER, tour_text

from .projector import texts
from .tour import steps

pytestmark = pytest.mark.slow

# At each picture, the figures that the tour quotes.
QUOTED = {
    "run": ["1 of 20"],
    "costs": [],
    "update": ["−1.5", "r = 2", "(0.02, −0.96, 0.52)"],
    "class": ["0 of 12"],
    "sweep": ["0.0668"],
}


def written_in(language, figure):
    if language == "en":
        return figure
    return figure.replace(",", ";").replace(".", ",").replace(" of ", " de ")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_reader_who_follows_it_sees_its_figures_and_controls(launch, tmp_path, language):
    app, text = launch(language=language), (FOLDER / f"{language}.md").read_text(encoding="utf-8")
    seen = {tr("Space"), tr("Learning rates η")}
    seen |= {action.text() for action in app.window.menus.by_name.values()}
    for name in steps(app, tmp_path):
        shown = texts(app.workspace)
        seen.update(shown)
        for figure in (written_in(language, each) for each in QUOTED[name]):
            assert figure in text and figure in " ".join(shown)
        assert f"]({language}-{name}.png)" in text
    assert (tmp_path / "page.html").exists()
    named = set(
        re.findall(r"\*\*([^*+]{5,})\*\*", re.sub(r"\*\*\S{1,4}\*\*|\*\*\w+\+.\*\*", "", text))
    )
    assert len(named) > 10 and named - seen == set()
    assert all((FOLDER / picture).exists() for picture in re.findall(r"]\((.*?)\)", text))


def test_it_opens_in_the_windows_language_and_covers_no_panel(launch):
    app = launch(language="pt_BR")
    app.command("tour")
    tour = app.workspace.tour
    assert tour.page.toPlainText().startswith("Um passeio")
    assert len(app.stage.cards) == 3 and not tour.geometry().intersects(app.stage.geometry())
    assert tour.page.horizontalScrollBar().maximum() == 0
    app.click(tour.page)
    app.press("Right")
    assert app.scene.cursor.epoch == 1
    tour.page.selectAll()
    app.press("Ctrl+C")
    (code,) = re.findall(r"```python\n(.*?)```", tour_text(), re.DOTALL)
    assert code in QApplication.clipboard().text()
    QApplication.clipboard().clear()
    app.click(tour.close_button)
    assert not tour.isVisible()


def test_a_mac_reads_its_own_keys(app, monkeypatch):
    monkeypatch.setattr(keys, "on_mac", lambda: True)
    app.command("tour")
    text = app.workspace.tour.page.toPlainText()
    assert "⌘Z undoes" in text and "⌥⌘P presents" in text
    assert not re.search(r"Ctrl|Shift|PgDn|Home|End\b", text)
