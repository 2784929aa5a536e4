"""The legend: a key to the plane's marks, where a class or a hidden unit can be picked."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.gui.panels import pulls
from losslab.gui.panels.names import class_title, subscripted
from losslab.gui.plotting import symbols
from losslab.gui.plotting.symbols import Symbol
from losslab.gui.widgets.text import elided, write
from losslab.gui.widgets.theme import Theme, Themed, mixed, pen, text_width

MOST_RINGS = 150
_FEW_POINTS = 150


class _Key(NamedTuple):
    text: str
    symbol: Symbol | str | None  # a line's colour, or None for a scale of `shades`
    of_class: int | None = None  # that a click on it chooses
    chosen: bool = False
    shades: tuple[str, ...] = ()
    of_unit: int | None = None  # likewise

    @property
    def clickable(self) -> bool:
        return self.of_class is not None or self.of_unit is not None


def points_shown(scene: Scene) -> int:
    data = scene.experiment.data
    return len(data) + data.held_count if scene.tested else len(data)


def keyed_by_legend(frame: Frame) -> bool:
    """Tell whether overlaid lines are named here, for want of room between the points."""
    overlaid = len(frame.traces) > 1 and frame.scene.view.overlaid and not frame.scene.swept
    return overlaid and points_shown(frame.scene) > _FEW_POINTS


def fans_out(scene: Scene) -> bool:
    """Tell whether every run of a sweep is drawn. A fan of curves would be a tangle."""
    return bool(scene.swept) and not any(run.design.curved for run in scene.experiments)


def unit_shades(theme: Theme, unit: int) -> tuple[str, ...]:
    """Return the shades for a hidden unit's output, from low to high."""
    return tuple(mixed(theme.colours.card, theme.unit_colour(unit), step / 20) for step in range(9))


class _Passing(NamedTuple):
    """The marks that come and go during a run."""

    sampled: bool  # only some of the mistakes are ringed
    in_play: bool
    pulling_back: bool


def _passing_now(frame: Frame) -> _Passing:
    trace, scene = frame.chosen, frame.scene
    if trace is None:
        return _Passing(False, False, False)
    in_play = trace.update is not None and len(trace.update.batch) < len(scene.experiment.data)
    back = scene.view.shows_pulls and any(
        pulls.pull_of(trace, trace.standing(pulls.moving_rows(frame))) < 0
    )
    return _Passing(trace.mistakes > MOST_RINGS, in_play, back)


def _passing_at_most(scene: Scene) -> list[_Passing]:
    run = scene.experiment
    in_play = scene.view.works_updates and run.updates_per_epoch > 1
    return [_Passing(sampled, in_play, True) for sampled in (False, len(run.data) > MOST_RINGS)]


def _keys(frame: Frame, theme: Theme, passing: _Passing) -> list[_Key]:
    scene, trace, size = frame.scene, frame.chosen, theme.small
    data, view = scene.experiment.data, scene.view
    keys = [
        _Key(class_title(data, y), symbols.point(theme, 0.4 * size, y))
        for y in data.class_labels.tolist()
    ]
    if data.many_classes:
        target = scene.experiment.target if view.shows("line") else None
        keys = [key._replace(of_class=at, chosen=at == target) for at, key in enumerate(keys)]
    else:
        keys.reverse()
    if scene.tested:
        keys.append(_Key(tr("held out"), symbols.point(theme, 0.36 * size, 1.0, hollow=True)))
    if trace is None:
        return keys
    if view.shows("rings"):
        wrong = tr("wrong in training") if scene.tested else tr("wrong")
        if passing.sampled:
            wrong = tr("wrong (a sample)")
        keys.append(_Key(wrong, symbols.ring(theme, 0.5 * size)))
    if passing.in_play:
        keys.append(
            _Key(tr("in play"), symbols.disc(theme, 0.5 * size, None, theme.colours.accent))
        )
    picked = view.unit_of(trace.experiment.hidden)
    for unit in range(trace.experiment.hidden or 0) if view.shows("line") else ():
        name, colour = subscripted("h", unit + 1), theme.unit_colour(unit)
        if unit == picked:
            keys.append(
                _Key(name, None, chosen=True, shades=unit_shades(theme, unit), of_unit=unit)
            )
        else:
            keys.append(_Key(name, colour, of_unit=unit))
    shaded = view.probability and view.shows("regions") and not data.many_classes
    if shaded and picked is None and trace.experiment.cost.log_odds:
        shades = (theme.colours.certain[0], theme.colours.card, theme.colours.certain[1])
        text = tr("P(+1), 0 to 1")
        shown = [scene.experiment] if scene.overlaid else scene.experiments
        if any(run.balanced for run in shown):
            text += f" ({tr('shifted by balancing')})"
        keys.append(_Key(text, None, shades=shades))
    if view.shows_pulls:
        colour = theme.line_colour(trace.colour)
        text = tr("support vector") if pulls.marks_support(trace) else tr("pull, |r|")
        keys.append(_Key(text, symbols.halo(theme, 0.55 * size, colour, False)))
        if passing.pulling_back:
            keys.append(_Key(tr("pulls back"), symbols.halo(theme, 0.55 * size, colour, True)))
    named_in_the_run_bar = scene.kept and not theme.presenting
    if keyed_by_legend(frame) and view.shows("line") and not named_in_the_run_bar:
        keys += [_Key(frame.name_of(each), theme.line_colour(each.colour)) for each in frame.traces]
    if fans_out(scene) and view.shows("line"):
        keys.append(
            _Key(_about_ramp(scene), None, shades=tuple(map(theme.line_colour, scene.colours)))
        )
    return keys


