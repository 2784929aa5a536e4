"""The built-in lesson, given with a clicker."""

import hashlib
import re

import numpy as np
import pytest

from losslab.core.scenes.lesson import Beat
from losslab.core.scenes.panels import TURNING

from .driver import pixels
from .projector import answers, beats, click_on, painted, presenting, texts, unpainted

# What each scene must show at its answer, outside its caption.
FIGURES = {
    1: ["9 of 12 wrong", "mistakes", "cost", "360°", "w = (0.00, −1.00, 0.50)"],
    2: ["0 of 12 wrong", "w = (−0.20, 0.70, 0.60)", "η = 0.1", "new w", "η·r·x", "old w"],
    3: ["slice at bias −2.20 · ★ minimum", "95% correct", "w = (−2.20, 1.40, 2.59)"],
    4: ["η = 0.056", "Diverged"],
    5: ["η = 0.05", "Weight space", "cost 0.1555"],
    6: ["m = 3", "Widrow-Hoff", "Perceptron", "Hinge", "Logistic"],
    7: ["η = 0.004", "3 of 12 wrong"],
    8: ["65% correct", "‖w‖ 699.8", "The line is off the plot", "Everything is called −1"],
    9: ["0 of 20 wrong", "Logistic, y = −1", "Sigmoid 0/1, y = −1", "Sigmoid bug, y = −1"],
    10: ["scikit-learn", "0 wrong · nearest point 0.205", "0 wrong · nearest point 0.832"],
    11: ["scikit-learn", "support vector", "η = 0.01   λ = 0.1   b = 12 points"],
    12: ["11 of 12 wrong"],
    13: [
        "91%",
        "100%",
        "Faulty growth",
        "9 of 100 wrong",
        "sepal length (cm)",
        "petal length (cm)",
    ],
    14: ["2 of 4 wrong"],
    15: ["0 of 4 wrong"],
    16: ["Code", "0 of 20 wrong"],
}
WRONG_IN_EACH_PLOT = {
    12: [1, 11, 1, 1],
    14: [2, 2, 2, 2],
    15: [0, 0, 0, 0],
    16: [7, 0],
}
SECOND_FIGURES = {
    1: ["1 of 20 wrong"],
    2: ["with bias", "1 wrong", "no bias", "6 wrong"],
    3: ["3 updates so far", "‖x‖ = R = 3.354", "u·x = γ = 0.8321", "0 of 12 wrong"],
    4: ["limit 0.0668", "η = 0.0667: arrived in epoch 1,257"],
    5: ["Weight space", "full batch", "one point"],
    6: ["β = 0", "β = 0.9", "β = 0.99"],
    7: ["training: 4 wrong · held out: 105 wrong", "training: 0 wrong · held out: 156 wrong"],
    8: ["λ = 3: training 8.33% · held out 21%", "λ = 0", "λ = 3"],
    9: ["490", "10", "489", "1", "4", "6", "0%", "60%", "—"],
    10: ["s = −1", "480", "10", "1", "9", "90%"],
    11: ["34 of 150 wrong", "26", "52%"],
    12: ["34 wrong", "8 wrong", "6 wrong"],
    13: ["0 of 20 wrong", "seed 0 to 11"],
    14: ["1 of 20 wrong", "seed 0 to 11"],
    15: ["D = 0", "D = 0.1", "cost 0.2608"],
    16: ["470", "20", "10", "100%", "60%"],
}
THIRD_FIGURES = {
    1: ["x = 5.21", "x = 6   s = 0.728   → pass   P(pass) = 81%"],
    2: ["x = 6.65", "x = 5.21", "4 of 21 wrong"],
    3: ["Epoch 62", "0 of 100 wrong"],
    4: ["Hidden space", "0 of 100 wrong"],
    5: ["48 wrong", "0 wrong"],
    6: ["−2", "2", "0 of 4 wrong"],
    7: ["50 wrong", "25 wrong"],
    8: ["seed 0: 25 wrong"],
    9: ["31 wrong", "16 wrong", "0 wrong"],
    10: ["0 wrong", "50 wrong"],
    11: ["12 wrong", "1 wrong", "0 wrong"],
    12: ["training: 0 wrong · held out: 130 wrong", "training: 2 wrong · held out: 107 wrong"],
}


def counts(app):
    """Those above the small multiples."""
    found = (re.fullmatch(r"(\d+) wrong", text) for text in texts(app.stage.boundary))
    return [int(match[1]) for match in found if match]


def outside_caption(app):
    caption = texts(app.stage.caption)
    return [text for text in texts(app.workspace) if text not in caption]


def open_scene(app, number):
    app.press("L")
    scenes = app.workspace.scenes.list
    scenes.scrollToItem(scenes.item(number - 1))
    app.click(scenes, scenes.visualItemRect(scenes.item(number - 1)).center().toPointF())
    app.press("Esc")


