"""What the user has made, noted as it appears, and a check that none of it is out of reach.

A thing may go in three ways. An edit that reworks it must leave it in undo. Undo may discard it.
If it goes in any other way, as when other data is chosen, the lesson moves on, another file opens
or the window closes, it is owed: it must stay in a saved file or a copy until the user has it
again. Code that was typed is owed until it is typed over. Only settings and unchanged tables may
make way for newer copies.
"""

from losslab.core.files import lesson_file
from losslab.core.i18n.language import InputError
from losslab.core.scenes.carried_code import sources_in
from losslab.core.scenes.lesson import BUILT_IN_LESSONS
from losslab.gui.state.copies import MOST_TRIVIAL, copies_folder
from losslab.gui.state.model import opening_scene


def own_points(scene):
    data = scene.experiment.data
    return {("points", data)} if data.edited or not data.built_in else set()


def written(scenes):
    things = {("scene", scene.work, frozenset(scene.captions.items())) for scene in scenes}
    attempts = [scene.attempt for scene in scenes if scene.attempt]
    things |= {("answer", attempt.answer) for attempt in attempts if attempt.answer}
    changed = [attempt.scene for attempt in attempts if attempt.scene]
    return things.union(*map(own_points, [*scenes, *changed]))


def made(scene, lesson):
    """During a lesson, a changed setting is a passing remark, but points are work."""
    return written(lesson) | own_points(scene) | (set() if lesson else {("runs", scene.work)})


def held_by(document):
    scenes = document.every_scene
    code = {("code", source.text) for source in sources_in(scenes)}
    return written(scenes) | code | {("runs", scene.work) for scene in scenes}


def is_trivial(thing):
    return thing[0] == "runs" or (thing[0] == "points" and not thing[1].edited)


def in_steps(steps):
    moments = [moment for step in steps for moment in (step.before, step.after)]
    lessons = {id(moment.lesson): moment.lesson for moment in moments}.values()
    return set().union(*map(written, lessons), *(made(moment.scene, ()) for moment in moments))


def grew_into(old, new):
    """Letters may be typed anywhere in a text, so the old ones need only remain, in order."""
    remaining = iter(new)
    return all(letter in remaining for letter in old)


def typed_on(old, new):
    """Unbroken typing is one step to undo, so a caption that has only grown has lost nothing."""
    if old[0] == new[0] == "answer":
        return grew_into(old[1], new[1])
    if not (old[0] == new[0] == "scene" and old[1] == new[1]):
        return False
    grown = dict(new[2])
    return all(
        grew_into(text, getattr(grown.get(language), part, ""))
        for language, caption in old[2]
        for part, text in vars(caption).items()
    )


class Ledger:
    def __init__(self, folder):
        self.folder, self.model = folder, None
        self.present, self.owed, self.undone, self.before_action = set(), set(), set(), set()
        lessons = map(lesson_file.built_in_lesson, BUILT_IN_LESSONS)
        self.given = made(opening_scene(), ()).union(*map(held_by, lessons))
        self.read, self.found = {}, set()
        self.typed, self.entered, self.points = {}, set(), set()

    def watch(self, model):
        self.model, self.document = model, None
        for signal in (model.session.changed, model.lecture.changed, model.intents.edited):
            signal.connect(self.note)
        model.intents.code_entered.connect(self.entered.add)
        model.intents.drafts.changed.connect(self.note_typing)
        self.note()

    def note_typing(self, draft):
        """A draft is emptied when typing is taken back, and that cannot excuse trained code."""
        if draft.text or self.typed.get(draft) not in self.entered:
            self.typed[draft] = draft.text

    def note(self):
        session, lecture = self.model.session, self.model.lecture
        now, document = made(session.scene, lecture.scenes), self.model.documents._copy
        if document == self.document:
            self.undone |= (self.present - now) & in_steps(session.history.undone)
            if lecture.place != self.place and lecture.scenes == self.lesson:
                self.owed |= self.present - now - self.undone
            shown = session.scene.experiment.data
            for thing in self.points - now - self.undone:
                if not (shown.edited and shown.name == thing[1].name):
                    self.owed.add(thing)
        else:
            self.owed |= self.present
            self.before_action = set()
        self.owed -= now | made(session.scene, ()) | self.given  # even if back within a lesson
        self.undone -= now
        self.present, self.document = now, document
        self.points = own_points(session.scene)
        self.place, self.lesson = lecture.place, lecture.scenes

    def check_undo(self):
        """After each action."""
        self.note()
        gone = {thing for thing in self.before_action - self.present if thing[0] != "runs"}
        if gone := gone - self.undone - self.owed - self.given:
            lost = gone - in_steps(self.model.session.history.done)
            lost = {old for old in lost if not any(typed_on(old, new) for new in self.present)}
            assert not lost, f"replaced, and not in undo: {describe(lost)}"
        self.before_action = self.present

    def check_disk(self, settle):
        """As if the window were killed a second from now."""
        delay = self.model.documents._delay
        settle()
        settle()  # the first may have cut a long run short, which is an edit
        if delay.isActive():
            delay.timeout.emit()
        settle()
        copies = list(copies_folder().glob("*.losslab"))
        saved = self.held_in(self.folder.glob("*.losslab"), may_be_junk=True)
        self.owed -= saved  # to save over a file is the user's own choice
        if len(copies) >= MOST_TRIVIAL:
            self.owed -= set(filter(is_trivial, self.found))
        drafts = {("code", path.read_bytes().decode()) for path in copies_folder().glob("*.py")}
        kept = self.held_in(copies) | drafts
        typed = {("code", text) for text in self.typed.values() if text}
        lost = (self.present | self.owed | typed) - saved - kept - self.given
        assert not lost, f"in no saved file and no backup: {describe(lost)}"
        self.found = self.owed & kept

    def held_in(self, paths, may_be_junk=False):
        things = set()
        for content in (path.read_bytes() for path in paths):
            if content not in self.read:
                try:
                    self.read[content] = held_by(lesson_file.parse(content, "the file"))
                except InputError as error:
                    assert may_be_junk, f"a backup cannot be restored: {error}"
                    self.read[content] = set()
            things |= self.read[content]
        return things


def describe(things):
    def one(kind, content, captions=()):
        if kind in ("code", "answer"):
            return kind, content
        data = content if kind == "points" else content[0][0].data
        return kind, data.name, len(data), [caption.title for _, caption in captions]

    return [one(*thing) for thing in things]
