"""Shares are rounded as a calculator rounds them."""

import pytest

from losslab.core.i18n.language import percent


@pytest.mark.parametrize(
    ("part", "whole", "text"),
    [
        (489, 490, "99.8%"),
        (199, 200, "99.5%"),
        (1999, 2000, "99.95%"),
        (99_999, 100_000, "99.999%"),
        (490, 490, "100%"),
        (1, 490, "0.2%"),
        (0, 490, "0%"),
    ],
)
def test_only_all_reads_100_and_only_none_reads_0(part, whole, text):
    assert percent(part / whole) == percent(1 - (whole - part) / whole) == text


def test_halves_go_up():
    for whole in (8, 40, 200):
        for part in range(1, whole - 1):
            text = f"{(200 * part + whole) // (2 * whole)}%"
            assert percent(part / whole) == percent(1 - (whole - part) / whole) == text
