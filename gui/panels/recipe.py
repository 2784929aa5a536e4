"""The update rule, with the one ingredient that changes picked out."""

from functools import partial

from losslab.core.experiments.experiment import COST_NAMES, Experiment, cost_named
from losslab.core.i18n.language import number, tr
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame
from losslab.gui.panels.names import cost_title, part_of_epoch
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import RIGHT, Equation, Text


def _update_rule(experiment: Experiment) -> str:
    if experiment.one_step:
        return "w = (X′X + n·λ·I₀)⁻¹ X′y" if experiment.l2 else "w = X⁺ y"
    if experiment.algorithm == "single":
        return "w ← w + η (r x − λ w)" if experiment.l2 else "w ← w + η r x"
    return "w ← w + η (Σ r x − b λ w)" if experiment.l2 else "w ← w + η Σ r x"


def _constants(experiment: Experiment) -> str:
    values = {
        "η": 0 if experiment.one_step else experiment.rate,
        "λ": experiment.l2,
        "b": min(experiment.batch_size, len(experiment.data))
        * (experiment.algorithm == "minibatch"),
    }
    return "   ".join(f"{name} = {number(value, 6)}" for name, value in values.items() if value)


class RecipeCard(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__(across=True)
        self.rule, self.error_term = Equation(), Equation(plate=True)
        self.constants = Text(colour="muted", hug=True)
        self.classic = Text(bold=True, align=RIGHT, hug=True)
        self.sentence = Text(colour="muted", align=RIGHT)
        self.epoch = Text(size="key", bold=True, align=RIGHT)
        self.chips: dict[str, Button] = {}
        for name in COST_NAMES:
            toggle = partial(intents.edited.emit, partial(edits.toggling_compared, cost=name))
            self.chips[name] = Button(
                str(cost_named(name, Experiment.formula).title),
                toggle,
                "small",
                tr("Add to the comparison, or take out"),
            )
            self.chips[name].cost = name
        self._chip_row = Strip(None, *self.chips.values(), spacing=6)
        for widget in (self.rule, self.error_term, self.constants):
            self.box.addWidget(widget)
        self.box.addWidget(self.sentence, 1)
        self.box.addWidget(self._chip_row, 1)
        self.box.addWidget(self.classic)
        self.box.addWidget(self.epoch)

    def restyle(self) -> None:
        super().restyle()
        self.box.setContentsMargins(
            self.theme.padding, self.theme.px(5), self.theme.padding, self.theme.px(5)
        )

    def draw(self, frame: Frame) -> None:
        experiment, compared, theme = frame.scene.experiment, frame.scene.view.compared, self.theme
        colour, choosing = (
            theme.cost_colour(experiment.cost),
            bool(compared) and not theme.presenting,
        )
        self.rule.show_text(_update_rule(experiment))
        self.error_term.show_text(f"r = {experiment.cost_function.rule}", colour)
        self.constants.show_text(_constants(experiment))
        summary = str(experiment.cost_function.summary)
        if experiment.one_step:
            summary = tr("Solves at once for the weights where all the pulls cancel.")
        name = str(experiment.classic_name or (cost_title(experiment) if theme.presenting else ""))
        self.sentence.show_text("" if theme.presenting else summary)
        self.classic.show_text(name, colour)
        for widget in (self.error_term, self.sentence):
            widget.setVisible(not choosing)
        self.classic.setVisible(bool(name) and not choosing)
        self._chip_row.setVisible(choosing)
        for cost, chip in self.chips.items():
            chip.mark(cost in compared)
        # While presenting there is no timeline, so the epoch is shown here.
        self.epoch.setVisible(theme.presenting and not experiment.one_step)
        if theme.presenting:
            now = tr("Epoch {epoch}", epoch=frame.cursor.epoch) + part_of_epoch(frame)
            self.epoch.reserve(max(tr("Epoch {epoch}", epoch=experiment.epochs), now, key=len))
            self.epoch.show_text(now)
