"""What the user has made, noted as it appears, and a check that none of it is out of reach.

A thing may go in three ways. An edit that reworks it must leave it in undo. Undo may discard it.
If it goes in any other way, as when other data is chosen, the lesson moves on, another file opens
or the window closes, it is owed: it must stay in a saved file, or in a copy that the window lists,
until it is on screen again. Being in the lesson or a file for a while does not settle the debt,
since Update or a later save can drop it. Code that was typed is owed until it is typed over. Only
settings and unchanged tables may make way for newer copies.
"""

from dataclasses import fields

from losslab.core.files import lesson_file
from losslab.core.i18n.language import InputError
from losslab.core.scenes.carried_code import sources_in
from losslab.core.scenes.lesson import BUILT_IN_LESSONS
from losslab.gui.state.copies import MOST_TRIVIAL
from losslab.gui.state.model import opening_scene


def work_of(scene):
    """A file holds less of a class's source than the window does, so a class goes by its name."""

    def plain(value):
        return value.named.name if getattr(value, "named", None) else value

    runs, *rest = scene.work
    return tuple(tuple(plain(getattr(run, f.name)) for f in fields(run)) for run in runs), *rest


def own_points(scene):
    data = scene.experiment.data
    return {("points", data)} if data.edited or not data.built_in else set()


def placed(scene):
    line = scene.view.your_line
    return own_points(scene) | ({("line", line)} if line else set())


def on_screen(scene, lesson, place):
    """For a student, any change to a scene may be the answer."""
    as_set = lesson[place.scene] if lesson else None
    changed = as_set and as_set.attempt and scene.substance != as_set.substance
    return placed(scene) | ({("changes", work_of(scene))} if changed else set())


def is_reworked(thing, before, after):
    """Say whether an edit that took the thing away was an edit of that thing."""
    data = after.experiment.data
    if thing[0] == "points":
        return data.edited and data.name == thing[1].name
    return thing[0] == "changes" or data == before.experiment.data


def written(scenes):
    things = {("scene", work_of(scene), frozenset(scene.captions.items())) for scene in scenes}
    attempts = [scene.attempt for scene in scenes if scene.attempt]
    things |= {("answer", attempt.answer) for attempt in attempts if attempt.answer}
    changed = [attempt.scene for attempt in attempts if attempt.scene]
    return things.union(*map(own_points, [*scenes, *changed]))


def made(scene, lesson):
    """During a lesson, a changed setting is a passing remark, but points are work."""
    return written(lesson) | own_points(scene) | (set() if lesson else {("runs", work_of(scene))})


def held_by(document):
    scenes = document.every_scene
    code = {("code", source.text) for source in sources_in(scenes)}
    runs = {(kind, work_of(scene)) for scene in scenes for kind in ("runs", "changes")}
    return written(scenes).union(code, runs, *map(placed, scenes))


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
        self.typed, self.entered, self.shown = {}, set(), set()
        self.from_lessons = set()  # what is owed together with the lesson that it was made in

    def watch(self, model):
        self.model, self.document, self.by_edit = model, None, False
        for signal in (model.session.changed, model.lecture.changed, model.intents.edited):
            signal.connect(self.note)
        model.session.departing.connect(self.note_kind_of_step)
        model.intents.code_entered.connect(self.entered.add)
        model.intents.code_typed.connect(self.note_typing)
        save_as = model.documents.save_as
        model.documents.save_as = lambda path: (self.forgive(path), save_as(path))
        self.note()

    def forgive(self, path):
        """The user has agreed to replace that file, with all that it holds."""
        if path.exists():
            self.owed -= self.held_in([path], may_be_junk=True)

    def note_typing(self, copy):
        """A draft is emptied when typing is taken back, and that cannot excuse trained code."""
        if copy.draft or self.typed.get(copy) not in self.entered:
            # Restored in a later window, it is the same draft, and may be typed over.
            self.typed = {each: text for each, text in self.typed.items() if text != copy.draft}
            self.typed[copy] = copy.draft

    def note_kind_of_step(self, _before, _after, by_edit):
        self.by_edit = by_edit

    def note(self):
        session, lecture = self.model.session, self.model.lecture
        now, document = made(session.scene, lecture.scenes_with_changes), self.model.documents._copy
        shown = on_screen(session.scene, lecture.scenes, lecture.place)
        if document == self.document:
            self.undone |= (self.present - now) & in_steps(session.history.undone)
            if lecture.place != self.place and lecture.scenes == self.lesson:
                self.owed |= self.present - now - self.undone
            if len(session.history.undone) <= self.steps_undone:  # This was no undo.
                self.note_departures(shown)
        else:
            self.owed |= self.present | self.shown
            self.before_action = set()
        back = {thing for thing in now if thing[0] != "points"} | made(session.scene, ()) | shown
        self.owed -= back | self.given
        self.from_lessons &= self.owed
        self.undone -= now
        self.present, self.shown, self.document = now, shown, document
        self.scene, self.place, self.lesson = session.scene, lecture.place, lecture.scenes
        self.steps_undone = len(session.history.undone)

    def note_departures(self, shown):
        session, lecture = self.model.session, self.model.lecture
        gone = self.shown - shown
        if self.by_edit:
            gone = {each for each in gone if not is_reworked(each, self.scene, session.scene)}
        self.owed |= gone
        self.from_lessons |= gone if self.lesson and lecture.scenes else set()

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
        documents = self.model.documents
        listed = [copy for copy in (documents._copy, *documents.earlier_work()) if copy.path]
        copies = [copy.path for copy in listed if not copy.draft]
        saved = self.held_in(self.folder.glob("*.losslab"), may_be_junk=True)
        self.owed -= set(filter(is_trivial, saved))
        if len(copies) >= MOST_TRIVIAL:
            self.owed -= set(filter(is_trivial, self.found))
        drafts = {("code", copy.path.read_bytes().decode()) for copy in listed if copy.draft}
        kept = self.held_in(copies) | drafts
        in_files = [thing[1] for thing in saved if thing[0] == "code"]
        for copy, text in self.typed.items():
            if any(text.strip() in code for code in in_files):
                self.typed[copy] = ""
        typed = {("code", text) for text in self.typed.values() if text}
        lost = (self.present | self.shown | self.owed | typed) - saved - kept - self.given
        assert not lost, f"in no saved file and no backup: {describe(lost)}"
        self.found = self.owed & kept
        with_lesson = self.held_in(path for path in copies if lesson_file.read(path).scenes)
        alone = (self.from_lessons & self.owed) - saved - with_lesson
        alone = {thing for thing in alone if not is_trivial(thing)}
        assert not alone, f"kept without its lesson: {describe(alone)}"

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
        if kind in ("code", "answer", "line"):
            return kind, content
        data = content if kind == "points" else content[0][0][0]
        return kind, data.name, len(data), [caption.title for _, caption in captions]

    return [one(*thing) for thing in things]
