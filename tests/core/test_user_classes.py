"""Users' classes: finding them, checking them, and training with them in the child process."""

import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from losslab import main
from losslab.core.files import lesson_file
from losslab.core.files.script import script_for
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.replay import count_changes, replay
from losslab.core.runs.run import finish, train
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.listing import listing_of
from losslab.core.scenes.naming import names_of
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode import remote
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.source import CodeError, Source
from losslab.core.usercode.user_code import load

from .support import (
    CROSSED,
    ERROR_TERMS,
    SQUARE,
    START,
    TWELVE,
    by_hand,
    experiment_of,
    run_of,
    verdict_of,
    with_ones,
)

COURSE = (Path(__file__).parents[1] / "data" / "classes" / "course.py.txt").read_text()
PLAIN = experiment_of(TWELVE, start=START, epochs=40, shuffle=False)


def loaded(text, origin="mine.py", experiment=PLAIN):
    return finish(load(Source(text, origin), experiment))


def classes(text, **options):
    return {each.name: each for each in loaded(text, **options).classes}


def cost_text(*lines, cost=None):
    body = "".join(f"    {line}\n" for line in lines)
    extra = f"  @staticmethod\n  def get_cost(y, s):\n    return {cost}\n" if cost else ""
    return f"class Mine:\n  @staticmethod\n  def get_gradient(X, y, s):\n{body}{extra}"


def trained(experiment=PLAIN, **changes):
    return finish(train(replace(experiment, **changes)))


def printed_by(script):
    printed = []
    exec(script, {"print": printed.append, "__name__": "script"})
    return printed[-1]


def test_the_courses_classes_work_as_written_and_the_last_definition_wins():
    found = loaded(COURSE)
    assert [each.name for each in found.classes] == [
        "Squares",
        "Mistakes",
        "Margin",
        "Solve",
        "Walk",
        "Soft",
    ]
    assert not found.errors and not any(found.notices.values())
    own = {each.name: each for each in found.classes}
    assert (own["Squares"].k, own["Mistakes"].k, own["Margin"].k) == (0.5, 2, 1)
    twins = {
        "Squares": "widrow-hoff",
        "Mistakes": "perceptron",
        "Margin": "hinge",
        "Soft": "logistic",
    }
    for name, twin in twins.items():
        run = trained(cost=own[name], l2=0.05)
        assert run.weights == pytest.approx(by_hand(TWELVE, twin, 0.01, 40, l2=0.05), abs=1e-12)
        assert printed_by(script_for(run)) == pytest.approx(run.weights[-1], abs=1e-12)
        y, s = np.repeat([-1.0, 1.0], 7), np.tile([-3.3, -1, -1e-9, 0, 1 - 1e-9, 1, 20], 2)
        expected = [ERROR_TERMS[twin](*point) for point in zip(y, s, strict=True)]
        assert own[name].error_term(y, s) == pytest.approx(expected, abs=1e-5)
        margins = np.linspace(-2.2, 3.4, 57)
        curve = COSTS[twin].penalty(np.ones(57), margins)
        assert own[name].penalty(np.ones(57), margins) == pytest.approx(curve, abs=1e-5)


@pytest.mark.parametrize("algorithm", ["minibatch", "single", "momentum"])
def test_a_users_cost_steps_back_exactly_under_any_descent(algorithm):
    experiment = replace(
        experiment_of(SQUARE, algorithm, epochs=30, batch_size=7), cost=classes(COURSE)["Soft"]
    )
    run = trained(experiment)
    assert run.states == pytest.approx(run_of(experiment, cost="logistic").states, abs=1e-12)
    assert (
        finish(replay(experiment, 13, tuple(run.states[13]))).states[-1].tolist()
        == run.states[14].tolist()
    )


