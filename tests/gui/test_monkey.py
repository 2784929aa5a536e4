from dataclasses import replace

import pytest

from losslab.gui.state.copies import Copies
from losslab.gui.state.documents import Documents
from losslab.gui.state.history import History

from .monkey import Monkey
from .test_code import retype, type_at_end
from .test_copies import flip
from .test_lost_work import LOSSES

# Each is a way to lose work, and what the check must say of it.
FAULTS = {
    "no undo": (History, "record", lambda *_: False, "not in undo"),
    "points forgotten": (Documents, "_copy_departed", lambda *_: None, "no backup: ..'points'"),
    "no backup": (Copies, "_write_one", lambda *_: None, "no backup"),
    "bad backup": ("losslab.core.files.lesson_file.content_of", lambda *_: b"{}", "restored"),
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_any_actions_in_any_order_leave_a_true_picture(launch, tmp_path, seed):
    monkey = Monkey(launch, tmp_path, seed)
    monkey.run(300)
    assert monkey.counts["thorough checks"] == 30
    monkey.app.close()


def test_a_plot_that_keeps_an_old_picture_is_noticed(launch, tmp_path, monkeypatch):
    monkey = Monkey(launch, tmp_path, 1)
    monkey.check_plots()
    monkeypatch.setattr(monkey.app.plot, "redraw", lambda: None)
    monkey.app.press("End")
    with pytest.raises(AssertionError, match="differs from a new plot"):
        monkey.check_plots()


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_lost_work_is_noticed(launch, tmp_path, monkeypatch, fault):
    monkey = Monkey(launch, tmp_path, 1)
    *patch, complaint = FAULTS[fault]
    monkeypatch.setattr(*patch)

    def next_scene():
        monkey.app.press("PgDown", "PgDown", "PgDown")

    monkey.app.model.documents.open_built_in()
    monkey.app.settle()
    with pytest.raises(AssertionError, match=complaint):
        for action in (monkey.place_point, monkey.place_point, next_scene):
            monkey.actions = {action: 1}
            monkey.run(1)
            monkey.ledger.check_disk(monkey.settle)


def test_points_that_other_data_replaces_must_have_a_copy(launch, tmp_path, monkeypatch):
    monkey = Monkey(launch, tmp_path, 1)
    monkeypatch.setattr(Documents, "_copy_departed", lambda *_: None)
    flip(monkey.app)
    monkey.ledger.check_disk(monkey.settle)
    monkey.app.pick(data="and")
    with pytest.raises(AssertionError, match=r"no backup: ..'points'"):
        monkey.ledger.check_disk(monkey.settle)


@pytest.mark.slow
def test_code_that_has_trained_must_have_a_copy(launch, tmp_path, monkeypatch):
    monkey = Monkey(launch, tmp_path, 1)
    monkeypatch.setattr(Documents, "_copy_departed", lambda *_: None)
    retype(monkey.app, "X.T @ r", "X.T @ (r / 2)")
    monkey.app.model.documents.discard(*monkey.app.model.intents.drafts.values())
    monkey.ledger.check_disk(monkey.settle)
    monkey.app.press("Esc", "3")
    with pytest.raises(AssertionError, match=r"no backup: ..'code'"):
        monkey.ledger.check_disk(monkey.settle)


@pytest.mark.slow
@pytest.mark.parametrize("loss", LOSSES)
def test_work_that_only_the_lesson_or_the_file_held_is_still_owed(
    launch, tmp_path, monkeypatch, loss
):
    monkey = Monkey(launch, tmp_path, 1)
    monkeypatch.setattr(Documents, "_copy_departed", lambda *_: None)
    LOSSES[loss](monkey.app, tmp_path)
    with pytest.raises(AssertionError, match="no backup"):
        monkey.ledger.check_disk(monkey.settle)
    monkey.app.close()


@pytest.mark.slow
def test_a_draft_on_disk_that_the_window_does_not_list_is_lost(launch, tmp_path, monkeypatch):
    monkey = Monkey(launch, tmp_path, 1)
    type_at_end(monkey.app, " * 2")
    monkey.close_and_reopen()
    monkey.ledger.check_disk(monkey.settle)
    monkeypatch.setattr(Copies, "_drafts_left", lambda _: [])
    with pytest.raises(AssertionError, match=r"no backup: ..'code'"):
        monkey.ledger.check_disk(monkey.settle)


@pytest.mark.slow
def test_a_copy_without_its_lesson_or_its_consent_is_noticed(launch, tmp_path, monkeypatch):
    monkey, keep = Monkey(launch, tmp_path, 1), Copies.keep

    def keep_bare(copies, copy, label, content):
        if not isinstance(content, str):
            resume = content.resume._replace(code_has_run=False)
            keep(copies, copy, label, replace(content, scenes=(), resume=resume))

    monkeypatch.setattr(Copies, "keep", keep_bare)
    monkey.app.command("built_in")
    flip(monkey.app)
    monkey.app.model.lecture.jump(1)
    with pytest.raises(AssertionError, match="without its lesson"):
        monkey.ledger.check_disk(monkey.settle)
    monkey.app.model.documents.discard(*monkey.app.model.documents.earlier_work())
    monkey.app.press("Ctrl+N")
    retype(monkey.app, "X.T @ r", "X.T @ (r / 2)")
    with pytest.raises(AssertionError, match="asks consent"):
        monkey.restart_and_restore()


def test_typing_within_a_caption_loses_nothing_but_erasing_must_be_in_undo(
    launch, tmp_path, monkeypatch
):
    monkey = Monkey(launch, tmp_path, 1)

    def press(*keys):
        for key in keys:
            monkey.app.press(key)
            monkey.ledger.check_undo()

    press("Ctrl+Shift+N", "3", "4", "Home", "1", "2")
    assert monkey.app.workspace.scenes.title.text() == "1234"
    monkeypatch.setattr(History, "record", lambda *_: False)
    press("5")
    with pytest.raises(AssertionError, match="not in undo"):
        press("Backspace")
