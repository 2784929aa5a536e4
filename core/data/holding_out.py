"""Making a test set: from a share of the points, from fresh ones, or from another table."""

from dataclasses import replace

import numpy as np

from ..i18n.language import InputError, Message
from ..plumbing.limits import MAX_SEED
from .catalogue import built_in
from .dataset import Dataset, HeldOut, with_label_noise

FRESH_POINTS = 500


def with_none_held(data: Dataset) -> Dataset:
    """Drop the held-out points, or put those of a split back in the rows that they came from."""
    held = data.held_out
    if held is None or held.source != "share":
        return replace(data, held_out=None)
    noise, data = data.label_noise, with_label_noise(data, None)
    places = (held.rows - np.arange(len(held))).clip(0, len(data)).astype(np.intp)
    points = np.insert(data.points, places, held.points, axis=0)
    labels = np.insert(data.labels, places, held.labels)
    return with_label_noise(replace(data, points=points, labels=labels, held_out=None), noise)


def with_share_held(data: Dataset, share: float, seed: int) -> Dataset:
    """Hold out that share of each class, and at least one point, but leave one to train on."""
    if not 0 < share < 1:
        raise InputError(Message("The share to hold out must be above 0 and under 1."))
    noise, shuffler = data.label_noise, np.random.RandomState(seed)
    data = with_none_held(with_label_noise(data, None))  # held-out labels are always true
    sizes = data.class_sizes
    counts = np.minimum((share * sizes + 0.5).astype(int), sizes - 1)
    if counts.max() < 1:
        raise InputError(Message("There are too few points to hold out that share."))
    counts[(counts == 0) & (sizes > 1)] = 1
    held = np.zeros(len(data), bool)
    for label, count in zip(data.class_labels, counts, strict=True):
        rows = shuffler.permutation(np.flatnonzero(data.labels == label))
        held[rows[:count]] = True
    rows = np.flatnonzero(held).astype(float)
    aside = HeldOut(data.points[held], data.labels[held], "share", share, rows)
    split = replace(data, points=data.points[~held], labels=data.labels[~held], held_out=aside)
    return with_label_noise(split, noise)


def untested_classes(data: Dataset) -> list[Message]:
    """Return a warning if some class has points to train on, and none that is held out."""
    if data.held_out is None:
        return []
    untested = np.setdiff1d(data.classes, data.classes_of(data.held_out.labels))
    names = [data.class_titles[index] for index in untested]
    return [Message("No point of {names} is held out to test on.", names=names)] if names else []


def with_fresh_held(data: Dataset) -> Dataset:
    """Hold out new points from the same distribution. This imports scikit-learn."""
    assert data.sample is not None
    # Far from the seeds that "New sample" walks through.
    seed = (data.sample.seed + MAX_SEED // 2) % MAX_SEED
    fresh = built_in(data.name, replace(data.sample, size=FRESH_POINTS, seed=seed))
    if fresh.class_names != data.class_names:
        raise InputError(Message("Fresh points cannot be drawn once the classes have changed."))
    return replace(with_none_held(data), held_out=HeldOut(fresh.points, fresh.labels, "fresh"))


def with_table_held(data: Dataset, table: Dataset) -> Dataset:
    """Hold out a second table, which has been read under the data's own names."""
    if (table.axis_names, table.class_names) != (data.axis_names, data.class_names):
        raise InputError(Message("The data changed while the table was read: choose it again."))
    held = HeldOut(table.points, table.labels, name=table.name)
    return replace(with_none_held(data), held_out=held)


def held_like(earlier: Dataset, data: Dataset, seed: int) -> Dataset:
    """Give another draw of generated data the held-out points and label noise of the last."""
    held, data = earlier.held_out, with_label_noise(data, earlier.label_noise)
    if held is None:
        return data
    if held.source == "share":
        return with_share_held(data, held.share, seed)
    if held.source == "fresh":
        return with_fresh_held(data)
    return replace(data, held_out=held) if data.class_names == earlier.class_names else data
