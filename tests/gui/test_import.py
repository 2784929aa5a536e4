import re
import shutil
import sys
import threading

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QLabel

from losslab.core.data.dataset import Sample
from losslab.core.plumbing import child

from .driver import pixels, wait_until
from .support import (
    BLUE,
    CREAM,
    ORANGE,
    SKY,
    TABLES,
    confirm,
    epoch,
    marked,
    offers,
    use_table,
    weights,
    words,
)

CLEAN = TABLES / "clean.csv"
ANSWER = "w = (0.0816, 0.319, −0.272)"


def choices(dialog):
    boxes = (dialog.across, dialog.up, dialog.label, *dialog.classes[:2])
    return [box.currentText() for box in boxes]


def answer(app):
    app.pick(algorithm="pinv")
    return weights(app)


@pytest.mark.slow
def test_a_dropped_table_is_previewed_and_brings_its_names(app):
    app.drop(TABLES / "brazilian_excel.csv")
    (dialog,) = app.dialogs()
    assert choices(dialog) == ["extensão", "largura", "espécie", "fern", "moss"]
    assert (dialog.preview.rowCount(), dialog.preview.item(7, 2).text()) == (8, "moss")
    assert app.count == "18 of 20 wrong"
    confirm(app)
    assert {"extensão", "largura", "fern (−1)", "moss (+1)"} <= set(words(app.stage.boundary))
    app.press("End")
    assert app.count == "0 of 8 wrong"
    assert answer(app) == ANSWER
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.workspace.top_bar.data.currentText() == "Unit square"


@pytest.mark.slow
def test_a_workbook_opens_from_the_file_dialog_and_its_ids_are_no_feature(app, tmp_path):
    book = Workbook()
    head, *rows = (line.split(",") for line in CLEAN.read_text().splitlines())
    book.active.append(["id", *head])
    for number, (length, width, plant) in enumerate(rows, start=1):
        book.active.append([number, float(length), float(width), plant])
    book.save(tmp_path / "plants.xlsx")
    app.press("Ctrl+O")
    app.answer_file_dialog(tmp_path / "plants.xlsx")
    assert choices(*app.dialogs()) == ["length", "width", "plant", "fern", "moss"]
    confirm(app)
    assert answer(app) == ANSWER


@pytest.mark.slow
def test_a_dropped_ods_workbook_gives_the_same_answer(app):
    app.drop(TABLES / "libreoffice.ods")
    confirm(app)
    assert answer(app) == ANSWER


@pytest.mark.slow
def test_the_preview_asks_for_a_decimal_mark_that_is_in_doubt(app, tmp_path):
    padded = re.sub(r"\.(\d)", r",\g<1>00", CLEAN.read_text().replace(",", ";"))
    (tmp_path / "doubt.csv").write_text(padded)
    app.drop(tmp_path / "doubt.csv")
    (dialog,) = app.dialogs()
    assert "2,100" in dialog.summary.text()
    assert dialog.decimal.isVisible()
    app.choose(dialog.decimal, ",")
    confirm(app)
    assert answer(app) == ANSWER


@pytest.mark.slow
def test_pasted_cells_give_the_same_answer_and_an_empty_clipboard_says_so(app):
    QApplication.clipboard().setText(CLEAN.read_text().replace(",", "\t"))
    app.press("Ctrl+V")
    QApplication.clipboard().clear()
    confirm(app)
    assert answer(app) == ANSWER
    app.press("Ctrl+V")
    assert "There is no table here" in app.status


@pytest.mark.slow
def test_a_file_named_at_launch_opens_and_its_points_regions_and_legend_agree(launch):
    app = launch(str(TABLES / "labels_99_100.csv"))
    confirm(app)
    assert answer(app) == ANSWER
    assert {"99 (−1)", "100 (+1)"} <= set(words(app.stage.boundary))
    assert marked(app.plot, ORANGE, [(2.8, 5.9)]) == marked(app.plot, BLUE, [(4.9, 3.8)]) == [True]
    assert (app.colour_at(2.8, 5.4), app.colour_at(4.9, 3.3)) == (CREAM, SKY)


@pytest.mark.slow
def test_skipped_rows_are_reported_by_line(app):
    app.drop(TABLES / "missing_cells.csv")
    report = "Lines skipped for a missing value: 4, 5, 12."
    assert report in app.dialogs()[0].summary.text()
    confirm(app)
    assert report in app.status
    assert answer(app) == ANSWER


