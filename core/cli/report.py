"""The `train` command: run some costs on some data, and say how each ended."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ..costs import FOUR_COSTS, SigmoidMismatch, WidrowHoff
from ..experiments.data import Dataset
from ..experiments.experiment import FORMULA, Experiment
from ..experiments.features import needs_scaling, remarks
from ..experiments.run import Cursor, finish, train
from ..experiments.verdict import KINDS, verdict_of
from ..i18n.language import InputError, Message, percent, tr
from ..scenes.frame import Trace
from .data_source import load


def _experiments(data: Dataset, options: Namespace) -> list[Experiment]:
    algorithm = options.algorithm or ("batch" if options.batch_size is None else "minibatch")
    if options.batch_size is not None and algorithm != "minibatch":
        raise InputError(Message("--batch-size goes with --algorithm minibatch."))
    given = {
        name: getattr(options, name)
        for name in ("rate", "epochs", "batch_size", "l2", "start", "seed")
    }
    base = Experiment(
        data,
        algorithm,
        shuffle=options.shuffle,
        standardise=options.data == "iris" if options.standardise is None else options.standardise,
        **{name: value for name, value in given.items() if value is not None},
    )
    costs = options.cost
    if not (costs or options.formula):
        costs = [WidrowHoff.name] if base.one_step else [*FOUR_COSTS, SigmoidMismatch.name]
    return [replace(base, cost=cost) for cost in costs] + [
        replace(base, cost=FORMULA, formula=text) for text in options.formula
    ]


def _final(experiment: Experiment) -> Trace:
    run = finish(train(experiment))
    return Trace(
        run, Cursor(run.epochs), experiment.denoise(run.weights[-1]), verdict=verdict_of(run)
    )


def report(options: Namespace) -> None:
    data, notices = load(options.data, options)
    if data.missing:
        raise InputError(data.missing)
    experiments = _experiments(data, options)
    notices += remarks(data)
    if needs_scaling(data) and not (experiments[0].standardise or experiments[0].one_step):
        notices.append(Message("The features are unscaled; --standardise may help."))
    runs = []
    for trace in map(_final, experiments):
        experiment, verdict = trace.experiment, trace.verdict
        assert verdict is not None
        name = experiment.formula if experiment.cost == FORMULA else experiment.cost
        if verdict.fault and not verdict.fixes and trace.run.epochs == 0:
            raise InputError(verdict.cause)
        if verdict.fault:
            notices.append(Message("{name}: {cause}", name=name, cause=verdict.cause))
        runs.append(
            {
                "cost": name,
                "weights": trace.weights.tolist(),
                "accuracy": trace.accuracy,
                "epochs": trace.run.epochs,
                "verdict": verdict.kind,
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