def test_an_algorithm_that_updates_w_in_place_is_recorded_from_a_seeded_start():
    own = classes(COURSE)
    run = trained(algorithm=own["Walk"], cost=own["Margin"], seed=5, rate=0.02)
    start = np.random.RandomState(5).uniform(-1, 1, 3)
    assert run.weights == pytest.approx(by_hand(TWELVE, "hinge", 0.02, 40, start), abs=1e-12)
    assert printed_by(script_for(run)) == pytest.approx(run.weights[-1], abs=1e-12)
    jump = trained(algorithm=own["Solve"])
    assert jump.weights == pytest.approx(
        np.linalg.lstsq(with_ones(TWELVE.points), TWELVE.labels)[0][None]
    )
    assert verdict_of(jump).kind == "settled"


BY_POINT = """
class Rosenblatt:
  def __init__(self, max_iter):
    self.max_iter = max_iter
  def get_w(self, X, y):
    self.w_ = np.array([0, -1, 0.5])
    for _ in range(self.max_iter):
      for first in range(0, len(y), SIZE):
        x, label = X[first:first + SIZE], y[first:first + SIZE]
        self.w_ = self.w_ + 0.1 * (label - np.sign(x @ self.w_)) @ x
    return self.w_
"""


@pytest.mark.parametrize("size", [1, 4])
def test_an_algorithm_with_many_steps_to_an_epoch_keeps_its_own_epochs(size):
    run = trained(algorithm=classes(f"SIZE = {size}{BY_POINT}")["Rosenblatt"])
    path = by_hand(TWELVE, "perceptron", 0.1, 40, batch_size=size)
    assert run.weights == pytest.approx(path[:: 12 // size])
    if size == 1:
        assert finish(replay(run.experiment, 0, START)).states == pytest.approx(path[:13])
        assert finish(count_changes(run.experiment, START))[:3].tolist() == [5, 0, 0]
    assert str(verdict_of(run).cause) == "Every point has been right since epoch 1."


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["X.T @ (y - s)"], "Mine, line 4: get_gradient returns nothing"),
        (["return np.sum(y - s)"], "Mine, line 4: get_gradient returns one number"),
        (["r = y - s", "return r"], "Mine, line 5: get_gradient returns the shape"),
        (["return X @ (y - s)"], "Mine, line 4: the shapes do not fit"),
        (["r = y / missing", "return r"], "Mine, line 4: NameError: name 'missing'"),
        (["raise SystemExit(3)"], "Mine, line 4: it tried to exit"),
        (["y[s > 1] = 0", "return X.T @ y"], "Mine, line 4: it changes X or y"),
        (["return X.T @ (y - s"], "Python cannot read line 4"),
        (["import os", "os._exit(0)"], "mine.py had to be stopped"),
        (["while True: pass"], "Mine, line 4: still running after 3 seconds"),
        pytest.param(
            ["import time", "time.sleep(600)"], "had to be stopped", marks=pytest.mark.slow
        ),
    ],
)
def test_a_class_that_cannot_train_is_refused_with_its_line(lines, words):
    with pytest.raises(CodeError, match=words):
        loaded(cost_text(*lines))


@pytest.mark.parametrize(
    ("line", "cost", "words"),
    [
        ("return X.T @ (s - y)", None, "Mine, line 4: the sign is flipped"),
        (
            "return X.T @ (y - expit(s))",
            None,
            "Mine, line 4: for y = −1 the error term can never reach 0",
        ),
        (
            "return X.T @ (y - tanh(s))",
            "np.sum(np.maximum(0, 1 - y * s))",
            "Mine, line 7: the gradient does not descend",
        ),
    ],
)
def test_a_mistake_that_trains_is_named_and_still_trains(line, cost, words):
    found = loaded(cost_text(line, cost=cost))
    (notice,) = found.notices[found.classes[0].named]
    assert str(notice).startswith(words)
    verdict = verdict_of(run := trained(cost=found.classes[0]))
    assert run.epochs > 3
    assert (verdict.fault, verdict.cause == notice.message) == (cost is None, cost is None)


