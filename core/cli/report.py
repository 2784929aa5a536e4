"""The `train` command: run some costs on some data, and say how each ended."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from ..data.catalogue import DATA_SETS
from ..data.dataset import Dataset
from ..data.features import needs_scaling, remarks
from ..formula.cost import typed_cost
from ..i18n.language import InputError, Message, percent, tr
from ..runs.algorithm_list import ALGORITHMS, FULL_BATCH, Algorithm
from ..runs.cost_list import COSTS, FOUR_COSTS, SIGMOID_BUG
from ..runs.experiment import NUMBERS, SETTINGS, Experiment
from ..runs.settings import OWN_PREFIX, Number
from ..runs.sweep import counterpart, with_value
from ..verdicts.judging import about_class
from ..verdicts.verdict import KINDS
from .code_flags import call_as_json, own_rate, users_classes
from .data_source import held_out, load
from .outcome import Trained


def _algorithm(options: Namespace) -> Algorithm:
    """Return the one named, or else the first that takes all the settings that were given."""
    named = {*vars(options), *(options.sweep or ())[:1]}
    given = [each for name, each in SETTINGS.items() if each.particular and name in named]
    wanted = {each.argument for each in given}
    able = (each for each in (FULL_BATCH, *ALGORITHMS.values()) if wanted <= each.arguments)
    algorithm = ALGORITHMS.get(options.algorithm) or next(able, FULL_BATCH)
    for setting in given:
        if setting.argument not in algorithm.arguments:
            names = (
                each.name for each in ALGORITHMS.values() if setting.argument in each.arguments
            )
            raise InputError(
                Message(
                    "{flag} goes with --algorithm {names}.",
                    flag=setting.flag,
                    names="|".join(names),
                )
            )
    return algorithm


def _experiments(data: Dataset, options: Namespace, notices: list[Message]) -> list[Experiment]:
    given = {name: value for name, value in vars(options).items() if name in SETTINGS}
    if options.data in DATA_SETS:
        given.setdefault("standardise", DATA_SETS[options.data].standardise)
    if options.sweep and options.sweep[0] == "hidden":
        if "start" in given:
            raise InputError(Message("One start cannot fit several numbers of units."))
        given.setdefault("hidden", options.sweep[1][0])
    if "activation" in given and "hidden" not in given:
        raise InputError(Message("--activation goes with --hidden."))
    base = Experiment(data, **given)
    neuron = replace(base, hidden=None, start=()) if base.hidden else base
    own_costs, algorithms = users_classes(options, neuron, notices)
    if base.hidden and own_costs and algorithms:
        notices.append(Message("Only the file’s costs can train a hidden layer, so only they ran."))
        algorithms = []
    costs = [*(COSTS[name] for name in options.cost), *map(typed_cost, options.formula), *own_costs]
    # A model brings its own way of training, and leaves the file's costs to ours.
    only_models = not any(each.call.returns_weights for each in algorithms)
    if not algorithms or (only_models and (costs or options.algorithm)):
        algorithms.insert(0, _algorithm(options))
    experiments = []
    for algorithm in algorithms:
        trained = costs or [*filter(algorithm.can_train, (*FOUR_COSTS, SIGMOID_BUG))]
        epochs = algorithm.own_epochs or base.epochs
        for cost in [algorithm.own_measure] if algorithm.own_measure else trained:
            experiments.append(replace(base, algorithm=algorithm, cost=cost, epochs=epochs))
    return experiments


def report(options: Namespace) -> None:
    data, notices = load(options.data, options)
    if data.missing:
        raise InputError(data.missing)
    data, of_held = held_out(data, options)
    notices += of_held
    experiments = _experiments(data, options, notices)
    notices += remarks(data)
    for text in options.formula:
        if doubt := typed_cost(text).doubt:
            notices.append(Message("{name}: {cause}", name=text, cause=doubt))
    if "start" in options and experiments[0].draws_start:
        notices.append(Message("{name} has no start.", name=experiments[0].algorithm.title))
    if needs_scaling(data) and not (experiments[0].standardise or experiments[0].one_step):
        notices.append(Message("The features are unscaled; --standardise may help."))
    if "start" in options and options.start[0] and not experiments[0].bias:
        notices.append(Message("With --no-bias, the start’s first weight is taken as 0."))
    outcomes = []
    for experiment in experiments:
        for outcome in _trained(experiment, options, notices):
            outcomes.append(outcome)
            notices += _faults(outcome, options, notices)
            for cause in outcome.about_its_call():
                notices.append(Message("{name}: {cause}", name=outcome.name, cause=cause))
    for notice in notices:
        print(notice, file=sys.stderr)
    print(_as_json(data, outcomes) if options.json else _as_table(data, outcomes))


def _trained(experiment: Experiment, options: Namespace, notices: list[Message]) -> list[Trained]:
    """Return its run, or those of its sweep, which share whatever rate has to be found."""
    swept, asked = _sweep(experiment, options, notices) if options.sweep else (None, [experiment])
    rate_given = "rate" in options or swept is NUMBERS["rate"]
    outcomes = list(map(Trained.of if rate_given else Trained.at_a_rate_that_works, asked))
    slowest = min(outcome.trace.experiment.rate for outcome in outcomes)
    if not rate_given and slowest != experiment.rate:
        outcomes = [
            each
            if each.trace.experiment.rate == slowest
            else Trained.of(replace(run, rate=slowest))
            for run, each in zip(asked, outcomes, strict=True)
        ]
        notices.append(
            Message(
                "{name}: rate {usual} diverges on these points, so {rate} was used.",
                name=outcomes[0].name,
                usual=experiment.rate,
                rate=slowest,
            )
        )
    return [replace(outcome, swept=swept) for outcome in outcomes]


def _sweep(
    experiment: Experiment, options: Namespace, notices: list[Message]
) -> tuple[Number, list[Experiment]]:
    (name, values), algorithm = options.sweep, experiment.algorithm
    flag = SETTINGS[name].flag if name in SETTINGS else name
    if name in options or name in (OWN_PREFIX + given for given, _ in options.argument):
        raise InputError(Message("Give {flag} or sweep it, not both.", flag=flag))
    name = counterpart(experiment, name)
    if not (experiment.uses(name) or (name in SETTINGS and experiment.takes(name))):
        raise InputError(Message("{name} does not take {flag}.", name=algorithm.title, flag=flag))
    idle = Message("{flag} changes nothing in these runs, so they are all alike.", flag=flag)
    if not experiment.uses(name) and idle not in notices:
        notices.append(idle)
    setting = (NUMBERS | algorithm.own_numbers)[name]
    for value in values:
        setting.check(value)
    return setting, [with_value(experiment, name, value) for value in values]


def _faults(outcome: Trained, options: Namespace, said: list[Message]) -> list[Message]:
    """Return the cause of each faulty run, giving once a cause that all the classes share."""
    faults = [pair for pair in zip(outcome.runs, outcome.verdicts, strict=True) if pair[1].fault]
    for run, verdict in faults:
        if run.epochs == 0 and not options.code and not verdict.guesses(run.experiment):
            raise InputError(verdict.cause)
    causes = [about_class(run, each.cause) for run, each in faults if each.cause not in said]
    if len(causes) == len(outcome.runs) and len({str(each.cause) for _, each in faults}) == 1:
        causes = [faults[0][1].cause]
    return [Message("{name}: {cause}", name=outcome.name, cause=cause) for cause in causes]


def _as_json(data: Dataset, outcomes: list[Trained]) -> str:
    def run(outcome: Trained) -> dict[str, Any]:
        trace = outcome.trace
        weights = trace.class_weights if trace.classes else trace.weights
        return {
            "cost": outcome.cost_name,
            **({"swept": outcome.swept_value} if outcome.swept else {}),
            "weights": weights.tolist() if trace.has_weights else None,
            "accuracy": trace.accuracy,
            **({"test_accuracy": trace.held_accuracy} if data.held_out else {}),
            "epochs": trace.reached,
            "verdict": outcome.worst.kind,
            "algorithm": trace.experiment.algorithm.name,
            "rate": trace.experiment.rate
            if trace.experiment.uses("rate")
            else own_rate(trace.experiment),
            **({"call": call_as_json(call)} if (call := trace.experiment.algorithm.call) else {}),
            "updates": outcome.updates,
            "confusion": trace.confusion().counts.tolist(),
        }

    classes = [
        {"−1": "-1", "+1": "1"}.get(name, name) if data.built_in else name
        for name in data.class_names
    ]
    sizes = {"rows": len(data)} | ({"test_rows": data.held_count} if data.held_out else {})
    return json.dumps({**sizes, "classes": classes, "runs": list(map(run, outcomes))})


def _heading(data: Dataset, together: bool) -> str:
    points = tr("{count} points", count=len(data))
    if data.held_out:
        points = tr(
            "{count} training points and {held} held out", count=len(data), held=data.held_count
        )
    if together:
        return points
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


def _as_table(data: Dataset, outcomes: list[Trained]) -> str:
    """With more than two classes, each has a line, which gives its own verdict and weights."""
    several = len({outcome.trace.experiment.algorithm.name for outcome in outcomes}) > 1
    rows, notes = [], []
    for outcome in outcomes:
        trace = outcome.trace
        names = {tr("Algorithm"): trace.experiment.algorithm.name} if several else {}
        cells = names | {tr("Cost"): outcome.cost_name}
        if outcome.swept:
            cells[str(outcome.swept.title)] = outcome.swept.figure(outcome.swept_value)
        cells[tr("Epochs")] = str(trace.reached)
        if data.held_out:
            cells[tr("Training correct")] = percent(trace.accuracy)
            cells[tr("Held-out correct")] = percent(trace.held_accuracy)
        else:
            cells[tr("Correct")] = percent(trace.accuracy)
        for index, own in enumerate(trace.classes or (trace,)):
            if data.many_classes:
                cells[tr("Class")] = data.class_names[index]
            cells[tr("Verdict")] = str(KINDS[outcome.verdicts[index].kind]).lower()
            weights = "  ".join(map(_weight, own.weights))
            cells[tr("Weights, bias first")] = weights if own.has_weights else "—"
            rows.append(list(cells.values()))
            cells = dict.fromkeys(cells, "")
        name = ", ".join(dict.fromkeys([*names.values(), outcome.name]))
        notes += [tr("{name}: {cause}", name=name, cause=remark) for remark in outcome.remarks()]
    rows.insert(0, list(cells))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    together = any(outcome.trace.experiment.classes_together for outcome in outcomes)
    table = "\n".join([_heading(data, together), *lines])
    return "\n".join([table, "", *notes]) if notes else table


def _weight(w: float) -> str:
    return f"{w:9.4f}" if w == 0 or 1e-3 <= abs(w) < 1e6 else f"{w:9.3e}"
