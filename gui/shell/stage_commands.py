"""The commands that choose what the stage shows."""

from functools import partial

from losslab.core.i18n.language import tr
from losslab.core.scenes import edits
from losslab.core.scenes.panels import SIDE_PANELS
from losslab.core.scenes.scene import Scene
from losslab.gui.shell.menus import Command, MenuEntry
from losslab.gui.shell.window import Window
from losslab.gui.state.model import Model


def _switch(model: Model, name: str, title: str, key: str) -> Command:
    def on() -> bool:
        return bool(getattr(model.session.scene.view, name))

    return Command(name, title, lambda: model.intents.view(**{name: not on()}), (key,), checked=on)


def _next_panel(scene: Scene) -> Scene:
    sides = [name for name, panel in SIDE_PANELS.items() if scene.several or not panel.for_several]
    position = sides.index(scene.view.side) if scene.view.side in sides else -1
    return edits.with_view(scene, side=sides[(position + 1) % len(sides)])


def stage_commands(window: Window) -> list[MenuEntry]:
    model, session = window.model, window.model.session

    def comparing() -> bool:
        return session.scene.linked

    return [
        Command(
            "compare",
            tr("Compare costs"),
            lambda: session.edit(partial(edits.comparing, on=not comparing())),
            ("C",),
            checked=comparing,
        ),
        _switch(model, "overlaid", tr("Overlay the compared lines"), "O"),
        _switch(model, "pulls", tr("Who pulls"), "W"),
        _switch(model, "error_terms", tr("Error term"), "T"),
        _switch(model, "probability", tr("Probability"), "P"),
        Command("panel", tr("Next panel"), partial(session.edit, _next_panel), ("V",)),
        Command(
            "fit", tr("Fit the axes to the points"), partial(session.edit, edits.fitted), ("0",)
        ),
    ]
