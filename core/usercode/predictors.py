"""Asking a user's model which class it gives each point, in the child process."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..i18n.language import Message
from ..runs.observation import NEITHER
from ..support import review
from ..support.arrays import Floats, Indices
from . import signatures
from .call import ModelCall
from .lines import MOST_LINES

_NEEDS = Message("LossLab needs to call it with X alone. Give its other arguments default values.")


class Predictor(NamedTuple):
    """A way of asking a model about rows of its own columns."""

    method: str
    one_by_one: bool = False
    padded: bool = False  # it wants a 1 before each row, though training did not
    positive: str | None = None  # the word for the second class, where it answers in words
    returns: str = ""  # "signs" or "zero-one", where its answers show which

    def said(self, model: Any, call: ModelCall, rows: Floats) -> Any:
        method = getattr(model, self.method)
        rows = np.insert(rows, 0, 1, axis=1) if self.padded else rows
        if not self.one_by_one:
            return np.array(method(call.as_inputs(rows)))
        given = rows.tolist() if call.form == "lists" else rows.copy()
        return np.array([np.ravel(method(row)) for row in given])

    def answers(self, model: Any, call: ModelCall, rows: Floats) -> Floats:
        """Return a row of numbers for each point: its label or score, or one for each class."""
        said = self.said(model, call, rows)
        answers = np.array(said if self.positive is None else said == self.positive, dtype=float)
        if np.isnan(answers).all() and said.dtype == object:
            raise ValueError(f"{self.method} returns nothing")
        if answers.ndim == 2 and len(answers) != len(rows):
            answers = answers.T
        if answers.shape[:1] != (len(rows),) or answers.size > len(rows) * MOST_LINES:
            raise ValueError(f"{self.method} does not return one answer for each point")
        return answers.reshape(len(rows), -1)

    def classes(self, model: Any, call: ModelCall, count: int, rows: Floats) -> Indices:
        answers = self.answers(model, call, rows)
        first, middle = answers[:, 0], call.middle if self.returns == "signs" else 0.5
        if answers.shape[1] > 1:
            classes = answers.argmax(axis=1)
        elif count > 2:
            classes = first
        else:
            classes = np.where((first == 0) & (middle == 0), NEITHER, first > middle)
        is_class = np.isin(classes, range(count)) & ~np.isnan(first)
        return np.where(is_class, classes, NEITHER).astype(np.intp)


def _far_from(rows: Floats) -> Floats:
    """Return rows all about the plane, so that even a poor model gives both of its labels."""
    return np.random.RandomState(0).normal(0, 30, (41, rows.shape[1]))


def _labels_returned(way: Predictor, model: Any, call: ModelCall, rows: Floats) -> str:
    """Tell −1 and +1, or scores, from 0 and 1, or probabilities."""
    answers = way.answers(model, call, rows)
    with suppress(Exception):
        answers = np.append(answers, way.answers(model, call, _far_from(rows)))
    if (answers < 0).any() or (not answers.any() and signatures.mentions_signs(type(model))):
        return "signs"
    return "zero-one" if (answers < 1).any() else ""


def predictors_of(model: Any, call: ModelCall, rows: Floats) -> Iterator[Predictor]:
    """Yield the ways of asking the model that get an answer, the plainest first."""
    rows = np.resize(rows, (13, rows.shape[1]))  # a count that no other dimension has
    for name in signatures.predictors(type(model)):
        pads = (False, True) if signatures.predicts(name) and call.ones == "none" else (False,)
        ways = (Predictor(name, alone, padded) for padded in pads for alone in (False, True))
        for way in ways if name != call.method else ():
            with suppress(Exception):
                said = way.said(model, call, rows)
                if said.dtype.kind == "U":
                    words = np.unique(np.append(said, way.said(model, call, _far_from(rows))))
                    yield from (way._replace(positive=word) for word in words[:2].tolist()[::-1])
                else:
                    yield way._replace(returns=_labels_returned(way, model, call, rows))


def raise_if_broken(model: Any, call: ModelCall, rows: Floats) -> None:
    """Raise what a `predict` that gave no answers fails with. One that only prints is no fault."""
    for name in filter(signatures.predicts, signatures.predictors(type(model))):
        if name not in signatures.of_one_argument(type(model)):
            raise review.found_at_def(type(model), name, _NEEDS)
        for way in (Predictor(name), Predictor(name, one_by_one=True)):
            with suppress(Exception):
                if all(each is None for each in way.said(model, call, rows[:3]).ravel()):
                    return
        Predictor(name).answers(model, call, rows)
