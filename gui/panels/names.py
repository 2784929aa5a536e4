"""What things are called on screen, and how many digits they get."""

from functools import lru_cache

import numpy as np

from losslab.core.data.catalogue import BUILT_IN
from losslab.core.data.dataset import Dataset
from losslab.core.i18n.language import percent, signed, tr, translate
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.frame import Frame


@lru_cache(maxsize=2)
def extra_digits(data: Dataset) -> int:
    """Count the digits that points far from the origin all share, which a pencil needs on top."""
    if len(data) == 0:
        return 0
    spread, size = np.ptp(data.points, axis=0), np.abs(data.points).max(axis=0)
    return int(np.log10((size[spread > 0] / spread[spread > 0]).max(initial=1.0)))


def data_title(data: Dataset) -> str:
    title = str(BUILT_IN[data.name]) if data.built_in else data.name
    if data.built_in and data.name == "empty" and len(data):
        title = tr("Your points")
    elif data.edited:
        title = tr("{name}, edited", name=title)
    if data.label_noise:
        return tr("{name}, {share} flipped", name=title, share=percent(data.label_noise.share))
    return title


def epoch_shown(frame: Frame) -> int:
    """Return the epoch that has just ended, or the one under way, as the arithmetic counts them."""
    return frame.cursor.epoch + bool(frame.cursor.update)


def part_of_epoch(frame: Frame) -> str:
    """Return what follows the word or the number while an epoch is under way."""
    done, count = frame.cursor.update, frame.scene.experiment.updates_per_epoch
    return tr(", update {done}/{count}", done=done, count=count) if done else ""


def axis_title(data: Dataset, axis: int) -> str:
    return translate(data.axis_names[axis]) if data.built_in else data.axis_names[axis]


def class_name(data: Dataset, position: int) -> str:
    name = " ".join(data.class_titles[position].split())
    return name if len(name) <= 24 else name[:23] + "…"


def class_title(data: Dataset, label: float) -> str:
    """Return the class's own name, with its label if there are two classes."""
    name = class_name(data, max(0, int(label)))
    if data.many_classes:
        return name
    if name.replace("-", "−").lstrip("+") == signed(label).lstrip("+"):
        return signed(label)
    return f"{name} ({signed(label)})"


def against_the_rest(experiment: Experiment) -> str:
    if experiment.classes_together:
        return class_name(experiment.data, experiment.target)
    return tr("{name} against the rest", name=class_name(experiment.data, experiment.target))


def subscripted(letter: str, index: int) -> str:
    return letter + "₀₁₂₃₄₅₆₇₈₉"[index]


def activation_of(experiment: Experiment, argument: str) -> str:
    """Write a hidden unit's function of that argument."""
    name = {"relu": "ReLU", "sigmoid": "σ"}.get(experiment.activation, experiment.activation)
    return argument if name == "identity" else f"{name}({argument})"
