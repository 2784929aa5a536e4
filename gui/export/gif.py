"""Encoding of an animation as a GIF."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

_FRAME_MS, _LAST_FRAME_MS = 100, 2000
_FLAT_COLOURS, _UNSEEN = 32, 255


class Still(NamedTuple):
    """One frame of an animation, compressed, since sixty large ones would take a gigabyte."""

    size: tuple[int, int]
    pixels: bytes


def _packed(still: Still) -> NDArray[np.uint32]:
    """Return each pixel as 0xRRGGBB."""
    return np.frombuffer(zlib.decompress(still.pixels), np.uint32) & np.uint32(0xFFFFFF)


def _channels(packed: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return np.column_stack([packed >> 16, packed >> 8, packed]).astype(np.uint8)


def _palette(images: list[Still]) -> NDArray[np.uint8]:
    """Choose the colours: an entry for each flat one, and the rest for the smoothed edges."""
    samples = [np.unique_counts(_packed(images[index])) for index in (0, len(images) // 3, -1)]
    colours, places = np.unique_inverse(np.concatenate([each.values for each in samples]))
    counts = np.bincount(places, np.concatenate([each.counts for each in samples]))
    rgb, spare = _channels(colours.astype(np.uint32)), _UNSEEN - _FLAT_COLOURS
    edges = np.array(Image.fromarray(rgb[np.newaxis]).quantize(spare).getpalette(), np.uint8)
    return np.vstack([rgb[np.argsort(-counts)[:_FLAT_COLOURS]], edges.reshape(-1, 3)[:spare]])


def _entries(
    pixels: NDArray[np.uint32], palette: NDArray[np.uint8], entry_of: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """Return the nearest colour for each pixel. `entry_of` remembers those already found."""
    new = np.unique(pixels[entry_of[pixels] == _UNSEEN])
    distances = ((_channels(new).astype(np.int32)[:, np.newaxis] - palette) ** 2).sum(axis=2)
    entry_of[new] = distances.argmin(axis=1)
    return entry_of[pixels]


def gif_of(stills: list[Still]) -> Iterator[bytes | None]:
    """Encode the frames with one palette, storing only what changes, as a job.

    It is written a frame at a time, since Pillow's `save` holds every frame at once:
    that takes the largest film over 600 MB, and cannot be cancelled.
    """
    palette, (width, height) = _palette(stills), stills[0].size
    shown = np.full((height, width), _UNSEEN, np.uint8)
    screen = Image.fromarray(shown)
    screen.putpalette(palette.tobytes().ljust(3 * 256, b"\0"))
    blocks = GifImagePlugin.getheader(screen, info={"loop": 0})[0]
    # Pillow's own lookup rounds colours first, which tints white and the pale regions.
    entry_of, left = np.full(1 << 24, _UNSEEN, np.uint8), len(stills)
    for still, repeats in groupby(stills):
        rows, count = _packed(still).reshape(height, width), len(list(repeats))
        # In bands, since a lookup's workings take several times the room of its pixels.
        entries = np.vstack(
            [_entries(band, palette, entry_of) for band in np.array_split(rows, 16)]
        )
        left -= count
        changed = entries != shown
        box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        patch = Image.fromarray(np.where(changed, entries, np.uint8(_UNSEEN))).crop(box)
        blocks += GifImagePlugin.getdata(
            patch,
            box[:2],
            duration=_FRAME_MS * (count - 1) + (_FRAME_MS if left else _LAST_FRAME_MS),
            disposal=1,  # what is there stays, and shows through the pixels that have not changed
            **({"transparency": _UNSEEN} if left + count < len(stills) else {}),
        )
        shown = entries
        yield None
    yield b"".join([*blocks, b";"])
