"""The words and figures of a handout's table of updates."""

from functools import partial

from losslab.core.i18n.language import number, signed, tr, vector, whole
from losslab.core.scenes.worksheet import Step
from losslab.core.support.arrays import Floats
from losslab.gui.export.figure import Sheet
from losslab.gui.panels.names import extra_digits
from losslab.gui.widgets.text import CENTRE
from losslab.gui.widgets.text_table import TextCell, TextRow
from losslab.gui.widgets.theme import LIGHT


def _vector(values: Floats, digits: int) -> str:
    return vector(number(value, digits) for value in values.tolist())


def _digits(sheet: Sheet) -> int:
    run = sheet.frame.scene.experiment
    return 4 if run.standardise else 4 + extra_digits(run.data)


def heading_of(sheet: Sheet) -> str:
    """Whose updates they are, and what it takes to work them."""
    scene = sheet.frame.scene
    run, start = scene.experiment, _vector(sheet.steps[0].before, _digits(sheet))
    said = [scene.names[scene.chosen] + "."] if scene.several else []
    if run.data.many_classes:
        said.append(tr("{name} against the rest.", name=run.data.class_names[run.target]))
    said.append(tr("From w = {weights}, with η = {rate}.", weights=start, rate=number(run.rate, 6)))
    if run.standardise:
        said.append(tr("x is standardised."))
    if len(sheet.steps) < sheet.updates:
        said.append(
            tr("The first {count} of {total} updates.", count=len(sheet.steps), total=sheet.updates)
        )
    return " ".join(said)


def rows_of(sheet: Sheet, answers: bool) -> list[TextRow]:
    """A blank cell is as wide as the widest answer of its column, so its size tells nothing."""
    digits, alone = _digits(sheet), sheet.frame.scene.experiment.points_per_update == 1
    cell = partial(TextCell, align=CENTRE)

    def row(step: Step) -> TextRow:
        points = ", ".join(map(whole, step.points)) or tr("{count} points", count=step.size)
        given, asked = [whole(step.epoch), points], []
        if alone and step.x is not None and step.ysr:
            given += [_vector(step.x, digits), signed(step.ysr[0])]
            asked = [number(value, digits) for value in step.ysr[1:]]
        asked += [_vector(step.change, digits), _vector(step.after, digits)]
        worked = (cell(text * answers, LIGHT.accent, room_for=text) for text in asked)
        return TextRow([*map(cell, given), *worked])

    names = [tr("Point"), "x", "y", "s = w·x", "r"] if alone else [tr("Points")]
    heads = [tr("Epoch"), *names, tr("Change in w"), tr("New w")]
    return [TextRow([cell(head, bold=True) for head in heads], LIGHT.shade), *map(row, sheet.steps)]
