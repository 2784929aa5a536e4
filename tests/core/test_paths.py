import numpy as np
import pytest

from losslab.core.scenes.surface import path_through
from losslab.core.scenes.view import Bounds

SQUARE = Bounds(-1, 1, -1, 1)


def distances(points, starts, ends):
    spans = ends - starts
    offsets = points[:, np.newaxis] - starts
    shares = ((offsets * spans).sum(axis=2) / ((spans**2).sum(axis=1) + 1e-30)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., np.newaxis] * spans, axis=2).min(axis=1)


@pytest.mark.parametrize("seed", range(5))
def test_every_point_so_far_is_on_the_drawn_path_and_no_later_one_is_drawn(seed):
    random = np.random.RandomState(seed)
    points = np.cumsum(random.normal(size=(3000, 2)) * random.choice([1e-5, 0.01], (3000, 1)), 0)
    last = random.randint(3000)
    starts, ends = path_through(points, SQUARE, 5000).steps_until(last)
    assert distances(points[: last + 1], starts, ends).max() < 0.012
    assert {*map(tuple, starts), *map(tuple, ends)} <= set(map(tuple, points[: last + 1]))
    assert ends[-1].tolist() == points[last].tolist()


def test_a_path_that_repeats_itself_is_drawn_once():
    triangle = np.tile([(0, 0), (0.5, 0), (0, 0.5)], (50_000, 1))
    assert len(path_through(triangle, SQUARE, 600).steps_until(149_999)[0]) == 4


def test_noise_is_thinned_to_the_limit():
    noise = np.random.RandomState(0).uniform(-0.9, 0.9, (20_000, 2))
    assert 100 < len(path_through(noise, SQUARE, 600).steps_until(19_999)[0]) <= 601
