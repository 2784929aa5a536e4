"""A class with fit and predict, in the window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from losslab.core.usercode import remote

from ..core.plain_python import cases_in, plain_weights
from .driver import rgb, wait_until
from .support import column, offers, weights, words, written

MODELS = cases_in("models")
ADALINE = MODELS["half_way"].text


@pytest.fixture
def dropped(app, tmp_path):
    def drop(text):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        app.drop(tmp_path / "mine.py")
        return tmp_path / "mine.py"

    return drop


@pytest.mark.slow
def test_a_model_is_called_as_one_line_says_and_settings_change_each_part(app, dropped):
    path = dropped(ADALINE)
    bar, sentence = app.workspace.top_bar, app.stage.recipe.sentence
    assert (bar.algorithm.currentText(), bar.cost.currentIndex()) == ("Adaline", -1)
    assert sentence.text == "labels 0 and 1 · no column of ones · lr = 0.01 · epochs = 15"
    app.press("S")
    call = app.workspace.settings.call
    app.type(call.fields["lr"], "0.2")
    app.type(call.fields["epochs"], "300")
    app.press("End")
    assert weights(app) == written(plain_weights("models")["half_way"])
    app.choose(call.choices["labels"], "signs")
    path.write_text(ADALINE.replace("epochs=15", "epochs=15, spare=1"))
    wait_until(lambda: "spare" in sentence.text)
    assert sentence.text.startswith(
        "labels −1 and +1 · no column of ones · lr = 0.2 · epochs = 300"
    )


@pytest.mark.slow
def test_a_model_races_ours_and_every_panel_can_show_it(app, dropped):
    dropped(MODELS["in_place"].text)
    app.press("Down", "End")
    assert weights(app) == written(plain_weights("models")["in_place"])
    for tab in app.stage.side.tabs.values():
        if tab.isVisible():
            app.click(tab)
    app.press("Esc", "K", "2", "End")
    app.click(app.stage.side.tabs["scores"])
    assert column(app, "Run") == ["Perceptron", "full batch"]
    assert column(app, "Error term") == ["—", "y − sign(s)"]


def test_an_argument_with_no_default_is_asked_for_in_settings(app, dropped):
    dropped(ADALINE.replace("self, lr=0.01", "self, gain, lr=0.01"))
    field = app.workspace.settings.call.fields["gain"]
    assert "Adaline needs a value for gain" in app.status and field.isVisible()
    app.type(field, "1")
    assert app.frame.chosen.run.epochs == 15


@pytest.mark.slow
def test_a_better_call_is_one_click_away(app, dropped):
    app.pick(data="twelve")
    dropped(cases_in("awkward")["labels_pm1"].text)
    app.press("End")
    assert app.count == "4 of 12 wrong" and "but it learns from −1 and +1" in app.status
    app.click(offers(app)["Give it labels −1 and +1"])
    app.press("End")
    assert app.frame.chosen.mistakes == 0


@pytest.mark.slow
def test_a_module_is_reloaded_into_the_lesson_and_is_shown_before_it_runs(
    app, dropped, launch, tmp_path
):
    (tmp_path / "gains.py").write_text("GAIN = 1")
    dropped(
        "from gains import GAIN\nclass Mine:\n  def get_w(self, X, y):\n    return [GAIN, 1, 1]"
    )
    app.model.lecture.add()
    (tmp_path / "gains.py").write_text("GAIN = 2")
    wait_until(lambda: weights(app) == written([2, 1, 1]))
    assert app.model.lecture.scenes[0].experiment == app.experiment
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "aula.losslab")
    app.close()
    (tmp_path / "gains.py").unlink()
    remote.allowed.clear()
    again = launch(str(tmp_path / "aula.losslab"))
    assert "GAIN = 2" in again.dialogs()[0].findChild(QPlainTextEdit).toPlainText()
    again.answer("Run it")
    assert np.array_equal(again.frame.chosen.weights, [2, 1, 1])


@pytest.mark.slow
def test_a_models_own_rate_is_swept_as_python_runs_it_and_the_sweep_is_saved(
    app, dropped, launch, tmp_path
):
    dropped(ADALINE)
    app.click(app.workspace.top_bar.buttons["compare"])
    app.choose_from_popup("Learning rates: lr")
    app.press("End")
    namespace, data = {}, app.experiment.data
    exec(ADALINE, namespace)
    assert app.scene.swept_values[::19] == [0.0001, 1] and "lr = 0.01" in app.scene.names
    for rate, trace in list(zip(app.scene.swept_values, app.frame.traces, strict=True))[:12]:
        model = namespace["Adaline"](lr=rate)
        model.fit(data.points, (data.labels > 0).astype(int))
        called = trace.experiment.called_positive(trace.weights)
        assert np.array_equal(called, model.predict(data.points) == 1)
    assert len({tuple(trace.weights) for trace in app.frame.traces}) == 20
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "aula.losslab")
    swept = app.scene.swept_values
    app.pick(algorithm="batch")
    assert "The sweep has ended: “lr”" in app.status and len(app.frame.traces) == 1
    app.close()
    assert launch(str(tmp_path / "aula.losslab")).scene.swept_values == swept


def test_a_run_that_fails_in_a_sweep_is_marked_as_failed_and_given_no_figure(app, dropped):
    check = "def fit(self, X, y):\n        assert self.lr < 0.05, 'too fast'"
    dropped(ADALINE.replace("def fit(self, X, y):", check))
    app.click(app.workspace.top_bar.buttons["compare"])
    app.choose_from_popup("Learning rates: lr")
    app.press("End")
    page = app.stage.side.page
    app.click(page.outcomes["mistakes"])
    assert "failed" in words(page.view.plot)
    assert app.stage.side.remark.text == "lr = 0.01: 7 wrong"
    app.click(page.view.plot, page.view.plot.mapping.pixel(1, 0.5))
    assert app.stage.side.remark.text == "lr = 1: failed" and "too fast" in app.status


def test_many_arguments_are_folded_and_one_that_is_named_as_ours_stays_its_own(app, dropped):
    dropped(ADALINE.replace("epochs=15", "epochs=15, a=1, b=0.5, d=-1, e=2, f=2, c=0.0, start=3"))
    app.click(app.workspace.top_bar.buttons["compare"])
    entries = {each.text(): each for each in QApplication.activePopupWidget().actions()}
    folded = entries["More…"].menu().actions()
    assert [each.text() for each in folded] == ["c", "start"] and {"a", "b"} < set(entries)
    QApplication.activePopupWidget().hide()
    folded[-1].trigger()
    app.settle()
    assert (app.scene.names[0], app.scene.names[-1]) == ("start = 1", "start = 30")


@pytest.mark.slow
def test_a_model_with_no_line_is_not_called_one_neuron_and_races_ours(app, dropped):
    app.pick(data="xor")
    app.press("K")
    dropped(cases_in("awkward")["backprop"].text)
    app.press("End")
    model = app.workspace.top_bar.model
    assert (model.currentIndex(), model.placeholderText()) == (-1, "Its own")
    assert app.count == "0 of 100 wrong"
    colours = {app.colour_at(x, y) for x, y in ((2.2, 1.9), (-1.9, 1.9))}
    assert len(colours) == 2
    app.choose(model, "neuron")
    assert app.experiment.algorithm.name == "batch"


BALL = """
import numpy as np
class Ball:
    def fit(self, X, y):
        self.centre = X[y == 1].mean(axis=0)
    def predict(self, X):
        return (np.linalg.norm(X - self.centre, axis=1) < 0.8).astype(int)
"""


@pytest.mark.slow
def test_a_place_that_no_class_claims_is_not_shaded_as_the_first(app, dropped):
    app.pick(data="iris-all")
    dropped(BALL)
    colours = app.window.theme.colours
    assert app.colour_at(1.0, 0.55) == rgb(colours.regions[0])
    assert app.colour_at(2.0, 2.2) == rgb(colours.shade)
