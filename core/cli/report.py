"""The `train` command: run some costs on some data, and say how each ended."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ..costs import COSTS, FOUR_COSTS, SigmoidMismatch
from ..data.dataset import Dataset
from ..data.features import needs_scaling, remarks
from ..formula.cost import typed_cost
from ..i18n.language import InputError, Message, percent, tr
from ..runs.algorithm_list import ALGORITHMS, FULL_BATCH, Algorithm, all_options
from ..runs.experiment import Experiment
from ..runs.run import finish
from ..usercode.code_file import read_source
from ..usercode.user_classes import UserAlgorithm, UserClass, load_classes
from ..usercode.user_cost import UserCost
from ..verdicts.verdict import KINDS
from .data_source import held_out, load
from .outcome import Outcome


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
    iris = options.data in ("iris", "iris-all")
    base = Experiment(data).changed(
        shuffle=options.shuffle,
        bias=options.bias,
        standardise=iris if options.standardise is None else options.standardise,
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


def report(options: Namespace) -> None:
    data, notices = load(options.data, options)
    if data.missing:
        raise InputError(data.missing)
    data, of_held = held_out(data, options)
    notices += of_held
    experiments = _experiments(data, options, _users_classes(options, notices))
    notices += remarks(data)
    for text in options.formula:
        if doubt := typed_cost(text).doubt:
            notices.append(Message("{name}: {cause}", name=text, cause=doubt))
    if needs_scaling(data) and not (experiments[0].standardise or experiments[0].one_step):
        notices.append(Message("The features are unscaled; --standardise may help."))
    if not options.bias and options.start and options.start[0]:
        notices.append(Message("With --no-bias, the start’s first weight is taken as 0."))
    outcomes = [Outcome.of(experiment) for experiment in experiments]
    for outcome in outcomes:
        notices += _faults(outcome, options, notices)
    for notice in notices:
        print(notice, file=sys.stderr)
    print(_as_json(data, outcomes) if options.json else _as_table(data, outcomes))


def _faults(outcome: Outcome, options: Namespace, said: list[Message]) -> list[Message]:
    """A cause that all the classes share is given once."""
    faults = [pair for pair in zip(outcome.runs, outcome.diagnoses, strict=True) if pair[1].fault]
    for run, diagnosis in faults:
        if run.epochs == 0 and not options.code and not diagnosis.remedies(run.experiment):
            raise InputError(diagnosis.cause)
    causes = [outcome.about(run, each.cause) for run, each in faults if each.cause not in said]
    if len(causes) == len(outcome.runs) and len({str(each.cause) for _, each in faults}) == 1:
        causes = [faults[0][1].cause]
    return [Message("{name}: {cause}", name=outcome.name, cause=cause) for cause in causes]


def _as_json(data: Dataset, outcomes: list[Outcome]) -> str:
    def run(outcome: Outcome) -> dict[str, Any]:
        trace = outcome.trace
        return {
            "cost": outcome.name,
            "weights": (trace.class_weights if trace.classes else trace.weights).tolist(),
            "accuracy": trace.accuracy,
            **({"test_accuracy": trace.held_accuracy} if data.held_out else {}),
            "epochs": trace.reached,
            "verdict": outcome.verdict,
            "algorithm": trace.experiment.algorithm.name,
            "updates": outcome.updates,
            "confusion": trace.confusion().counts.tolist(),
        }

    classes = [
        {"−1": "-1", "+1": "1"}.get(name, name) if data.built_in else name
        for name in data.class_names
    ]
    sizes = {"rows": len(data)} | ({"test_rows": data.held_count} if data.held_out else {})
    return json.dumps({**sizes, "classes": classes, "runs": list(map(run, outcomes))})


def _heading(data: Dataset) -> str:
    points = tr("{count} points", count=len(data))
    if data.held_out:
        points = tr(
            "{count} training points and {held} held out", count=len(data), held=data.held_count
        )
    if data.many_classes:
        return tr("{points}; each class against the rest", points=points)
    if data.class_names == ("−1", "+1"):
        return points
    negative, positive = data.class_names
    return tr(
        "{points}; −1 is {negative} and +1 is {positive}",
        points=points,
        negative=negative,
        positive=positive,
    )


def _as_table(data: Dataset, outcomes: list[Outcome]) -> str:
    """With more than two classes, each has a line, which gives its own verdict and weights."""
    several = len({outcome.trace.experiment.algorithm.name for outcome in outcomes}) > 1
    correct = [tr("Training correct"), tr("Held-out correct")] if data.held_out else [tr("Correct")]
    head = [*[tr("Algorithm")] * several, tr("Cost"), tr("Epochs"), *correct]
    rows = [[*head, *[tr("Class")] * data.many_classes, tr("Verdict"), tr("Weights, bias first")]]
    notes = []
    for outcome in outcomes:
        trace = outcome.trace
        names = [*[trace.experiment.algorithm.name] * several, outcome.name]
        cells = [*names, str(trace.reached), percent(trace.accuracy)]
        cells += [percent(trace.held_accuracy)] if data.held_out else []
        for index, own in enumerate(trace.classes or (trace,)):
            weights = "  ".join(
                f"{w:9.4f}" if w == 0 or 1e-3 <= abs(w) < 1e6 else f"{w:9.3e}" for w in own.weights
            )
            verdict = str(KINDS[outcome.diagnoses[index].kind]).lower()
            rows.append([*cells, *[data.class_names[index]] * data.many_classes, verdict, weights])
            cells = [""] * len(cells)
        notes += [tr("{name}: {cause}", name=", ".join(names), cause=r) for r in outcome.remarks()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([_heading(data), *lines, *[""] * bool(notes), *notes])