def test_a_class_that_fails_midway_keeps_its_good_epochs_and_spares_the_other_runs():
    fragile = cost_text(
        "if len(y) == 12 and s[0] > 0.3: import os; os._exit(1)", "return X.T @ (y - s)"
    )
    raising = cost_text("assert len(y) != 12 or s[0] < 0.3, 'too far'", "return X.T @ (y - s)")
    sound = replace(PLAIN, cost=classes(COURSE)["Squares"], epochs=20_000)
    job = train(sound)
    while not next(job):
        pass
    assert "had to be stopped" in str(trained(cost=classes(fragile)["Mine"]).failure)
    assert finish(job).weights[:41] == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.01, 40))
    verdict = verdict_of(trained(cost=classes(raising)["Mine"]))
    assert (verdict.kind, str(verdict.cause)) == ("failed", "Mine, line 4: AssertionError: too far")


def test_a_notebook_runs_only_its_definitions_and_names_the_cell(tmp_path):
    sources = [
        "%matplotlib inline\nimport numpy as np\nimport not_installed as plt\nSCALE = 2 * 0.5",
        f"open({str(tmp_path / 'ran')!r}, 'w')\nX = plt.load()\nthis is not Python",
        f"data = open({str(tmp_path / 'ran')!r}, 'w')\n"
        + cost_text("print('hello')", "return SCALE * X.T @ (y - s)"),
        cost_text("return plt.gradient()").replace("Mine", "Plotted"),
    ]
    cells = [{"cell_type": "code", "source": text.splitlines(keepends=True)} for text in sources]
    (tmp_path / "aula.ipynb").write_text(
        json.dumps({"cells": [{"cell_type": "markdown", "source": "é"}, *cells]})
    )
    found = finish(load(read_source(tmp_path / "aula.ipynb"), PLAIN))
    assert ([each.name for each in found.classes], found.printed) == (["Mine"], "hello")
    (error,) = map(str, found.errors)
    assert error.startswith(
        "Plotted, cell 5, line 4: it needs plt, which failed: ModuleNotFoundError"
    )
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = "# Função de custo: a atualização não muda\n" + cost_text("return X.T @ (y - s)")
    (tmp_path / "a.py").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_source(tmp_path / "a.py").text == text


LISTED = [
    *(experiment_of(SQUARE, cost=name) for name in COSTS),
    experiment_of(SQUARE, cost="formula", formula="r = (y+1)/2 - step(s)"),
    experiment_of(SQUARE, cost="formula", formula="max(0, 1-m)^2"),
    *(experiment_of(SQUARE, name, l2=0.1, batch_size=7, seed=3, beta=0.6) for name in ALGORITHMS),
    experiment_of(SQUARE, "pinv"),
    experiment_of(SQUARE, "single", "hinge", shuffle=False).with_extras(("x1^2",)),
]


@pytest.mark.parametrize(
    "experiment", LISTED, ids=lambda each: f"{each.algorithm.name}-{each.cost.name}"
)
def test_the_code_that_the_panel_shows_gives_the_apps_weights(experiment):
    experiment = replace(experiment, epochs=30, start=(*START, *experiment.start[3:]))
    text = "\n".join(listing_of(experiment, loop).text for loop in (False, True))
    found = loaded(text, "", experiment)
    cost, algorithm = found.classes
    assert trained(experiment, cost=cost, algorithm=algorithm).weights == pytest.approx(
        trained(experiment).weights, abs=1e-7
    )
    assert len(found.notices[cost.named]) == bool(experiment.cost.flaw)


def example(name):
    (found,) = loaded((files("losslab.core.examples") / name).read_text()).classes
    return found


def test_the_pocket_never_gets_worse_where_the_perceptron_cycles():
    run = trained(experiment_of(CROSSED, start=START, rate=0.1), algorithm=example("pocket.py"))
    assert (np.diff(run.mistakes) <= 0).all()
    assert (run.mistakes[0], run.mistakes[-1]) == (8, 1)


def test_adams_first_step_is_the_rate_for_every_weight_and_it_finds_the_minimum():
    run = trained(algorithm=example("adam.py"), epochs=2000)
    assert np.abs(run.weights[1] - START) == pytest.approx([0.01] * 3)
    assert run.weights[-1] == pytest.approx(
        np.linalg.lstsq(with_ones(TWELVE.points), TWELVE.labels)[0], abs=1e-4
    )


