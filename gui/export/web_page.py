"""The web page: a plain document, and recorded frames for gui/assets/page.js to replay.

Each frame is painted as SVG twice: as the whole stage for a laptop, and card by card for a phone.
Most of a picture is the same in the next, so a scene stores each distinct shape once, and a
picture is a list of their numbers. Each scene is compressed alone, and unpacked when it is shown.
The plain document, which needs no script, has the cards of each scene's first and last frames.
"""

import base64
import gzip
import hashlib
import html
import json
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import current_language, number, tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import turns
from losslab.core.scenes.panels import BOUNDARY, TURNING, WHOLE_VIEW, Panel, PanelState
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.worksheet import is_worked_by_hand
from losslab.gui.export.figure import Figure, Sheet
from losslab.gui.export.request import Part, Request
from losslab.gui.export.svg import Shapes, Stills
from losslab.gui.panels.names import data_title, epoch_shown, part_of_epoch
from losslab.gui.panels.side import SideCard
from losslab.gui.panels.stage import Stage
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import DARK, LIGHT

_STAGE_SIZE, _STAGE_SCALE = (1280, 540), 0.68
# A 390 px phone shows a card at this size, and so its smallest type at 13 px.
_CARD_SIZE, _CARD_SCALE = (374, 390), 0.54
_ROOM_FOR_PLOT, _ROOM_FOR_TEXT = 60, 500
_FRAME_MS, _UPDATE_MS = 240, 900
_ASSETS = files("losslab.gui.assets")


@dataclass(frozen=True)
class _Moment:
    """One recorded frame, with the fields that page.js reads."""

    key: str  # its name in a link
    label: str
    pictures: list[list[int]]  # the whole stage and then each card, as numbers of shapes
    heading: str = ""  # of the verdict
    verdict: str = ""
    alarming: bool = False


@dataclass(frozen=True)
class _Recording:
    """One recorded scene, with the fields that page.js reads."""

    shapes: list[str]
    recipe: str  # as markup
    before: list[_Moment]
    after: list[_Moment]  # the same moments once the answer is out, if there is one
    start: int  # the position of the moment at which it opens
    pause: int  # between two moments of play, in milliseconds
    answer: str


def _card(panel: str, frame: Frame, dark: bool) -> Figure:
    """Make a phone's card: square for a plot, taller for many, and as tall as any text needs."""
    figure = Figure(panel, _CARD_SIZE, dark, bare_scale=_CARD_SCALE)
    card = figure.content
    card.draw(frame)
    plots = len(figure.plots)
    if plots > 1 and panel == BOUNDARY.name:
        figure.setFixedHeight(_CARD_SIZE[1] + _ROOM_FOR_PLOT * max(2, plots - 2))
    elif not plots and isinstance(card, SideCard):
        wanted = card.page.height_wanted(frame.scene, figure.theme, _ROOM_FOR_TEXT)
        figure.setFixedHeight(round(wanted) + figure.theme.padding)
    return figure


class _Recorder:
    """A painter of one scene's frames, which must be closed after use."""

    def __init__(self, scene: Scene, first: Frame, dark: bool) -> None:
        self.shapes = Shapes()
        self._stage = Figure(WHOLE_VIEW, _STAGE_SIZE, dark, bare_scale=_STAGE_SCALE)
        self._cards = {panel: _card(panel.name, first, dark) for panel in scene.panels}
        self._painted: list[tuple[Scene, _Moment]] = []

    def moment(self, frame: Frame) -> _Moment:
        """Paint a frame, unless the other reel has the same one."""
        judged = any(trace.verdict for trace in frame.traces)
        for scene, moment in self._painted:
            if scene == frame.scene and not judged:
                return moment
        pictures, status = self._pictures(frame), self._stage.status
        verdict = frame.chosen and frame.chosen.verdict
        alarming = bool(verdict and verdict.alarming and status.text.text)
        moment = _Moment(*_names(frame), pictures, status.heading.text, status.text.text, alarming)
        if not judged:
            self._painted.append((frame.scene, moment))
        return moment

    def _pictures(self, frame: Frame) -> list[list[int]]:
        sheet, cards, descriptions = Sheet(frame, None), [], []
        for panel, card in self._cards.items():
            layers = card.layers(sheet)
            descriptions.append(_description(panel, frame) if card.plots else "")
            cards.append(self.shapes.add(layers, _title(panel, frame), descriptions[-1]))
        title = ", ".join(_title(panel, frame) for panel in self._cards)
        return [self.shapes.add(self._stage.layers(sheet), title, " ".join(descriptions)), *cards]

    def recipe(self) -> str:
        """Return the words of the stage's recipe, which is too wide for a phone as a picture."""
        assert isinstance(self._stage.content, Stage)
        card = self._stage.content.recipe
        shown = filter(QWidget.isVisible, card.findChildren(Text))
        phrases = (each.text for each in shown if each.text and each is not card.epoch)
        return "".join(f"<span>{html.escape(phrase)}</span>" for phrase in phrases)

    def close(self) -> None:
        for figure in (self._stage, *self._cards.values()):
            figure.deleteLater()


def _names(frame: Frame) -> tuple[str, str]:
    """Return the moment's name in a link, and on screen."""
    if turns(frame.scene):
        turn = frame.scene.view.of(TURNING).turn
        return f"turn-{turn:g}", f"{number(turn)}°"
    epoch, update = epoch_shown(frame), frame.cursor.update
    key = f"epoch-{epoch}-update-{update}" if update else f"epoch-{epoch}"
    return key, tr("Epoch {epoch}", epoch=epoch) + part_of_epoch(frame)


