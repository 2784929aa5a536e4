"""Decision boundaries that the user draws or turns by hand, scored as trained ones are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..i18n.language import InputError, Message
from ..runs.experiment import Experiment, tidy_weights
from ..support.arrays import Floats
from ..support.stability import NOISE


class LineScore(NamedTuple):
    mistakes: int
    held_mistakes: int
    margin: float | None  # the distance to the nearest training point, if none of them is wrong


class YourLine(NamedTuple):
    """A line through two spots, with +1 on its left on the way from the first to the second."""

    from_x: float
    from_y: float
    to_x: float
    to_y: float

    @property
    def spots(self) -> Floats:
        return np.reshape(self, (2, 2))

    @property
    def drawable(self) -> bool:
        return bool(np.hypot(*np.diff(self.spots, axis=0)[0]) > 1e-110)

    @property
    def normal(self) -> Floats:
        """The unit vector that points to the side of +1."""
        across, up = np.diff(self.spots, axis=0)[0]
        return np.asarray(np.array([-up, across]) / np.hypot(across, up))

    def swapped(self) -> "YourLine":
        return YourLine(*self[2:], *self[:2])

    def distances(self, points: Floats) -> Floats:
        """Return how far each point is on the side of +1, in the data's own units."""
        features = points.shape[1]  # with one, the line is a vertical threshold
        spot, normal = self.spots[0, :features], self.normal[:features]
        distances = (points - spot) @ normal
        noise = NOISE * (np.abs(points) + np.abs(spot)) @ np.abs(normal)
        return np.where(np.abs(distances) <= noise, 0.0, distances)

    def score(self, experiment: Experiment) -> LineScore:
        """Count the line's mistakes, with the chosen class as +1, and measure its margin."""
        data, design = experiment.data, experiment.design

        def count_wrong(points: Floats, y: Floats) -> int:
            distances = self.distances(points)
            positive = distances >= 0 if experiment.cost.zero_is_positive else distances > 0
            return int((positive != (y > 0)).sum())

        wrong = count_wrong(data.points, design.y)
        held_wrong = count_wrong(data.held_out.points, design.held_y) if data.held_out else 0
        if wrong or not len(data):
            return LineScore(wrong, held_wrong, None)
        return LineScore(wrong, held_wrong, float(np.abs(self.distances(data.points)).min()))

    def better_way_round(self, experiment: Experiment) -> "YourLine":
        return min(self, self.swapped(), key=lambda line: line.score(experiment).mistakes)

    def as_start(self, experiment: Experiment) -> tuple[float, ...]:
        """Return the weights that draw this line, with a slope of length 1."""
        design = experiment.design
        at_centre = float(self.distances(design.centre[np.newaxis])[0])
        if at_centre and not experiment.bias:
            raise InputError(Message("This line needs a bias. Turn it on in Settings."))
        slope = self.normal[: len(design.spread)] * design.spread
        w = np.array([at_centre, *slope]) / np.linalg.norm(slope)
        return tidy_weights(np.append(w, np.zeros(len(experiment.extras))))


def turned_by(experiment: Experiment, w: Floats, degrees: ArrayLike) -> Floats:
    """Rotate the line clockwise about its spot nearest the points' mean, a row for each angle."""
    normal, middle = complex(*w[1:3]), complex(*experiment.design.X[:, 1:3].mean(axis=0))
    pivot = 0j
    if experiment.bias and abs(normal) > 1e-100:
        pivot = middle - normal * (w[0] + (normal.conjugate() * middle).real) / abs(normal) ** 2
    normals = normal * np.exp(-1j * np.radians(np.asarray(degrees, dtype=float) % 360))
    turned = np.tile(w, (*np.shape(normals), 1))
    turned[..., 0] += (np.conj(normal - normals) * pivot).real
    turned[..., 1], turned[..., 2] = normals.real, normals.imag
    return experiment.denoise(turned)