def test_a_saved_scene_carries_its_code_and_only_trust_runs_it(tmp_path, capsys):
    trace = tmp_path / "ran"
    text = COURSE.replace(
        "class Walk(TrainingAlgorithm):", f"class Walk:\n  open({str(trace)!r}, 'w').close()"
    )
    own = classes(text)
    document = Document((scene_of(replace(PLAIN, algorithm=own["Walk"], cost=own["Soft"])),))
    expected = trained(document.scenes[0].experiment).weights[-1]
    (tmp_path / "a.losslab").write_bytes(lesson_file.content_of(document, "a"))
    remote.stop()
    remote.allowed.clear()
    trace.unlink()
    opened = lesson_file.read(tmp_path / "a.losslab")
    assert lesson_file.content_of(opened, "a") == lesson_file.content_of(document, "a")
    assert "has not been run" in str(trained(opened.scenes[0].experiment).failure)
    command = ["export", str(tmp_path / "a.losslab"), "-o", str(tmp_path / "a.py")]
    assert main.main(command) == 2 and "add --trust" in capsys.readouterr().err
    assert not trace.exists()
    assert main.main([*command, "--trust"]) == 0 and trace.exists()
    assert printed_by((tmp_path / "a.py").read_text("utf-8")) == pytest.approx(expected)


def test_train_takes_a_files_costs_and_algorithms(tmp_path, capsys):
    def runs(text, *flags):
        (tmp_path / "a.py").write_text(text)
        assert (
            main.main(["train", "unit-square", "--code", str(tmp_path / "a.py"), "--json", *flags])
            == 0
        )
        out, err = capsys.readouterr()
        return [
            (run["algorithm"], run["cost"], run["accuracy"]) for run in json.loads(out)["runs"]
        ], err

    bug = cost_text("return X.T @ (y - expit(s))")
    found, notices = runs(bug, "--cost", "perceptron")
    assert found == [("batch", "perceptron", 1), ("batch", "Mine", 0.65)]
    assert notices.count("can never reach 0") == 1
    found, _ = runs(COURSE, "--epochs", "3")
    costs = ["Squares", "Mistakes", "Margin", "Soft"]
    assert [run[:2] for run in found] == [
        ("Solve", "mistakes"),
        *(("Walk", name) for name in costs),
    ]


SOUND = cost_text("return X.T @ (y - s)", cost="np.mean((y - s) ** 2)")
STATIC = "  @staticmethod\n"
OWN_LOOP = """
class Own:
  def __init__(self, cost_function, epochs=EPOCHS):
    self.cost, self.epochs = cost_function, epochs
  def get_w(self, X, y):
    self.w_ = np.array([0, -1, 0.5])
    for _ in range(self.epochs):
      self.w_ = self.w_ + 0.0001 * self.cost.get_gradient(X, y, X @ self.w_)
    return self.w_
"""
FIFTY = OWN_LOOP.replace("EPOCHS", "50")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SOUND.replace(STATIC, "", 1), "Mine, line 2: write get_gradient(self, X, y, y_pred), or"),
        (SOUND.replace("(X, y", "(self, X, y"), "Mine, line 2: under @staticmethod there is no"),
        (SOUND.replace("X, y, s", "X, y"), "Mine, line 2: get_gradient must take the arguments X"),
        (cost_text("return self.k * X.T @ y"), "Mine, line 4: to use self, a method needs it"),
        (cost_text("return X * (y - s)"), "Mine, line 4: the shapes do not fit"),
        (cost_text("return np.dot(X, y - s)"), "Mine, line 4: the shapes do not fit"),
        (cost_text("return X.T * (y - s)"), "Mine, line 4: get_gradient returns the shape (3, n)"),
        (FIFTY.replace("self, X, y", "X, y"), "Own, line 5: write get_w(self, X, y), or put"),
        (FIFTY.replace("X @ self", "X.T @ self"), "Own, line 8: the shapes do not fit"),
        (FIFTY.replace("return self.w_", "return y"), "Own, line 9: get_w returns the shape (n,)"),
        (
            FIFTY.replace("return self.w_", "return self.last(X)\n  def last(X): pass"),
            "Own, line 9: last is given one argument too many. Does it lack self",
        ),
    ],
)
def test_a_beginners_slip_gets_its_line_and_a_hint_and_nothing_of_the_trial(text, words):
    with pytest.raises(CodeError) as caught:
        loaded(text)
    assert str(caught.value).startswith(words) and "11" not in str(caught.value)