@pytest.mark.slow
def test_the_chooser_refuses_a_bad_choice_and_follows_a_good_one(app):
    app.drop(TABLES / "three_classes_no_header.data")
    (dialog,) = app.dialogs()
    assert [dialog.classes[0].itemText(row) for row in range(3)] == ["fern", "moss", "vine"]
    app.choose(dialog.classes[0], "moss")
    app.choose(dialog.classes[1], "moss")
    assert dialog.summary.text() == "Choose each class only once."
    assert not dialog.use_button.isEnabled()
    app.choose(dialog.classes[1], "fern")
    app.choose(dialog.across, 1)
    app.choose(dialog.up, 0)
    confirm(app)
    assert answer(app) == "w = (−0.0816, 0.272, −0.319)"


@pytest.mark.slow
def test_a_failed_or_cancelled_import_leaves_things_as_they_were(app, tmp_path):
    app.pick(data="twelve")
    app.go_to(3)
    before = pixels(app.stage)
    (tmp_path / "empty.csv").touch()
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04" + bytes(range(256)))
    (tmp_path / "long.csv").write_text("a,b,c\n" + "1,2,x\n3,4,y\n" * 50_001)
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(60_000_000)
    for name, cause in [
        ("absent.csv", "There is no file"),
        ("empty.csv", "empty"),
        ("broken.xlsx", "The workbook is damaged"),
        ("long.csv", "100,000"),
        ("huge.csv", "50 MB"),
        (TABLES / "one_class.csv", "Two classes are needed"),
    ]:
        app.drop(tmp_path / name)
        assert cause in app.status
        assert app.dialogs() == []
    app.drop(CLEAN)
    (dialog,) = app.dialogs()
    dialog.activateWindow()
    wait_until(dialog.isActiveWindow)
    app.press("Esc")
    app.activate()
    assert app.dialogs() == []
    assert np.array_equal(pixels(app.stage), before)
    app.press("Ctrl+Z")
    assert app.workspace.top_bar.data.currentText() == "Unit square"


@pytest.fixture
def stuck_read(app, monkeypatch):
    """The process that reads a dropped table, which never answers."""
    asleep = [sys.executable, "-c", "import time; time.sleep(600)"]
    monkeypatch.setattr(child, "own_command", lambda: asleep)
    # psutil, asked about a process that is still being made, later takes it for another.
    started, start = [], child._start
    monkeypatch.setattr(child, "_start", lambda: started.append(start()) or started[-1])
    app.drop(CLEAN, settle=False)
    wait_until(lambda: started)
    (reader,) = started
    return reader


@pytest.fixture
def held_worker(app):
    """Keeps the second worker busy until it is set."""
    may_end = threading.Event()
    app.pick(data="blobs")
    app.press("S")
    app.model.background.run(may_end.wait, lambda _: None)
    yield may_end
    may_end.set()


def test_the_window_answers_during_a_read_and_a_later_choice_ends_it(app, stuck_read):
    assert app.status == "Loading clean.csv…"
    app.press("Right", settle=False)
    assert epoch(app) == "1"
    app.pick(data="twelve")
    assert (app.count, app.dialogs()) == ("9 of 12 wrong", [])
    wait_until(lambda: stuck_read.poll() is not None)


@pytest.mark.slow
def test_verdicts_and_saves_go_on_during_a_read_and_quitting_ends_it(app, stuck_read, tmp_path):
    app.press("3", "End", settle=False)
    wait_until(lambda: app.frame.chosen and app.frame.chosen.verdict)
    app.press("Ctrl+S", settle=False)
    app.answer_file_dialog(tmp_path / "work", settle=False)
    wait_until((tmp_path / "work.losslab").exists)
    assert stuck_read.poll() is None
    app.press("Ctrl+Q", settle=False)
    assert not app.window.isVisible()
    wait_until(lambda: stuck_read.poll() is not None)


@pytest.mark.slow
def test_the_preview_offers_each_sheet_and_survives_one_with_no_table(app, tmp_path):
    book = load_workbook(TABLES / "two_sheets.xlsx")
    book.create_sheet("Notes").append(["Due on Friday"])
    book.save(tmp_path / "book.xlsx")
    app.drop(tmp_path / "book.xlsx")
    (dialog,) = app.dialogs()
    assert (dialog.sheet.currentText(), dialog.preview.rowCount()) == ("Example", 4)
    app.choose(dialog.sheet, "Notes")
    assert "no rows of data" in dialog.summary.text()
    assert not dialog.use_button.isEnabled()
    app.choose(dialog.sheet, "Homework")
    assert (choices(dialog), dialog.preview.rowCount()) == (["x1", "x2", "d", "-1", "1"], 7)
    confirm(app)
    assert "sheet “Homework”" in app.status
    assert answer(app) == "w = (−0.178, 0.323, −0.244)"


