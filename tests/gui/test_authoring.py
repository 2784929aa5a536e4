"""Writing a lesson with no text editor."""

import json

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from .driver import LEFT
from .projector import answers, click_on, texts, unpainted
from .support import offers


def add_scene(app, title, question="", answer=""):
    app.press("Ctrl+Shift+N")
    drawer = app.workspace.scenes
    assert drawer.title.hasFocus()
    QTest.keyClicks(drawer.title, title)
    for field, text in ((drawer.question, question), (drawer.answer, answer)):
        app.press("Tab")
        assert field.hasFocus()
        QTest.keyClicks(field, text)
    app.press("Esc")


def titles(app):
    scenes = app.workspace.scenes.list
    return [scenes.item(row).text() for row in range(scenes.count())]


def use(app, tool):
    app.press("L")
    app.click(app.workspace.scenes.tools[tool])
    app.press("Esc")


@pytest.fixture
def author(app):
    with unpainted(app):
        app.pick(data="twelve")
        app.go_to(100)
        add_scene(app, "First", "Who is 1st? Press b, c.", "Adaline")
        app.press("3", "End")
        add_scene(app, "Second", "And hinge?", "It stops")
    return app


def test_typing_a_caption_sets_off_no_command(app):
    add_scene(app, "c 2 e w", "r t v l s 3", "0 n f p ?")
    assert (app.experiment.cost.name, app.scene.several) == ("widrow-hoff", False)
    assert not app.model.player.playing
    assert texts(app.stage.caption) == ["r t v l s 3", "c 2 e w · 1/1", "0 n f p ?"]


@pytest.mark.slow
def test_a_written_lesson_is_saved_and_plays_in_another_window(author, launch, tmp_path):
    author.press("Ctrl+S")
    author.answer_file_dialog(tmp_path / "mine")
    author.close()
    app = launch(str(tmp_path / "mine.losslab"))
    assert texts(app.stage.caption) == ["Who is 1st? Press b, c.", "First · 1/2"]
    assert app.count == "9 of 12 wrong"
    played = [
        (
            app.stage.caption.answer.text,
            app.workspace.timeline.epoch.text(),
            app.experiment.cost.name,
        )
        for _ in answers(app)
    ]
    assert played == [("Adaline", "100", "widrow-hoff"), ("It stops", "1,000", "hinge")]


@pytest.mark.slow
def test_a_new_scene_follows_the_current_one(author):
    author.press("PgUp", "PgUp", "PgUp")
    add_scene(author, "Between")
    assert titles(author) == ["1. First", "2. Between", "3. Second"]


@pytest.mark.slow
def test_scenes_move_up_and_down_and_stop_at_the_ends(author):
    for tool, expected in (
        ("later", ["1. First", "2. Second"]),
        ("earlier", ["1. Second", "2. First"]),
        ("earlier", ["1. Second", "2. First"]),
        ("later", ["1. First", "2. Second"]),
    ):
        use(author, tool)
        assert titles(author) == expected
        assert author.stage.caption.question.text == "And hinge?"


@pytest.mark.slow
def test_update_takes_the_view_and_keeps_the_caption(author):
    author.press("4")
    author.go_to(7)
    use(author, "update")
    assert author.status == "Scene 2 now shows this view."
    author.press("2", "R")
    click_on(author)
    assert (author.experiment.cost.name, author.workspace.timeline.epoch.text()) == (
        "logistic",
        "7",
    )
    assert author.stage.caption.question.text == "And hinge?"


@pytest.mark.slow
def test_updating_at_the_question_keeps_the_run_to_play(author):
    author.press("R", "4")
    use(author, "update")
    click_on(author)
    assert (author.experiment.cost.name, author.workspace.timeline.epoch.text()) == (
        "logistic",
        "1,000",
    )


@pytest.mark.slow
def test_a_deleted_scene_can_be_brought_back(author):
    use(author, "delete")
    assert (titles(author), author.status) == (["1. First"], "Scene 2 was deleted.")
    author.click(author.workspace.status.buttons[0])
    assert titles(author) == ["1. First", "2. Second"]
    assert author.experiment.cost.name == "hinge"


@pytest.mark.slow
def test_an_offer_to_undo_ends_with_the_next_change(author):
    use(author, "delete")
    add_scene(author, "Third")
    assert "Undo" not in offers(author)
    use(author, "update")
    assert (author.status, offers(author)) == ("Scene 2 shows this view already.", {})