def _title(panel: Panel[PanelState], frame: Frame) -> str:
    return str(panel.title_for(frame.scene.experiment))


def _description(panel: Panel[PanelState], frame: Frame) -> str:
    """Say what a panel's plots show, for a screen reader."""
    count = len(frame.scene.experiment.data)
    sentences = [f"{_title(panel, frame)}: {tr('{count} points', count=count)}", _names(frame)[1]]
    for trace in frame.traces if frame.scene.view.shows("numbers") else ():
        figures = [tr("{count} of {total} wrong", count=trace.mistakes, total=count)]
        if panel is not BOUNDARY and trace.experiment.algorithm.follows_cost:
            figures.append(f"{tr('cost')} {number(trace.cost, 4)}")
        sentences.append(f"{frame.name_of(trace)}: {'; '.join(figures)}")
    return ". ".join(sentences) + "."


def _record(part: Part, sheets: list[Sheet], dark: bool) -> Generator[None, None, _Recording]:
    scene = part.scene
    reels: dict[bool, list[_Moment]] = {False: [], True: []}  # by whether it is answered
    recorder = _Recorder(scene, sheets[0].frame, dark)
    try:
        for sheet in sheets:
            moment = recorder.moment(sheet.frame)
            if sheet.slide and not sheet.slide.with_verdict:
                moment = _Moment(moment.key, moment.label, moment.pictures)
            reels[bool(sheet.slide and sheet.slide.answered)].append(moment)
            yield None
        recipe = recorder.recipe()
    finally:
        recorder.close()
    earlier = [sheet for sheet in sheets[:-1] if sheet.frame.scene.cursor < scene.cursor]
    return _Recording(
        recorder.shapes.markup,
        recipe,
        before=reels[False],
        after=reels[True],
        start=len(earlier),  # an experiment opens where it was saved
        pause=_UPDATE_MS if is_worked_by_hand(scene) else _FRAME_MS,
        answer=part.slide.caption.answer if part.slide and reels[True] else "",
    )


def _still(moment: _Moment, recording: _Recording, stills: Stills) -> str:
    """Return the markup of one moment in the plain document."""
    pieces = (recording.shapes[number] for card in moment.pictures[1:] for number in card)
    label = html.escape(moment.label)
    caption = f"<figcaption>{label}</figcaption>" if len(recording.before) > 1 else ""
    verdict = f"<b>{html.escape(moment.heading)}</b> {html.escape(moment.verdict)}"
    return (
        f'<figure>{caption}<div class="pictures">{stills.picture(pieces)}</div>'
        f'<p class="verdict{" alarming" * moment.alarming}">{verdict if moment.verdict else ""}</p>'
        "</figure>"
    )


def _section(scene: dict[str, Any], recording: _Recording, stills: Stills) -> str:
    """Return a scene of the plain document. A tap swaps its first picture for its last."""
    first, last = recording.before[recording.start], (recording.after or recording.before)[-1]
    ending = ""
    if recording.after or last != first:
        offer = tr("Show the answer") if recording.after else tr("Show the end of the run")
        ending = (
            f"<details><summary>{offer}</summary>"
            f'<p class="answer">{html.escape(recording.answer)}</p>'
            f"{_still(last, recording, stills)}</details>"
        )
    return (
        f'<section id="scene-{scene["number"]}"><h2>{html.escape(scene["title"])}</h2>'
        f'<p class="question">{html.escape(scene["question"])}</p>'
        f"{ending}{_still(first, recording, stills)}"
        f'<p class="recipe">{recording.recipe}</p></section>\n'
    )


def recorded(request: Request, sheets: list[Sheet]) -> Iterator[dict[str, str] | None]:
    """Paint the sheets, as a job that yields after each, and lastly yields the page's content."""
    scenes, sections, stills = [], [], Stills()
    by_scene = groupby(sheets, lambda sheet: sheet.slide and sheet.slide.number)
    for part, (_, own) in zip(request.parts, by_scene, strict=True):
        recording = yield from _record(part, list(own), request.dark)
        slide, text = part.slide, json.dumps(recording, default=vars, separators=(",", ":"))
        scene = {
            "number": slide.number if slide else 1,
            "title": f"{slide.number}. {slide.caption.title}".strip() if slide else "",
            "question": slide.caption.question if slide else "",
            "packed": _base64(gzip.compress(text.encode(), 6, mtime=0)),
        }
        scenes.append(scene)
        sections.append(_section(scene, recording, stills))
    yield {
        # No text of a user's can then end the element that holds it.
        "data": json.dumps(scenes).replace("<", "\\u003c"),
        "sections": "".join(sections),
        "definitions": stills.definitions,
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def page_of(request: Request, content: dict[str, str]) -> bytes:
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
        "no_script": tr("To play the runs, open this file in a browser that runs JavaScript."),
    }
    colours = asdict(DARK if request.dark else LIGHT)
    script = (_ASSETS / "page.js").read_text("utf-8")
    page = Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        {name: html.escape(text) for name, text in words.items()} | content,
        scheme="dark" if request.dark else "light",
        colours="".join(f"--{n}: {c}; " for n, c in colours.items() if isinstance(c, str)),
        style=(_ASSETS / "page.css").read_text("utf-8"),
        icon=_base64((_ASSETS / "icon.svg").read_bytes()),
        regular=_base64((_ASSETS / "page.regular.woff2").read_bytes()),
        bold=_base64((_ASSETS / "page.bold.woff2").read_bytes()),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )
    return page.encode(errors="replace")
