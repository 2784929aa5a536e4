"""The flags of `train` that load a user's classes and say how to call them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from ..i18n.language import InputError, Message, tr
from ..runs.algorithm_list import Algorithm
from ..runs.cost_list import Cost
from ..runs.experiment import SETTINGS, Experiment
from ..runs.run import finish
from ..usercode import user_code
from ..usercode.call import CHOICES, ModelCall, Role
from ..usercode.code_file import read_source

_REACH_A_ROLE: tuple[Role, ...] = ("rate", "epochs")  # these settings are named as their roles are


def add_call_options(parser: ArgumentParser, number: Callable[[str], float]) -> None:
    def argument(text: str) -> tuple[str, float]:
        name, _, value = text.partition("=")
        return name.strip(), number(value)

    for name, choice in CHOICES.items():
        text = tr("how your class is called: {what}", what=choice.title)
        parser.add_argument(f"--call-{name}", choices=choice.options, help=text)
    parser.add_argument(
        "--argument",
        action="append",
        default=[],
        type=argument,
        metavar="NAME=VALUE",
        help=tr("one of your class’s own numeric arguments; may be repeated"),
    )


def users_classes(
    options: Namespace, base: Experiment, notices: list[Message]
) -> tuple[list[Cost], list[Algorithm]]:
    asked = {name: getattr(options, f"call_{name}") for name in CHOICES}
    choices, values = {name: each for name, each in asked.items() if each}, dict(options.argument)
    if options.code is None:
        if choices or values:
            raise InputError(Message("The flags for calling a class go with --code."))
        return [], []
    code = user_code.load(read_source(options.code), base, choices, values)
    loaded = finish(code)
    said = (notice for each in loaded.notices.values() for notice in each)
    notices += [error.message for error in (*loaded.errors, *said)]
    taken = {argument.name for each in loaded.algorithms for argument in each.call.arguments}
    for name in values.keys() - taken:
        raise InputError(Message("No class here has a numeric argument called {name}.", name=name))
    algorithms = [each.called(_with_flags(each, options, notices)) for each in loaded.algorithms]
    for each in algorithms:
        if not each.call.goes_without_saying:
            line = each.call.line(base.data.many_classes, base.standardise)
            notices.append(Message("{name}: {cause}", name=each.title, cause=line))
    return [*loaded.costs], [*algorithms]


def _with_flags(algorithm: Algorithm, options: Namespace, notices: list[Message]) -> ModelCall:
    call: ModelCall = algorithm.call
    for role in _REACH_A_ROLE:
        if role in options and SETTINGS[role].argument not in call.handed_on:
            if own := call.having(role):
                call = call.giving({own.name: getattr(options, role)})
            else:
                flag = SETTINGS[role].flag
                notices.append(
                    Message("{name} does not take {flag}.", name=algorithm.title, flag=flag)
                )
    return call


def own_rate(experiment: Experiment) -> float | None:
    call = experiment.algorithm.call
    argument = call and call.having("rate")
    return argument.value if argument else None


def call_as_json(call: ModelCall) -> dict[str, Any]:
    arguments = {each.name: each.value for each in call.arguments if not each.is_counted}
    choices = {name: getattr(call, name) for name in CHOICES}
    return {"method": call.method, **choices, "arguments": arguments}
