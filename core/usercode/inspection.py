"""Finding a source's costs, algorithms and models, and trying each, in the child process."""

import ast
import io
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from ..costs import WidrowHoff
from ..i18n.language import Message
from ..support import review
from . import library_models, search, signatures
from .call import Argument, ModelCall
from .definitions import Pack, Program, define, pack_of
from .host import guarded
from .probing import Profile, profile_of
from .source import ClassName, CodeError, Source
from .statements import Statement, mentioned_in, skipped_for, statements_for, statements_of
from .surveying import UserTraining


@dataclass
class Inspected:
    """A source's classes, in the order of their definitions."""

    classes: dict[ClassName, Profile | ModelCall] = field(default_factory=dict)
    refused: dict[ClassName, CodeError] = field(default_factory=dict)  # those that cannot train
    notices: dict[ClassName, list[CodeError]] = field(default_factory=dict)  # of those that can
    packs: dict[ClassName, Pack] = field(default_factory=dict)
    printed: str = ""  # the first line, if any


class _FirstWords(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < 200 else len(text)


def _may_train(statement: Statement) -> bool:
    """Say whether it is a class with a base, or with a method that could be given points."""
    node = statement.node
    if not isinstance(node, ast.ClassDef):
        return False
    return bool(node.bases) or any(not isinstance(each, ast.Expr | ast.Pass) for each in node.body)


def _definitions(source: Source) -> Iterator[tuple[str, Statement]]:
    statements = statements_of(source)
    variables = library_models.variables_in(statements)
    beside = {module.module_name: module for module in source.modules}
    for statement in statements:
        node = statement.node
        if _may_train(statement) or statement in variables:
            yield min(statement.binds), statement
        elif isinstance(node, ast.ImportFrom) and node.module in beside:
            classes = {
                each.name
                for each in beside[node.module].tree().body
                if isinstance(each, ast.ClassDef)
            }
            yield from ((e.asname or e.name, statement) for e in node.names if e.name in classes)


def candidates_in(source: Source) -> dict[ClassName, Statement]:
    """Return what might train. A notebook's class comes once for each cell that defines it."""
    last = {(name, statement.cell): statement for name, statement in _definitions(source)}
    found = {}
    for (name, cell), statement in sorted(last.items(), key=lambda item: item[1].node.lineno):
        cells = sorted(other for same, other in last if same == name)
        until = next((other for other in cells if other > cell), 0)
        found[ClassName(source, name, cell if len(cells) > 1 else 0, until)] = statement
    return found


def inspect_source(
    source: Source, points: UserTraining, choices: Mapping[str, str], values: Mapping[str, float]
) -> Inspected:
    """Try each class on the points of that training. The user may have fixed parts of the calls."""
    found, bases = Inspected(), set[str]()
    cost: Any = WidrowHoff()  # for the algorithms, until the source has one of its own
    with redirect_stdout(_FirstWords()) as printed:
        for named, statement in candidates_in(source).items():
            training = replace(
                points, named=named, settings=points.settings | {"cost_function": cost}
            )
            kind = None
            try:
                program = Program(named, points.seed)
                kind = program.names[named.name]
                bases.update(base.__name__ for base in getattr(kind, "__mro__", ())[1:])
                if signatures.is_cost(kind):
                    profile = found.classes[named] = _cost(kind, training)
                    found.notices[named], cost = list(profile.notices), named
                elif calls := [c.choosing(**choices).giving(values) for c in _calls(kind, named)]:
                    found.classes[named], found.notices[named] = search.call_for(
                        kind, calls, training
                    )
                if named in found.classes and source.origin:
                    found.notices[named] += _skipped(named, program.names)
                    found.packs[named] = pack_of(named, points.seed)
            except CodeError as error:
                found.classes.pop(named, None)
                if kind is not None or signatures.looks_trainable(statement.node):
                    found.refused[named] = error
    # A base that only lists the methods is not meant to train.
    found.refused = {n: error for n, error in found.refused.items() if n.name not in bases}
    _review(found)
    found.printed = printed.getvalue().strip().partition("\n")[0][:80]
    return found


def _about(named: ClassName, text: Message) -> CodeError:
    return CodeError(Message("{name}: {cause}", name=named.name, cause=text))


def _calls(kind: Any, named: ClassName) -> list[ModelCall]:
    if not (isinstance(kind, type) or library_models.is_classifier(kind)):
        return []
    with guarded(named.name, named.source):
        return signatures.calls_of(kind)


def defaults_of(named: ClassName) -> tuple[Argument, ...]:
    """Return the arguments of one of scikit-learn's models, as its source leaves them."""
    return tuple(each for call in _calls(define(named), named) for each in call.arguments)


def _skipped(named: ClassName, names: Mapping[str, Any]) -> list[CodeError]:
    """Name the lines that were not run, though they might change a value that the class reads."""
    read = (mentioned_in(statements_for(named)) & names.keys()) - {named.name}
    values = {n for n in read if not (callable(names[n]) or isinstance(names[n], ModuleType))}
    mutable = {name for name in values if not isinstance(names[name], int | float | str | tuple)}
    if not (lines := skipped_for(named, values, mutable)):
        return []
    places = "; ".join(str(named.source.place(line)) for line in lines[:5])
    return [
        _about(named, Message("skipped, but may change what it reads: {places}.", places=places))
    ]


def _cost(kind: Any, training: UserTraining) -> Profile:
    """Refuse a cost if the first update on these very points would fail."""
    named, X = training.named, training.X.copy()
    y = 2.0 * (training.classes == 1) - 1
    X.flags.writeable = y.flags.writeable = False
    with guarded(named.name, named.source):
        if missing := signatures.required_by(kind):
            text = Message("__init__ needs a default value for {names}.", names=missing)
            raise review.found_at_def(kind, "__init__", text)
        review.gradient_of(kind(), X, y, X @ training.settings["initial_weights"])
    return profile_of(named, X.shape[1])


def _review(found: Inspected) -> None:
    """Take back the notices that the rest of the source answers, and add those about saving."""
    calls = (each for each in found.classes.values() if isinstance(each, ModelCall))
    has_own_descent = any("cost_function" in call.handed_on for call in calls)
    for named, each in found.classes.items():
        if isinstance(each, Profile) and each.uphill and has_own_descent:
            del found.notices[named][0]  # that descent may well subtract the gradient
        if named in found.packs and (flaw := found.packs[named].flaw):
            found.notices[named].append(_about(named, flaw))
