"""A saved file carries only the code that its classes need."""

import json
from dataclasses import replace

import pytest

from losslab.core.files import lesson_file
from losslab.core.runs.run import finish, train
from losslab.core.scenes.carried_code import load_carried, sources_in
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.extracts import extract_for
from losslab.core.usercode.source import ClassName, Source
from losslab.core.usercode.user_cost import UserCost

from .support import START, TWELVE, by_hand, experiment_of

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
    source, plain = read_source(tmp_path / name), experiment_of(TWELVE, start=START, epochs=5)
    costs = (UserCost(ClassName(source, each)) for each in ("Mine", "Broken"))
    scenes = tuple(scene_of(replace(plain, cost=cost)) for cost in costs)
    content = lesson_file.content_of(Document(scenes), "a")
    assert b"secret" not in content and b"as in the notes" in content

    opened = lesson_file.parse(content, "a")
    assert lesson_file.content_of(opened, "a") == content
    assert len(sources_in(opened.scenes)) == 1
    assert finish(load_carried(opened.scenes)) == []
    mine, broken = (finish(train(scene.experiment)) for scene in opened.scenes)
    assert mine.weights == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.01, 5))
    assert f"Broken, {place}: ZeroDivisionError" in str(broken.failure)


@pytest.mark.parametrize("source", [Source("\n".join(CELLS)), Source("class Mine(", "a.py")])
def test_typed_code_and_code_that_cannot_be_read_stay_whole(source):
    assert extract_for(source, frozenset({ClassName(source, "Mine")})) == source
