"""Figures, animations, tables and scripts, from the menu and from the command line."""

import ast
import csv
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageFont, ImageSequence
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from losslab.core import SGD
from losslab.core.data.catalogue import built_in
from losslab.core.files import lesson_file
from losslab.core.files.history_csv import history_csv
from losslab.core.i18n.language import number
from losslab.core.runs.algorithm_list import ONE_POINT
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor
from losslab.core.scenes import panels
from losslab.core.scenes.edits import with_model, with_view
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import Caption, scene_of
from losslab.core.support.version import VERSION
from losslab.core.usercode import remote
from losslab.gui.export import texts
from main import main

from .driver import wait_until
from .projector import SVG, unpainted
from .support import DISK_FAULTS, ROOT, break_the_disk, confirm, offers, use_table
from .test_code import MINE
from .test_import import hold_out

PANELS = {
    "all": "Decision boundary",
    "boundary": "9 of 12 wrong",
    "penalty": "Penalty of one point",
    "learning": "Learning curve",
    "weights": "Weight space",
    "arithmetic": "start w",
    "scores": "Scoreboard",
}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def app(launch):
    return launch("twelve")


@pytest.fixture
def export(launch, out):
    """The command, in this process. `launch` checks that it leaves no window behind."""

    def run(name, *arguments, status=0):
        assert main(["export", *arguments, "-o", str(out / name)]) == status
        return out / name

    return run


def fill_in(app, kind, panel="all", size=None):
    app.press("Ctrl+E")
    (dialog,) = app.dialogs()
    app.choose(dialog.kind, kind)
    app.choose(dialog.panel, panel)
    for field, side in zip(dialog.sides, size or (), strict=False):
        app.type(field, str(side), enter=False)
    return dialog


def export_picture(app, path, panel="all", size=None, settle=True):
    with unpainted(app):
        app.click(fill_in(app, path.suffix[1:], panel, size).save)
        app.answer_file_dialog(path, settle)
    return path


def ask_to_export(app, what):
    """The three tables share one entry of the menu."""
    if what not in ("history", "updates", "points"):
        app.command(what)
        return
    app.command("table")
    (dialog,) = app.dialogs()
    app.choose(dialog.fields[0], "csv" if what == "history" else what)
    app.click(dialog.save)


def export_from_menu(app, command, path):
    ask_to_export(app, command)
    app.answer_file_dialog(path)
    assert app.status == f"Exported {path.name}."
    return path


def svg_text(path):
    return " ".join("".join(text.itertext()) for text in ElementTree.parse(path).iter(SVG + "text"))


def pdf_pages(path):
    """The size of each page, in points, of a PDF that holds no pixels."""
    content = path.read_bytes()
    assert content.startswith(b"%PDF") and content.rstrip().endswith(b"%%EOF")
    assert not re.search(rb"/Subtype\s*/Image", content)
    assert b"/FontFile" in content
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", content)
    return [(float(width), float(height)) for width, height in boxes]


def colours_in(image):
    return {colour for _, colour in image.convert("RGB").getcolors(1 << 24)}


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.slow
def test_each_panel_exports_as_pixels_and_as_true_vectors(app, out, panel):
    with Image.open(export_picture(app, out / "a.png", panel, (900, 500))) as image:
        assert image.size == (900, 500)
        assert (0x1A, 0x22, 0x30) in colours_in(image)
    assert app.status == "Exported a.png."
    drawing = export_picture(app, out / "a.svg", panel)
    root = ElementTree.parse(drawing).getroot()
    assert root.get("viewBox") == ("0 0 1920 1080" if panel == "all" else "0 0 1440 1080")
    assert list(root.iter(SVG + "image")) == []
    assert PANELS[panel] in svg_text(drawing)
    assert "Edit points" not in svg_text(drawing)
    assert pdf_pages(export_picture(app, out / "a.pdf", panel, (800, 600))) == [(600, 450)]


@pytest.mark.slow
def test_a_picture_takes_the_theme_and_the_epoch_on_screen(app, out):
    app.press("Ctrl+D")
    app.go_to(37)
    with Image.open(export_picture(app, out / "a.png")) as image:
        assert (image.size, image.getpixel((1, 1))) == ((1920, 1080), (0x0E, 0x12, 0x18))
        assert {(0xF5, 0xB0, 0x27), (0x56, 0xB4, 0xE9)} <= colours_in(image)
    assert "Epoch 37" in svg_text(export_picture(app, out / "a.svg"))