@pytest.mark.slow
def test_a_double_click_deletes_one_scene(author):
    author.press("L")
    button = author.workspace.scenes.tools["delete"]
    spot = button.mapTo(author.window, button.rect().center())
    QTest.mouseDClick(author.window.windowHandle(), LEFT, pos=spot)
    assert titles(author) == ["1. First"]


@pytest.mark.slow
def test_one_history_holds_the_experiment_the_scenes_and_their_captions(author):
    def shown():
        return titles(author), author.stage.caption.question.text, author.experiment.cost.name

    def ask():
        author.press("L")
        author.type(author.workspace.scenes.question, "Why?", enter=False)
        author.press("Esc", "Esc")

    seen = [shown()]
    with unpainted(author):
        for change in (
            lambda: use(author, "earlier"),
            lambda: author.press("4"),
            ask,
            lambda: use(author, "delete"),
            lambda: use(author, "delete"),
        ):
            change()
            assert shown() not in seen
            seen.append(shown())
        for expected in seen[-2::-1]:
            author.press("Ctrl+Z")
            assert shown() == expected
        for expected in seen[1:]:
            author.press("Ctrl+Shift+Z")
            assert shown() == expected


@pytest.mark.parametrize("part", ["title", "answer"])
@pytest.mark.slow
def test_undo_in_a_caption_brings_back_erased_text_and_then_goes_further(author, part):
    author.press("L")
    field = getattr(author.workspace.scenes, part)
    first, seen = getattr(author.model.lecture.current.caption, part), []
    author.type(field, "abc", enter=False)
    author.press("Backspace", "Backspace")
    for _ in range(2):
        author.press("Ctrl+Z")
        seen.append(field.text() if part == "title" else field.toPlainText())
    assert seen == ["abc", first]
    author.press(*["Ctrl+Z"] * 3)
    assert getattr(author.model.lecture.scenes[-1].caption, part) != first


@pytest.mark.parametrize("part", ["title", "question"])
@pytest.mark.slow
def test_a_paste_that_is_too_long_is_cut_and_what_was_there_stays(author, part):
    author.press("L")
    field = getattr(author.workspace.scenes, part)
    author.type(field, "<>", enter=False)
    QGuiApplication.clipboard().setText("x" * 2500)
    author.press("Left", "Ctrl+V")
    assert author.status == "This field holds 2,000 characters. Left out of what you added: 502."
    author.press("Backspace")
    expected = "<" + "x" * 1997 + ">"
    assert (field.text() if part == "title" else field.toPlainText()) == expected
    assert getattr(author.model.lecture.current.caption, part) == expected


@pytest.mark.slow
def test_a_scene_with_too_many_points_for_the_lesson_is_refused(author, monkeypatch):
    monkeypatch.setattr("losslab.core.scenes.lesson.MAX_LESSON_POINTS", 30)
    refusal = "A lesson holds at most 30 points, and with this view it would have 32."
    author.pick(data="unit-square")
    author.press("Ctrl+Shift+N")
    assert (author.status, len(titles(author))) == (refusal, 2)
    author.click(author.workspace.scenes.tools["update"])
    assert author.status == refusal
    author.press("R", "Ctrl+Shift+N")  # points that it has already take no room
    assert len(titles(author)) == 3


@pytest.mark.slow
def test_deleting_the_last_scene_leaves_a_plain_experiment(author):
    use(author, "delete")
    use(author, "delete")
    assert titles(author) == []
    assert not author.stage.caption.isVisible()
    author.press("Home", "PgDown")
    assert author.workspace.timeline.epoch.text() == "1"


def test_retitling_keeps_the_other_language(launch, tmp_path):
    app = launch("lesson")
    app.press("L")
    app.type(app.workspace.scenes.title, "<b>Mine</b>", enter=False)
    assert "<b>Mine</b> · 1/16" in texts(app.stage.caption)
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "mine.losslab")
    captions = json.loads((tmp_path / "mine.losslab").read_bytes())["scenes"][0]["captions"]
    assert [captions[code]["title"] for code in ("en", "pt_BR")] == [
        "<b>Mine</b>",
        "Contando erros",
    ]


def test_the_lesson_button_offers_both_lessons_and_the_scene_list(app):
    for entry, first in (("Lesson 2", "1. Your line"), ("Lesson 1", "1. Counting mistakes")):
        app.click(app.workspace.top_bar.buttons["lesson"])
        app.choose_from_popup(entry)
        assert titles(app)[0] == first
    app.click(app.workspace.top_bar.buttons["lesson"])
    app.choose_from_popup("Scene list")
    assert app.workspace.scenes.list.isVisible()
