"""The recipe card shows the update rule, with the one ingredient that changes picked out."""

from functools import partial

from losslab.core.formula.cost import COST_NAMES, cost_named
from losslab.core.i18n.language import tr
from losslab.core.runs.notation import classic_name, constants_of, is_summed, rule_of
from losslab.core.scenes import edits
from losslab.core.scenes.colours import colour_of
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.naming import cost_title
from losslab.gui.panels.constants import Constants
from losslab.gui.panels.names import epoch_shown, part_of_epoch
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import RIGHT, Equation, Text


def _constants(frame: Frame) -> dict[str, str]:
    experiment, update = frame.scene.experiment, frame.chosen and frame.chosen.update
    said = constants_of(experiment)
    batched = experiment.uses("batch_size") and experiment.updates_per_epoch > 1
    if batched or (experiment.l2 and experiment.algorithm.working and is_summed(experiment)):
        # An epoch's last batch takes the points that are left.
        size = len(update.batch) if update else experiment.points_per_update
        # With its unit, or it would be taken for the bias.
        said["batch_size"] = tr("b = {count} points", count=size) if size > 1 else tr("b = 1 point")
    return said


class RecipeCard(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__(across=True)
        self.rule, self.error_term = Equation(), Equation(plate=True)
        self.constants = Constants(intents, self)
        self.rule.pressed.connect(
            lambda symbol: self.constants.edit(self.constants.by_symbol[symbol])
        )
        self.classic = Text(bold=True, align=RIGHT, hug=True)
        self.sentence = Text(colour="muted", align=RIGHT)
        self.epoch = Text(size="key", bold=True, align=RIGHT)
        self.chips: dict[str, Button] = {}
        for name in COST_NAMES:
            toggle = partial(intents.edited.emit, partial(edits.toggling_compared, name=name))
            self.chips[name] = Button(
                str(cost_named(name).title),
                toggle,
                "small",
                tr("Add to the comparison, or take out"),
            )
            self.chips[name].colour = colour_of(cost_named(name))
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
        scene, experiment, theme = frame.scene, frame.scene.experiment, self.theme
        colour = theme.line_colour(scene.colour_of(experiment.cost))
        choosing = scene.linked and not theme.presenting
        separated = frame.chosen is None or not frame.chosen.run.mistakes[-1]
        self.rule.show_text(rule_of(experiment, separated))
        self.error_term.show_text(f"r = {experiment.cost.rule}", colour)
        self.constants.show_phrases(experiment, _constants(frame))
        self.rule.editable = self.constants.by_symbol
        summary = str(experiment.algorithm.summary_of(experiment))
        name = str(classic_name(experiment) or "")
        if theme.presenting and not name:
            name = cost_title(experiment.cost)
        narrow = self.width() < theme.px(1000)  # as it is beside the plane
        self.sentence.show_text("" if theme.presenting or narrow else summary)
        self.classic.show_text(name, colour)
        self.sentence.setVisible(not choosing)
        self.error_term.setVisible(experiment.algorithm.follows_cost and not choosing)
        self.classic.setVisible(bool(name) and not choosing)
        self._chip_row.setVisible(choosing)
        for cost, chip in self.chips.items():
            chip.mark(any(cost == compared.name for compared in scene.costs))
        # While presenting there is no timeline, so the epoch is shown here.
        self.epoch.setVisible(
            theme.presenting
            and not (scene.view.turning or all(run.one_step for run in scene.experiments))
        )
        if theme.presenting:
            now = tr("Epoch {epoch}", epoch=epoch_shown(frame)) + part_of_epoch(frame)
            self.epoch.reserve(max(tr("Epoch {epoch}", epoch=experiment.epochs), now, key=len))
            self.epoch.show_text(now)