def survives_clipping(root, spot_of):
    """Qt's own SVG renderer ignores clips, so they are worked out here as a browser would."""
    clips = {clip.get("id"): clip for clip in root.iter(SVG + "clipPath")}

    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text), float).reshape(-1, 2)

    def placed(spots, element):
        transform = element.get("transform", "matrix(1,0,0,1,0,0)")
        if transform.startswith("translate"):
            return spots + numbers(transform)[0]
        matrix = numbers(transform)
        return spots @ matrix[:2] + matrix[2]

    def walk(element, lineage):
        if spot := spot_of(element, lineage):
            spot, kept = np.array([spot], float), True
            for holder in [element, *lineage]:
                if holder.get("clip-path"):
                    clip = clips[holder.get("clip-path")[5:-1]]
                    corners = placed(placed(numbers(clip[0].get("d")), clip[0]), clip)
                    kept &= bool(((corners.min(0) <= spot) & (spot <= corners.max(0))).all())
                spot = placed(spot, holder)
            yield element, kept
        for child in element:
            yield from walk(child, [element, *lineage])

    return dict(walk(root, []))


@pytest.mark.parametrize("panel", ["all", "boundary"])
def test_an_svg_clips_none_of_the_points_away(export, panel):
    def marker(element, lineage):
        if element.tag == SVG + "path" and lineage[0].get("fill") == "#0072b2":
            return 0, 0  # a symbol is drawn about its own origin
        return None

    root = ElementTree.parse(export("a.svg", "lesson", "--scene", "4", "--panel", panel)).getroot()
    shown = survives_clipping(root, marker)
    assert len(shown) >= 7  # six points and their key
    assert all(shown.values())


@pytest.mark.parametrize("panel", ["all", "boundary"])
def test_an_svg_clips_none_of_the_text_away(export, panel):
    def start(element, lineage):
        if element.tag == SVG + "text":
            return element.get("x"), element.get("y")
        return None

    root = ElementTree.parse(export("a.svg", "iris", "--panel", panel)).getroot()
    shown = survives_clipping(root, start)
    assert any("in the data’s units" in text.text for text in shown)
    assert [text.text for text, kept in shown.items() if not kept] == []


def test_svg_text_keeps_its_width_in_a_viewer_without_our_font(export):
    texts = list(ElementTree.parse(export("a.svg", "iris")).iter(SVG + "text"))
    assert {text.get("lengthAdjust") for text in texts} == {"spacingAndGlyphs"}
    (title,) = (text for text in texts if text.text == "Decision boundary")
    face = ImageFont.truetype(ROOT / "gui/assets/Inter-Bold.otf", int(title.get("font-size")))
    assert float(title.get("textLength")) == pytest.approx(face.getlength(title.text), rel=0.02)


def test_an_svg_is_well_formed_whatever_the_names_hold(export, tmp_path):
    table = tmp_path / "names.csv"
    rows = "".join(f"{n}.5,{n * n}.25,{'ab'[n % 2]}\n" for n in range(40))
    table.write_text("a<b & c,be\x07ll\uffff,kind\n" + rows, encoding="utf-8")
    text = svg_text(export("a.svg", str(table)))
    assert "a<b & c" in text and re.search("be ?ll", text)


def test_the_view_or_a_panel_goes_to_the_clipboard(app):
    clipboard = QGuiApplication.clipboard()
    app.press("Ctrl+C")
    assert app.status == "The picture is on the clipboard."
    assert clipboard.image().size().toTuple() == (1920, 1080)
    app.click(fill_in(app, "png", "penalty", (640, 480)).copy)
    assert clipboard.image().size().toTuple() == (640, 480)
    assert clipboard.image().pixelColor(1, 1).name() == "#f1f3f7"
    clipboard.clear()


def test_a_bad_size_is_refused_in_the_dialog(app):
    for size, said in (((10, 500), "width"), ((500, 99_999), "height"), (("wide", 500), "wide")):
        dialog = fill_in(app, "png", size=size)
        app.click(dialog.save)
        assert app.dialogs() == [dialog]
        assert said in dialog.trouble.text()
        dialog.reject()
        app.activate()


