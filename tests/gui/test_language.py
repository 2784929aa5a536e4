"""The window in Portuguese, and numbers as each language writes them."""

from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QPushButton

from losslab.gui.state.copies import Copy

from .driver import pixels
from .projector import click_on, texts, unpainted


def speak(app, name):
    app.submenu("languages")[name].trigger()
    app.settle()


@pytest.mark.slow
def test_the_language_changes_live_and_nothing_else_does(launch):
    app = launch("lesson")
    with unpainted(app):
        for _ in range(11):
            click_on(app)
    app.press("3", "Z")
    english = pixels(app.window)
    speak(app, "Português (Brasil)")
    assert app.window.menus.actions()[0].text() == "&Arquivo"
    assert {"Andar ou saltar · 3/16", "Espaço de pesos", "η = 0,01"} <= set(texts(app.stage))
    assert (app.workspace.timeline.epoch.text(), app.experiment.cost.name) == ("10.000", "hinge")
    speak(app, "English")
    assert np.array_equal(pixels(app.window), english)
    app.press("Ctrl+Z", "Left")
    assert (app.workspace.timeline.epoch.text(), app.experiment.cost.name) == (
        "9,999",
        "widrow-hoff",
    )


def test_the_language_changes_during_play(app):
    app.press("Space")
    speak(app, "Português (Brasil)")
    assert app.model.player.playing
    app.play_out(50)
    assert app.count == "Erros: 1 de 20"
    assert app.status == "Convergiu O custo chegou ao seu mínimo, 0,2169."


@pytest.mark.parametrize(
    ("system", "flag", "count"),
    [
        ("pt_BR", None, "Erros: 18 de 20"),
        ("de_DE", None, "18 of 20 wrong"),
        ("pt_BR", "en", "18 of 20 wrong"),
    ],
)
def test_the_system_chooses_the_language_unless_told(launch, monkeypatch, system, flag, count):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    assert launch(language=flag).count == count


@pytest.mark.slow
def test_the_flag_is_for_one_start_only(launch):
    launch(language="pt_BR").close()
    assert launch().count == "18 of 20 wrong"


@pytest.mark.parametrize(("language", "shown"), [("en", "0.025"), ("pt_BR", "0,025")])
@pytest.mark.slow
def test_number_fields_take_a_comma_or_a_point(launch, language, shown):
    app = launch(language=language)
    for typed in ("0,025", "0.025", "2,5e-2", ",025"):
        with unpainted(app):
            app.set(rate=1)
            app.set(rate=typed)
        assert app.experiment.rate == 0.025
        assert app.workspace.settings.fields["rate"].text() == shown
        assert f"η = {shown}" in texts(app.stage.recipe)
    for typed in ("2.000", "3,000"):
        app.set(epochs=typed)
        assert app.experiment.epochs == 1000 * int(typed[0])


def test_weights_with_decimal_commas_are_parted_by_semicolons(launch):
    assert "w = (2,00; −2,00; −1,50)" in texts(launch(language="pt_BR").stage)


@pytest.mark.parametrize(("language", "date"), [("en", "2026-12-09"), ("pt_BR", "09/12/2026")])
def test_a_date_is_written_as_the_language_writes_it(launch, language, date):
    launch(language=language)
    assert Copy(changed=datetime(2026, 12, 9, 7, 5)).title.endswith(f", {date} 07:05")


def test_errors_from_the_core_are_in_portuguese(launch, tmp_path):
    app = launch(language="pt_BR")
    app.set(rate="abc")
    assert app.status == "“abc” não é um número."
    (tmp_path / "a.losslab").write_text("{")
    app.drop(tmp_path / "a.losslab")
    assert app.status.startswith("a.losslab está danificado")


def test_qts_own_dialogs_are_in_portuguese(launch):
    app = launch(language="pt_BR")
    app.press("Ctrl+O")
    (dialog,) = app.dialogs()
    assert "Cancelar" in {b.text().replace("&", "") for b in dialog.findChildren(QPushButton)}
