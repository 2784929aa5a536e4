"""The `train` command: run some costs on some data, and say how each ended."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ..classes.user_cost import UserCost
from ..costs import COSTS, FOUR_COSTS, SigmoidMismatch
from ..experiments.algorithms import ALGORITHMS, FULL_BATCH, Algorithm, all_options
from ..experiments.data import Dataset
from ..experiments.diagnosis import diagnose
from ..experiments.experiment import Experiment
from ..experiments.features import needs_scaling, remarks
from ..experiments.run import Cursor, finish, train
from ..experiments.user_classes import UserAlgorithm, UserClass, load_classes
from ..experiments.verdict import KINDS
from ..files.code_file import read_source
from ..formula.cost import typed_cost
from ..i18n.language import InputError, Message, percent, tr
from ..scenes.trace import Trace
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


def _users_classes(options: Namespace, notices: list[Message]) -> list[UserClass]:
    if options.code is None:
        return []
    loaded = finish(load_classes(read_source(options.code), 3))
    doubts = (doubt for each in loaded.report.doubts.values() for doubt in each)
    notices += [error.message for error in (*loaded.report.errors, *doubts)]
    return loaded.classes


def _experiments(data: Dataset, options: Namespace, own: list[UserClass]) -> list[Experiment]:
    names = ("rate", "epochs", "batch_size", "l2", "start", "seed", *all_options())
    given = {name: getattr(options, name) for name in names}
    base = Experiment(data).changed(
        shuffle=options.shuffle,
        standardise=options.data == "iris" if options.standardise is None else options.standardise,
        **{name: value for name, value in given.items() if value is not None},
    )
    costs = [*(COSTS[name] for name in options.cost), *map(typed_cost, options.formula)]
    costs += [each for each in own if isinstance(each, UserCost)]
    algorithms: list[Algorithm] = [each for each in own if isinstance(each, UserAlgorithm)]
    experiments = []
    for algorithm in algorithms or [_algorithm(options)]:
        trained = costs or [*filter(algorithm.can_train, (*FOUR_COSTS, SigmoidMismatch()))]
        l2 = base.l2 * algorithm.takes("l2")
        # A class that takes no cost would give the same run for each.
        for cost in trained[:1] if algorithms and not algorithm.takes("cost") else trained:
            experiments.append(replace(base, algorithm=algorithm, cost=cost, l2=l2))
    return experiments


def _final(experiment: Experiment) -> Trace:
    run = finish(train(experiment))
    return Trace(run, Cursor(run.epochs), experiment.denoise(run.weights[-1]))


def report(options: Namespace) -> None:
    data, notices = load(options.data, options)
    if data.missing:
        raise InputError(data.missing)
    experiments = _experiments(data, options, _users_classes(options, notices))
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
        if (
            diagnosis.fault
            and trace.run.epochs == 0
            and not options.code
            and not diagnosis.remedies(experiment)
        ):
            raise InputError(diagnosis.cause)
        if diagnosis.fault and diagnosis.cause not in notices:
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
    if len({run["algorithm"] for run in runs}) > 1:
        names = [tr("Algorithm"), *(run["algorithm"] for run in runs)]
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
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
