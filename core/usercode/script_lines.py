"""Writing users' code into an exported script, to run there as it runs in the child process."""

import ast
from collections.abc import Iterable, Iterator

from ..i18n.language import tr
from ..runs.cost_list import Cost
from ..runs.experiment import Experiment
from ..runs.run import returned_by
from . import course
from .call import ModelCall
from .lines import Reading
from .predictors import Predictor
from .remote import carried
from .source import ClassName, Source
from .statements import (
    Statement,
    imported_by,
    mentioned_in,
    modules_for,
    statements_for,
)
from .user_algorithm import UserAlgorithm, training_of

_ABSTRACT = {"abstractmethod", "abstractstaticmethod", "abstractclassmethod"}
# Code that binds one of these must be kept apart from the script around it.
_NAMES_IN_SCRIPTS = {
    *("X", "y", "x1", "x2", "data", "labels", "k", "inputs", "targets", "target", "Cost", "Model"),
    *("w", "W", "s", "v", "b", "c", "n", "cX", "pull", "gradient", "order", "first", "alike"),
    *("rate", "eta", "epoch", "epochs", "beta", "l2", "not_bias", "positives", "random"),
    *("model", "result", "rows", "test_X", "test_y", "test_labels", "held_out", "t1", "t2"),
}


def _is_future(statement: Statement) -> bool:
    return isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"


def future_imports(experiment: Experiment) -> list[str]:
    """Return the line that must come first, if the user's annotations may need it."""
    statements = (s for part in experiment.user_parts for s in statements_for(part.named))
    nodes = (node for each in statements for node in ast.walk(each.node))
    annotated = any(getattr(n, "annotation", None) or getattr(n, "returns", None) for n in nodes)
    return ["from __future__ import annotations", ""] if annotated else []


def _written(statements: list[Statement]) -> Iterator[str]:
    has_abstract = _ABSTRACT & mentioned_in(statements)
    for each in statements:
        if not _is_future(each):
            yield from ast.unparse(each.node).split("\n")
        if has_abstract and isinstance(each.node, ast.ClassDef):
            yield f"{each.node.name}.__abstractmethods__ = ()  # " + tr("only one method is needed")


def _run_among(names: str, code: Iterable[str]) -> list[str]:
    """Write code as text that runs with global names of its own."""
    quoted = (f"    {line!r}," for line in ("from __future__ import annotations", *code))
    return ['exec("\\n".join([', *quoted, f"]), {names})"]


def _modules(named: ClassName) -> list[str]:
    """Write the modules that stood beside the source, each after those that it imports."""
    needed = {module.module_name: (module, run) for module, run in modules_for(named).items()}
    if not needed:
        return []
    lines = ["# " + tr("These modules stood beside the class."), "import sys, types"]
    for name in imported_by(ast.parse(f"import {each}") for each in needed):
        above, _, last = name.rpartition(".")
        lines.append(f"sys.modules[{name!r}] = types.ModuleType({name!r})")
        if above:
            lines.append(f"setattr(sys.modules[{above!r}], {last!r}, sys.modules[{name!r}])")

    def write(name: str) -> None:
        if name in needed:
            module, statements = needed.pop(name)
            for other in imported_by((each.node for each in statements), module.package):
                write(other)
            lines.append(f"sys.modules[{name!r}].__package__ = {module.package!r}")
            lines.extend(_run_among(f"vars(sys.modules[{name!r}])", _written(statements)))

    for name in list(needed):
        write(name)
    return lines


def _definition(named: ClassName, seed: int, variable: str) -> list[str]:
    """Write the class with all that it needs, and then give it a name of ours."""
    named = carried(named)
    statements = statements_for(named)
    assumed = course.definitions_of(course.assumed_names(named)).split("\n")
    body = list(filter(None, [*assumed, *_written(statements)]))
    lines = ["import random", f"random.seed({seed})", f"np.random.seed({seed})", *_modules(named)]
    defining = (each for each in statements if not isinstance(each.node, ast.Import))
    own = {name for each in defining for name in each.binds} - {named.name}
    if own & _NAMES_IN_SCRIPTS:
        return [
            *lines,
            "names = {}",
            *_run_among("names", body),
            f"{variable} = names[{named.name!r}]",
        ]
    return [*lines, *body, f"{variable} = {named.name}"]