@pytest.mark.slow
def test_an_animation_runs_from_start_to_end_and_shows_its_progress(app, out):
    said = []
    app.model.intents.notices.changed.connect(lambda _: said.append(app.status))
    film = export_picture(app, out / "a.gif", "boundary", (480, 270))
    shares = [int(text[11:-1]) for text in said if text.startswith("Exporting… ")]
    assert shares == sorted(shares)
    assert len(set(shares)) > 20
    with Image.open(film) as animation:
        assert (animation.size, animation.info["loop"]) == ((480, 270), 0)
        assert 30 <= animation.n_frames <= 60
        for index, key in ((0, "Home"), (animation.n_frames - 1, "End")):
            app.press(key)
            animation.seek(index)
            with Image.open(export_picture(app, out / "a.png", "boundary", (480, 270))) as still:
                difference = np.asarray(animation.convert("RGB"), int) - np.asarray(still)
            assert np.abs(difference).mean() < 1


@pytest.mark.parametrize("name", ["a.gif", "a.html"])
@pytest.mark.parametrize("how", ["cancel", "quit"])
def test_an_abandoned_export_leaves_the_old_file_and_no_other(app, out, how, name):
    old = out / name
    old.write_bytes(b"old")
    if name == "a.gif":
        export_picture(app, old, settle=False)
    else:
        app.command("page")
        app.answer_file_dialog(old, settle=False)
    wait_until(lambda: re.fullmatch(r"Exporting… [1-9]\d?%", app.status))
    if how == "cancel":
        app.press("3", settle=False)  # the window is alive meanwhile
        assert app.experiment.cost.name == "hinge"
        wait_until(lambda: "Cancel" in offers(app))
        app.click(offers(app)["Cancel"])
        assert app.status == "The export was cancelled. No file was written."
    else:
        app.close()
    assert (list(out.iterdir()), old.read_bytes()) == ([old], b"old")


@pytest.mark.parametrize(("code", "reason"), DISK_FAULTS)
@pytest.mark.slow
def test_a_failed_export_says_why_and_leaves_the_old_file(app, out, monkeypatch, code, reason):
    old, said = out / "a.svg", []
    old.write_bytes(b"old")
    app.model.intents.notices.changed.connect(lambda _: said.append(app.status))
    with monkeypatch.context() as patch:
        break_the_disk(patch, code)
        export_picture(app, old)
        export_picture(app, out / "b.svg")
    assert f"Could not write a.svg: {reason}." in " ".join(said)
    assert (list(out.iterdir()), old.read_bytes()) == ([old], b"old")
    assert "9 of 12 wrong" in svg_text(export_picture(app, old))


def test_the_history_has_a_row_for_each_epoch(app, out):
    header, *rows = rows_of(export_from_menu(app, "history", out / "a.csv"))
    assert header[:6] == ["epoch", "w0", "w1", "w2", "cost", "mistakes"]
    assert [row[0] for row in rows] == [str(epoch) for epoch in range(1001)]
    assert [*rows[0][1:4], rows[0][5]] == ["0.0", "-1.0", "0.5", "9"]
    assert float(rows[-1][4]) == pytest.approx(0.1555, abs=5e-5)


@pytest.mark.parametrize(("data", "language"), [("unit-square", "en"), ("iris", "pt_BR")])
@pytest.mark.slow
def test_exported_points_import_back_the_same(launch, out, data, language):
    app = launch(data, language=language)
    before = app.experiment.data
    ask_to_export(app, "points")
    app.answer_file_dialog(out / "a.csv")
    app.pick(data="twelve")
    app.drop(out / "a.csv")
    app.click(app.dialogs()[0].use_button)
    assert np.array_equal(app.experiment.data.points, before.points)
    assert np.array_equal(app.experiment.data.labels, before.labels)


@pytest.mark.slow
def test_users_text_stays_text_in_a_spreadsheet(app, out):
    (out / "in.csv").write_text("=1+1,@b,kind\n1,2,=no\n2,3,=no\n4,1,+sí\n5,0,+sí\n", "utf-8")
    app.drop(out / "in.csv")
    app.click(app.dialogs()[0].use_button)
    app.activate()
    rows = rows_of(export_from_menu(app, "points", out / "a.csv"))
    words = [cell for row in rows for cell in row if re.search(r"1\+1|@b|no|sí", cell)]
    assert len(words) == 6
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in words)