@pytest.mark.slow
def test_the_clicker_alone_shows_every_figure_of_the_lesson(launch):
    app, seen = presenting(launch), []
    for number in answers(app):
        seen.append(number)
        assert set(FIGURES[number]) - set(outside_caption(app)) == set(), number
        if number in WRONG_IN_EACH_PLOT:
            assert counts(app) == WRONG_IN_EACH_PLOT[number]
        if number == 4:
            assert re.search(r"limit 0\.0540?\b", app.status)
        assert bool(app.status) == (number == 4)  # Only there did the author ask for the verdict.
        if number == 9:
            assert not any(text.endswith("y = +1") for text in texts(app.stage.penalty))
        if number == 6:
            readout = texts(app.stage.penalty)
            rows = readout[readout.index("r if y = +1") + 1 :]
            assert rows[0:12:3] == ["Widrow-Hoff", "Perceptron", "Hinge", "Logistic"]
            assert rows[2:12:3] == ["−2", "0", "0", "0.00495"]
    assert seen == list(range(1, 17))
    assert app.status == "That was the last scene."
    assert app.dialogs() == []


@pytest.mark.slow
def test_the_second_lesson_shows_every_figure_and_none_before_its_beat(launch):
    app, seen = presenting(launch, "lesson-2"), []
    for number in beats(app):
        missing = set(SECOND_FIGURES[number]) - set(outside_caption(app))
        if app.stage.caption.answer.text:
            seen.append(number)
            assert missing == set(), number
        elif number == 3:
            assert "16.25" not in " ".join(outside_caption(app))
        elif number in (1, 2, 7, 9, 10, 16):
            assert {text for text in missing if "wrong" in text or "%" in text}, number
            assert "held out" not in " ".join(outside_caption(app))
    assert seen == list(range(1, 17))


@pytest.mark.slow
def test_the_third_lesson_shows_every_figure_and_none_with_its_question(launch):
    app, seen = presenting(launch, "lesson-3"), []
    for number in beats(app):
        missing = set(THIRD_FIGURES[number]) - set(outside_caption(app))
        if app.stage.caption.answer.text:
            seen.append(number)
            assert missing == set(), number
        elif app.model.lecture.place.beat == Beat.QUESTION:
            assert missing, number
    assert seen == list(THIRD_FIGURES)


@pytest.mark.slow
def test_page_up_walks_back_through_the_same_pictures(launch):
    app = presenting(launch)

    def picture():
        return app.stage.caption.title.text, hashlib.sha1(pixels(app.window)).hexdigest()

    forward = [picture() for _ in beats(app)]
    assert len(set(forward)) == len(forward) == 51
    back = []
    for _ in forward[1:]:
        with unpainted(app):
            app.press("PgUp")
        back.append(picture())
    assert back == forward[-2::-1]
    app.press("PgUp")
    assert picture() == forward[0]


@pytest.mark.slow
def test_a_scene_is_a_question_then_a_run_then_an_answer(launch):
    app = launch("lesson")
    open_scene(app, 5)
    caption = app.stage.caption
    assert (caption.question.text, caption.answer.text) == ("What changes at η = 0.05?", "")
    assert app.workspace.timeline.epoch.text() == "0"
    assert not any("0.1555" in text for text in texts(app.workspace))
    app.press("PgDown")
    assert app.model.player.playing
    app.play_out()
    assert (app.workspace.timeline.epoch.text(), caption.answer.text) == ("1,000", "")
    app.press("PgDown")
    assert "settles at cost 0.1555" in caption.answer.text
    app.press("PgDown")
    assert (caption.title.text, caption.answer.text) == ("Four costs · 6/16", "")
    assert not {"0.00495", "r if y = +1"} & set(texts(app.workspace))


@pytest.mark.slow
def test_the_answer_is_larger_than_its_question_and_the_epoch(launch):
    app = presenting(launch)
    open_scene(app, 5)
    app.press("PgDown", "PgDown")
    sizes = {words.text: words.size for words in painted(app.stage)}
    answer = sizes[app.stage.caption.answer.text]
    assert answer > max(sizes["What changes at η = 0.05?"], sizes["Epoch 1,000"])


@pytest.mark.slow
def test_curves_that_have_merged_are_named_where_each_stands_alone(launch):
    app = presenting(launch, "lesson-2")
    open_scene(app, 6)
    app.press("PgDown", "PgDown")
    plot = app.stage.side.page.view
    names = {words.text: words.box for words in painted(plot) if words.text.startswith("β")}
    curves = {
        trace: np.column_stack([np.log1p(np.arange(10_001)), trace.run.costs])
        for trace in app.frame.traces
    }
    for trace in curves:
        centre = names[app.frame.name_of(trace)].center().toTuple()
        gaps = {
            each: np.hypot(*(plot.mapping.pixels(curve) - centre).T).min()
            for each, curve in curves.items()
        }
        own = gaps.pop(trace)
        assert own < min(gaps.values())


