"""What is remembered between starts."""

import json

import pytest

from .driver import pixels
from .projector import painted
from .support import DISK_FAULTS, break_the_disk

DAMAGED = "The saved preferences were damaged, so some are back to their defaults."


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home" / "preferences.json"


def is_dark(app):
    return pixels(app.workspace)[1, 1] == 0x0E1218


def count_size(app):
    return next(words.size for words in painted(app.stage) if words.text == app.count)


@pytest.mark.slow
def test_size_theme_zoom_language_and_clicker_are_remembered(launch):
    app = launch(size=(800, 600))
    plain = count_size(app)
    app.press("Ctrl+D", "Ctrl++", "Ctrl++")
    app.command("arrows")
    app.submenu("languages")["Português (Brasil)"].trigger()
    app.settle()
    larger = count_size(app)
    app.close()
    app = launch(size=None)
    assert app.window.size().toTuple() == (800, 600)
    assert is_dark(app)
    assert count_size(app) == larger > plain
    assert app.count == "Erros: 18 de 20"
    assert app.window.menus.by_name["arrows"].isChecked()


@pytest.mark.slow
def test_quitting_while_presenting_remembers_the_size_at_the_desk(launch):
    app = launch(size=(800, 600))
    app.press("F5")
    app.close()
    app = launch(size=None)
    assert (app.window.size().toTuple(), app.window.isFullScreen()) == ((800, 600), False)


def test_a_size_from_a_larger_screen_is_brought_onto_this_one(launch, stored):
    stored.write_text('{"width": 5000, "height": 3000}')
    window = launch(size=None).window
    assert window.size() == window.screen().availableSize()


@pytest.mark.slow
def test_zoom_stops_at_both_ends(app):
    assert count_size(app) == 25
    app.press(*["Ctrl++"] * 5)
    assert count_size(app) == 33
    app.press(*["Ctrl+-"] * 7)
    assert count_size(app) == 20


@pytest.mark.parametrize(
    "content",
    [b'{"dark": tr', b"\xff\xfe\x00", b"[]", b"[" * 100_000],
    ids=["cut", "binary", "list", "deep"],
)
def test_damaged_preferences_give_a_message_and_are_mended(launch, stored, content):
    stored.write_bytes(content)
    app = launch()
    assert (app.status, app.count) == (DAMAGED, "18 of 20 wrong")
    app.close()
    assert json.loads(stored.read_bytes())["zoom"] == 1


def test_sound_preferences_are_kept_beside_damaged_ones(launch, stored):
    stored.write_text(
        json.dumps({"dark": True, "zoom": [], "width": -5, "recent": [1], "language": "tlh"})
    )
    app = launch()
    assert (app.status, is_dark(app), count_size(app)) == (DAMAGED, True, 25)


def test_damaged_preferences_are_reported_when_a_lesson_opens_too(launch, stored):
    stored.write_text("{")
    assert launch("lesson").status == DAMAGED


@pytest.mark.slow
def test_damaged_preferences_do_not_hide_unsaved_work(launch, stored):
    app = launch()
    app.press("3")
    app.close()
    stored.write_text("{")
    app = launch()
    assert "unsaved work" in app.status


@pytest.mark.parametrize(("code", "reason"), DISK_FAULTS)
def test_a_preference_that_cannot_be_stored_says_so_and_still_applies(
    app, monkeypatch, code, reason
):
    break_the_disk(monkeypatch, code)
    app.press("Ctrl+D")
    assert app.status == f"Could not write preferences.json: {reason}."
    assert is_dark(app)


def test_a_home_that_is_not_a_folder_gives_a_message(launch, tmp_path):
    (tmp_path / "home").write_text("in the way")
    app = launch()
    app.press("Ctrl+D")
    assert app.status.startswith("Could not write preferences.json")
