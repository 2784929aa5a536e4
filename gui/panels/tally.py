"""The tally heads the decision boundary's card with its title and the count of mistakes."""

from functools import partial

from losslab.core.i18n.language import percent, tr
from losslab.core.scenes.frame import Frame
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import LEFT, RIGHT, Text, elided
from losslab.gui.widgets.theme import text_width


def _count(wrong: int, total: int, brief: bool) -> str:
    if brief:
        return tr("{count} wrong", count=wrong)
    return tr("{count} of {total} wrong", count=wrong, total=total)


class Tally(Strip):
    def __init__(self) -> None:
        self.title = Text(tr("Decision boundary"), bold=True, hug=True)
        self.accuracy = Text(colour="muted", align=RIGHT)
        self.count = Text(size="key", bold=True, align=RIGHT)
        self.held_label = Text(tr("held out"), "small", "muted", align=RIGHT, hug=True)
        self.held_count = Text(size="large", bold=True, align=RIGHT)
        parts = (self.title, self.accuracy, 1, self.count, self.held_label, self.held_count)
        super().__init__(*parts, spacing=14)

    def draw(self, frame: Frame, width: int) -> None:
        scene, theme, data = frame.scene, self.theme, frame.scene.experiment.data
        trace = frame.chosen if scene.view.shows("numbers") else None
        tested = scene.tested and trace is not None
        name = elided(scene.names[scene.chosen], theme.body, width * (0.2 if tested else 0.4))
        for text, wrong, total in (
            (self.count, trace.mistakes if trace else 0, len(data)),
            (self.held_count, trace.held_mistakes if trace else 0, data.held_count),
        ):
            text.size_name = "large" if tested and width < theme.px(1200) else "key"
            wording = partial(_count, total=total, brief=tested and width < theme.px(800))
            text.align = LEFT if tested else RIGHT  # next to the word that names it
            text.reserve(wording(total))
            text.show_text(wording(wrong) if trace else "")
        self.count.setVisible(scene.view.shows("numbers"))
        for text in (self.held_label, self.held_count):
            text.setVisible(tested)

        def beside_count(share: str) -> str:
            if tested:
                named = scene.several and width > theme.px(1000)
                return f"{name}: {tr('training')}" if named else tr("training")
            return f"{name}: {share}" if scene.several else tr("{share} correct", share=share)

        self.accuracy.size_name = "small" if tested else "body"
        self.accuracy.show_text(
            beside_count(percent(trace.accuracy)) if trace else "",
            theme.line_colour(scene.colour) if scene.several else "muted",
        )
        counts = (self.count, self.held_label, self.held_count) if tested else (self.count,)
        room = width - theme.px(50) - sum(text.sizeHint().width() + theme.px(14) for text in counts)
        room -= text_width(beside_count("100%"), theme.small if tested else theme.body)
        if room < 0 and not tested:
            self.accuracy.show_text("")  # the count says the same
        self.title.setVisible(trace is None or room >= self.title.sizeHint().width() + theme.px(14))
