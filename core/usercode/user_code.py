"""UserCode is a source that has been run at the user's request, with the classes that it gave."""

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
from .inspection import inspect_source
from .probing import profile_of
from .recording import training_of
from .source import ClassName, CodeError, Source
from .user_algorithm import UserAlgorithm
from .user_cost import UserCost
from .wrapping import nothing_to_train

UserClass = UserCost | UserAlgorithm


class UserCode(NamedTuple):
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
    """This job runs a source, and tries its classes on the experiment's points.

    `choices` and `values` are the parts of a call that the user has fixed. The job fails if no
    class can train.
    """
    source.tree()  # a slip of syntax needs no process to find
    if experiment.data.missing:
        experiment = replace(experiment, data=built_in("twelve"))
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
        else:
            remote.profiles[named] = each
            classes.append(UserCost(named))
    remote.packs |= found.packs
    remote.allowed.add(source)
    if not classes:
        raise next(iter(found.refused.values()), None) or nothing_to_train(source)
    yield UserCode(source, classes, found.refused, found.notices, found.printed)


def edited(text: str, experiment: Experiment) -> Source:
    """Return typed code with the modules of the classes on screen, of which it may be an edit."""
    run = (part.named for part in experiment.user_parts if has_run(part.named.source))
    modules = (module for named in run for module in remote.carried(named).source.modules)
    return Source(text, modules=tuple(dict.fromkeys(modules)))


def load_one(
    named: ClassName, experiment: Experiment
) -> Generator[None, None, tuple[UserClass, list[CodeError]]]:
    """Load its source, and return that class with the notices about it."""
    code = yield from result_of(load(named.source, experiment))
    for each in code.classes:
        if each.named == named:
            return each, code.notices[named]
    raise code.refused.get(named) or nothing_to_train(named.source)


def allow(experiments: Iterable[Experiment]) -> Generator[None, None, list[CodeError]]:
    """Let the classes of these experiments run, and return the errors of any that stopped it."""
    errors, sources = [], set()
    for experiment in experiments:
        sources |= {part.named.source for part in experiment.user_parts}
        for named in (part.named for part in experiment.user_parts):
            if named.source.origin and named not in remote.packs:
                with suppress(CodeError):  # its training will say what is wrong
                    asking = remote.call(named.name, pack_of, named, experiment.seed)
                    remote.packs[named] = yield from asking
        if (named := experiment.cost.named) and named not in remote.profiles:
            try:
                d = len(experiment.start)
                remote.profiles[named] = yield from remote.call(named.name, profile_of, named, d)
            except CodeError as error:
                errors.append(error)
    remote.allowed.update(sources)
    return errors


def has_run(source: Source) -> bool:
    return source in remote.allowed
