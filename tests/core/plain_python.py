"""These cases of users' code are run by plain Python, in an interpreter that has no LossLab."""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from losslab.core.data.catalogue import DATA_SETS, built_in

FOLDER = Path(__file__).parents[1] / "data" / "classes"
# A case with no `plain` of its own has a cost C, an algorithm A, or both.
_RUNNER = """
import json, random, sys
import numpy as np

def by_the_notes(names, X, k, rate, epochs):
    X, y = np.c_[np.ones(len(X)), X], 2.0 * k - 1
    if "A" in names:
        return names["A"](*([names["C"]()] if "C" in names else []), rate, epochs).get_w(X, y)
    w, cost = np.zeros(3), names["C"]()
    for _ in range(epochs):
        w = w + rate * cost.get_gradient(X, y, X @ w)
    return w

found = {}
for name, (text, X, k, rate, epochs) in json.load(sys.stdin).items():
    np.random.seed(0)
    random.seed(0)
    names, X, k = {"__name__": "__main__"}, np.array(X), np.array(k)
    exec(text, names)
    w = names["plain"](X, k) if "plain" in names else by_the_notes(names, X, k, rate, epochs)
    found[name] = np.array(w, dtype=float).tolist()
print("\\n" + json.dumps(found))
"""


class Case(NamedTuple):
    text: str
    data: str
    flags: list[str]

    def flag(self, name, default):
        given = name in self.flags
        return type(default)(self.flags[self.flags.index(name) + 1]) if given else default


@cache
def cases_in(file):
    _, *parts = re.split(r"(?m)^# === (.*)\n", (FOLDER / f"{file}.py.txt").read_text("utf-8"))
    heads = (head.split() for head in parts[::2])
    return {
        name: Case(text, data, flags)
        for (name, data, *flags), text in zip(heads, parts[1::2], strict=True)
    }


@cache
def plain_weights(file):
    asked = {}
    for name, case in cases_in(file).items():
        data = built_in(case.data)
        X = data.points
        if DATA_SETS[case.data].standardise:
            X = (X - X.mean(axis=0)) / X.std(axis=0)
        settings = case.flag("--rate", 0.01), case.flag("--epochs", 1000)
        asked[name] = case.text, X.tolist(), data.classes.tolist(), *settings
    printed = subprocess.run(
        [sys.executable, "-I", "-c", _RUNNER],
        input=json.dumps(asked),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    return {name: np.array(w) for name, w in json.loads(printed.splitlines()[-1]).items()}