def _about_ramp(scene: Scene) -> str:
    if scene.swept_number is None:
        return tr("{count} runs", count=len(scene.experiments))
    last = scene.swept_number.figure(scene.swept_values[-1])
    return tr("{first} to {last}", first=scene.names[0], last=last)


class _Place(NamedTuple):
    row: int
    left: float
    width: float


def _flow(keys: list[_Key], size: int, width: int) -> list[_Place]:
    """Set the keys out as words on a page. Only one that is wider than a row is cut."""
    places, row, left, room = [], 0, 0.0, width + 0.6 * size
    for key in keys:
        # What is chosen is in bold, and choosing another moves nothing.
        wanted = text_width(key.text, size, key.clickable) + 2.2 * size
        if left and left + wanted > room:
            row, left = row + 1, 0.0
        places.append(_Place(row, left, min(wanted, room)))
        left += wanted
    return places


class Legend(QWidget, Themed):
    """A row of keys outside the plot, where it covers no point."""

    class_chosen = Signal(int)
    unit_picked = Signal(object)  # None lets the picked one go

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[_Key] = []
        self._rows = 1
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, round(self.theme.small * 1.3) * self._rows)

    def draw(self, frame: Frame, width: int) -> None:
        theme = self.theme
        keys = _keys(frame, theme, _passing_now(frame))
        # There are rows for the marks that are yet to come, so that the plot holds still.
        fullest = (_keys(frame, theme, passing) for passing in _passing_at_most(frame.scene))
        rows = max(_flow(each, theme.small, width)[-1].row for each in (keys, *fullest)) + 1
        if (keys, rows) != (self._keys, self._rows):
            self._keys, self._rows = keys, rows
            self.updateGeometry()
            self.update()

    def _boxes(self) -> list[QRectF]:
        height = self.height() / self._rows
        places = _flow(self._keys, self.theme.small, self.width())
        return [QRectF(left, row * height, width, height) for row, left, width in places]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size, colours = self.theme, self.theme.small, self.theme.colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (text, symbol, _, chosen, shades, _), box in zip(
                self._keys, self._boxes(), strict=True
            ):
                at, ink = QPointF(box.left() + 0.65 * size, box.center().y()), colours.ink
                if chosen:
                    painter.setPen(pen(colours.accent, 1))
                    painter.setBrush(QColor(theme.tint(colours.accent)))
                    painter.drawRoundedRect(
                        box.adjusted(0.5, 0.5, -0.3 * size, -0.5), theme.px(8), theme.px(8)
                    )
                if isinstance(symbol, Symbol):
                    symbol.paint(painter, at)
                elif symbol:
                    ink, reach = symbol, QPointF(0.45 * size, 0)
                    painter.setPen(pen(symbol, theme.line * 1.2))
                    painter.drawLine(at - reach, at + reach)
                else:
                    for step, shade in enumerate(shades):
                        swatch = QRectF(
                            at - QPointF(0.6, 0.5) * size, at + QPointF(0.6, 0.5) * size
                        )
                        swatch.setLeft(swatch.left() + swatch.width() * step / len(shades))
                        painter.fillRect(swatch, shade)
                room = box.adjusted(1.5 * size, 0, -0.6 * size, 0)
                write(
                    painter, room, elided(text, size, room.width(), chosen), size, ink, bold=chosen
                )

    def _clickable_at(self, at: QPointF) -> _Key | None:
        keys = zip(self._keys, self._boxes(), strict=True)
        return next((key for key, box in keys if key.clickable and box.contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        key = self._clickable_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if key else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._clickable_at(event.position())
        if key and key.of_class is not None:
            self.class_chosen.emit(key.of_class)
        elif key:
            self.unit_picked.emit(None if key.chosen else key.of_unit)
