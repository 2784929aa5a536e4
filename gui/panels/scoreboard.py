"""A row of figures for each run."""

from PySide6.QtWidgets import QWidget

from losslab.core.experiments.experiment import Experiment
from losslab.core.experiments.user_classes import UserAlgorithm
from losslab.core.experiments.verdict import KINDS
from losslab.core.i18n.language import number, percent, steady, tr, whole
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import SCORES
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.page import Page, Remark
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.text import LEFT, elided
from losslab.gui.widgets.text_table import TextCell, TextRow, TextTable
from losslab.gui.widgets.theme import Theme


def _error_term(run: Experiment) -> str:
    """A user's algorithm that takes no cost is only measured by it."""
    unknown = isinstance(run.algorithm, UserAlgorithm) and not run.uses("cost")
    return "—" if unknown else str(run.cost.rule)


def _rows(frame: Frame, theme: Theme, width: int) -> list[TextRow]:
    muted, kept = theme.colours.muted, frame.scene.kept
    # Runs of one cost have one error term, and race to lower the same number.
    racing = kept and len(set(frame.scene.costs)) == 1
    heads = [
        TextCell(tr("Run") if kept else tr("Cost"), muted, align=LEFT),
        TextCell(tr("Cost"), muted) if racing else TextCell(tr("Error term"), muted, align=LEFT),
        *(TextCell(text, muted) for text in (tr("Wrong"), tr("Right"), "‖w‖")),
        TextCell(tr("Verdict"), muted, room_for=max(map(str, KINDS.values()), key=len)),
    ]
    rows = [TextRow(heads)]
    for trace in frame.traces:
        colour, verdict, norm = theme.line_colour(trace.colour), trace.verdict, trace.norm
        cells = [
            TextCell(
                elided(frame.name_of(trace), theme.small, width * 0.4, True), colour, True, LEFT
            ),
            TextCell(number(trace.cost, 4), room_for="0.0000")
            if racing
            else TextCell(_error_term(trace.experiment), colour, align=LEFT),
            TextCell(whole(trace.mistakes), bold=True),
            TextCell(percent(trace.accuracy), room_for="100%"),
            TextCell(steady(norm) if norm < 100 else number(norm), room_for="00.00"),
            TextCell(
                str(KINDS[verdict.kind]) if verdict else "",
                theme.colours.alarm if verdict and verdict.fault else "",
            ),
        ]
        rows.append(TextRow(cells, theme.tint(colour) if trace is frame.chosen else ""))
    return rows


class ScoresPage(Page):
    view: TextTable

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = TextTable(str(SCORES.title))
        self.view.row_clicked.connect(self._choose)

    def _choose(self, row: int) -> None:
        if 0 < row < len(self.view.rows):
            self.intents.choose(row - 1)

    def draw(self, frame: Frame, card: QWidget) -> Remark:
        self.view.show_rows(_rows(frame, self.view.theme, card.width()))
        return Remark()

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return min(0.58 * room, theme.px(66) + (len(scene.experiments) + 1) * theme.body * 1.5)
