"""What the bottom line suggests when it has nothing to report."""

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import Message
from losslab.core.scenes.lesson import Beat, turns
from losslab.gui.presenting.presentation import Presentation
from losslab.gui.state.lecture import Lecture
from losslab.gui.state.model import Model


def hint_for(model: Model, presentation: Presentation) -> Message | None:
    scene, frame = model.session.scene, model.session.frame
    attempt = None if model.lecture.handed_in else model.lecture.attempt
    if attempt and attempt.scene and not presentation.on:
        if model.lecture.as_set:
            return Message(
                "This is the scene as it was set. "
                "A new change moves your earlier ones to File → Unsaved work."
            )
        return Message(
            "The changes stay beside the scene as it was set. {key} saves them.",
            key=key_name("Ctrl+S"),
        )
    if attempt and not presentation.on:
        return Message("Change and train anything. {key} saves your work.", key=key_name("Ctrl+S"))
    if model.lecture.off_script:
        return Message("You have left the script. R restores the scene.")
    waiting = not (frame.caught_up or frame.traces)
    if waiting and any(run.algorithm.calls_library for run in scene.experiments):
        return Message("scikit-learn is working. Any change stops it.")
    if presentation.fills_window:
        return None
    if model.lecture.scenes:
        return _next_click(model.lecture, presentation.on)
    if turns(scene):
        return Message("Space turns the line all the way round. ← and → turn it a little.")
    if scene.swept:
        return Message("Space plays every run. Click a value in the sweep to choose its run.")
    if scene.kept:
        return Message("Space plays every run. A change reaches the chosen run alone.")
    if not scene.experiment.takes("start"):
        return Message("Drag a point to train again. Press ? for every key.")
    return Message("Space plays and pauses. Drag a point or the line. Press ? for every key.")


def _next_click(lecture: Lecture, presenting: bool) -> Message:
    forward = {"forward": key_name("PgDown")}
    both = forward | {"back": key_name("PgUp")}
    if lecture.place.beat == Beat.QUESTION and presenting:
        return Message(
            "{forward} goes on, {back} goes back. {key} ends the presentation.",
            key=key_name("Esc"),
            **both,
        )
    if lecture.place.beat == Beat.QUESTION:
        return Message(
            "{forward} goes on, {back} goes back. {key} presents.", key=key_name("F5"), **both
        )
    if lecture.stepping:
        return Message("{forward} makes the next update, and {back} takes one back.", **both)
    if lecture.answer_to_come and not lecture.current.caption.answer:
        return Message("{forward} shows what is hidden.", **forward)
    if lecture.answer_to_come:
        return Message("{forward} shows the answer.", **forward)
    return Message("{forward} goes to the next scene.", **forward)