def test_a_slip_in_get_cost_alone_is_named_and_the_cost_still_trains():
    found = loaded("".join(SOUND.rsplit(STATIC, 1)))
    (notice,) = found.notices[found.classes[0].named]
    assert str(notice).startswith("Mine, line 5: write get_cost(self, y, y_pred), or put")
    assert trained(cost=found.classes[0]).weights == pytest.approx(trained().weights)


@pytest.mark.parametrize("steps", [30, 100, 250])
def test_a_loop_that_ends_while_it_is_improving_has_not_settled(steps):
    own = classes(OWN_LOOP.replace("EPOCHS", str(steps)))["Own"]
    verdict = verdict_of(trained(algorithm=own, epochs=100))
    assert (verdict.kind, str(verdict.cause)) == (
        "descending",
        "The cost was still on its way down when the class’s own loop ended.",
    )


@pytest.mark.parametrize(
    ("cost", "stop", "words"),
    [
        ("perceptron", False, "came to rest before the class’s own loop ended"),
        ("perceptron", "(y * (X @ self.w_) > 0).all()", "as soon as every point was right"),
        ("widrow-hoff", False, "has reached its minimum"),
    ],
)
def test_a_loop_of_its_own_that_has_settled_says_why_with_no_word_of_epochs(cost, stop, words):
    text = FIFTY.replace("0.0001", "0.02").replace(
        "    return", f"      if {stop}: break\n    return"
    )
    verdict = verdict_of(trained(algorithm=classes(text)["Own"], cost=COSTS[cost], epochs=100))
    assert verdict.kind == "settled" and words in str(verdict.cause)


@pytest.mark.parametrize("error_term", ["y - expit(s)", "s - y", "tanh(s) - y", None])
def test_a_flawed_cost_is_a_fault_under_a_users_algorithm_too(error_term):
    cost = COSTS["sigmoid-mismatch"]
    if error_term:
        cost = classes(cost_text(f"return X.T @ ({error_term})"))["Mine"]
    verdict = verdict_of(trained(algorithm=example("adam.py"), cost=cost, epochs=300))
    assert (verdict.fault, verdict.cause, verdict.fixes) == (True, cost.flaw, ())


def test_a_cost_that_nobody_wrote_is_said_to_be_an_integral():
    own = classes(COURSE)
    assert "integral" in str(own["Soft"].summary) and "integral" not in str(own["Squares"].summary)


def test_classes_of_one_name_from_two_files_are_told_apart_as_runs():
    first, second = (classes(SOUND, origin=name)["Mine"] for name in ("ana.py", "rui.py"))
    runs = (replace(PLAIN, cost=first), replace(PLAIN, cost=second), PLAIN)
    assert names_of(runs) == ("Mine (ana.py)", "Mine (rui.py)", "Widrow-Hoff")
    assert names_of(runs[1:]) == ("Mine", "Widrow-Hoff")


def test_an_excerpt_is_numbered_as_its_file_or_its_cell():
    text = f"import math\nK = 1\nprint(K)\n# %% cell 4\n\n{cost_text('return K * X.T @ (y - s)')}"
    for origin, first in (("a.py", 6), ("a.ipynb", 2)):
        listing = listing_of(replace(PLAIN, cost=classes(text, origin=origin)["Mine"]), False)
        assert listing.text.startswith("K = 1\n\nclass Mine:")
        assert listing.numbers == (0, 0, *range(first, first + 4))