@pytest.mark.slow
def test_the_script_prints_the_weights_on_screen(launch, out):
    script = export_from_menu(launch(), "script", out / "a.py")
    nodes = ast.walk(ast.parse(script.read_bytes()))
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    assert imports == ["import numpy as np"]
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    weights = list(map(float, re.findall(r"-?\d+\.\d+", printed.stdout)))[:3]
    assert weights == pytest.approx([-2.20, 1.40, 2.59], abs=0.005)


def beyond_one_line(folder, data, hidden):
    """Write a lesson of one scene, which makes two updates beside the arithmetic."""
    run = replace(set_up(built_in(data)), algorithm=ONE_POINT, epochs=4)
    scene = with_view(with_model(scene_of(run), hidden), stage=("boundary", "arithmetic"))
    scene = replace(scene, mark=Cursor(0, 2), captions={"en": Caption("", "Where?", "There.")})
    (folder / "a.losslab").write_bytes(lesson_file.content_of(Document((scene,)), "a"))
    return str(folder / "a.losslab"), scene.experiment


BEYOND_ONE_LINE = pytest.mark.parametrize(
    ("data", "hidden"), [("xor", 2), ("hours", None), ("hours", 3)]
)


@BEYOND_ONE_LINE
def test_the_tables_and_the_script_of_a_network_or_one_feature_agree(
    export, tmp_path, data, hidden
):
    source, run = beyond_one_line(tmp_path, data, hidden)
    head, first, *_, last = rows_of(export("a.csv", source))
    columns = slice(1, head.index("cost"))
    start, end = (np.array(row[columns], float) for row in (first, last))
    assert len(end) == run.weight_count
    script = export("a.py", source)
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    weights = re.findall(r"-?\d+\.\d*(?:e-\d+)?", printed.stdout)[: len(end)]
    assert np.array(weights, float) == pytest.approx(end, abs=1e-6)
    _, update, _ = rows_of(export("b.csv", source, "--updates"))
    change, after = np.array(update[-2 * len(end) :], float).reshape(2, -1)
    assert start + change == pytest.approx(after)
    with pypdfium2.PdfDocument(export("a.pdf", source, "--paper", "a4")) as pages:
        key = " ".join(page.get_textpage().get_text_range() for page in pages)
    assert all(number(weight, 4) in key for weight in after)


@pytest.mark.slow
@BEYOND_ONE_LINE
def test_the_pictures_of_a_network_or_one_feature_export(export, tmp_path, data, hidden):
    source, run = beyond_one_line(tmp_path, data, hidden)
    for name in (name for name, panel in panels.PANELS.items() if panel.suits(run)):
        assert svg_text(export("a.svg", source, "--panel", name))
    with Image.open(export("a.png", source)) as image:
        assert {(0xE6, 0x95, 0x00), (0x00, 0x72, 0xB2)} <= colours_in(image)
    with Image.open(export("a.gif", source, "--size", "640x360")) as film:
        assert film.n_frames == 5
    assert len(pdf_pages(export("a.pdf", source))) == 1
    page = export("a.html", source).read_text(encoding="utf-8")
    assert "There." in page and f"of {len(run.data)} wrong" in page


def test_an_empty_plane_has_no_run_to_export(app):
    app.pick(data="empty")
    for command in ("history", "script"):
        ask_to_export(app, command)
        assert app.dialogs() == []
        assert app.workspace.status.notice.alarming


