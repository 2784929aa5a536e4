"""The choice of the frames that a web page holds for each scene.

A scene has a reel of frames that gives nothing away. If it has an answer, it has a second reel of
the same length, with the verdict and with whatever the answer reveals.
"""

import re
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from losslab.core.runs.replay import find_change
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame, frames_of
from losslab.core.scenes.lesson import Beat, at_beat, beats_of, turns
from losslab.core.scenes.scene import Caption, Scene
from losslab.core.scenes.view import FULL_TURN
from losslab.core.scenes.worksheet import is_worked_by_hand, span_of
from losslab.gui.export.figure import Sheet, without_verdicts
from losslab.gui.export.request import Part, Request
from losslab.gui.export.texts import Known, result_of, run_of

_SPACED_FRAMES = 20  # of a long run, on the logarithmic timeline
_MOST_UPDATES = 120  # that are shown one by one
_TURNING_FRAMES = 25  # one in every 15 degrees
# With or without separators of thousands, in either language, and not a part of a decimal.
_WHOLE_NUMBER = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:[.,\s]\d{3})+|\d{1,9})(?![.,]?\d|%)")


def sheets_of(request: Request, known: Known) -> Iterator[list[Sheet] | None]:
    sheets: list[Sheet] = []
    for part in request.parts:
        sheets += yield from _reels(part, request.answers, known)
    yield sheets


def _reels(part: Part, answers: bool, known: Known) -> Generator[None, None, list[Sheet]]:
    scene, slide = part.scene, part.slide
    if slide is None:  # an experiment has no beats, and is played whole
        cursors = sorted({scene.cursor, *_spaced(Cursor(), Cursor(scene.last_epoch))})
        moments = _moments(scene, cursors)
        frames = yield from result_of(frames_of(moments, known))
        return [
            Sheet(each if answers else without_verdicts(each), None) for each in _to_end(frames)
        ]

    cursors = yield from _cursors(scene, known)
    named = _epochs_named(slide.caption if answers else replace(slide.caption, answer=""))
    cursors = sorted({*cursors, *(each for each in named if cursors[0] < each < cursors[-1])})
    question, running = at_beat(scene, Beat.QUESTION), _moments(at_beat(scene, Beat.RUN), cursors)
    answered = _moments(at_beat(scene, Beat.ANSWER), cursors)
    if len(running) == 1 and Beat.RUN in beats_of(scene):  # it reveals a layer, and trains no more
        running, answered = running * 2, answered * 2
    frames = yield from result_of(frames_of([question, *running[1:], *answered], known))
    before = _to_end(frames[: len(running)])
    has_answer = Beat.ANSWER in beats_of(scene)
    if has_answer or not answers:
        before = [without_verdicts(frame) for frame in before]
    after = frames[len(running) :][: len(before)] if has_answer and answers else []
    return [
        *(Sheet(frame, slide._replace(answered=False)) for frame in before),
        *(Sheet(frame, slide._replace(answered=True)) for frame in after),
    ]


def _epochs_named(caption: Caption) -> list[Cursor]:
    """Take every whole number in the caption for an epoch, since a frame too many does no harm."""
    found = _WHOLE_NUMBER.findall(f"{caption.title}; {caption.question}; {caption.answer}")
    return [Cursor(int(re.sub(r"\D", "", each))) for each in found]


def _moments(scene: Scene, cursors: list[Cursor]) -> list[Scene]:
    if turns(scene):
        angles = np.linspace(0, FULL_TURN, _TURNING_FRAMES).tolist()
        return [edits.with_view(scene, turn=angle) for angle in angles]
    return [replace(scene, cursor=cursor) for cursor in cursors]


def _to_end(frames: list[Frame]) -> list[Frame]:
    """Drop the frames after a run has diverged, which would all be the same."""
    last = frames[-1]
    if turns(last.scene) or last.cursor == last.scene.cursor:
        return frames
    reached = next(index for index, frame in enumerate(frames) if frame.cursor == last.cursor)
    return frames[: reached + 1]


def _spaced(first: Cursor, last: Cursor) -> list[Cursor]:
    epochs = np.arange(first.epoch, last.epoch + 1)
    if len(epochs) > _SPACED_FRAMES:
        epochs = epochs[np.geomspace(1, len(epochs), _SPACED_FRAMES).round().astype(int) - 1]
    return sorted({first, last, *(max(first, Cursor(int(epoch))) for epoch in epochs)})


def _cursors(scene: Scene, known: Known) -> Generator[None, None, list[Cursor]]:
    """Go from the scene's cursor to its mark, by update at first if the scene does."""
    here, mark = scene.cursor, max(scene.cursor, scene.mark)
    if not is_worked_by_hand(scene) or scene.experiment.data.missing:
        return _spaced(here, mark)
    if scene.view.skip_idle:
        run, cursors = (yield from run_of(scene.experiment, known)), [here]
        while cursors[-1] < min(mark, Cursor(run.epochs)) and len(cursors) <= _MOST_UPDATES:
            cursors.append(min(mark, (yield from result_of(find_change(run, cursors[-1], 1)))))
    else:
        per_epoch = scene.experiment.updates_per_epoch
        cursors = [here, *(Cursor.after(n + 1, per_epoch) for n in span_of(scene)[:_MOST_UPDATES])]
    return cursors[:-1] + _spaced(cursors[-1], mark)
