"""Label noise keeps the true labels, through edits, splits and files."""

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset, HeldOut, LabelNoise, Sample, with_label_noise
from losslab.core.data.holding_out import held_like, with_none_held, with_share_held
from losslab.core.files import lesson_file
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of

POINTS, LABELS = np.arange(120.0).reshape(60, 2), np.arange(60.0) % 3
THREE = Dataset("", POINTS, LABELS, class_names=tuple("abc"), held_out=HeldOut(POINTS, LABELS))
NOISE = LabelNoise(0.3, 0)


@pytest.mark.parametrize(("share", "count"), [(0.001, 1), (0.1, 6), (0.5, 30)])
def test_of_several_classes_each_flipped_point_changes_and_no_held_out_one_does(share, count):
    first, second = (with_label_noise(THREE, LabelNoise(share, seed)) for seed in (0, 1))
    assert (first.labels != LABELS).sum() == count
    assert (first.held_out.labels == LABELS).all()
    assert (first.labels != second.labels).any()


def test_a_higher_level_keeps_the_flips_of_a_lower_one():
    low = with_label_noise(THREE, LabelNoise(0.1, 0))
    flipped = low.labels != LABELS
    assert (with_label_noise(low, NOISE).labels[flipped] == low.labels[flipped]).all()


def test_edits_made_under_noise_stay_when_it_goes():
    noisy = with_label_noise(THREE, NOISE)
    row = int(np.flatnonzero(noisy.labels == LABELS)[0])

    def edited(data):
        return data.flipped(row).removed(7).added((1, 2), 2).moved(3, (0, 0)).with_new_class((5, 5))

    assert with_label_noise(edited(noisy), None) == edited(THREE)


def test_a_split_and_a_new_sample_keep_the_level_and_hold_out_true_labels():
    clean = built_in("blobs")
    split = with_share_held(with_label_noise(clean, NOISE), 0.2, 0)
    assert with_label_noise(split, None) == with_share_held(clean, 0.2, 0)
    assert with_none_held(split) == with_label_noise(clean, NOISE)
    again = held_like(split, built_in("blobs", Sample(size=50)), 0)
    assert [(each.labels != each.true_labels).sum() for each in (split, again)] == [24, 12]


def test_the_level_is_saved():
    noisy = with_label_noise(THREE, NOISE)
    content = lesson_file.content_of(Document((scene_of(Experiment(noisy)),)), "x")
    opened = lesson_file.parse(content, "x").scenes[0].experiment.data
    assert (opened, with_label_noise(opened, None)) == (noisy, THREE)