@pytest.mark.slow
def test_the_preview_names_its_code_page_and_offers_others(app, tmp_path):
    (tmp_path / "a.csv").write_bytes(CLEAN.read_text().replace("length", "длина").encode("cp1251"))
    app.drop(tmp_path / "a.csv")
    (dialog,) = app.dialogs()
    assert dialog.encoding.isVisible()
    assert (dialog.encoding.currentText(), choices(dialog)[0]) == (
        "Windows-1252 (Western)",
        "äëèíà",
    )
    app.choose(dialog.encoding, "cp1251")
    confirm(app)
    assert "длина" in words(app.stage.boundary)


@pytest.mark.slow
def test_a_text_file_has_no_sheet_to_choose_and_numpys_labels_are_signs(app):
    app.drop(TABLES / "savetxt_labels.csv")
    assert not app.dialogs()[0].sheet.isVisible()
    assert not app.dialogs()[0].encoding.isVisible()
    confirm(app)
    assert {"−1", "+1"} <= set(words(app.stage.boundary))


@pytest.mark.slow
def test_changes_to_a_sample_add_up_while_the_worker_is_busy(app, held_worker):
    for name, text in (("size", "40"), ("size", "1"), ("noise", "0.3")):
        app.type(app.workspace.settings.fields[name], text, settle=False)
    held_worker.set()
    app.settle()
    assert app.experiment.data.sample == Sample(size=40, noise=0.3)
    app.press("Esc", "Ctrl+Z", "S")
    app.type(app.workspace.settings.fields["noise"], "0.2")
    assert app.experiment.data.sample == Sample(noise=0.2)


@pytest.mark.slow
def test_a_change_applies_to_the_kind_of_data_that_is_on_its_way(app, held_worker):
    app.choose(app.workspace.top_bar.data, "moons", settle=False)
    app.type(app.workspace.settings.fields["size"], "40", settle=False)
    held_worker.set()
    app.settle()
    assert (app.experiment.data.name, len(app.experiment.data)) == ("moons", 40)


@pytest.mark.parametrize("save_ends_first", [True, False])
@pytest.mark.parametrize("loaded", ["clean.csv", "absent.csv", "../version1.losslab"])
@pytest.mark.slow
def test_a_failed_save_is_still_reported_after_a_load(app, tmp_path, loaded, save_ends_first):
    (tmp_path / "stick").mkdir()
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "stick" / "work")
    shutil.rmtree(tmp_path / "stick")
    app.press("Ctrl+S", settle=save_ends_first)
    app.drop(TABLES / loaded)
    assert app.status.startswith("Could not write work.losslab: ")
    assert ("There is no file" in app.status) == (loaded == "absent.csv")
    assert "Loading" not in app.status


@pytest.mark.slow
def test_a_failed_load_is_forgotten_at_the_next_one(app):
    app.drop(TABLES / "absent.csv")
    app.drop(CLEAN)
    assert "absent" not in app.status


@pytest.mark.parametrize("name", ["absent.csv", "absent.losslab"])
@pytest.mark.slow
def test_a_missing_file_at_launch_is_reported_beside_the_offer_of_unsaved_work(app, launch, name):
    app.pick(data="twelve")
    app.close()
    app = launch(name)
    assert name in app.status
    assert "There is unsaved work" in app.status
    app.click(offers(app)["Restore"])
    assert app.count == "9 of 12 wrong"


@pytest.mark.slow
def test_a_table_with_endless_names_can_be_saved_and_opened(app, tmp_path):
    text = re.sub("length|fern|moss", lambda name: "é" * 2500 + name[0], CLEAN.read_text())
    (tmp_path / "long.csv").write_text(text, encoding="utf-8")
    use_table(app, tmp_path / "long.csv")
    assert "Long names were cut to 2,000 characters." in app.status
    imported = app.experiment.data
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "work")
    app.pick(data="twelve")
    app.drop(tmp_path / "work.losslab")
    assert app.experiment.data == imported
    assert len(set(imported.class_names)) == 2


@pytest.mark.slow
def test_far_apart_scales_are_standardised_at_once_and_plotted_in_their_own_units(app):
    switch = app.stage.boundary.switches["standardise"]
    assert not switch.isVisible()
    use_table(app, TABLES / "incomes.csv")
    assert (switch.isVisible(), switch.isChecked()) == (True, True)
    app.press("End")
    assert app.count == "0 of 6 wrong"
    assert marked(app.plot, BLUE, [(890_000, 0.01), (310_000, 0.07)]) == [True, True]
    assert marked(app.plot, ORANGE, [(48_000, 0.25)]) == [True]


