"""Edits that draw the user's own line, turn it round and make it the start."""

from .edits import with_start, with_view
from .scene import Scene
from .your_line import YourLine


def with_your_line(scene: Scene, line: YourLine) -> Scene:
    """Show the user's line, facing the way that makes fewer mistakes."""
    return with_view(scene, your_line=line.better_way_round(scene.experiment))


def swapping_sides(scene: Scene) -> Scene:
    line = scene.view.your_line
    return with_view(scene, your_line=line.swapped()) if line else scene


def starting_from_your_line(scene: Scene) -> Scene:
    line = scene.view.your_line
    return with_start(scene, line.as_start(scene.experiment)) if line else scene