def cost_lines(cost: Cost, seed: int) -> list[str]:
    """Return lines that leave the cost's class in `Cost`."""
    if cost.named:
        return _definition(cost.named, seed, "Cost")
    return _definition(ClassName(Source(course.cost_listing(cost)), cost.class_name), seed, "Cost")


def _made(algorithm: UserAlgorithm, arguments: dict[str, str]) -> list[str]:
    given = [f"{name}={text}" for name, text in arguments.items()]
    if algorithm.call.data_first:
        given[:0] = ["inputs", "targets"]
    if not algorithm.is_library:
        return [f"model = Model({', '.join(given)})"]
    return [
        "model = Model",
        f"(model[-1] if hasattr(model, 'named_steps') else model).set_params({', '.join(given)})",
    ]


def _weights(call: ModelCall, reading: Reading, together: bool) -> list[str]:
    """Write how the trained model's lines become `w`, or `W` for several classes."""
    lines = reading.code()
    if call.ones != "none":
        weights = "np.roll(weights, 1, axis=1)" if call.ones == "last" else "weights"
        lines[-1:] = [f"lines = {weights}", "lines[:, 0] += bias"]
    if together:
        return [*lines, "W = lines.tolist()"]
    difference = "(lines[1] - lines[0]) / 2" if call.returns_weights else "lines[1] - lines[0]"
    return [*lines, f"w = {difference}" if len(reading.weights) > 1 else "w = lines[0]"]


def _predictions(call: ModelCall, predictor: Predictor) -> list[str]:
    """Write how a model with no line is asked, leaving its answers where the weights would be."""
    rows = "np.insert(rows, 0, 1, axis=1)" if predictor.padded else "rows"
    said = f"model.{predictor.method}({call.form_code(rows)})"
    if predictor.one_by_one:
        row = "row.tolist()" if call.form == "lists" else "row"
        said = f"[model.{predictor.method}({row}) for row in {rows}]"
    return [f"rows = {call.columns_code}", f"w = np.squeeze({said})", "W = w.tolist()"]


def algorithm_lines(experiment: Experiment) -> list[str]:
    """Return lines that train on `X` and `y`, or on `labels` where it takes all the classes."""
    algorithm, together = experiment.algorithm, experiment.classes_together
    assert isinstance(algorithm, UserAlgorithm)
    named, call = algorithm.named, algorithm.saved_call
    training, d = training_of(experiment, named, call, together), experiment.weight_count
    written = {
        "cost_function": "Cost()",
        "initial_weights": f"np.array({list(map(float, experiment.start))})",
    }
    arguments = {
        name: written.get(name) or repr(training.settings[name])
        for name in call.handed_on
        if name in training.settings
    }
    arguments |= {name: repr(v) for name, v in call.values(False, d, training.count).items()}
    given = [] if call.data_first else ["inputs", "targets"]
    given += [f"{name}={value!r}" for name, value in call.values(True, d, training.count).items()]
    lines = [
        "k = labels.astype(int)" if together else "k = (y > 0).astype(int)",
        f"inputs = {call.form_code(call.columns_code)}",
        f"targets = {call.labels_code(training.count)}",
        *(cost_lines(experiment.cost, experiment.seed) if experiment.algorithm.takes_cost else []),
        *_definition(named, experiment.seed, "Model"),
        "",
        *_made(algorithm, arguments),
        f"result = model.{call.method}({', '.join(given)})",
    ]
    if call.returns_weights and not call.one_hot and call.ones == "first":
        lines.append("w = np.ravel(result)")
    else:
        steps = returned_by(algorithm.recorded(experiment))
        if steps.plan is None:
            raise steps.error or ValueError("A training has a plan or an error.")
        reading, predictor, *_ = steps.plan
        if reading is None:
            assert predictor is not None
            return lines + _predictions(call, predictor)
        lines += _weights(call, reading, together)
    if not experiment.bias and not together:
        lines.append("w[0] = 0  # " + tr("no bias"))
    return lines
