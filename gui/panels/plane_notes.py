"""The rows under the plane: the score of the user's own line, and the perceptron's bound."""

from functools import partial

from losslab.core.i18n.language import number, tr, vector
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import nearest_distance
from losslab.core.scenes.your_line import YourLine
from losslab.core.verdicts.bound import about_bound
from losslab.gui.panels.names import against_the_rest
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import Text


class Note(Strip):
    """A row with room for two lines, so that the plot holds still whatever it says."""

    def __init__(self, text: Text, *buttons: Button) -> None:
        self.text = text
        super().__init__(self.text, 1, *buttons, spacing=6)

    def restyle(self) -> None:
        super().restyle()
        self.setFixedHeight(round(2.5 * self.theme.small))
        self.text.least = self.theme.px(14)


def _score_of(line: YourLine, frame: Frame) -> str:
    scene, trained = frame.scene, frame.chosen
    experiment, data = scene.experiment, scene.experiment.data
    score = line.score(experiment)
    said = [tr("Your line: {count} of {total} wrong", count=score.mistakes, total=len(data))]
    if data.many_classes:
        said.append(against_the_rest(experiment))
    if scene.tested:
        said.append(tr("held out: {count} wrong", count=score.held_mistakes))
    if score.margin is None:
        return " · ".join([*said, tr("no margin")])
    said.append(tr("margin {margin}", margin=score.margin))
    straight = trained and not (experiment.design.curved or trained.classes or trained.threshold)
    if (
        trained
        and straight
        and trained.has_weights
        and scene.view.shows("line")
        and not trained.mistakes
    ):
        margin = nearest_distance(experiment.design, trained.weights)
        said.append(tr("the trained line’s is {margin}", margin=margin))
    return " · ".join(said)


class YourLineNote(Note):
    def __init__(self, intents: Intents) -> None:
        edit = intents.edited.emit
        self.swap = Button(tr("Swap sides"), partial(edit, edits.swapping_sides), "small")
        self.start = Button(tr("Start here"), partial(edit, edits.starting_from_your_line), "small")
        self.start.setToolTip(tr("Make your line the start of training"))
        self.erase = Button(tr("Erase"), partial(intents.view, your_line=None), "small")
        super().__init__(
            Text(size="small", colour="accent", bold=True), self.swap, self.start, self.erase
        )

    def draw(self, frame: Frame) -> None:
        view, experiment, exporting = frame.scene.view, frame.scene.experiment, self.theme.exporting
        line, text = view.your_line, tr("Drag across the plane to draw your line.")
        if line:
            text = _score_of(line, frame) if view.shows("numbers") else tr("Your line")
        self.text.show_text(text)
        self.setVisible(bool(line) or (view.drawing and not exporting))
        # They stay in a presentation, where the class has no other way to them.
        for button in (self.swap, self.start, self.erase):
            fits = not (button is self.start and experiment.hidden)  # a line is no network's start
            button.setVisible(bool(line) and fits and not exporting)


class BoundNote(Note):
    def __init__(self, intents: Intents) -> None:
        self.zero = Button(tr("Start at 0"), intents.start_at_zero, "small")
        super().__init__(Text(size="small"), self.zero)

    def draw(self, frame: Frame) -> None:
        scene, experiment, said = frame.scene, frame.scene.experiment, []
        self.setVisible(scene.shows_bound)
        if not scene.shows_bound:
            return
        parts = [number(float(experiment.bias)), "x₁", "x₂"][: 1 + experiment.data.feature_count]
        if experiment.extras:
            parts.append("…")
        x = vector(parts)
        if experiment.standardise:
            x += " " + tr("standardised")
        said.append(tr("x = {x}, and u is the unit w with the widest margin.", x=x))
        if frame.bound and scene.view.shows("numbers"):
            said.append(str(about_bound(experiment, frame.bound)))
        self.text.show_text(" ".join(said))
        self.zero.setVisible(any(experiment.start) and not self.theme.presenting)
