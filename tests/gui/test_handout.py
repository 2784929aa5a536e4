"""Question sheets and their keys, as PDFium reads and prints them."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pypdfium2 import PdfDocument

from losslab.core.files import lesson_file
from losslab.core.runs.run import Cursor
from losslab.core.scenes.edits import with_view
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import Caption, scene_of
from main import main

from ..core.support import START, TWELVE, experiment_of
from .test_export import ask_to_export, pdf_pages, rows_of

A4, LETTER = (595, 842), (612, 792)
BY_HAND = replace(
    scene_of(experiment_of(TWELVE, "single", "perceptron", rate=0.1, shuffle=False, start=START)),
    mark=Cursor(0, 10),
    by_update=True,
    captions={"en": Caption("By hand", "Which way?", "Towards it.", "Wait for the class.")},
)


@pytest.fixture
def export(launch, tmp_path):
    def run(source, *flags, name="a.pdf"):
        if not isinstance(source, str):
            (tmp_path / "a.losslab").write_bytes(
                lesson_file.content_of(Document(source), "a.losslab")
            )
            source = str(tmp_path / "a.losslab")
        assert main(["export", source, *flags, "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    return run


def texts(path):
    pages = PdfDocument(path.read_bytes())
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pages]


def printed(path):
    """The first page, at 100 dots to the inch."""
    page = PdfDocument(path.read_bytes())[0]
    return np.asarray(page.render(scale=100 / 72).to_pil().convert("RGB"), int)


@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.parametrize("lesson", ["lesson", "lesson-2"])
@pytest.mark.slow
def test_one_lesson_gives_a_question_sheet_and_its_key(export, lesson, language):
    sheet = export(lesson, "--no-answers", "--lang", language)
    key = export(lesson, "--paper", "letter", "--lang", language, name="b.pdf")
    captions = [scene.captions[language] for scene in lesson_file.built_in_lesson(lesson).scenes]
    assert (set(pdf_pages(sheet)), set(pdf_pages(key))) == ({A4}, {LETTER})
    asked, answered = texts(sheet), texts(key)
    title = lesson_file.built_in_lesson(lesson).titles[language]
    assert title in asked[0] and title in answered[0]
    assert max(len(asked), len(answered)) <= 2 / 3 * len(captions)
    for caption in captions:
        question, answer = (" ".join(text.split()) for text in (caption.question, caption.answer))
        assert question in " ".join(asked) and answer not in " ".join(asked)
        assert any(question in page and answer in page for page in answered)


@pytest.mark.parametrize("flags", [["--paper=letter"], ["--paper=letter", "--no-answers"]])
def test_two_questions_share_a_page_unless_one_needs_more_room(export, flags):
    plain = replace(BY_HAND, by_update=False)
    pages = texts(export((plain, plain, plain, BY_HAND, plain), *flags))
    assert [re.findall(r"(\d)\. By hand", page) for page in pages] == [
        ["1", "2"],
        ["3"],
        ["4"],
        ["5"],
    ]


def test_a_question_sheet_has_no_verdict_pinned_value_or_hidden_layer(export):
    ended = replace(BY_HAND, experiments=(experiment_of(TWELVE),), by_update=False)
    ended = replace(ended, cursor=Cursor(1000), mark=Cursor(1000))
    veiled = replace(with_view(ended, hidden=("numbers",)), reveal="answer")
    scenes = (with_view(ended, side="scores"), with_view(ended, pinned=3.0), veiled)
    key, sheet = (
        " ".join(texts(export(scenes, "--paper", "a4", *flags))).split("By hand")[1:]
        for flags in ([], ["--no-answers"])
    )
    for secret, answered, asked in zip(
        ("Settled", "r if y", "of 12 wrong"), key, sheet, strict=True
    ):
        assert secret in answered and secret not in asked


def test_a_scene_that_steps_by_update_has_a_table_which_the_sheet_leaves_blank(export):
    (key,), (sheet,) = (texts(export((BY_HAND,), flag)) for flag in ("--paper=a4", "--no-answers"))
    assert "1 1 (1, 1, 0) +1 −1 2 (0.2, 0.2, 0) (0.2, −0.8, 0.5) 1 2 " in key
    assert key.endswith("1 10 (1, −2.5, 1) −1 0.3 −2 (−0.2, 0.5, −0.2) (−0.2, 0.7, 0.6)")
    assert "From w = (0, −1, 0.5), with η = 0.1." in sheet
    assert "1 1 (1, 1, 0) +1 1 2 " in sheet and sheet.endswith("1 10 (1, −2.5, 1) −1")
    assert "Wait for the class" not in key + sheet


@pytest.mark.parametrize(
    ("side", "mark", "tabled"),
    [("arithmetic", (3, 4), True), ("arithmetic", (3, 5), False), ("learning", (0, 3), False)],
)
def test_up_to_forty_updates_beside_the_arithmetic_get_a_table_too(export, side, mark, tabled):
    scene = replace(with_view(BY_HAND, side=side), mark=Cursor(*mark), by_update=False)
    pages = texts(export((scene,), "--paper", "a4"))
    assert ["Change in w" in page for page in pages] == ([True, True] if tabled else [False])


def test_a_table_too_long_to_print_says_so(export):
    pages = texts(export((replace(BY_HAND, mark=Cursor(1000)),), "--paper", "a4"))
    assert "The first 200 of 12,000 updates." in pages[0]
    assert len(re.findall(r"\(1,[^()]+\) [+−]1 ", " ".join(pages))) == 200


def test_the_same_updates_as_csv(export):
    header, *rows = rows_of(export((BY_HAND,), "--updates", name="a.csv"))
    assert " ".join(header) == "epoch update point x0 x1 x2 y s r dw0 dw1 dw2 w0 w1 w2"
    last = [1, 10, 10, 1, -2.5, 1, -1, 0.3, -2, -0.2, 0.5, -0.2, -0.2, 0.7, 0.6]
    assert (len(rows), list(map(float, rows[-1]))) == (10, pytest.approx(last))
    blank = rows_of(export((BY_HAND,), "--updates", "--no-answers", name="b.csv"))[1:]
    assert blank == [row[:7] + [""] * 8 for row in rows]


def test_long_text_wraps_onto_more_pages_and_keeps_to_the_margins(export):
    question = "<b>😀</b> " + " ".join(f"q{n}" for n in range(400))
    answer = "\n".join(f"a{n}" for n in range(60)) + "\n" + "W" * 1500
    path = export((replace(BY_HAND, captions={"en": Caption("", question, answer)}),), "--paper=a4")
    text = " ".join(texts(path))
    assert re.findall(r"\b[qa]\d+", text) == re.findall(r"[qa]\d+", question + answer)
    assert (len("".join(re.findall("W{5,}", text))), "<b>" in text) == (1500, True)
    across = np.flatnonzero((printed(path) < 250).any(axis=(0, 2)))
    assert across.min() >= 55 and across.max() <= 827 - 55


def test_points_are_printed_in_proportion_on_white(export):
    page = printed(export((with_view(BY_HAND, stage=("boundary",)),), "--paper", "a4"))
    blue = (np.abs(page[150:620] - (0x00, 0x72, 0xB2)).sum(axis=2) < 30).sum()
    assert 1.5 < 2 * np.sqrt(blue / 6 / np.pi) * 0.254 < 4  # the width of one of six, in mm
    assert (page[:50] == 255).all()


@pytest.mark.slow
def test_the_window_offers_the_same_choices(app, tmp_path):
    assert not app.window.menus.by_name["handout"].isEnabled()
    app.drop(saved(tmp_path))
    for paper, answers, size in (("letter", False, LETTER), ("", True, (1440, 810))):
        app.command("handout")
        (dialog,) = app.dialogs()
        assert dialog.focusWidget() is dialog.save
        app.choose(dialog.fields[1], paper)
        app.choose(dialog.fields[0], answers)
        app.click(dialog.save)
        assert ("questions" in app.dialogs()[0].selectedFiles()[0]) != answers
        app.answer_file_dialog(path := tmp_path / f"{answers}.pdf")
        assert pdf_pages(path) == [size] * 2
        assert ("Towards it." in texts(path)[0]) == answers


@pytest.mark.slow
def test_a_title_is_typed_undone_kept_and_saved_and_heads_the_page_and_the_handout(
    launch, tmp_path
):
    app = launch(str(saved(tmp_path)))
    app.press("L")
    field = app.workspace.scenes.lesson_title
    app.type(field, "Week one", enter=False)
    assert app.model.documents.unsaved
    app.press("Ctrl+Z")
    assert (field.text(), app.model.documents.unsaved) == ("", False)
    app.press("Ctrl+Shift+Z")
    app.model.lecture.jump(1)
    app.model.documents.finish_writing()
    (copy,) = (tmp_path / "home" / "unsaved").glob("*.losslab")
    assert (lesson_file.read(copy).title, "Week one" in copy.name) == ("Week one", True)
    app.press("Ctrl+S")
    assert lesson_file.read(tmp_path / "two.losslab").titles == {"en": "Week one"}
    for command, name in (("handout", "a.pdf"), ("page", "a.html")):
        app.command(command)
        app.click(app.dialogs()[0].save)
        app.answer_file_dialog(tmp_path / name)
    assert "Week one 1. By hand" in texts(tmp_path / "a.pdf")[0]
    assert "<title>Week one</title>" in (tmp_path / "a.html").read_text(encoding="utf-8")


def saved(folder):
    (folder / "two.losslab").write_bytes(
        lesson_file.content_of(Document((BY_HAND, BY_HAND)), "two.losslab")
    )
    return folder / "two.losslab"


@pytest.mark.slow
def test_the_window_lists_the_updates_made_so_far(launch, tmp_path):
    app = launch("twelve")
    app.pick(algorithm="single")
    app.go_to(2)
    ask_to_export(app, "updates")
    app.answer_file_dialog(tmp_path / "a.csv")
    rows = rows_of(tmp_path / "a.csv")[1:]
    assert len(rows) == 24
    assert list(map(float, rows[-1][-3:])) == pytest.approx(app.frame.chosen.weights)
