"""The caller's side of `show`. It needs no Qt: the window is a process of its own."""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Collection
from typing import Any

import numpy as np

from losslab.core.cli.arguments import SHOWN
from losslab.core.data.dataset import MAX_CLASSES, MAX_POINTS, Dataset, labels_for
from losslab.core.models import HiddenLayer
from losslab.core.plumbing.child import finding, own_command
from losslab.core.runs.algorithm_list import ALGORITHMS, PSEUDO_INVERSE
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.experiment import SETTINGS, Experiment
from losslab.core.scenes.scene import MOST_KEPT
from losslab.core.support import checks, descent
from losslab.core.support.parameters import arguments_of, is_ours
from losslab.core.usercode.definitions import CALLERS_PATH
from losslab.core.usercode.live import arguments_held_by, class_name_of, own_folders
from losslab.core.usercode.signatures import HANDED_ON, calls_of, is_algorithm, is_cost

# On Windows, a kernel that restarts ends all its descendants. This go-between starts the window
# and ends at once, so that the window is not among them.
_GO_BETWEEN = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)"


def show(X: Any, y: Any, *models: Any) -> None:
    """Open LossLab on these points and models, and return at once.

    X is an n × d array or DataFrame, with no column of ones, and y holds n labels. With more than
    two features or six classes, the window asks which to use. Each model is a `NeuralNetwork`, a
    training algorithm, a cost, one of scikit-learn's classifiers, or any class of yours with
    `fit(X, y)`. It is trained again with the settings that it has.
    """
    if len(models) > MOST_KEPT:
        raise ValueError(f"show takes at most {MOST_KEPT} models, not {len(models)}.")
    handed = {"runs": [_run_of(model, y) for model in models]} | _points(X, y)
    for run in handed["runs"]:
        if "settings" in run:
            run["settings"] = _checked(run["settings"], min(2, np.shape(X)[1]))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".json", delete=False) as file:
        json.dump(handed, file, default=lambda value: value.tolist())
    nowhere = subprocess.DEVNULL
    go_between = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _GO_BETWEEN, *own_command(), SHOWN, file.name],
        stdin=nowhere,
        stdout=nowhere,
        env=_environment(),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    go_between.wait()


def _environment() -> dict[str, str]:
    """Return the window's environment, from which it cannot import the caller's modules."""
    folders = [os.path.realpath(folder) for folder in sys.path]
    own = set(map(os.path.realpath, own_folders()))
    libraries = (folder for folder in folders if folder not in own)
    return finding(libraries) | {CALLERS_PATH: os.pathsep.join(folders)}


def _points(X: Any, y: Any) -> dict[str, Any]:
    cells, labels = np.asarray(X), np.asarray(y)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if cells.ndim != 2 or cells.shape[1] < 1 or labels.shape != (len(cells),):
        raise ValueError(
            f"X must be n × d, and y must hold n labels, not {cells.shape} and {labels.shape}."
        )
    if len(cells) > MAX_POINTS:
        raise ValueError(f"The window takes at most {MAX_POINTS:,} points.")
    given = getattr(X, "columns", range(cells.shape[1]))
    names = [name if isinstance(name, str) else f"x{at}" for at, name in enumerate(given, start=1)]
    classes, positions = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("Two classes are needed, and y has one class.")
    if len(names) > 2 or len(classes) > MAX_CLASSES:
        table = io.StringIO()
        rows = ([*row, label] for row, label in zip(cells.tolist(), labels.tolist(), strict=True))
        csv.writer(table).writerows([[*names, "label"], *rows])
        return {"table": table.getvalue()}
    if not np.isfinite(cells.astype(float)).all():
        raise ValueError("X must hold finite numbers only.")
    class_names = [
        f"{each:g}" if isinstance(each, float) else str(each) for each in classes.tolist()
    ]
    labels = labels_for(positions, len(classes))
    data = Dataset("", cells.astype(float), labels, tuple(names), tuple(class_names))
    return {
        "points": data.points,
        "labels": data.labels,
        "axis_names": [name[:200] for name in names],
        "class_names": [name[:200] for name in class_names],
    }


