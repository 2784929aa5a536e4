"""The window's side of `show`, which makes a scene of the points and models handed over."""

import json
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from losslab.core.cli.outcome import Trained
from losslab.core.data.dataset import MAX_CLASSES, Dataset
from losslab.core.formula.cost import cost_named
from losslab.core.i18n.language import Message, joined, tr
from losslab.core.runs.algorithm_list import algorithm_named
from losslab.core.runs.defaults import set_up
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes import edits
from losslab.core.scenes.scene import Scene, scene_of
from losslab.core.usercode.source import ORIGIN, ClassName, CodeError, Source
from losslab.core.usercode.user_code import load_one
from losslab.gui.state.model import Model
from losslab.gui.window.importer import Importer

Handed = dict[str, Any]


def open_shown(path: Path, model: Model, importer: Importer) -> None:
    handed = json.loads(path.read_bytes())
    path.unlink()

    def arrive(remarks: list[Message], scene: Scene) -> None:
        model.session.edit(lambda _: scene)
        if remarks:
            model.intents.notices.say(joined(*remarks))

    def use(data: Dataset, notices: list[Message]) -> None:
        remarks = list(notices)
        job = _scene(replace(data, name=tr("From a notebook")), handed["runs"], remarks)
        model.background.load_job(tr("the notebook’s models"), job, partial(arrive, remarks))

    if "table" in handed:
        importer.open_text(handed["table"], use, MAX_CLASSES)
    else:
        names = tuple(handed["axis_names"]), tuple(handed["class_names"])
        use(Dataset("", handed["points"], handed["labels"], *names), [])


def _scene(data: Dataset, handed: list[Handed], remarks: list[Message]) -> Iterator[Scene | None]:
    """Build the scene as a job, leaving out any model that fails and adding why to `remarks`."""
    usual, runs = set_up(data), []
    for run in handed:
        try:
            runs.append((run, (yield from _experiment(usual, run, remarks))))
        except CodeError as error:
            remarks.insert(0, error.message)
    asked = {run["settings"]["epochs"] for run, _ in runs if "epochs" in run.get("settings", {})}
    own = (each.algorithm.own_epochs or 0 for _, each in runs)
    epochs = max(asked or [usual.epochs, *own])
    if len(asked) > 1:
        remarks.append(Message("Runs share their epochs, so each has {count}.", count=epochs))
    experiments = []
    for run, experiment in runs:
        experiments.append(replace(experiment, epochs=epochs))
        if run.get("any_rate"):
            yield None
            experiments[-1] = _at_a_rate_that_works(experiments[-1], remarks)
    scene = edits.with_runs(scene_of((experiments or [usual])[0]), experiments or [usual])
    yield edits.with_view(scene, overlaid=len(experiments) > 1)


def _experiment(
    usual: Experiment, run: Handed, remarks: list[Message]
) -> Generator[None, None, Experiment]:
    changes = dict(run.get("settings", {}))
    if "algorithm" in run:  # the model's own run is on the points as they were given
        changes |= {"start": tuple(changes["start"]), "standardise": False}
    plain = replace(usual, **changes)
    for slot, built_in in (("cost", cost_named), ("algorithm", algorithm_named)):
        if slot in run and "text" in (part := run[slot]):
            modules = tuple(Source(text, origin) for origin, text in part["modules"].items())
            named = ClassName(Source(part["text"], ORIGIN, modules), part["name"])
            changes[slot], notices = yield from load_one(named, plain, run.get("call", {}))
            remarks += [each.message for each in notices]
        elif slot in run:
            changes[slot] = built_in(run[slot]["name"])
    return replace(usual, **changes)


def _at_a_rate_that_works(asked: Experiment, remarks: list[Message]) -> Experiment:
    trained = Trained.at_a_rate_that_works(asked)
    if (rate := trained.trace.experiment.rate) != asked.rate:
        remarks.append(
            Message(
                "{name}: rate {usual} diverges on these points, so {rate} was used.",
                name=asked.cost.title,
                usual=asked.rate,
                rate=rate,
            )
        )
    return replace(asked, rate=rate)
