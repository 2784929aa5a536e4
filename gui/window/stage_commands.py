"""The commands that choose what the stage shows."""

from functools import partial

from losslab.core.i18n.language import tr
from losslab.core.scenes import edits, staging
from losslab.core.scenes.panels import PANELS
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.view import LAYERS
from losslab.gui.state.model import Model
from losslab.gui.window.main_window import Window
from losslab.gui.window.menus import Command, Folder, MenuEntry, Submenu, SubmenuItem


def _switch(model: Model, name: str, title: str, key: str) -> Command:
    def on() -> bool:
        return bool(model.session.scene.view.values[name])

    return Command(name, title, lambda: model.intents.view(**{name: not on()}), (key,), checked=on)


def _panels(model: Model) -> Submenu:
    def items() -> list[SubmenuItem]:
        session, stage = model.session, model.session.scene.view.stage
        usual = SubmenuItem(tr("The usual three"), partial(model.intents.view, stage=()), not stage)
        return [usual] + [
            SubmenuItem(
                str(PANELS[name].title_for(session.scene.experiment)),
                partial(session.edit, partial(staging.toggling_panel, name=name)),
                name in stage,
            )
            for name in staging.offered(session.scene)
        ]

    return Submenu("panels", tr("Panels: tick one or two"), items)


def _layers(model: Model) -> Submenu:
    def items() -> list[SubmenuItem]:
        session, scene = model.session, model.session.scene
        return [
            SubmenuItem(
                str(title),
                partial(session.edit, partial(staging.toggling_layer, name=name)),
                scene.view.shows(name),
            )
            for name, title in LAYERS.items()
            if name != "held-out" or scene.experiment.data.held_out
        ]

    return Submenu("layers", tr("Show"), items)


def _pointed_at(window: Window) -> str:
    projector = window.presentation.projector
    return (
        projector if projector and projector.underMouse() else window.workspace
    ).stage.pointed_at()


def _plane(model: Model) -> Folder:
    session = model.session

    def next_class(scene: Scene) -> Scene:
        return edits.choosing_class(scene, scene.experiment.target + 1)

    entries: list[MenuEntry] = [
        _switch(model, "overlaid", tr("Overlay the compared lines"), "O"),
        _switch(model, "pulls", tr("Who pulls"), "W"),
        _switch(model, "probability", tr("Probability"), "P"),
        _switch(model, "arrow", tr("Weight vector"), "A"),
        None,
        Command(
            "next_class",
            tr("Choose the next class"),
            partial(session.edit, next_class),
            ("G",),
            lambda: session.scene.experiment.data.many_classes,
        ),
        Command(
            "fit", tr("Fit the axes to the points"), partial(session.edit, edits.fitted), ("0",)
        ),
    ]
    return Folder(tr("In the plane"), entries)


def stage_commands(window: Window) -> list[MenuEntry]:
    model, session = window.model, window.model.session
    return [
        _plane(model),
        _layers(model),
        Command(
            "bare",
            tr("Hide all but the points, or show all"),
            partial(session.edit, staging.toggling_bare),
            ("H",),
        ),
        None,
        Command("panel", tr("Next panel"), partial(session.edit, staging.with_next_panel), ("V",)),
        Command(
            "whole_stage",
            tr("Give a panel the whole stage"),
            lambda: session.edit(partial(staging.zooming, name=_pointed_at(window))),
            ("Z",),
            checked=lambda: len(session.scene.view.stage) == 1,
        ),
        _panels(model),
        _switch(model, "error_terms", tr("Error term"), "T"),
        Command(
            "opening_view",
            tr("Back to the opening view"),
            partial(session.edit, staging.as_opened),
            ("Ctrl+0",),
        ),
    ]