def _carried(model: Any, set_by_us: Collection[str] = ()) -> dict[str, Any]:
    named = class_name_of(model, set_by_us)
    modules = {each.origin: each.text for each in named.source.modules}
    return {"name": named.name, "text": named.source.text, "modules": modules}


def _cost_of(cost: Any) -> dict[str, Any]:
    kind = cost if isinstance(cost, type) else type(cost)
    ours = next((name for name, each in COSTS.items() if kind in type(each).__bases__), None)
    return {"name": ours} if ours else _carried(cost)


def _algorithm_in(model: Any) -> Any:
    """Return what trains a `NeuralNetwork`. A class with a fit of its own is run whole."""
    algorithm = getattr(model, "training_algorithm", model)
    if algorithm is not model and (is_ours(model.fit) or is_ours(type(algorithm))):
        return algorithm or PSEUDO_INVERSE.trainer()
    return model


def _run_of(model: Any, y: Any) -> dict[str, Any]:
    model = _algorithm_in(model)
    kind = model if isinstance(model, type) else type(model)
    if is_cost(kind):
        return {"cost": _cost_of(model)}
    if is_algorithm(kind):
        return _run_of_algorithm(model)
    if not calls_of(kind):
        raise TypeError(f"A model has fit(X, y), get_w(X, y) or get_gradient: {model!r}")
    return {"algorithm": _carried(model), "settings": {}, "call": _call_as_given(y)}


def _call_as_given(y: Any) -> dict[str, str]:
    """Keep to X and y as they were given. Any other two labels become the model's own."""
    labels = {(0, 1): "zero-one", (-1, 1): "signs"}.get(tuple(np.unique(y).tolist()))
    call = {"ones": "none"} | ({"labels": labels} if labels else {})
    return call | ({"form": "column"} if np.ndim(y) == 2 else {})


def _run_of_algorithm(model: Any) -> dict[str, Any]:
    model = model() if isinstance(model, type) and not _needs_arguments(model) else model
    held = {} if isinstance(model, type) else arguments_held_by(model)
    run: dict[str, Any] = {}
    if held.get("cost_function") is not None:
        run["cost"] = _cost_of(held["cost_function"])
    ours = [each for each in ALGORITHMS.values() if each.trainer is type(model)]
    settings = {
        name: held[each.argument]
        for name, each in SETTINGS.items()
        if held.get(each.argument) is not None
        and (ours or each.argument in HANDED_ON)
        and not each.of_model
    }
    if settings.get("rate") == "auto":
        settings["rate"] = descent.USUAL_RATE
    if ours and isinstance(layer := held.get("model"), HiddenLayer):
        settings |= {"hidden": layer.units, "activation": layer.activation}
    if not ours:
        run["algorithm"] = _carried(model, HANDED_ON)
    else:
        size = settings.get("batch_size")
        entry = min(ours, key=lambda each: (each.batch_size(size) != size, not each.fixed))
        run["algorithm"] = {"name": entry.name}
        settings["seed"] = checks.seed(model.random_state)
        if entry.descends:
            run["any_rate"] = model.learning_rate == "auto"
    return run | {"settings": settings}


def _needs_arguments(kind: type) -> bool:
    return any(each.default is each.empty for each in arguments_of(kind).values())


def _checked(settings: dict[str, Any], features: int) -> dict[str, Any]:
    """Check them here, where the error reaches the caller. A longer start cannot be used."""
    start = np.ravel(settings.pop("start", ())).astype(float).tolist()
    no_points = Dataset("", np.empty((0, features)), np.empty(0), Dataset.axis_names[:features])
    plain = Experiment(no_points, **settings)
    return settings | {"start": tuple(start) if len(start) == plain.weight_count else ()}
