"""Flipping some labels at random shows how each cost stands up to wrong ones."""

import zlib
from dataclasses import replace

import numpy as np

from .dataset import Dataset, labels_for


def count_flipped(data: Dataset, share: float) -> int:
    return min(len(data), max(1, int(share * len(data) + 0.5)))


def with_labels_flipped(data: Dataset, share: float, seed: int) -> Dataset:
    """Give that share of the training points, and at least one, the label of another class."""
    # The seed alone would pick the same points a second time, and so flip them back.
    random = np.random.RandomState([seed, zlib.crc32(data.classes.astype(np.uint8).tobytes())])
    rows = random.permutation(len(data))[: count_flipped(data, share)]
    classes = data.classes
    classes[rows] += random.randint(1, data.class_count, len(rows))
    labels = labels_for(classes % data.class_count, data.class_count)
    return replace(data, labels=labels, edited=True)
