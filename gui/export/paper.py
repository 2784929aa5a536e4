"""A lesson on paper, as a question sheet or as its key. Two scenes share a page if they fit.

A scene is a list of bands, each of which goes on the next page if it does not fit on this one.
Lengths are in the figure's pixels, of which about nine make a millimetre.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QTextLayout, QTextOption

from losslab.core.i18n.language import number, signed, tr, vector, whole
from losslab.core.runs.notation import constants_of
from losslab.core.scenes.worksheet import Step
from losslab.core.support.arrays import Floats
from losslab.gui.export.figure import Figure, Sheet, pdf_writer
from losslab.gui.export.request import Request
from losslab.gui.panels.names import extra_digits
from losslab.gui.widgets.text import CENTRE, LEFT, RIGHT, write
from losslab.gui.widgets.text_table import TextCell, TextRow, cells_in, column_widths
from losslab.gui.widgets.theme import LIGHT, font, pen

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
FIGURE_SIZE = _WIDTH, _ = 1640, 1140
_HALF_PAGE_FIGURE = 740  # its height, in a lesson of several scenes
MOST_ROWS = 200
_MARGIN, _FOOT, _GAP = 140, 40, 36
_SMALL, _BODY, _LARGE, _TITLE = 28, 36, 44, 54
_PRINTED_ROW, _ROW, _RULED = 50, 62, 80  # the last two have room for handwriting
_FEWEST_RULES, _MOST_RULES = 2, 10
_VECTOR = re.compile(r"(\w = )?\([-−\d.,; ]{1,60}\)")  # which stays on one line


class _Band(NamedTuple):
    height: float
    paint: Callable[[QPainter], object] = lambda painter: None
    head: "_Band | None" = None  # repeated above it at the top of a page
    spare: bool = False  # left out rather than start a page
    wants: float = 0.0  # room below it for what must follow


def _text(text: str, size: int, colour: str, bold: bool = False) -> list[_Band]:
    unbroken = _VECTOR.sub(lambda found: found[0].replace(" ", "\u00a0"), text)
    layout = QTextLayout(unbroken.replace("\n", "\u2028"), font(size, bold))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    # Qt counts in UTF-16.
    units, box, bands = text.encode("utf-16-le", "replace"), QRectF(0, 0, _WIDTH, 1.4 * size), []
    while text and (line := layout.createLine()).isValid():
        line.setLineWidth(_WIDTH)
        words = units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le")
        paint = partial(write, box=box, text=words.rstrip(), size=size, colour=colour, bold=bold)
        bands.append(_Band(box.height(), paint))
    layout.endLayout()
    return bands


def _rule(painter: QPainter, y: float, left: float = 0.0) -> None:
    painter.setPen(pen(LIGHT.axis, 1.5))
    painter.drawLine(QLineF(left, y, _WIDTH, y))


_RULED_LINE = _Band(_RULED, partial(_rule, y=_RULED), spare=True)


def _table(rows: list[TextRow], height: int) -> list[_Band]:
    """Return a band for each row. The first is the head, which repeats on each page."""
    size = min(_SMALL, int(_SMALL * _WIDTH / sum(column_widths(rows, _SMALL))))
    widths, box = column_widths(rows, size), QRectF(0, 0, _WIDTH, height)

    def paint(row: TextRow, painter: QPainter) -> None:
        if row.fill:
            painter.fillRect(box, row.fill)
        for room, cell in cells_in(box, [row], widths, size):
            write(painter, room, cell.text, size, cell.colour or LIGHT.ink, cell.align, cell.bold)
            painter.setPen(pen(LIGHT.axis, 1.5))
            painter.drawRect(room.adjusted(-0.35 * size, 0, 0.35 * size, 0))

    head = _Band(height, partial(paint, rows[0]), wants=height)
    return [head, *(_Band(height, partial(paint, row), head) for row in rows[1:])]


def _vector(values: Floats, digits: int) -> str:
    return vector(number(value, digits) for value in values.tolist())


def _digits(sheet: Sheet) -> int:
    run = sheet.frame.scene.experiment
    return 4 if run.standardise else 4 + extra_digits(run.data)


def _heading_of(sheet: Sheet) -> str:
    """Say whose updates they are, and what it takes to work them."""
    scene = sheet.frame.scene
    run, start = scene.experiment, _vector(sheet.steps[0].before, _digits(sheet))
    said = [scene.names[scene.chosen] + "."] if scene.several else []
    if run.data.many_classes:
        said.append(tr("{name} against the rest.", name=run.data.class_names[run.target]))
    constants = "; ".join(constants_of(run).values())
    said.append(tr("From w = {weights}, with {constants}.", weights=start, constants=constants))
    if run.standardise:
        said.append(tr("x is standardised."))
    if len(sheet.steps) < sheet.updates:
        said.append(
            tr("The first {count} of {total} updates.", count=len(sheet.steps), total=sheet.updates)
        )
    return " ".join(said)


def _rows_of(sheet: Sheet, answers: bool) -> list[TextRow]:
    """Return the table of updates, with its head. Without `answers`, some cells are to fill in."""
    run, cell = sheet.frame.scene.experiment, partial(TextCell, align=CENTRE)
    digits, alone, names = _digits(sheet), run.points_per_update == 1, run.weight_names

    def blank(answer: str) -> TextCell:
        """Make a cell as wide as its column's widest answer, so that its size tells nothing."""
        return cell(answer if answers else "", LIGHT.accent, room_for=answer)

    def row(step: Step, weight: int | None) -> TextRow:
        points = ", ".join(map(whole, step.points)) or tr("{count} points", count=step.size)
        given, asked = [whole(step.epoch), points], []
        if alone and step.x is not None and step.ysr:
            given += [_vector(step.x, digits), signed(step.ysr[0])]
            asked = [number(value, digits) for value in step.ysr[1:]]
        cells = [*map(cell, given), *map(blank, asked)]
        if weight:  # the update's first row has said it
            cells = [cell("", span=len(cells))]
        if weight is None:
            ends = [_vector(step.change, digits), _vector(step.after, digits)]
        else:
            cells.append(cell(names[weight]))
            ends = [number(float(each[weight]), digits) for each in (step.change, step.after)]
        return TextRow([*cells, *map(blank, ends)])

    score = "s = w·x" if run.model.linear else "s"
    heads = [tr("Epoch"), *([tr("Point"), "x", "y", score, "r"] if alone else [tr("Points")])]
    heads += [*([] if run.model.linear else [tr("Weight")]), tr("Change in w"), tr("New w")]
    # A network's weights are too many for one cell, and get a row each.
    weights = [None] if run.model.linear else range(len(names))
    rows = (row(step, weight) for step in sheet.steps for weight in weights)
    return [TextRow([cell(head, bold=True) for head in heads], LIGHT.shade), *rows]