@pytest.mark.slow
def test_the_command_needs_no_display(out):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = subprocess.run(
        [sys.executable, ROOT / "main.py", "export", "lesson", "--scene", "4", "-o", "a.png"],
        cwd=out,
        env={name: value for name, value in os.environ.items() if name not in hidden},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(out / "a.png") as image:
        assert image.size == (1920, 1080)
        assert {(0xE6, 0x95, 0x00), (0x00, 0x72, 0xB2), (0x6B, 0x2A, 0x9A)} <= colours_in(image)


@pytest.mark.slow
def test_the_command_writes_each_kind(export):
    scene = ("lesson", "--scene", "5")
    text = svg_text(export("a.svg", *scene, "--lang", "pt_BR"))
    assert "Logo abaixo do limite · 5/16" in text
    assert "converge para o custo 0,1555" in text
    assert pdf_pages(export("a.pdf", *scene)) == [(1440, 810)]
    assert len(pdf_pages(export("b.pdf", str(ROOT / "tests/data/version1.losslab")))) == 2
    with Image.open(export("a.png", *scene, "--size", "640x360", "--theme", "dark")) as image:
        assert (image.size, image.getpixel((1, 1))) == ((640, 360), (0x0E, 0x12, 0x18))
    small = ("--size", "320x240", "--panel", "boundary")
    with Image.open(export("a.gif", "lesson", "--scene", "4", *small)) as film:
        assert film.size == (320, 240)
        assert film.n_frames > 10
    assert len(rows_of(export("a.csv", *scene))) == 1002
    assert "0.05" in export("a.py", *scene).read_text(encoding="utf-8")
    points = export("b.csv", *scene, "--points")
    assert "0 of 12 wrong" in svg_text(export("b.svg", str(points)))


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("a.bmp", ["lesson"], "must end in"),
        ("a.png", ["lesson", "--scene", "17"], "scene number"),
        ("a.png", ["lesson", "--scene", "0"], "scene number"),
        ("a.png", ["lesson", "--size", "9x9"], "width"),
        ("a.png", ["lesson", "--paper", "a4"], "--paper goes with a .pdf"),
        ("a.pdf", ["lesson", "--paper", "a4", "--size", "800x600"], "the place of --size"),
        ("a.pdf", ["lesson", "--updates"], "--updates goes with a .csv"),
        ("a.gif", ["lesson", "--no-answers"], "--no-answers goes with"),
        ("a.losslab", ["lesson"], "add --no-answers"),
        ("a.html", ["lesson", "--panel", "code"], "leave out --size and --panel"),
        ("a.csv", ["lesson-2", "--updates"], "no updates"),
        ("a.png", ["missing.losslab"], "no such file"),
        ("nowhere/a.csv", ["lesson"], "no such file"),
    ],
)
def test_the_command_refuses_in_one_sentence(export, out, capsys, name, arguments, said):
    export(name, *arguments, status=2)
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert list(out.iterdir()) == []


@pytest.mark.parametrize("panel", [name for name in panels.PANELS if name != "hidden"])
def test_any_panel_exports_alone_whatever_is_on_the_stage(export, panel):
    titles = {"boundary": "34 of 150 wrong", "penalty": "Penalty of one point"}
    text = svg_text(export("a.svg", "lesson-2", "--scene", "11", "--panel", panel))
    assert titles.get(panel, str(panels.PANELS[panel].title)) in text
    assert ("Confusion matrix" in text) == (panel == "mistakes")


@pytest.mark.slow
def test_a_picture_keeps_the_scenes_layout(export):
    text = svg_text(export("a.svg", "lesson-2", "--scene", "9"))
    assert "Confusion matrix" in text and "Penalty of one point" not in text


@pytest.mark.slow
def test_an_animation_of_the_turning_panel_goes_once_round(export, tmp_path):
    scene = with_view(scene_of(set_up(built_in("twelve"))), stage=("boundary", "turning"))
    (tmp_path / "a.losslab").write_bytes(lesson_file.content_of(Document((scene,)), "a.losslab"))
    small = ("--size", "400x300", "--panel", "boundary")
    with Image.open(export("a.gif", str(tmp_path / "a.losslab"), *small)) as film:
        frames = [np.asarray(each.convert("RGB"), int) for each in ImageSequence.Iterator(film)]
    changed = [(np.abs(frame - frames[0]).sum(axis=2) > 30).mean() for frame in frames]
    assert len(frames) == 60
    assert changed[-1] < 0.05 and changed[30] > 0.3  # half way, the two regions have swapped


def test_a_script_names_its_run_and_trains_no_other(export, monkeypatch):
    rates, rate_in = set(), SGD.rate_in
    monkeypatch.setattr(
        SGD, "rate_in", lambda self, epoch: rates.add(self.learning_rate) or rate_in(self, epoch)
    )
    script = export("a.py", "lesson-2", "--scene", "4").read_text(encoding="utf-8")
    (rate,) = rates
    assert f"# The run: 'η = {rate}'" in script


