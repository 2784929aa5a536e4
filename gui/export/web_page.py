"""A web page replays frames that our own panels painted. Its script is gui/assets/page.js.

Each frame is painted as SVG twice: as the whole stage for a laptop, and card by card for a phone.
Most of a picture is the same in the next, so a scene stores each distinct shape once, and a
picture is a list of their numbers. Each scene is compressed alone, and unpacked when it is shown.
"""

import base64
import gzip
import hashlib
import html
import json
from collections.abc import Generator, Iterator
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import current_language, number, tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import turns
from losslab.core.scenes.panels import TURNING, WHOLE_VIEW
from losslab.core.scenes.scene import Caption, Scene
from losslab.core.scenes.worksheet import is_worked_by_hand
from losslab.gui.export.figure import Figure, Sheet
from losslab.gui.export.request import Part, Request
from losslab.gui.export.svg import Shapes
from losslab.gui.panels.names import data_title, epoch_shown, part_of_epoch
from losslab.gui.panels.side import SideCard
from losslab.gui.panels.stage import Stage
from losslab.gui.plotting.plot import Plot
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import DARK, FONT, LIGHT

_STAGE_SIZE, _STAGE_SCALE = (1280, 540), 0.68
# A 390 px phone shows a card at this size, and so its smallest type at 13 px.
_CARD_SIZE, _CARD_SCALE = (374, 390), 0.54
_ROOM_FOR_PLOT, _ROOM_FOR_TEXT = 60, 500
_FRAME_MS, _UPDATE_MS = 240, 900
_ASSETS = files("losslab.gui.assets")


def _card(panel: str, frame: Frame, dark: bool) -> Figure:
    """A card is square for a plot, and taller for many. Text gets the height that it asks for."""
    figure = Figure(panel, _CARD_SIZE, dark, bare_scale=_CARD_SCALE)
    card = figure.content
    card.draw(frame)
    plots = sum(plot.isVisibleTo(card) for plot in card.findChildren(Plot))
    if plots > 2:
        figure.setFixedHeight(_CARD_SIZE[1] + _ROOM_FOR_PLOT * (plots - 2))
    elif not plots and isinstance(card, SideCard):
        wanted = card.page.height_wanted(frame.scene, figure.theme, _ROOM_FOR_TEXT)
        figure.setFixedHeight(round(wanted) + figure.theme.padding)
    return figure


class _Recorder:
    """A recorder paints the frames of one scene. Whoever makes one closes it."""

    def __init__(self, first: Frame, dark: bool) -> None:
        self.shapes = Shapes()
        self._stage = Figure(WHOLE_VIEW, _STAGE_SIZE, dark, bare_scale=_STAGE_SCALE)
        self.figures = [self._stage]
        self.figures += [_card(panel.name, first, dark) for panel in first.scene.view.panels]
        self._painted: list[tuple[Scene, dict[str, Any]]] = []

    def moment(self, frame: Frame) -> dict[str, Any]:
        """The two reels share each frame that they have in common."""
        judged = any(trace.verdict for trace in frame.traces)
        for scene, moment in self._painted:
            if scene == frame.scene and not judged:
                return moment
        sheet, status = Sheet(frame, None), self._stage.status
        verdict = frame.chosen and frame.chosen.verdict
        moment = {
            "label": _label(frame),
            "pictures": [self.shapes.add(figure.layers(sheet)) for figure in self.figures],
            "heading": status.heading.text,
            "verdict": status.text.text,
            "alarming": bool(verdict and verdict.alarming),
        }
        if not judged:
            self._painted.append((frame.scene, moment))
        return moment

    def recipe(self) -> list[str]:
        """Return the words of the stage's recipe, which is too wide for a phone as a picture."""
        assert isinstance(self._stage.content, Stage)
        card = self._stage.content.recipe
        shown = filter(QWidget.isVisible, card.findChildren(Text))
        return [each.text for each in shown if each.text and each is not card.epoch]

    def close(self) -> None:
        for figure in self.figures:
            figure.deleteLater()