def _bands(figure: Figure, sheet: Sheet, answers: bool) -> list[_Band]:
    slide, gap, bands = sheet.slide, _Band(_GAP / 2, spare=True), []
    if slide:
        title = f"{whole(slide.number)}. {slide.caption.title}"
        bands += _text(title, _BODY, LIGHT.muted)
        bands += [*_text(slide.caption.question, _LARGE, LIGHT.ink, bold=True), gap]
    picture = sheet._replace(slide=None, with_verdict=not slide or slide.with_verdict)
    bands += [_Band(figure.height(), partial(figure.paint, page=picture)), gap]
    if slide and answers and slide.caption.answer:
        bands += [*_text(slide.caption.answer, _BODY, LIGHT.accent), gap]
    if sheet.steps:
        heading = _text(_heading_of(sheet), _SMALL, LIGHT.muted)
        bands += [band._replace(wants=3 * _ROW) for band in (*heading, _Band(_GAP / 3))]
        bands += _table(_rows_of(sheet, answers), _PRINTED_ROW if answers else _ROW)
    if slide and slide.caption.question and not answers:
        bands += [_RULED_LINE] * _FEWEST_RULES
    return bands


def _height(bands: list[_Band]) -> float:
    return sum(band.height for band in bands)


def _ruled_on(bands: list[_Band], spare: float) -> list[_Band]:
    """Fill the spare height with more lines to write on, if the scene ends in some."""
    if bands[-1] is not _RULED_LINE:
        return bands
    more = min(int(spare // _RULED), _MOST_RULES - _FEWEST_RULES)
    return bands + [_RULED_LINE] * more


def _in_pairs(scenes: list[list[_Band]], room: float) -> Iterator[list[_Band]]:
    """Yield the bands that start each page: those of two scenes if they fit, or else of one."""
    waiting = deque(scenes)
    while waiting:
        first = waiting.popleft()
        if waiting and (spare := room - _GAP - _height(first + waiting[0])) >= 0:
            first, second = _ruled_on(first, spare / 2), waiting.popleft()
            first = [*first, _Band(_GAP)]
            yield first + _ruled_on(second, room - _height(first + second))
        else:
            yield _ruled_on(first, room)


def _pages(bands: list[_Band], room: float) -> list[list[_Band]]:
    pages: list[list[_Band]] = [[]]
    for band in bands:
        if _height(pages[-1]) + band.height + band.wants <= room:
            pages[-1].append(band)
        elif not band.spare:
            pages.append([band.head, band] if band.head else [band])
    return pages


def _name_line(painter: QPainter) -> None:
    left = 0.45 * _WIDTH
    write(painter, QRectF(0, -75, left - 16, 40), tr("Name"), _SMALL, LIGHT.muted, RIGHT)
    _rule(painter, -42, left)


def printed(figure: Figure, sheets: list[Sheet], request: Request) -> Iterator[bytes | None]:
    """Print the sheets, as a job that yields after each page."""
    size, answers = QPageSize(PAPERS[request.paper or "a4"]), request.answers
    # Scaling the painter instead would leave the points' markers too large.
    dots = round((_WIDTH + 2 * _MARGIN) / size.size(QPageSize.Unit.Inch).width())
    buffer, writer = pdf_writer(size, dots, request.title)
    room = writer.height() - 2 * _MARGIN - _FOOT
    foot = QRectF(0, room + _GAP, _WIDTH, _FOOT)
    kind = tr("Answers") if answers else tr("Questions")
    if len(sheets) > 1:
        figure.setFixedHeight(_HALF_PAGE_FIGURE)
    scenes = [_bands(figure, sheet, answers) for sheet in sheets]
    if request.title:
        scenes[0][:0] = [*_text(request.title, _TITLE, LIGHT.ink, bold=True), _Band(_GAP / 2)]
    pages = (page for bands in _in_pairs(scenes, room) for page in _pages(bands, room))
    with QPainter(writer) as painter:
        for page_number, page in enumerate(pages, start=1):
            if page_number > 1:
                writer.newPage()
            painter.save()
            painter.translate((writer.width() - _WIDTH) // 2, _MARGIN)
            if sheets[0].slide:
                write(painter, foot, kind, _SMALL, LIGHT.muted, LEFT)
            write(painter, foot, whole(page_number), _SMALL, LIGHT.muted, RIGHT)
            if page_number == 1 and not answers:
                _name_line(painter)
            for band in page:
                band.paint(painter)
                painter.translate(0, band.height)
            painter.restore()
            yield None
    yield bytes(buffer.data().data())
