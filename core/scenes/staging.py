"""Edits that choose the panels on the stage, and the layers in the plane."""

from dataclasses import replace

from .edits import alone, with_view
from .panels import PANELS, SIDE_PANELS
from .scene import Scene
from .view import LAYERS, View, bounds_around


def offered(scene: Scene) -> list[str]:
    return [name for name, panel in PANELS.items() if scene.offers(panel)]


def as_opened(scene: Scene) -> Scene:
    """Show the chosen run alone, as the window first does. The points and settings stay."""
    view = View(bounds_around(scene.experiment.data), formula=scene.view.formula)
    return replace(alone(scene), view=view)


def looks_as_opened(scene: Scene) -> bool:
    """Tell whether the view is the opening one, however the plane has been panned."""
    return not scene.several and scene.view == View(scene.view.bounds, formula=scene.view.formula)


def zooming(scene: Scene, name: str) -> Scene:
    """Give that panel the whole stage, or return from it."""
    view = scene.view
    if len(view.stage) == 1:
        earlier = tuple(name for name in view.before_zoom if name in offered(scene))
        return with_view(scene, stage=earlier, before_zoom=())
    return with_view(scene, stage=(name,), before_zoom=view.stage)


def swapping(scene: Scene, old: str, new: str) -> Scene:
    """Put one panel in another's place. If it is on the stage already, the two change places."""
    stage = tuple({old: new, new: old}.get(name, name) for name in scene.view.stage)
    return with_view(scene, stage=stage, side=new if new in SIDE_PANELS else scene.view.side)


def with_next_panel(scene: Scene) -> Scene:
    """Show the next panel in the last card."""
    stage, shown = scene.view.stage, scene.view.panels[-1].name
    names = [
        name for name in offered(scene) if name not in stage[:-1] and (stage or name in SIDE_PANELS)
    ]
    position = names.index(shown) if shown in names else -1
    return swapping(scene, shown, names[(position + 1) % len(names)])


def toggling_panel(scene: Scene, name: str) -> Scene:
    """Put a panel on the stage or take it off. A third replaces the second."""
    stage = scene.view.stage
    kept = tuple(other for other in stage if other != name)
    return with_view(scene, stage=kept if name in stage else (*kept[:1], name), before_zoom=())


def toggling_layer(scene: Scene, name: str) -> Scene:
    hidden = set(scene.view.hidden) ^ {name}
    return with_view(scene, hidden=tuple(layer for layer in LAYERS if layer in hidden))


def toggling_bare(scene: Scene) -> Scene:
    """Hide all but the training points, or show whatever is hidden."""
    return with_view(scene, hidden=() if scene.view.hidden else tuple(LAYERS))
