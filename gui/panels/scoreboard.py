"""The scoreboard has a row of figures for each run."""

from losslab.core.i18n.language import number, percent, steady, tr, whole
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import SCORES
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.verdicts.verdict import Kind
from losslab.gui.panels.page import Page, Remark
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import LEFT, elided
from losslab.gui.widgets.text_table import TextCell, TextRow, TextTable, column_widths
from losslab.gui.widgets.theme import Theme


def _error_term(run: Experiment) -> str:
    """Return the run's error term, or a dash for a user's algorithm that takes no cost."""
    unknown = not run.algorithm.follows_cost
    return "—" if unknown else str(run.cost.rule)


def _outcome(trace: Trace) -> str:
    verdict = trace.verdict
    if verdict and verdict.kind is Kind.GROWING and not verdict.concern:
        return tr("Faulty growth") if verdict.fault else tr("Harmless growth")
    return str(verdict.title) if verdict else ""


def _figures(trace: Trace, scene: Scene, theme: Theme) -> dict[str, TextCell]:
    """Return a run's cells by the heads of their columns."""
    norm, colour = trace.norm, theme.line_colour(trace.colour)
    # Runs of one cost have one error term, and race to lower the same number.
    if scene.kept and len(set(scene.costs)) == 1:
        cells = {tr("Cost"): TextCell(number(trace.cost, 4), room_for="0.0000")}
    else:
        cells = {tr("Error term"): TextCell(_error_term(trace.experiment), colour, align=LEFT)}
    if scene.tested:
        data = trace.experiment.data
        for head, wrong, total in (
            (tr("Training"), trace.mistakes, len(data)),
            (tr("Held out"), trace.held_mistakes, data.held_count),
        ):
            text = tr("{count} of {total} wrong", count=wrong, total=total)
            cells[head] = TextCell(text, bold=True)
    else:
        cells[tr("Wrong")] = TextCell(whole(trace.mistakes), bold=True)
        cells[tr("Right")] = TextCell(percent(trace.accuracy), room_for="100%")
        length = steady(norm) if norm < 100 else number(norm)
        cells["‖w‖"] = TextCell(length if trace.has_weights else "—", room_for="00.00")
    alarming = trace.verdict is not None and trace.verdict.alarming
    cells[tr("Verdict")] = TextCell(
        _outcome(trace),
        theme.colours.alarm if alarming else "",
        room_for=max(tr("Harmless growth"), tr("Descending"), key=len),
    )
    return cells


def _rows(frame: Frame, theme: Theme, width: int, left_out: tuple[str, ...]) -> list[TextRow]:
    scene, muted = frame.scene, theme.colours.muted
    rows: list[TextRow] = []
    for trace in frame.traces:
        colour, figures = theme.line_colour(trace.colour), _figures(trace, scene, theme)
        figures = {head: cell for head, cell in figures.items() if head not in left_out}
        if not rows:
            heads = (TextCell(head, muted, align=cell.align) for head, cell in figures.items())
            first = TextCell(tr("Run") if scene.kept else tr("Cost"), muted, align=LEFT)
            rows.append(TextRow([first, *heads]))
        name = elided(frame.name_of(trace), theme.small, width * 0.4, True)
        cells = [
            cell
            if scene.view.shows("numbers") or cell.align == LEFT
            else TextCell("?", muted, room_for=cell.room_for)
            for cell in figures.values()
        ]
        fill = theme.tint(colour) if trace is frame.chosen else ""
        rows.append(TextRow([TextCell(name, colour, True, LEFT), *cells], fill))
    return rows


class ScoresPage(Page):
    view: TextTable

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = TextTable(str(SCORES.title), tallest_row=3.6)
        self._shape: object = None
        self._left_out: tuple[str, ...] = ()
        self.view.clicked.connect(self._choose)

    def _choose(self, row: int, _: int) -> None:
        if 0 < row < len(self.view.rows):
            self.intents.choose(row - 1)

    def draw(self, frame: Frame, card: Card) -> Remark:
        """Columns give way before the type gets too small for the back row."""
        theme = self.view.theme
        choices = ((), ("‖w‖",), ("‖w‖", tr("Right")), ("‖w‖", tr("Error term")))
        shape = (frame.scene.names, frame.scene.tested, theme, card.width(), len(frame.traces))
        for left_out in choices if frame.traces and shape != self._shape else ():
            self._shape, self._left_out = shape, left_out  # which then holds still in play
            rows = _rows(frame, theme, card.width(), self._left_out)
            if (
                sum(column_widths(rows, card.theme.smallest + 1))
                <= card.width() - 2 * theme.padding
            ):
                break
        self.view.show_rows(_rows(frame, theme, card.width(), self._left_out))
        return Remark()

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return min(0.58 * room, theme.px(66) + (len(scene.experiments) + 1) * theme.body * 1.5)
