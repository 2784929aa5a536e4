"""`show`, on the window's side: the scene for the points and models that it handed over."""

import json
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from losslab.core.data.dataset import MAX_CLASSES, Dataset
from losslab.core.formula.cost import cost_named
from losslab.core.i18n.language import Message, joined, tr
from losslab.core.runs.algorithm_list import algorithm_named
from losslab.core.runs.defaults import set_up
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes import edits
from losslab.core.scenes.scene import Scene, scene_of
from losslab.core.usercode.live import ORIGIN
from losslab.core.usercode.source import CodeError, Source
from losslab.core.usercode.user_classes import load_classes
from losslab.gui.state.model import Model
from losslab.gui.window.importer import Importer

Changes = dict[str, Any]


def open_shown(path: Path, model: Model, importer: Importer) -> None:
    handed = json.loads(path.read_bytes())
    path.unlink()
    remarks: list[Message] = []

    def use(data: Dataset, runs: list[Changes], notices: list[Message]) -> None:
        model.session.edit(lambda _: _scene(data, runs))
        if said := remarks + notices:
            model.intents.notices.say(joined(*said))

    def arrive(runs: list[Changes]) -> None:
        if "table" in handed:
            importer.open_text(
                handed["table"],
                lambda data, notices: use(replace(data, name=tr("From a notebook")), runs, notices),
                MAX_CLASSES,
            )
        else:
            names = tuple(handed["axis_names"]), tuple(handed["class_names"])
            use(
                Dataset(tr("From a notebook"), handed["points"], handed["labels"], *names), runs, []
            )

    model.background.load_job(tr("the notebook’s models"), _runs(handed["runs"], remarks), arrive)


def _runs(handed: list[dict[str, Any]], remarks: list[Message]) -> Iterator[list[Changes] | None]:
    """A model whose class fails is left out, with its message among the remarks."""
    runs = []
    for run in handed:
        changes = dict(run.get("settings", {}))
        if changes:  # the model's own run is on the points as they were given
            changes |= {"start": tuple(changes["start"]), "standardise": False}
        try:
            for part, built_in in (("cost", cost_named), ("algorithm", algorithm_named)):
                if part in run:
                    name, *text = run[part]
                    changes[part] = (
                        (yield from _class(name, text[0], remarks)) if text else built_in(name)
                    )
        except CodeError as error:
            remarks.append(error.message)
        else:
            runs.append(changes)
    yield runs


def _class(name: str, text: str, remarks: list[Message]) -> Generator[None, None, object]:
    for loaded in load_classes(Source(text, ORIGIN), 3):  # noqa: B007
        yield None
    assert loaded is not None
    if name not in loaded.report.classes:
        raise loaded.report.errors[-1]
    remarks += [doubt.message for doubt in loaded.report.doubts.get(name, [])]
    return next(each for each in loaded.classes if each.name == name)


def _scene(data: Dataset, runs: list[Changes]) -> Scene:
    usual = set_up(data)
    experiments: list[Experiment] = [replace(usual, **changes) for changes in runs] or [usual]
    epochs = max(changes.get("epochs", 0) for changes in ({}, *runs)) or usual.epochs
    shared = [replace(each, epochs=epochs) for each in experiments]
    return edits.with_view(edits.with_runs(scene_of(shared[0]), shared), overlaid=len(shared) > 1)