@pytest.mark.slow
def test_names_that_look_like_markup_stay_text(app, tmp_path):
    path = tmp_path / "R&D &amp; co.csv"
    text = CLEAN.read_text().replace("length", "<b>a</b>").replace("width", "x & y")
    path.write_text(text.replace("fern", "<i>R&D</i>").replace("moss", "&lt;m"))
    app.drop(path)
    (dialog,) = app.dialogs()
    assert set(choices(dialog)) == {"<b>a</b>", "x & y", "plant", "<i>R&D</i>", "&lt;m"}
    assert {label.textFormat() for label in dialog.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    confirm(app)
    assert {"<b>a</b>", "x & y", "&lt;m (−1)", "<i>R&D</i> (+1)"} <= set(words(app.stage.boundary))
    assert "R&D &amp; co" in app.workspace.top_bar.data.currentText()
    assert any("R&D &amp; co" in text for text in words(app.workspace.status))
    spot = app.plot.mapping.pixel(4, 5).toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, app.plot.mapToGlobal(spot))
    QApplication.sendEvent(app.plot.viewport(), event)
    entries = [action.text() for action in QApplication.activePopupWidget().actions()]
    app.press("Esc")
    assert "Add a point of class <i>R&&D</i> (+1)" in entries  # a menu shows && as &


@pytest.mark.parametrize(
    ("name", "columns", "credit", "points"),
    [
        ("iris", 5, "Fisher", 100),
        ("wine", 14, "Forina", 130),
        ("breast-cancer", 31, "Wolberg", 569),
    ],
)
@pytest.mark.slow
def test_the_classic_tables_open_in_the_chooser_with_credit(app, name, columns, credit, points):
    app.pick(data=f"whole:{name}")
    (dialog,) = app.dialogs()
    assert dialog.preview.columnCount() == columns
    assert any(credit in label.text() for label in dialog.findChildren(QLabel))
    confirm(app)
    assert app.count.endswith(f"of {points} wrong")


def shown_classes(dialog):
    return {
        each.accessibleName(): each.currentText() for each in dialog.classes if each.isVisible()
    }


@pytest.mark.slow
def test_the_preview_takes_all_of_three_classes_in_any_order(app):
    app.drop(TABLES / "three_classes_no_header.data")
    (dialog,) = app.dialogs()
    assert shown_classes(dialog) == {"Class −1": "fern", "Class +1": "moss"}
    app.choose(dialog.classes[0], "vine")
    app.choose(dialog.count, 3)
    assert dialog.count.currentText() == "All 3"
    dialog.count.setFocus()
    assert [each for each in dialog.buttons.buttons() if each.isDefault()] == [dialog.use_button]
    assert shown_classes(dialog) == {"Class 1": "vine", "Class 2": "moss", "Class 3": "fern"}
    confirm(app)
    data = app.experiment.data
    assert (data.class_names, data.class_sizes.tolist()) == (("vine", "moss", "fern"), [2, 4, 4])


def hold_out(app, choice):
    app.window.files.importer.hold_out(app.experiment.data, choice, 0)
    app.settle()
    return len(app.experiment.data), app.experiment.data.held_count


def test_a_new_sample_holds_points_out_as_the_last_did(app):
    assert (hold_out(app, "fresh"), "only for generated data" in app.status) == ((20, 0), True)
    app.pick(data="blobs")
    assert hold_out(app, 0.3) == (70, 30)
    app.set(size=40)
    assert (len(app.experiment.data), app.experiment.data.held_count) == (28, 12)
    assert hold_out(app, "fresh") == (40, 500)
    app.set(size=60)
    assert (len(app.experiment.data), app.experiment.data.held_count) == (60, 500)
    assert hold_out(app, None) == (60, 0)


def test_fresh_points_that_are_on_their_way_give_way_to_a_later_choice(app, held_worker):
    for choice in ("fresh", 0.2):
        app.window.files.importer.hold_out(app.experiment.data, choice, 0)
    held_worker.set()
    app.settle()
    assert app.experiment.data.held_count == 20


@pytest.mark.slow
def test_a_second_table_with_one_class_and_other_columns_is_held_out(app, tmp_path):
    use_table(app, CLEAN)
    (tmp_path / "test.csv").write_text("plant,age,width,length\nmoss,7,6,2\nmoss,9,5,3\n")
    hold_out(app, "table")
    app.answer_file_dialog(tmp_path / "test.csv")
    (dialog,) = app.dialogs()
    assert choices(dialog)[:3] == ["length", "width", "plant"]
    assert shown_classes(dialog) == {"Class fern": "(not in this table)", "Class moss": "moss"}
    confirm(app)
    held = app.experiment.data.held_out
    assert (held.points.tolist(), held.labels.tolist()) == ([[2, 6], [3, 5]], [1, 1])
    assert app.status == "test.csv: 2 held-out points. No point of fern is held out to test on."
    assert len(app.experiment.data) == 8
