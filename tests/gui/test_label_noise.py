"""Flipping a share of the labels is seeded, exact, and one step to undo."""

import numpy as np
import pytest

from losslab.core.data.dataset import Dataset, HeldOut
from losslab.core.data.label_noise import with_labels_flipped


def test_one_choice_flips_the_share_and_one_undo_takes_it_back(app):
    before = app.experiment.data
    app.press("S")
    flip = app.workspace.settings.flip
    app.choose(flip, 0.2)
    flipped = app.experiment.data
    assert (flipped.labels != before.labels).sum() == 4
    assert (app.status, flip.currentIndex()) == ("Labels flipped at random: 4 of 20.", 0)
    app.press("Esc", "Ctrl+Z")
    assert app.experiment.data == before
    app.press("S")
    app.choose(flip, 0.2)
    assert app.experiment.data == flipped
    app.choose(flip, 0.2)
    assert (app.experiment.data.labels != before.labels).any()


@pytest.mark.parametrize(("share", "count"), [(0.001, 1), (0.1, 6), (0.5, 30)])
def test_of_several_classes_each_flipped_point_changes_and_no_held_out_one_does(share, count):
    points, labels = np.arange(120.0).reshape(60, 2), np.arange(60.0) % 3
    data = Dataset("", points, labels, class_names=tuple("abc"), held_out=HeldOut(points, labels))
    first, second = (with_labels_flipped(data, share, seed) for seed in (0, 1))
    assert (first.labels != labels).sum() == count
    assert (first.held_out.labels == labels).all()
    assert first != second
