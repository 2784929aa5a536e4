"""The three stages of making a picture: computing its frames, painting them and encoding.

Only painting needs the window's thread. Nothing touches the disk until all three are done.
"""

import io
import math
import zlib
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.lesson import turns
from losslab.core.scenes.panels import PANELS, TURNING, WHOLE_VIEW
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.view import FULL_TURN
from losslab.gui.export import web_frames, web_page
from losslab.gui.export.figure import Figure, Sheet, without_verdicts
from losslab.gui.export.gif import Still, gif_of
from losslab.gui.export.paper import FIGURE_SIZE, MOST_ROWS, printed
from losslab.gui.export.request import Request
from losslab.gui.export.svg import svg_of
from losslab.gui.export.texts import Known, result_of, worked

_GIF_FRAMES = 60


def compute(request: Request, known: Known) -> Iterator[list[Sheet] | None]:
    if request.kind == "html":
        yield from web_frames.sheets_of(request, known)
        return
    parts, sheets = request.parts, []
    scenes = [_showing(part.scene, request.panel) for part in parts]
    if request.kind == "gif":
        scenes = _moments(scenes[0])
        parts = parts[:1] * len(scenes)
    frames = yield from result_of(frames_of(scenes, known))
    for frame, part in zip(frames, parts, strict=True):
        sheet = Sheet(frame if request.answers else without_verdicts(frame), part.slide)
        # The table starts from the weights, so it goes with the numbers.
        if request.paper and part.tabled and part.scene.view.shows("numbers"):
            run = part.scene.experiment
            most = MOST_ROWS if run.model.linear else MOST_ROWS // run.weight_count
            steps = yield from worked(run, part.updates[:most], known)
            sheet = sheet._replace(steps=steps, updates=len(part.updates))
        sheets.append(sheet)
    yield sheets


def _showing(scene: Scene, panel: str) -> Scene:
    """Put the panel on the stage. If it is there, keep its neighbour's threshold or turn."""
    staged = panel == WHOLE_VIEW or PANELS[panel] in scene.view.panels
    return scene if staged else edits.with_view(scene, stage=(panel,))


def _moments(scene: Scene) -> list[Scene]:
    if turns(scene):
        angles = np.linspace(0, FULL_TURN, _GIF_FRAMES).tolist()
        return [edits.with_view(scene, turn=angle) for angle in angles]
    epochs = np.expm1(np.linspace(0, math.log1p(scene.last_epoch), _GIF_FRAMES)).round()
    return [replace(scene, cursor=Cursor(int(epoch))) for epoch in epochs]


def paint(request: Request, sheets: list[Sheet]) -> Generator[Any, None, None]:
    """Yield once for each sheet. The last yield is what `encode` takes."""
    if request.kind == "html":
        yield from web_page.recorded(request, sheets)
        return
    paper = request.paper
    size = FIGURE_SIZE if paper else request.size
    figure = Figure(request.panel, size, request.dark, on_paper=bool(paper))
    try:
        if paper:
            yield from printed(figure, sheets, request)
        elif request.kind == "pdf":
            yield from figure.pdf(sheets, request.title)
        elif request.kind == "gif":
            yield from _film(figure, sheets)
        elif request.kind == "svg":
            yield svg_of(figure.layers(sheets[0]))
        else:
            yield figure.image(sheets[0])
    finally:
        figure.deleteLater()


def _film(figure: Figure, sheets: list[Sheet]) -> Iterator[list[Still] | None]:
    stills: list[Still] = []
    for index, (frame, slide, *_) in enumerate(sheets):
        scene = frame.scene
        ended = scene.view.of(TURNING).turn == FULL_TURN if turns(scene) else frame.at_end
        if index and scene == sheets[index - 1].frame.scene:
            stills.append(stills[-1])
        else:
            caption = slide and slide._replace(answered=slide.answered and ended)
            image = figure.image(Sheet(frame, caption))
            stills.append(
                Still((image.width(), image.height()), zlib.compress(image.constBits(), 1))
            )
        if ended:
            break
        yield None
    yield stills


def _png_of(image: QImage) -> bytes:
    """Encode with Pillow, which lets other threads run while it compresses, unlike Qt."""
    file, size = io.BytesIO(), (image.width(), image.height())
    Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX").save(file, "PNG")
    return file.getvalue()


def encode(request: Request, painted: Any) -> Iterator[bytes | None]:
    if request.kind == "png":
        yield _png_of(painted)
    elif request.kind == "gif":
        yield from gif_of(painted)
    elif request.kind == "html":
        yield web_page.page_of(request, painted)
    else:
        yield painted
