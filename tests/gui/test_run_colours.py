"""Any two runs can be told apart, in both themes and with each kind of colour-blindness."""

from itertools import combinations

import numpy as np
import pytest

from losslab.gui.widgets.theme import DARK, LIGHT

from .projector import contrast

# Machado, Oliveira and Fernandes's matrices for linear RGB, at full severity.
SIGHTS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def seen(colour, sight):
    """Return it in Oklab, where a distance of about 0.02 can just be noticed."""
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return TO_OKLAB @ np.cbrt(TO_CONES @ (SIGHTS[sight] @ linear).clip(0, 1))


@pytest.mark.parametrize("sight", SIGHTS)
@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_every_pair_of_run_colours_is_far_apart(palette, sight):
    for first, second in combinations(palette.lines, 2):
        distance = np.linalg.norm(seen(first, sight) - seen(second, sight))
        assert distance > (0.14 if sight == "usual" else 0.08), (first, second)


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_a_runs_name_can_be_read_on_the_card_and_both_regions(palette):
    for background in (palette.card, *palette.regions[:2]):
        assert min(contrast(colour, background) for colour in palette.lines) >= 4.5