def _label(frame: Frame) -> str:
    if turns(frame.scene):
        return f"{number(frame.scene.view.of(TURNING).turn)}°"
    return tr("Epoch {epoch}", epoch=epoch_shown(frame)) + part_of_epoch(frame)


def _record(part: Part, sheets: list[Sheet], dark: bool) -> Generator[None, None, dict[str, Any]]:
    scene = part.scene
    reels: dict[bool, list[dict[str, Any]]] = {False: [], True: []}  # by whether it is answered
    recorder = _Recorder(sheets[0].frame, dark)
    try:
        for sheet in sheets:
            moment = recorder.moment(sheet.frame)
            if sheet.slide and not sheet.slide.with_verdict:
                moment = moment | {"heading": "", "verdict": "", "alarming": False}
            reels[bool(sheet.slide and sheet.slide.answered)].append(moment)
            yield None
        recipe = recorder.recipe()
    finally:
        recorder.close()
    titles = [str(panel.title) for panel in scene.view.panels]
    earlier = [sheet for sheet in sheets[:-1] if sheet.frame.scene.cursor < scene.cursor]
    return {
        "shapes": recorder.shapes.markup,
        "figures": [
            {"title": title, "size": figure.size().toTuple()}
            for title, figure in zip([", ".join(titles), *titles], recorder.figures, strict=True)
        ],
        "recipe": recipe,
        "before": reels[False],
        "after": reels[True],
        "start": len(earlier),  # an experiment opens where it was saved
        "pause": _UPDATE_MS if is_worked_by_hand(scene) else _FRAME_MS,
        "answer": part.slide.caption.answer if part.slide and reels[True] else "",
    }


def recorded(request: Request, sheets: list[Sheet]) -> Iterator[list[dict[str, Any]] | None]:
    """Paint the sheets, as a job that yields after each, and lastly yields the scenes."""
    scenes = []
    by_scene = groupby(sheets, lambda sheet: sheet.slide and sheet.slide.number)
    for part, (_, own) in zip(request.parts, by_scene, strict=True):
        caption = part.slide.caption if part.slide else Caption()
        record = yield from _record(part, list(own), request.dark)
        scenes.append(
            {
                "number": part.slide.number if part.slide else 1,
                "title": caption.title,
                "question": caption.question,
                "packed": _packed(json.dumps(record, separators=(",", ":")).encode()),
            }
        )
    yield scenes


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


@cache
def _font(style: str) -> str:
    return _packed((_ASSETS / f"{FONT}-{style}.otf").read_bytes())


def page_of(request: Request, scenes: list[dict[str, Any]]) -> bytes:
    part = request.parts[0]
    untitled = tr("Lesson") if part.slide else data_title(part.scene.experiment.data)
    words = {
        "language": current_language().replace("_", "-"),
        "title": request.title or untitled,
        "scenes": tr("Scenes"),
        "previous": tr("Previous scene"),
        "next": tr("Next scene"),
        "play": tr("Play"),
        "pause": tr("Pause"),
        "back": tr("One step back"),
        "forward": tr("One step forward"),
        "timeline": tr("Timeline"),
        "reveal": tr("Show the answer"),
        "keys": tr("Space plays and pauses, ← and → step, and Page Down moves the lesson on."),
        "about": tr(
            "This page replays runs that LossLab recorded, and does not train. "
            "To change the points or the settings, use the LossLab app."
        ),
        "unsupported": tr("This page needs JavaScript, and a browser from 2023 or later."),
    }
    colours = asdict(DARK if request.dark else LIGHT)
    script = (_ASSETS / "page.js").read_text("utf-8")
    fonts = {style: _font(style) for style in ("Regular", "Bold", "Italic")}
    page = Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        {name: html.escape(text) for name, text in words.items()},
        scheme="dark" if request.dark else "light",
        colours="".join(f"--{n}: {c}; " for n, c in colours.items() if isinstance(c, str)),
        style=(_ASSETS / "page.css").read_text("utf-8"),
        icon=base64.b64encode((_ASSETS / "icon.svg").read_bytes()).decode(),
        # No text of a user's can then end the element that holds it.
        data=json.dumps({"scenes": scenes, "fonts": fonts}).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")
