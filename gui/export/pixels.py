"""Encoding painted images as PNG and GIF. Pillow lets other threads run while it compresses."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

_FRAME_MS, _LAST_FRAME_MS = 100, 2000
_FLAT_COLOURS, _UNSEEN = 32, 255


def _packed(image: QImage) -> NDArray[np.uint32]:
    """Each pixel as 0xRRGGBB."""
    return np.frombuffer(image.constBits(), np.uint32) & np.uint32(0xFFFFFF)


def _channels(packed: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return np.column_stack([packed >> 16, packed >> 8, packed]).astype(np.uint8)


def png_of(image: QImage) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(_channels(_packed(image)).reshape(image.height(), -1, 3)).save(file, "PNG")
    return file.getvalue()


def _palette(images: list[QImage]) -> NDArray[np.uint8]:
    """Flat colours get an entry each; the rest are shared out among the smoothed edges."""
    from PIL import Image

    samples = np.concatenate([_packed(images[index]) for index in (0, len(images) // 3, -1)])
    colours, counts = np.unique(samples, return_counts=True)
    rgb, spare = _channels(colours), _UNSEEN - _FLAT_COLOURS
    edges = np.array(Image.fromarray(rgb[np.newaxis]).quantize(spare).getpalette(), np.uint8)
    return np.vstack([rgb[np.argsort(-counts)[:_FLAT_COLOURS]], edges.reshape(-1, 3)[:spare]])


def gif_of(images: list[QImage]) -> Iterator[bytes | None]:
    """One palette for the whole film keeps still parts still, so that only changes are stored."""
    from PIL import Image

    palette, film = _palette(images), []
    # Pillow's own lookup rounds colours first, which tints white and the pale regions.
    entry_of = np.full(1 << 24, _UNSEEN, np.uint8)
    for image in images:
        pixels = _packed(image)
        new = np.unique(pixels[entry_of[pixels] == _UNSEEN])
        distances = ((_channels(new).astype(np.int32)[:, np.newaxis] - palette) ** 2).sum(axis=2)
        entry_of[new] = distances.argmin(axis=1)
        film.append(
            Image.frombytes("P", (image.width(), image.height()), entry_of[pixels].tobytes())
        )
        film[-1].putpalette(palette.tobytes())
        yield None
    file, durations = io.BytesIO(), [_FRAME_MS] * (len(film) - 1) + [_LAST_FRAME_MS]
    film[0].save(file, "GIF", save_all=True, append_images=film[1:], duration=durations, loop=0)
    yield file.getvalue()
