"""An export in three stages: compute the frames, paint them, and encode the file's bytes.

Only painting needs the window's thread. Nothing touches the disk until all three are done.
"""

import math
from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from losslab.core.experiments.experiment import check_range
from losslab.core.experiments.run import Cursor
from losslab.core.files.history import history_csv
from losslab.core.files.script import script_for
from losslab.core.i18n.language import InputError, Message
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame, frames_of
from losslab.core.scenes.lesson import Slide, at_mark
from losslab.core.scenes.panels import LEARNING, SIDE_PANELS, WHOLE_VIEW
from losslab.core.scenes.scene import Scene
from losslab.gui.export.figure import Figure, Sheet
from losslab.gui.export.pixels import gif_of, png_of

PICTURES = ("png", "svg", "pdf", "gif")
KINDS = (*PICTURES, "csv", "py")
POINTS = "points"  # a CSV of the data rather than of the history
_GIF_FRAMES = 60


@dataclass(frozen=True)
class Request:
    kind: str
    scenes: list[tuple[Scene, Slide | None]]  # several only for a handout
    panel: str = WHOLE_VIEW
    size: tuple[int, int] = (1920, 1080)
    dark: bool = False

    def __post_init__(self) -> None:
        most = 2000 if self.kind == "gif" else 8000
        check_range(Message("The width"), self.size[0], 320, most)
        check_range(Message("The height"), self.size[1], 240, most)
        missing = self.scenes[0][0].experiment.data.missing
        if missing and self.kind in ("gif", "csv", "py"):
            raise InputError(missing)


def default_size(kind: str, panel: str) -> tuple[int, int]:
    height = 720 if kind == "gif" else 1080
    return (height * 16 // 9 if panel == WHOLE_VIEW else height * 4 // 3), height


def handout(scenes: tuple[Scene, ...]) -> list[tuple[Scene, Slide | None]]:
    """Each scene at its mark, with its answer."""
    return [
        (at_mark(scene), Slide(scene.caption, number, len(scenes), True))
        for number, scene in enumerate(scenes, start=1)
    ]


def compute(
    request: Request, known: dict[Hashable, Any] | None = None
) -> Iterator[list[Frame] | None]:
    scenes = [scene for scene, _ in request.scenes]
    if request.panel in SIDE_PANELS:
        scenes = [edits.with_view(scene, side=request.panel) for scene in scenes]
    first, last = scenes[0], scenes[0].last_epoch
    if request.kind == POINTS:
        scenes = []
    elif request.kind in ("csv", "py"):
        scenes = [replace(edits.with_view(first, side=LEARNING.name), cursor=Cursor(last))]
    elif request.kind == "gif":
        epochs = np.expm1(np.linspace(0, math.log1p(last), _GIF_FRAMES)).round().astype(int)
        scenes = [replace(first, cursor=Cursor(epoch)) for epoch in epochs.tolist()]
    return frames_of(scenes, known)


def paint(request: Request, frames: list[Frame]) -> Generator[Any, None, None]:
    """Yields once for each frame; its last yield is what `encode` takes."""
    if request.kind not in PICTURES:
        yield frames
        return
    slides = [slide for _, slide in request.scenes]
    figure = Figure(request.panel, request.size, request.dark)
    try:
        if request.kind == "pdf":
            yield from figure.pdf([Sheet(*pair) for pair in zip(frames, slides, strict=True)])
        elif request.kind == "gif":
            yield from _film(figure, frames, slides[0])
        else:
            page = Sheet(frames[0], slides[0])
            yield figure.svg(page) if request.kind == "svg" else figure.image(page)
    finally:
        figure.deleteLater()


def _film(
    figure: Figure, frames: list[Frame], slide: Slide | None
) -> Iterator[list[QImage] | None]:
    images: list[QImage] = []
    for index, frame in enumerate(frames):
        repeated = index and frame.cursor == frames[index - 1].cursor
        caption = slide and slide._replace(answered=slide.answered and frame.at_end)
        images.append(images[-1] if repeated else figure.image(Sheet(frame, caption)))
        if frame.at_end:
            break
        yield None
    yield images


def encode(request: Request, painted: Any) -> Iterator[bytes | None]:
    if request.kind == POINTS:
        from losslab.core.tables import dataset_csv

        # Without the mark, Excel reads accents in the wrong encoding.
        yield dataset_csv(request.scenes[0][0].experiment.data).encode("utf-8-sig")
    elif request.kind == "csv":
        yield history_csv(painted[0])
    elif request.kind == "py":
        yield script_for(painted[0].chosen.run).encode()
    elif request.kind == "png":
        yield png_of(painted)
    elif request.kind == "gif":
        yield from gif_of(painted)
    else:
        yield painted
