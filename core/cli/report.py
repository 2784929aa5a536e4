"""The `train` command: run some costs on some data, and say how each ended."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ..costs import COSTS, FOUR_COSTS, SigmoidMismatch
from ..experiments.algorithms import ALGORITHMS, FULL_BATCH, Algorithm, all_options
from ..experiments.data import Dataset
from ..experiments.diagnosis import diagnose
from ..experiments.experiment import Experiment
from ..experiments.features import needs_scaling, remarks
from ..experiments.run import Cursor, finish, train
from ..experiments.verdict import KINDS
from ..formula.cost import typed_cost
from ..i18n.language import InputError, Message, percent, tr
from ..scenes.frame import Trace
from .data_source import load


def _algorithm(options: Namespace) -> Algorithm:
    """The one named, or else the first that takes all the settings that were given."""
    given = [name for name in ("batch_size", *all_options()) if getattr(options, name) is not None]
    able = (each for each in (FULL_BATCH, *ALGORITHMS.values()) if all(map(each.takes, given)))
    algorithm = ALGORITHMS.get(options.algorithm) or next(able, FULL_BATCH)
    for name in given:
        if not algorithm.takes(name):
            raise InputError(
                Message(
                    "{flag} goes with --algorithm {names}.",
                    flag="--" + name.replace("_", "-"),
                    names="|".join(each.name for each in ALGORITHMS.values() if each.takes(name)),
                )
            )
    return algorithm


def _experiments(data: Dataset, options: Namespace) -> list[Experiment]:
    names = ("rate", "epochs", "batch_size", "l2", "start", "seed", *all_options())
    given = {name: getattr(options, name) for name in names}
    base = Experiment(data, _algorithm(options)).changed(
        shuffle=options.shuffle,
        standardise=options.data == "iris" if options.standardise is None else options.standardise,
        **{name: value for name, value in given.items() if value is not None},
    )
    costs = [*(COSTS[name] for name in options.cost), *map(typed_cost, options.formula)]
    usual = filter(base.algorithm.can_train, (*FOUR_COSTS, SigmoidMismatch()))
    return [replace(base, cost=cost) for cost in costs or usual]


def _final(experiment: Experiment) -> Trace:
    run = finish(train(experiment))
    return Trace(run, Cursor(run.epochs), experiment.denoise(run.weights[-1]))


def report(options: Namespace) -> None:
    data, notices = load(options.data, options)
    if data.missing:
        raise InputError(data.missing)
    experiments = _experiments(data, options)
    notices += remarks(data)
    for text in options.formula:
        if doubt := typed_cost(text).doubt:
            notices.append(Message("{name}: {cause}", name=text, cause=doubt))
    if needs_scaling(data) and not (experiments[0].standardise or experiments[0].one_step):
        notices.append(Message("The features are unscaled; --standardise may help."))
    runs = []
    for trace in map(_final, experiments):
        experiment, diagnosis = trace.experiment, diagnose(trace.run)
        name = experiment.cost.formula or experiment.cost.name
        if diagnosis.fault and trace.run.epochs == 0 and not diagnosis.remedies(experiment):
            raise InputError(diagnosis.cause)
        if diagnosis.fault:
            notices.append(Message("{name}: {cause}", name=name, cause=diagnosis.cause))
        runs.append(
            {
                "cost": name,
                "weights": trace.weights.tolist(),
                "accuracy": trace.accuracy,
                "epochs": trace.run.epochs,
                "verdict": diagnosis.kind,
                "algorithm": experiment.algorithm.name,
            }
        )
    for notice in notices:
        print(notice, file=sys.stderr)
    print(_as_json(data, runs) if options.json else _as_table(data, runs))


def _as_json(data: Dataset, runs: list[dict[str, Any]]) -> str:
    classes = [
        {"−1": "-1", "+1": "1"}.get(name, name) if data.built_in else name
        for name in data.class_names
    ]
    return json.dumps({"rows": len(data), "classes": classes, "runs": runs})


def _as_table(data: Dataset, runs: list[dict[str, Any]]) -> str:
    rows = [[tr("Cost"), tr("Epochs"), tr("Correct"), tr("Verdict"), tr("Weights, bias first")]]
    for run in runs:
        weights = "  ".join(
            f"{w:9.4f}" if w == 0 or 1e-3 <= abs(w) < 1e6 else f"{w:9.3e}" for w in run["weights"]
        )
        verdict = str(KINDS[run["verdict"]]).lower()
        rows.append([run["cost"], str(run["epochs"]), percent(run["accuracy"]), verdict, weights])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    negative, positive = data.class_names
    heading = tr(
        "{count} points; −1 is {negative} and +1 is {positive}",
        count=len(data),
        negative=negative,
        positive=positive,
    )
    if data.class_names == ("−1", "+1"):
        heading = tr("{count} points", count=len(data))
    return "\n".join([heading, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)])
