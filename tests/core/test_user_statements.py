"""The statements that a class depends on run, and no others."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from losslab.core.files import lesson_file
from losslab.core.files.script import script_for
from losslab.core.runs.run import finish, train
from losslab.core.scenes.carried_code import load_carried, sources_in
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.source import ClassName, CodeError, Source
from losslab.core.usercode.statements import statements_for
from losslab.core.usercode.user_code import load

from .support import TWELVE, by_hand, experiment_of

PLAIN = experiment_of(TWELVE, epochs=5)
# A model, which loads faster than a cost, whose bias is the value of an expression.
ECHO = "class Mine:\n  def get_w(self, X, y):\n    return [{}, 1, 1]\n"
COST = "class Soft:\n  def get_gradient(self, X, y, s):\n    return X.T @ (y - {}(s))"
PROGRAMS = {
    "K[0]": "K = [1]\nK.insert(0, 2)",
    "K['a']": "K = {'a': 1}\nsame = K\nsame['a'] = 3",
    "A": "A = 1\ndef setup():\n  global A\n  A = 4\nsetup()",
    "B['a']": "B = {}\ndef fill(d):\n  d['a'] = 5\nfill(B)",
    "C": "for C in range(7):\n  pass",
    "D": "try:\n  from nowhere import D\nexcept ImportError:\n  D = 7",
    "E": "def f():\n  return N\nN = 8\nE = f()\nN = 9",
    "F.k": "class F:\n  @classmethod\n  def set(cls, k):\n    cls.k = k\nF.set(10)",
    "G.random()": "import numpy as np\nG = np.random.default_rng(1)\nspent = G.random(3)",
    "np.random.rand()": "import numpy as np\nnp.random.seed(5)",
    "tanh(2)": "def make():\n  return lambda s: 6 * s\ntanh = make()",
    "H.k": "class H:\n  k = 1\nfor each in (H,):\n  setattr(each, 'k', 13)",
    "len(I)": "I = []\ndef keep(f):\n  I.append(f)\n@keep\ndef one(): pass",
}


def notebook(path, *cells):
    cells = [{"cell_type": "code", "source": each, "metadata": {}} for each in cells]
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 2, "cells": cells}))
    return read_source(path)


def weights_of(part):
    return finish(train(replace(PLAIN, **{part.slot: part}))).weights[-1]


def test_each_way_of_setting_a_value_reaches_the_class_as_in_plain_python():
    texts = [f"{text}\n{ECHO.format(value)}" for value, text in PROGRAMS.items()]
    each = f"for text in {texts}:\n g = {{}}; exec(text, g); print(g['Mine']().get_w(0, 0)[0])"
    expected = subprocess.check_output([sys.executable, "-I", "-c", each], text=True).split()
    for text, value in zip(texts, expected, strict=True):
        (mine,) = finish(load(Source(text, "mine.py"), PLAIN)).classes
        assert weights_of(mine)[0] == float(value), text


def test_cells_that_plot_or_train_are_not_needed_whatever_names_they_share():
    idle = [
        "X, y = load('secret.csv')",
        "model = Mine()",
        "model.get_w(X, y)",
        "print(K, K.sum())",
        "plt.plot(K)",
        "def draw(model):\n  model.get_w(X, y)\ndraw(model)",
        "if __name__ == '__main__':\n  K = 0",
    ]
    text = "\n".join(["K = 'stale'", "K = np.ones(2)", ECHO.format("K[0]"), *idle])
    needed = statements_for(ClassName(Source(text, "a.py"), "Mine"))
    assert [each.node.lineno for each in needed] == [2, 3]


def test_a_statement_that_fails_leaves_no_stale_value_and_no_stand_in():
    for name in ("K", "tanh"):
        with pytest.raises(CodeError, match=f"it needs {name}, which failed: ZeroDivisionError"):
            finish(load(Source(f"{name} = 1\n{name} /= 0\n{ECHO.format(name)}", "a.py"), PLAIN))


def test_a_notebook_is_read_as_ipython_reads_it(tmp_path):
    source = notebook(
        tmp_path / "aula.ipynb",
        "np.exp?\nfiles = !ls\n%matplotlib inline\nK = 2",
        "%%time\nK += 1",
        ECHO.format("K"),
        "%%script false --no-raise-error\n" + ECHO.format("0"),
        "%%writefile other.py\nK = 0",
    )
    (mine,) = finish(load(source, PLAIN)).classes
    assert weights_of(mine)[0] == 3


def test_a_class_that_is_defined_twice_is_offered_twice_and_saved_apart(tmp_path):
    first, second = (f"squash = {each}\n" + COST.format("squash") for each in ("expit", "tanh"))
    code = finish(load(notebook(tmp_path / "aula.ipynb", first, "print(1)", second), PLAIN))
    assert [str(each.title) for each in code.classes] == ["Soft (cell 1)", "Soft (cell 3)"]
    assert [len(each) for each in code.notices.values()] == [1, 0]
    scenes = tuple(scene_of(replace(PLAIN, cost=each)) for each in code.classes)
    opened = lesson_file.parse(lesson_file.content_of(Document(scenes), "a"), "a").scenes
    finish(load_carried(opened))
    for scene, twin in zip(opened, ("sigmoid-mismatch", "logistic"), strict=True):
        expected = by_hand(TWELVE, twin, 0.01, 5, PLAIN.start)[-1]
        assert weights_of(scene.experiment.cost) == pytest.approx(expected)


def test_modules_beside_the_file_import_and_travel_with_no_more_than_is_needed(tmp_path):
    files = {
        "mine.py": "import unused\nfrom tools import gains\n" + ECHO.format("gains.twice(3)"),
        "unused.py": "secret = 1",
        "tools/__init__.py": "",
        "tools/gains.py": "from .base import TWO\nKEY = 'secret'\ndef twice(x):\n  return TWO * x",
        "tools/base.py": "TWO = 2\nprint('secret')",
    }
    (tmp_path / "tools").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (mine,) = finish(load(read_source(tmp_path / "mine.py"), PLAIN)).classes
    content = lesson_file.content_of(Document((scene_of(replace(PLAIN, algorithm=mine)),)), "a")
    assert b"secret" not in content
    for name in files:
        (tmp_path / name).unlink()
    opened = lesson_file.parse(content, "a").scenes
    assert "TWO = 2" in sources_in(opened)[0].whole_text
    finish(load_carried(opened))
    run = finish(train(opened[0].experiment))
    printed = subprocess.check_output([sys.executable, "-I", "-c", script_for(run)], text=True)
    assert np.array(json.loads(printed)).tolist() == run.weights[-1].tolist() == [6, 1, 1]


def test_a_script_keeps_a_classs_globals_apart_from_its_own():
    text = "rate, y = 0.5, 1\n" + COST.format("rate * tanh").replace("X, y, s", "X, t, s")
    (cost,) = finish(load(Source(text.replace("(y -", "(y * t -"), "a.py"), PLAIN)).classes
    run = finish(train(replace(PLAIN, cost=cost)))
    printed = subprocess.check_output([sys.executable, "-I", "-c", script_for(run)], text=True)
    assert json.loads(printed) == pytest.approx(run.weights[-1])


def test_a_module_from_elsewhere_is_said_to_be_left_behind(tmp_path):
    for folder in ("own", "far"):
        (tmp_path / folder).mkdir()
    (tmp_path / "far" / "far_away.py").write_text("K = 4")
    text = "import sys\nsys.path.append('../far')\nimport far_away\n" + ECHO.format("far_away.K")
    (tmp_path / "own" / "mine.py").write_text(text)
    code = finish(load(read_source(tmp_path / "own" / "mine.py"), PLAIN))
    assert weights_of(code.classes[0])[0] == 4
    assert "a saved lesson cannot carry far_away" in str(*code.notices[code.classes[0].named])


def test_version_2_keeps_a_users_cost_that_only_measured_a_class():
    stored = json.loads((Path(__file__).parents[1] / "data/version2_classes.losslab").read_bytes())
    stored["code"] = [{"origin": "a.py", "text": ECHO.format(3) + COST.format("tanh")}]
    own = {"code": 0, "arguments": [], "pace": "jump"}
    (run,) = stored["scenes"][0]["runs"]
    run.update(algorithm="Mine", user_algorithm=own, cost="Soft", cost_code=0)
    (scene,) = lesson_file.parse(json.dumps(stored).encode(), "a").scenes
    finish(load_carried([scene]))
    assert [each.name for each in scene.user_classes] == ["Mine", "Soft"]
    assert finish(train(scene.experiment)).weights.tolist() == [[3, 1, 1]]
