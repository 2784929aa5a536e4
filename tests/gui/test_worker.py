import sys
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QThread

from losslab.core.costs import HingeLoss
from losslab.gui.window.errors import Safeguard

from .driver import wait_until
from .support import LABELS, ROWS, descend, epoch, weights, widrow_hoff, written


@pytest.fixture
def busy(app):
    """Asked for the end of a run of more than a million updates."""
    app.pick(data="twelve")
    app.press("S")
    fields = app.workspace.settings.fields
    app.pick(algorithm="single")
    app.type(fields["epochs"], "100000", settle=False)
    app.press("Esc", "End", settle=False)
    wait_until(lambda: app.workspace.timeline.state.text == "Training to 100,000…")
    return app


@pytest.fixture
def log(app, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    Safeguard(app.model.intents).install()
    return tmp_path / "home" / "errors.log"


@pytest.mark.slow
def test_a_long_run_shows_its_progress_and_the_window_keeps_answering(busy):
    seen = epoch(busy)
    wait_until(lambda: epoch(busy) != seen)
    busy.press("Home", settle=False)
    assert (epoch(busy), weights(busy)) == ("0", "w = (0.00, −1.00, 0.50)")
    assert not busy.model.session.settled


@pytest.mark.slow
def test_a_run_that_has_been_replaced_is_never_shown_again(busy):
    shown = []
    busy.choose(busy.workspace.top_bar.algorithm, "pinv", settle=False)
    busy.model.session.framed.connect(lambda _: shown.append(weights(busy)))
    busy.choose(busy.workspace.top_bar.data, "unit-square", settle=False)
    busy.settle()
    jumped = written(np.linalg.lstsq(ROWS, LABELS)[0])
    assert set(shown) <= {"", jumped, "w = (−2.20, 1.40, 2.59)"}
    assert shown[-1] == "w = (−2.20, 1.40, 2.59)"


def test_a_burst_of_choices_never_pairs_one_cost_with_another_run(app):
    app.pick(data="twelve")
    app.go_to(700)
    truth = {
        "r = y − s": written(descend(widrow_hoff, 700)),
        "r = y − sign(s)": written(descend(lambda y, s: y - np.sign(s), 700)),
        "r = y − tanh(s)": written(descend(lambda y, s: y - np.tanh(s), 700)),
    }
    shown = []
    app.model.session.framed.connect(
        lambda _: shown.append((epoch(app), app.stage.recipe.error_term.text, weights(app)))
    )
    app.press(*"2414212424", settle=False)
    app.settle()
    assert shown[-1] == ("700", "r = y − tanh(s)", truth["r = y − tanh(s)"])
    assert all(truth[term] == w for at, term, w in shown if at == "700")


@pytest.mark.slow
def test_closing_mid_run_stops_every_thread(busy):
    threads = busy.window.findChildren(QThread)
    assert any(thread.isRunning() for thread in threads)
    busy.press("Ctrl+Q", settle=False)
    assert not busy.window.isVisible()
    assert not any(thread.isRunning() for thread in threads)


def test_an_exception_in_a_command_becomes_a_message_and_a_log(app, log, monkeypatch):
    def fail(*_, **__):
        raise ZeroDivisionError("<b>on purpose</b>")

    with monkeypatch.context() as patch:
        patch.setattr("losslab.core.scenes.edits.comparing", fail)
        app.press("C")
    assert app.status.startswith("Something went wrong (ZeroDivisionError: <b>on purpose</b>)")
    assert str(log) in app.status
    assert "in fail" in log.read_text(encoding="utf-8")
    app.press("Right")
    assert (epoch(app), app.dialogs()) == ("1", [])
    assert "went wrong" in app.status
    app.click(app.workspace.status.dismiss)
    assert "wrong" not in app.status


def test_an_exception_in_the_worker_becomes_a_message_and_training_goes_on(app, log, monkeypatch):
    error_term = HingeLoss.error_term

    def fail_in_worker(*arguments):
        if threading.current_thread() is not threading.main_thread():
            raise ZeroDivisionError("on purpose")
        return error_term(*arguments)

    app.pick(data="twelve")
    with monkeypatch.context() as patch:
        patch.setattr(HingeLoss, "error_term", fail_in_worker)
        app.press("3")
    assert app.status.startswith("Something went wrong (ZeroDivisionError: on purpose)")
    assert "in fail_in_worker" in log.read_text(encoding="utf-8")
    app.press("1", "3", "End")
    assert (epoch(app), app.count) == ("1,000", "0 of 12 wrong")


def test_an_exception_is_still_reported_when_the_log_cannot_be_written(app, log, monkeypatch):
    log.mkdir(parents=True)
    monkeypatch.setattr("losslab.core.scenes.edits.comparing", lambda *_, **__: 1 / 0)
    app.press("C")
    assert app.status.endswith("(ZeroDivisionError: division by zero). LossLab goes on.")


def test_garbage_is_collected_in_the_windows_thread_however_busy_a_worker_is(app):
    """Qt crashes or hangs if a worker's collection destroys one of the window's objects."""
    collected_in, worked, kept = [], threading.Event(), []

    def allocate():
        forgotten = threading.Event()
        forgotten.cycle = forgotten
        weakref.finalize(forgotten, lambda: collected_in.append(threading.current_thread()))
        del forgotten
        kept.extend([] for _ in range(100_000))
        worked.set()

    app.model.background.run(allocate, lambda _: None)
    assert worked.wait(120)
    wait_until(lambda: collected_in)
    assert collected_in == [threading.main_thread()]
