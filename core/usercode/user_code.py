"""Running a source at the user's request, to get the classes that it gives."""

import ast
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..data.catalogue import built_in
from ..i18n.language import Message
from ..runs.experiment import Experiment
from ..runs.run import result_of
from . import remote
from .call import ModelCall
from .definitions import pack_of
from .inspection import defaults_of, inspect_source
from .probing import profile_of
from .source import ClassName, CodeError, Source
from .statements import statements_for
from .user_algorithm import UserAlgorithm, training_of
from .user_cost import UserCost

UserClass = UserCost | UserAlgorithm


class UserCode(NamedTuple):
    """A source that has been run, with the classes that it gave."""

    source: Source
    classes: list[UserClass]  # the last to be defined comes last
    refused: dict[ClassName, CodeError]  # the classes that cannot train
    notices: dict[ClassName, list[CodeError]]  # about those that can
    printed: str  # the first line, if any

    @property
    def costs(self) -> list[UserCost]:
        return [each for each in self.classes if isinstance(each, UserCost)]

    @property
    def algorithms(self) -> list[UserAlgorithm]:
        return [each for each in self.classes if isinstance(each, UserAlgorithm)]

    @property
    def errors(self) -> list[CodeError]:
        return list(self.refused.values())


def load(
    source: Source,
    experiment: Experiment,
    choices: Mapping[str, str] | None = None,
    values: Mapping[str, float] | None = None,
) -> Iterator[UserCode | None]:
    """Run a source and try its classes on the experiment's points, as a job.

    `choices` and `values` are the parts of a call that the user has fixed. The job fails if no
    class can train.
    """
    source.tree()  # a slip of syntax needs no process to find
    if experiment.hidden:  # classes are tried on one neuron, whose scores are X @ w
        experiment = replace(experiment, hidden=None, start=())
    if experiment.data.missing:
        experiment = replace(experiment, data=built_in("twelve"), extras=(), start=())
    together = experiment.data.many_classes
    points = training_of(experiment, ClassName(source, ""), ModelCall(), together)
    name = source.origin or str(Message("The code"))
    found = yield from remote.call(
        name, inspect_source, source, points, choices or {}, values or {}
    )
    classes: list[UserClass] = []
    for named, each in found.classes.items():
        if isinstance(each, ModelCall):
            classes.append(UserAlgorithm(named, each))
            yield from _learn_defaults(classes[-1])
        else:
            remote.profiles[named] = each
            classes.append(UserCost(named))
    remote.packs |= found.packs
    remote.allowed.add(source)
    if not classes:
        raise next(iter(found.refused.values()), None) or _nothing_to_train(source)
    if all(getattr(each, "is_library", False) for each in classes):
        found.notices[classes[-1].named] += _functions_not_run(classes[-1].named)
    yield UserCode(source, classes, found.refused, found.notices, found.printed)


def _nothing_to_train(source: Source) -> CodeError:
    names = [node.name for node in ast.walk(source.tree()) if isinstance(node, ast.ClassDef)]
    if not names:
        return CodeError(
            Message(
                "LossLab runs classes and scikit-learn’s classifiers, not functions or scripts: "
                "see “Wrap a function” in the manual, docs/classes.md."
            )
        )
    text = Message(
        "LossLab cannot train {names}. It needs a class at the top level with fit(X, y) and "
        "predict(X), with get_w(X, y), or with get_gradient(X, y, y_pred).",
        names=names,
    )
    return CodeError(text)


def _functions_not_run(named: ClassName) -> list[CodeError]:
    """Say so, or a library's model could pass for the student's own function beside it."""
    functions = [
        node.name for node in named.source.tree().body if isinstance(node, ast.FunctionDef)
    ]
    used = {name for each in statements_for(named) for name in each.binds}
    if not (idle := [name for name in functions if name not in used]):
        return []
    text = Message(
        "{name} is scikit-learn’s. The file’s own functions were not run: {names}.",
        name=named.name,
        names=idle[:5],
    )
    return [CodeError(text)]


def _learn_defaults(part: UserClass) -> Iterator[None]:
    if isinstance(part, UserAlgorithm) and part.is_library and part.named not in remote.defaults:
        remote.defaults[part.named] = yield from remote.call(part.name, defaults_of, part.named)


def edited(text: str, experiment: Experiment) -> Source:
    """Return typed code with the modules of the classes on screen, of which it may be an edit."""
    run = (part.named for part in experiment.user_parts if has_run(part.named.source))
    modules = (module for named in run for module in remote.carried(named).source.modules)
    return Source(text, modules=tuple(dict.fromkeys(modules)))


def load_one(
    named: ClassName, experiment: Experiment, choices: Mapping[str, str]
) -> Generator[None, None, tuple[UserClass, list[CodeError]]]:
    """Load its source, and return that class with the notices about it."""
    code = yield from result_of(load(named.source, experiment, choices))
    for each in code.classes:
        if each.named == named:
            return each, code.notices[named]
    raise code.refused.get(named) or _nothing_to_train(named.source)


def allow(experiments: Iterable[Experiment]) -> Generator[None, None, list[CodeError]]:
    """Let the classes of these experiments run, and return the errors of any that stopped it."""
    errors, sources = [], set()
    for experiment in experiments:
        sources |= {part.named.source for part in experiment.user_parts}
        for part in experiment.user_parts:
            with suppress(CodeError):  # its training will say what is wrong
                yield from _learn_defaults(part)
                if part.named.source.origin and part.named not in remote.packs:
                    asking = remote.call(part.name, pack_of, part.named, experiment.seed)
                    remote.packs[part.named] = yield from asking
        if (named := experiment.cost.named) and named not in remote.profiles:
            try:
                d = experiment.column_count
                remote.profiles[named] = yield from remote.call(named.name, profile_of, named, d)
            except CodeError as error:
                errors.append(error)
    remote.allowed.update(sources)
    return errors


def has_run(source: Source) -> bool:
    return source in remote.allowed