def test_a_click_during_the_run_goes_to_its_mark_and_answer(launch):
    app = launch("lesson")
    open_scene(app, 3)
    app.press("PgDown", "PgDown")
    assert not app.model.player.playing
    assert app.workspace.timeline.epoch.text() == "10,000"
    assert app.stage.caption.answer.text.startswith("Yes: one bowl")


@pytest.mark.slow
def test_the_perceptron_makes_five_updates_one_at_a_time(launch):
    app = launch("lesson")
    open_scene(app, 2)
    assert "next: (1, 0)" in texts(app.plot)
    for wrong in (9, 8, 6, 5, 1, 0):
        assert (app.count, app.stage.caption.answer.text) == (f"{wrong} of 12 wrong", "")
        app.press("PgDown")
    assert app.stage.caption.answer.text


@pytest.mark.slow
def test_the_two_fixes_get_there_at_the_epochs_named(launch):
    app = launch("lesson")
    open_scene(app, 9)
    app.press("O")
    for row, epoch in ((0, 2144), (1, 8580)):
        app.go_to(epoch)
        assert counts(app)[row] == 0
        app.press("Left")
        assert counts(app)[row] == 1


@pytest.mark.slow
def test_the_product_solves_xor_for_all_four_from_epoch_38(launch):
    app = launch("lesson")
    open_scene(app, 15)
    app.go_to(38)
    assert counts(app) == [0] * 4
    app.press("Left")
    assert any(counts(app))


@pytest.mark.slow
def test_the_bug_is_at_65_percent_after_1000_epochs_too(launch):
    app = launch("lesson")
    open_scene(app, 8)
    app.go_to(1000)
    assert app.stage.boundary.accuracy.text == "65% correct"
    assert round(float(app.stage.side.remark.text.removeprefix("‖w‖ "))) == 71


def test_arrow_keys_walk_the_lesson_only_for_a_clicker_that_sends_them(launch):
    app = launch("lesson")
    caption = app.stage.caption
    app.press("Right")
    assert (app.scene.view.of(TURNING).turn, caption.answer.text) == (5, "")
    app.command("arrows")
    app.press("Right", "Right")
    assert caption.answer.text.startswith("The count is flat")
    app.press("Down")
    assert caption.title.text == "One update by hand · 2/16"
    app.press("Left", "Up")
    assert (caption.title.text, caption.answer.text) == ("Counting mistakes · 1/16", "")
    app.command("close_lesson")
    app.press("V", "Right")
    assert app.workspace.timeline.epoch.text() == "1"


@pytest.mark.slow
def test_r_restores_the_scene_after_any_change(launch):
    app = presenting(launch)
    before = pixels(app.window)
    app.drag(app.plot, [app.plot.mapping.pixel(x, 2.5) for x in (2, 0, -2)])
    app.press("3", "C", "W", "T", "V", "End")
    app.wheel(app.plot, app.plot.mapping.pixel(0, 0), 2)
    app.press("Home")
    assert app.status == "You have left the script. R restores the scene."
    app.press("R")
    assert np.array_equal(pixels(app.window), before)
    app.press("Ctrl+Z")
    assert "R restores" in app.status


@pytest.mark.slow
def test_a_change_lasts_through_its_scene_and_no_further(launch):
    app = launch("lesson")
    open_scene(app, 4)
    app.set(rate=0.05)
    click_on(app)
    assert app.status.startswith("Settled")
    click_on(app)
    click_on(app)
    click_on(app, "PgUp")
    assert app.status.startswith("Diverged")


def test_the_first_screen_offers_the_lesson(app):
    app.click(app.workspace.top_bar.buttons["lesson"])
    app.choose_from_popup("Lesson 1")
    assert "Counting mistakes · 1/16" in texts(app.stage)
    app.click(app.workspace.top_bar.buttons["lesson"])
    app.choose_from_popup("Scene list")
    assert app.workspace.scenes.list.isVisible()
    assert app.workspace.scenes.list.count() == 16


@pytest.mark.slow
def test_the_scene_list_jumps_anywhere_while_presenting(launch):
    app = presenting(launch)
    open_scene(app, 13)
    assert app.stage.caption.title.text == "Real flowers · 13/16"
    assert not app.window.menus.isVisible()
    app.press("PgUp")
    assert app.stage.caption.title.text == "No perfect line · 12/16"


@pytest.mark.slow
def test_the_last_scene_marks_the_lines_that_differ_from_the_bug(launch):
    app = launch("lesson")
    open_scene(app, 16)
    marks = app.stage.side.page.view.extraSelections()
    lines = [mark.cursor.block().text().strip() for mark in marks]
    assert "r = y - tanh(y_pred)" in lines and "return X.T @ r" not in lines