def test_the_command_never_overwrites_its_input(export):
    points = export("a.csv", "lesson", "--points")
    before = points.read_bytes()
    assert export("a.csv", str(points), status=2).read_bytes() == before


@pytest.fixture
def mine(launch, out):
    """A saved experiment, whose points and class came from files of the same stem."""
    (out / "gaps.py").write_text("def gap(y, s):\n    return y - s\n")
    (out / "mine.py").write_text("from gaps import gap\n" + MINE.format("gap(y, s)"))
    (out / "mine.csv").write_text("a,b,kind\n1,2,no\n2,3,no\n4,1,yes\n5,0,yes\n")
    app = launch()
    use_table(app, out / "mine.csv")
    (out / "held.csv").write_text("a,b,kind\n1,3,no\n5,1,yes\n")
    hold_out(app, "table")
    app.answer_file_dialog(out / "held.csv")
    confirm(app)
    app.drop(out / "mine.py")
    app.press("Ctrl+S")
    app.answer_file_dialog(out / "mine.losslab")
    return app


@pytest.mark.parametrize(
    ("command", "name"),
    [("script", "mine.py"), ("script", "gaps.py"), ("points", "mine.csv"), ("points", "held.csv")],
)
@pytest.mark.slow
def test_no_export_replaces_the_file_that_the_code_or_the_points_came_from(
    mine, export, out, capsys, command, name
):
    before = (out / name).read_bytes()
    ask_to_export(mine, command)
    assert Path(mine.dialogs()[0].selectedFiles()[0]).name == "mine-losslab" + Path(name).suffix
    mine.answer_file_dialog(out / name)
    assert f"came from {name}" in mine.status
    export(name, str(out / "mine.losslab"), "--trust", status=2)
    assert f"came from {name}" in capsys.readouterr().err
    assert (out / name).read_bytes() == before


@pytest.mark.slow
def test_with_the_code_declined_only_the_points_are_exported(mine, launch, out):
    mine.close()
    remote.allowed.clear()
    app = launch(str(out / "mine.losslab"))
    app.answer("Cancel")
    for command in ("history", "updates", "script", "page", "copy"):
        app.press("Ctrl+C") if command == "copy" else ask_to_export(app, command)
        assert (app.dialogs(), "Nothing was exported" in app.status) == ([], True)
        app.activate()
        app.click(app.workspace.status.dismiss)
    for kind in ("png", "svg", "pdf", "gif"):
        dialog = fill_in(app, kind)
        app.click(dialog.save)
        assert "has not been run" in dialog.trouble.text()
        dialog.reject()
        app.activate()
    assert len(rows_of(export_from_menu(app, "points", out / "a.csv"))) == 7


@pytest.mark.parametrize("how", ["cancel", "quit"])
def test_a_history_goes_to_the_disk_as_it_is_made_and_can_be_abandoned(app, out, monkeypatch, how):
    def endless(*arguments):
        while True:
            yield from history_csv(*arguments)

    monkeypatch.setattr(texts, "history_csv", endless)
    old = out / "a.csv"
    old.write_bytes(b"old")
    ask_to_export(app, "history")
    app.answer_file_dialog(old, settle=False)
    wait_until(lambda: sum(file.stat().st_size for file in out.iterdir()) > 10_000)
    assert re.fullmatch(r"Exporting… \d\d%", app.status)
    if how == "cancel":
        app.click(offers(app)["Cancel"])
    else:
        app.close()
    assert (list(out.iterdir()), old.read_bytes()) == ([old], b"old")


def test_about_gives_the_version_the_data_credits_and_the_licences(app):
    app.command("about")
    (dialog,) = app.dialogs()
    assert f"LossLab {VERSION}" in [label.text() for label in dialog.findChildren(QLabel)]
    details = dialog.findChild(QPlainTextEdit).toPlainText()
    assert [w for w in ("Fisher", "Wine", "PySide6", "LGPL", "Inter") if w not in details] == []
    assert not app.window.windowIcon().pixmap(32).isNull()
