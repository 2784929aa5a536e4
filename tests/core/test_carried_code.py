"""A saved file carries only the code that its classes need."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from losslab import main
from losslab.core.files import lesson_file
from losslab.core.files.script import script_for
from losslab.core.runs.run import finish, train
from losslab.core.scenes.carried_code import load_carried
from losslab.core.scenes.class_edits import with_class
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.listing import listing_of
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode import remote
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.source import ClassName, Source
from losslab.core.usercode.user_code import load
from losslab.core.usercode.user_cost import UserCost

from .support import START, TWELVE, by_hand, experiment_of

DATA = Path(__file__).parents[1] / "data"
PLAIN = experiment_of(TWELVE, start=START, epochs=5)
CELLS = [
    "# secret plan\ntry:\n    import numpy as np\nexcept ImportError:\n    np = None",
    "KEY = 'secret é'; GAIN = 1  # secret remark",
    "class Solution:\n    def get_gradient(self, X, y, s):\n        return 'secret'",
    "# secret\n\n\n\n\n@(\n    lambda kind: kind\n)\nclass Mine:\n    # as in the notes\n"
    "    def get_gradient(self, X, y, s):\n        return GAIN * np.dot(y - s, X)\n"
    "print('secret')",
    "\nclass Broken:\n    def get_gradient(self, X, y, s):\n        return 1 / 0",
]


@pytest.mark.parametrize(
    ("name", "place"), [("aula.ipynb", "cell 5, line 4"), ("aula.py", "line 26")]
)
def test_reopened_classes_train_and_name_their_lines_with_nothing_else(tmp_path, name, place):
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in CELLS]}
    text = json.dumps(notebook) if name.endswith("ipynb") else "\n".join(CELLS)
    (tmp_path / name).write_text(text, encoding="utf-8")
    source = read_source(tmp_path / name)
    costs = (UserCost(ClassName(source, each)) for each in ("Mine", "Broken"))
    scenes = tuple(scene_of(replace(PLAIN, cost=cost)) for cost in costs)
    finish(load_carried(scenes))
    content = lesson_file.content_of(Document(scenes), "a")
    assert b"secret" not in content and b"as in the notes" in content

    opened = lesson_file.parse(content, "a")
    assert finish(load_carried(opened.scenes)) == []
    assert lesson_file.content_of(opened, "a") == content
    mine, broken = (finish(train(scene.experiment)) for scene in opened.scenes)
    assert mine.weights == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.01, 5))
    assert f"Broken, {place}: ZeroDivisionError" in str(broken.failure)


def saved(scene):
    return lesson_file.content_of(Document((scene,)), "a")


def reopened(content):
    (scene,) = lesson_file.parse(content, "a").scenes
    finish(load_carried([scene]))
    return scene


def weights(scene):
    return finish(train(scene.experiment)).weights.tolist()


@pytest.mark.parametrize("source", [Source("\n".join(CELLS)), Source("class Mine(", "a.py")])
def test_typed_code_and_code_that_cannot_be_read_stay_whole(source):
    scene = scene_of(replace(PLAIN, cost=UserCost(ClassName(source, "Mine"))))
    assert reopened(saved(scene)).experiment.cost.named.source == source


def test_cells_that_share_a_generator_with_the_class_go_nowhere():
    (model,) = finish(load(read_source(DATA / "classes/shared_generator.ipynb"), PLAIN)).classes
    scene = with_class(scene_of(PLAIN), model)
    listed = listing_of(scene.experiment, loop=True).text
    for text in (saved(scene).decode(), listed, script_for(finish(train(scene.experiment)))):
        assert "class Perceptron" in text and "private" not in text and "exam" not in text
    assert weights(reopened(saved(scene))) == weights(scene)


def test_a_file_that_leaked_opens_with_a_warning_and_is_clean_once_it_has_run(tmp_path, capsys):
    leaky, copy = DATA / "version3_leak.losslab", tmp_path / "copy.losslab"
    (scene,) = lesson_file.read(leaky).scenes
    assert b"private name" in saved(scene)
    assert "private" not in listing_of(scene.experiment, loop=True).text
    command = ["export", str(leaky), "--no-answers", "-o", str(copy)]
    assert main.main(command) == 0 and "lines that its classes do not" in capsys.readouterr().err
    assert main.main([*command, "--trust"]) == 0 and b"private" not in copy.read_bytes()
    assert weights(reopened(copy.read_bytes())) == weights(scene)


ECHO = "class Mine:\n  def get_w(self, X, y):\n    return [{}, 1, 1]\n"
VALUES = {
    "np.random.rand() + random.random()": "import random\nrandom.seed(3)\nnp.random.seed(0)",
    "G.rand()": "G = np.random.RandomState(4)\nsecret = G.rand(2)",
    "f()": "K = 1\ndef f(k=K):\n  return 10 * k + K\nK = 2",
    "B().k()": "class B:\n  def k(self): return 1\nclass B(B):\n  def k(s): return super().k() + 1",
    "C.k + o.a": "class C:\n  k = 1\no = C()\no.a = [2, 'secret'][0]\nC.k = 5",
    "D().k()": "class D:\n  pass\ndef k(self):\n  return 7\nD.k = k",
    "exp(A[1])": "from numpy import *\nA = arange(3, dtype=float32) / 3",
}


@pytest.mark.parametrize("value", VALUES)
def test_the_values_that_a_class_reads_travel_exactly(value):
    code = finish(load(Source(f"{VALUES[value]}\n{ECHO.format(value)}", "a.py"), PLAIN))
    scene = scene_of(replace(PLAIN, algorithm=code.classes[-1], seed=9))
    assert not any(code.notices.values()) and b"secret" not in saved(scene)
    assert weights(reopened(saved(scene))) == weights(scene)


@pytest.mark.parametrize(
    ("setup", "words"),
    [("K = np.ones(5000)", "cannot carry K"), ("K = np.random.rand(2)", "keeps one draw")],
)
def test_what_cannot_travel_is_said_and_a_lesson_that_needs_it_keeps_it(setup, words):
    source = Source(f"{setup}\n{ECHO.format('K[0]')}", "a.py")
    code = finish(load(source, PLAIN))
    assert words in str(*code.notices[code.classes[0].named])
    assert remote.carried(code.classes[0].named).source == source
