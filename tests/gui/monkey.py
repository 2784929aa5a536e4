"""A seeded user who does anything, in any order, and checks the window after each action.

python -m tests.gui.monkey SEED ACTIONS
"""

import faulthandler
import os
import random
import sys
import tempfile
import warnings
from collections import Counter, deque
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, qInstallMessageHandler
from PySide6.QtGui import QContextMenuEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMenu, QWidget

from losslab.core.files import lesson_file
from losslab.core.formula.cost import COST_NAMES
from losslab.core.i18n.language import tr
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.run import finish
from losslab.core.scenes.carried_code import unrun_in
from losslab.core.scenes.frame import compose
from losslab.core.scenes.lesson import BUILT_IN_LESSONS, Document
from losslab.core.scenes.students import for_students
from losslab.core.usercode import remote
from losslab.gui.panels.mistakes import MistakesView
from losslab.gui.panels.sweep_page import SweepView
from losslab.gui.plotting.plot import Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Divider
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.text_table import TextTable
from losslab.gui.widgets.theme import apply_theme
from losslab.gui.window.app import prepare
from losslab.gui.window.errors import with_whole_errors
from losslab.gui.window.table_dialog import TableDialog

from ..core.plain_python import cases_in
from .driver import LEFT, Driver, pump, wait_until
from .ledger import Ledger
from .plot_contents import assert_same_contents

ROOT = Path(__file__).parents[2]
TABLES = Path(__file__).parent.parent / "data" / "tables"
KEYS = (
    ["Space"] * 4 + ["Right", "Left", "Down", "Up", "PgDown", "PgDown", "PgUp", "End", "Ctrl+Z"] * 2
    + ["Shift+Down", "Shift+Up", "Home", "Ctrl+Shift+Z", "Esc", "Del", "Tab", "Shift+N", "Shift+K"]
    + list("123456COWTPVVKKJ0RNNFESLDBZZHAGGY")
)  # fmt: skip
RARE_KEYS = [
    "Ctrl+0",
    "F5",
    "Ctrl++",
    "Ctrl+-",
    "Ctrl+D",
    "Ctrl+N",
    "Ctrl+Shift+N",
    "Ctrl+C",
    "?",
    "Ctrl+E",
]
NUMBERS = {
    "rate": ["0.01", "0,05", "0.2", "1e6", "1e-9", "0", "x", "0.001"],
    "epochs": ["1", "2", "17", "60", "300", "0", "1.5"],
    "batch_size": ["1", "3", "5", "1000", "-1"],
    "l2": ["0", "0", "0.1", "50", "-1"],
    "beta": ["0", "0.5", "0.99", "1"],
    "seed": ["0", "7", "99999999999"],
    "size": ["4", "30", "300", "2500", "1"],
    "noise": ["0", "0.3", "2", "9"],
}
FORMULAS = [
    "exp(-m)",
    "max(0,1-m)^2",
    "ln(m)",
    "-m",
    "1/m",
    "exp(exp(-m))",
    "s^2 - y*s",
    "sqrt(m",
    "abs(1-m)",
    "m^9",
    "r = y*step(-m)",
    "r = 1/s",
    "y - s",
]
EXTREME_TABLES = {
    "tiny.csv": "a,b,c\n1e-12,2e-12,0\n3e-12,1e-12,1\n2e-12,5e-12,0\n",
    "huge.csv": "<b>a,b&,c\n1e12,2e12,x\n3e12,-1e12,y\n2e12,5e12,x\n",
    "same.csv": "a,b,c\n1.5,1.5,0\n1.5,1.5,1\n1.5,1.5,0\n",
    "far.csv": "a,b,c\n1000000000000.5,0.5,0\n1000000000001.5,7.5,1\n",
    "mine.py": "class Mine:\n def get_gradient(self, X, y, s):\n  return X.T @ (y - tanh(s))\n",
    "walk.py": (ROOT / "core" / "examples" / "adam.py").read_text(),
    # A file keeps only what a class needs, and the ledger would take the rest for lost.
    "model.py": cases_in("models")["half_way"].text.partition("def plain")[0],
    "broken.py": "class Broken:\n def get_w(self, X, y):\n  return X[12]\n",
    "junk.losslab": '{"format": "losslab", "version": 1, "scenes": 3}',
}
# A long run is cut short soon after it starts: it is the same loop, and only costs time.
PATIENCE_IN_UPDATES = 2500


class Monkey:
    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.random = launch, folder, random.Random(seed)
        self.app = launch(size=(1000, 640))
        self.ledger = Ledger(folder)
        self.ledger.watch(self.app.model)
        self.fresh = {}
        self.recent, self.counts = deque(maxlen=12), Counter()
        for name, text in EXTREME_TABLES.items():
            (folder / name).write_text(text)
        self.files = sorted(TABLES.glob("*.csv")) + [folder / name for name in EXTREME_TABLES]
        self.actions = {
            self.press_key: 300, self.click_button: 90, self.choose: 70, self.click_plot: 60,
            self.drag: 60, self.let_time_pass: 60, self.type_number: 45, self.scrub: 25,
            self.type_formula: 15, self.edit_code: 8,
            self.hover_or_zoom: 20, self.import_file: 15,
            self.context_menu: 8, self.jump_to_scene: 10, self.press_rare_key: 8, self.resize: 4,
            self.open_lesson: 3, self.save: 3, self.change_language: 1, self.close_and_reopen: 2,
            self.place_point: 20, self.write_lesson: 25, self.close_or_restore: 5,
            self.hold_out: 20, self.tick_in_menu: 30, self.move_divider: 8, self.judge_mistakes: 15,
            self.compare: 30, self.type_range: 10, self.edit_recipe: 10,
            self.draw_line: 15, self.show_bound: 6, self.flip_labels: 6,
            self.answer_as_student: 15, self.copy_for_students: 2, self.drop_model: 4,
            self.open_students_copy: 6, self.change_and_save_again: 8, self.restart_and_restore: 3,
        }  # fmt: skip

    def run(self, count, after_each=lambda: None):
        for number in range(count):
            (action,) = self.random.choices(list(self.actions), list(self.actions.values()))
            self.counts[action.__name__] += 1
            try:
                if self.app.dialogs():  # a slow table's preview, which came during the checks
                    self.tidy()
                self.recent.append((action.__name__, action()))
                self.tidy()
                self.ledger.check_undo()
                self.check(thoroughly=number % 10 == 9)
                after_each()
            except BaseException as error:
                error.add_note(f"action {number}, after {list(self.recent)}\n{self.describe()}")
                raise

    def describe(self):
        scene = self.app.scene
        settings = vars(scene.experiment) | {
            "data": (scene.experiment.data.name, len(scene.experiment.data))
        }
        return f"{settings}\n{scene.names}\n{scene.view}\n{scene.cursor}"

    def visible(self, kind):
        widgets = self.app.window.centralWidget().findChildren(kind)
        return [widget for widget in widgets if widget.isVisible() and widget.isEnabled()]

    def spot_in(self, plot):
        area, frame = plot.mapping.area, self.app.frame
        points = frame.scene.experiment.data.places
        if plot in self.app.stage.boundary.plots and len(points) and self.random.random() < 0.6:
            return plot.mapping.pixel(*self.random.choice(points))
        return area.topLeft() + QPointF(
            area.width() * self.random.random(), area.height() * self.random.random()
        )

    def press_key(self, keys=KEYS):
        self.app.press(key := self.random.choice(keys), settle=False)
        return key

    def press_rare_key(self):
        return self.press_key(RARE_KEYS)

    def click_button(self):
        if not (buttons := self.visible(QAbstractButton)):
            return None
        button = self.random.choice(buttons)
        name = button.text()
        self.click(button)
        return name

    def choose(self):
        bar, timeline = self.app.workspace.top_bar, self.app.workspace.timeline
        data = [bar.data.itemData(row) for row in range(bar.data.count())]
        dropdown, values = self.random.choice(
            [
                (bar.data, data),
                (bar.algorithm, list(ALGORITHMS)),
                (bar.cost, COST_NAMES),
                (bar.cost, COST_NAMES),
                (bar.model, [bar.model.itemData(row) for row in range(bar.model.count())]),
                (timeline.speed, (0.25, 4.0)),
            ]
        )
        self.app.workspace.summon_bar()
        if dropdown.isVisible():
            self.app.choose(dropdown, value := self.random.choice(values), settle=False)
            return value
        return None

    def click_plot(self):
        if not (shown := self.visible(Plot) + self.visible(TextTable)):
            return None
        plot = self.random.choice(shown)
        at = (
            self.spot_in(plot)
            if isinstance(plot, Plot)
            else QPointF(20, self.random.random() * plot.height())
        )
        self.click(plot, at)
        return plot.accessibleName()

    def drag(self):
        if not (plots := self.visible(Plot)):
            return None
        plot = self.random.choice(plots + [each for each in plots if each is self.app.plot] * 2)
        path = [self.spot_in(plot) for _ in range(3)]
        if self.app.plot in plots and self.random.random() < 0.25:
            near = (
                at
                for at in (self.spot_in(self.app.plot) for _ in range(40))
                if self.app.plot._line_at(at) is not None
            )
            plot, path[0] = self.app.plot, next(near, path[0])
        self.app.drag(plot, path, release=False, settle=False)
        # Sometimes a key is pressed with the button still down.
        key = self.press_key() if self.random.random() < 0.3 else None
        QTest.mouseMove(
            plot.viewport(), QPoint(self.random.randint(-50, 700), self.random.randint(-50, 500))
        )
        QTest.mouseRelease(plot.viewport(), LEFT)
        return plot.accessibleName(), key

    def let_time_pass(self):
        if not self.app.model.player.playing:
            self.app.model.player.toggle()
        if self.app.model.player.playing:
            self.app.model.player.advance(self.random.choice((0.1, 2, 20)))

    def scrub(self):
        slider = self.random.choice(
            [self.app.workspace.timeline.slider, self.app.workspace.settings.rate_slider]
        )
        if slider.isVisible():
            self.app.drag(slider, [slider.at(self.random.random()) for _ in range(3)], settle=False)

    def type_number(self):
        settings = self.app.workspace.settings
        self.app.workspace.open_drawer(settings)
        name = self.random.choice([*NUMBERS, "start", "epoch"])
        field = {
            "start": self.random.choice(settings.start),
            "epoch": self.app.workspace.timeline.epoch,
        }.get(name) or settings.fields[name]
        text = self.random.choice(NUMBERS.get(name, ["0", "3", "-2", "1e30", "40", ""]))
        if field.isVisible() and field.isEnabled():
            self.app.type(field, text, settle=False)
        return name, text

    def type_formula(self):
        self.app.workspace.choose_cost("formula")
        field = self.app.stage.penalty.formula.field
        self.catch_up()
        if field.isVisible():
            self.app.type(field, text := self.random.choice(FORMULAS), settle=False)
            return text
        return None

    def edit_code(self):
        self.app.model.intents.view(side="code", loop=self.random.random() < 0.3)
        self.catch_up()
        if self.app.stage.side.panel != "code":
            return None
        page = self.app.stage.side.page
        old, new = self.random.choice([("X.T @ r", "X.T @ -r"), ("return ", ""), ("pull", "move")])
        page.view.setPlainText(page.view.toPlainText().replace(old, new))
        if page.run.isVisible():
            self.click(page.run)
        return old, new

    def hover_or_zoom(self):
        if not (plots := self.visible(Plot)):
            return
        plot = self.random.choice(plots)
        QTest.mouseMove(plot.viewport(), self.spot_in(plot).toPoint())
        self.app.wheel(plot, self.spot_in(plot), self.random.choice((-5, -1, 0, 1, 5)))

    def context_menu(self):
        if not self.app.plot.isVisible():
            return
        at = self.spot_in(self.app.plot).toPoint()
        QApplication.sendEvent(
            self.app.plot.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
        )
        for menu in self.app.plot.findChildren(QMenu):
            self.random.choice(menu.actions()).trigger()
            menu.close()

    def import_file(self):
        self.app.drop(path := self.random.choice(self.files), settle=False)
        return path.name

    def drop_model(self):
        self.app.drop(self.folder / "model.py", settle=False)

    def open_lesson(self):
        self.app.model.documents.open_built_in(name := self.random.choice(list(BUILT_IN_LESSONS)))
        return name

    def hold_out(self):
        settings = self.app.workspace.settings
        self.app.workspace.open_drawer(settings)
        choice = settings.held_out.itemData(self.random.randrange(settings.held_out.count()))
        settings.held_out.activated.emit(settings.held_out.findData(choice))
        if choice == "table" and self.app.dialogs(QFileDialog):
            path = self.random.choice(self.files)
            self.app.answer_file_dialog(path, settle=False, among=QFileDialog)
        return choice

    def flip_labels(self):
        settings = self.app.workspace.settings
        self.app.workspace.open_drawer(settings)
        if settings.flip.isEnabled():
            settings.flip.activated.emit(self.random.randrange(settings.flip.count()))

    def tick_in_menu(self):
        entries = self.app.submenu(self.random.choice(["panels", "layers"]))
        entries[title := self.random.choice(list(entries))].trigger()
        return title

    def compare(self):
        self.app.workspace.summon_bar()
        self.click(self.app.workspace.top_bar.buttons["compare"])
        if not (menu := QApplication.activePopupWidget()):
            return None
        entry = self.random.choice([action for action in menu.actions() if action.text()])
        if entry.menu():
            menu.hide()
            entry = self.random.choice(entry.menu().actions())
            entry.trigger()
            menu.close()
        else:
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
        return entry.text()

    def edit_recipe(self):
        constants = self.app.stage.recipe.constants
        if not (constants.isVisible() and (boxes := constants.boxes())):
            return None
        name = self.random.choice(list(boxes))
        self.click(constants, boxes[name].center())
        text = self.random.choice(NUMBERS.get(name, ["0", "0.1"]))
        if constants.field:
            self.app.type(constants.field, text, enter=self.random.random() < 0.8, settle=False)
        return name, text

    def type_range(self):
        for view in self.visible(SweepView):
            part = self.random.choice(list(view.fields))
            text = self.random.choice(["0", "0.001", "0.5", "3", "25", "26", "1e9", "x"])
            if view.fields[part].isVisible():
                self.app.type(view.fields[part], text, settle=False)
                return part, text
        return None

    def move_divider(self):
        for divider in self.visible(Divider)[:: self.random.choice([1, -1])][:1]:
            far = QPointF(self.random.uniform(-500, 500), self.random.uniform(-300, 300))
            self.app.drag(divider, [QPointF(2, 2), far], settle=False)

    def judge_mistakes(self):
        self.app.model.intents.view(side="mistakes", roc=self.random.random() < 0.5)
        pump()
        for view in self.visible(MistakesView):
            widget = self.random.choice([view.table, view.slider])
            share = self.random.random(), self.random.random()
            if widget.isVisible():
                at = QPointF(widget.width() * share[0], widget.height() * share[1])
                self.click(widget, at)

    def draw_line(self):
        self.app.model.intents.view(drawing=True)
        self.catch_up()
        if (plot := self.app.plot).isVisible():
            self.app.drag(plot, [self.spot_in(plot) for _ in range(3)], settle=False)
        self.app.model.intents.view(drawing=False)

    def show_bound(self):
        self.app.model.intents.cost("perceptron")
        self.app.model.intents.settings(algorithm=ALGORITHMS["single"])
        self.app.model.intents.view(bound=True)

    def jump_to_scene(self):
        if self.app.model.lecture.is_worksheet:
            return self.turn_the_sheet()
        scenes = self.app.workspace.scenes
        self.app.workspace.open_drawer(scenes)
        if scenes.list.count():
            scenes.list.setCurrentRow(row := self.random.randrange(scenes.list.count()))
            self.app.type(scenes.title, "<i>a & b", enter=False, settle=False)
            self.app.workspace.setFocus()
            return row
        return None

    def click(self, widget, at=None):
        """A lesson or a frame that arrives in mid-action can take the widget away."""
        if widget.isVisible():
            self.app.click(widget, at, settle=False)

    def place_point(self):
        boundary = self.app.stage.boundary
        if not boundary.tools["positive"].isVisible():
            boundary.toggle_editing()
        if (tool := boundary.tools[self.random.choice(["positive"] * 3 + ["new"])]).isVisible():
            self.click(tool)
            self.click(self.app.plot, self.spot_in(self.app.plot))
            self.click(boundary.tools["move"])

    def turn_the_sheet(self):
        self.app.workspace.open_drawer(None)
        sheet = self.app.workspace.sheet
        button = self.random.choice([sheet.back, sheet.next, sheet.as_set, sheet.changed])
        if button.isVisible():
            self.click(button)
        return button.text()

    def write_lesson(self):
        if self.app.model.lecture.is_worksheet:
            return self.turn_the_sheet()
        scenes = self.app.workspace.scenes
        self.app.workspace.open_drawer(scenes)
        buttons = [scenes.add, scenes.add, *scenes.tools.values()]
        button = self.random.choice([button for button in buttons if button.isEnabled()])
        self.click(button)
        self.app.workspace.setFocus()
        return button.text()

    def answer_as_student(self):
        self.app.window.unblank()
        self.app.window.menus.by_name["write_answer"].trigger()
        if (field := self.app.workspace.sheet.field).isVisible():
            field.moveCursor(QTextCursor.MoveOperation.End)
            QTest.keyClicks(field, f"<b>{self.random.randrange(100)} ")
            self.app.workspace.setFocus()

    def copy_for_students(self):
        self.app.window.menus.by_name["for_students"].trigger()
        if self.app.dialogs(QFileDialog):
            path = self.folder / f"students.{self.counts['copy_for_students']}.losslab"
            self.app.answer_file_dialog(path, settle=False, among=QFileDialog)
            self.files.append(path)

    def open_students_copy(self):
        path = self.folder / "worksheet.losslab"
        if not path.exists():
            scenes = tuple(map(for_students, lesson_file.built_in_lesson().scenes[1:4]))
            path.write_bytes(lesson_file.content_of(Document(scenes), path.name))
        self.app.drop(path, settle=False)

    def change_and_save_again(self):
        """Chance alone seldom puts two saves around a change."""
        self.save()
        self.settle()
        if self.random.random() < 0.5:
            self.app.window.menus.by_name["restore"].trigger()
        self.app.model.intents.cost(self.random.choice(COST_NAMES))
        if self.random.random() < 0.5:
            self.app.window.files.choose_data("twelve")
        self.save()

    def restart_and_restore(self):
        """Restore a copy as a new process would, which has run no code yet."""
        self.close_and_reopen()
        if not (copies := self.app.model.documents.earlier_work()):
            return None
        copy, had_run = self.random.choice(copies[:3]), set(remote.allowed)
        unrun = not copy.draft and unrun_in(lesson_file.read(copy.path).every_scene)
        remote.allowed.clear()
        self.app.model.documents.restore(copy)
        self.catch_up(idle=True)
        assert unrun or not self.app.dialogs(), "asks consent for code that the user had run"
        remote.allowed.update(had_run)
        return copy.title

    def close_or_restore(self):
        entries = [self.app.window.menus.by_name["close_lesson"]]
        entry = self.random.choice(entries + list(self.app.submenu("unsaved").values())[:2])
        entry.trigger()
        return entry.text()

    def save(self):
        self.ledger.check_disk(self.settle)  # while the file that it may replace is still there
        self.app.window.unblank()
        self.app.window.menus.by_name[self.random.choice(["save", "save_as"])].trigger()
        if self.app.dialogs(QFileDialog):
            path = self.folder / f"saved.{self.random.randrange(3)}.losslab"
            self.app.answer_file_dialog(path.with_suffix(""), settle=False, among=QFileDialog)
            if path not in self.files:
                self.files.append(path)

    def resize(self):
        self.app.resize(*(size := (self.random.randint(800, 1300), self.random.randint(560, 800))))
        return size

    def change_language(self):
        self.random.choice(list(self.app.submenu("languages").values())).trigger()

    def close_and_reopen(self):
        self.app.close()
        self.app = self.launch(size=None)
        self.ledger.watch(self.app.model)

    def tidy(self):
        """Answer any dialog, as a user must before doing anything else."""
        pump()
        for dialog in self.app.dialogs():
            if isinstance(dialog, TableDialog):
                chooser = self.random.choice([dialog.across, dialog.label, dialog.classes[1]])
                if chooser.count() and self.random.random() < 0.3:
                    self.app.choose(
                        chooser,
                        chooser.itemData(self.random.randrange(chooser.count())),
                        settle=False,
                    )
                dialog.accept()
            dialog.reject()
        if popup := QApplication.activePopupWidget():
            popup.close()
        self.app.activate()

    def catch_up(self, idle=False):
        """With `idle` it waits for data that is loading too, whose runs may need cutting short."""

        def done():
            session, experiment = self.app.model.session, self.app.experiment
            updates = sum(run.updates_per_epoch for run in session.scene.experiments)
            updates *= experiment.data.class_count if experiment.data.many_classes else 1
            if session.scene.last_epoch > 1 and experiment.epochs * updates > PATIENCE_IN_UPDATES:
                self.app.model.intents.settings(
                    epochs=max(1, min(200, PATIENCE_IN_UPDATES // updates))
                )
            shown = session.frame.complete and session.frame.scene == session.scene
            return shown and (session.settled or not idle)

        wait_until(done)

    def settle(self):
        self.app.model.player.pause()
        self.catch_up(idle=True)
        self.app.settle()
        self.tidy()

    def check(self, thoroughly):
        # Now and then the next action comes before this one has been worked out.
        if thoroughly or self.random.random() < 0.8:
            self.catch_up()
        frame = self.app.frame
        assert (
            frame is self.app.model.session.frame
            or frame.scene == self.app.model.session.frame.scene
        )
        self.check_texts()
        if frame.complete:
            expected = self.fresh_frame(frame.scene)
            self.check_numbers(frame, expected)
        if thoroughly:
            self.check_plots()
            self.ledger.check_disk(self.settle)

    def fresh_frame(self, scene):
        """Computed here, with nothing that the window's workers made."""
        earlier, self.fresh = self.fresh, {}

        def fetch(job, *arguments):
            if (key := (job, *arguments)) not in self.fresh:
                self.fresh[key] = earlier[key] if key in earlier else finish(job(*arguments))
            return self.fresh[key]

        return compose(scene, fetch, previews=False)

    def check_texts(self):
        texts = [text.text for text in self.visible(Text)]
        texts += [
            cell.text
            for table in self.visible(TextTable)
            for row in table.rows
            for cell in row.cells
        ]
        words = {word.strip("(),;−") for text in texts for word in text.lower().split()}
        assert not words & {"nan", "inf"}

    def check_numbers(self, frame, expected):
        assert len(frame.traces) == len(expected.traces)
        for shown, fresh in zip(frame.traces, expected.traces, strict=True):
            assert (shown.experiment, shown.cursor, shown.verdict) == (
                fresh.experiment,
                fresh.cursor,
                fresh.verdict,
            )
            assert np.isfinite(shown.weights).all()
            assert np.array_equal(shown.weights, fresh.weights)
            assert shown.mistakes == fresh.wrong.sum()
            assert shown.held_mistakes == fresh.held_wrong.sum()
        total = len(frame.scene.experiment.data)
        counts = [""]
        if expected.chosen and frame.scene.view.shows("numbers"):
            wrong = expected.chosen.mistakes
            counts = [tr("{count} of {total} wrong", count=wrong, total=total)]
            counts += [tr("{count} wrong", count=wrong)] * frame.scene.tested  # in a narrow card
        assert self.app.count in counts or not self.app.stage.boundary.isVisible()

    def check_plots(self):
        """Compare the plots, which have been through every change, with new ones drawn once."""
        app = self.app
        self.settle()
        self.settle()  # The first may have answered a dialog, which is an edit.
        app.window.unblank()
        for plot in self.visible(Plot):
            plot.hovered(None)
        self.catch_up()
        pump()
        frame = replace(self.fresh_frame(app.frame.scene), ghosts=app.frame.ghosts)
        sheet = QWidget()
        try:
            for plot in self.visible(Plot):
                if plot.size().isEmpty():
                    continue  # It has no pixels, so Qt never asks it for a picture.
                twin = type(plot)(Intents(sheet))
                twin.setParent(sheet)
                for name in ("position", "counting"):
                    setattr(twin, name, getattr(plot, name, None))
                twin.setAccessibleName(plot.accessibleName())
                apply_theme(twin, plot.theme)
                twin.resize(plot.size())
                twin.draw(frame)
                assert_same_contents(plot, twin)
        finally:
            sheet.deleteLater()
        self.counts["thorough checks"] += 1


def main(seed, count):
    faulthandler.enable()
    folder = Path(tempfile.mkdtemp())
    os.environ["LOSSLAB_HOME"] = str(folder)
    application = QApplication(["monkey", "-platform", "offscreen"])
    prepare(application)
    troubles = []
    sys.excepthook = lambda kind, error, trace: troubles.append(error)
    qInstallMessageHandler(
        lambda kind, context, text: (
            text.startswith("This plugin") or troubles.append(RuntimeError(text))
        )
    )
    warnings.simplefilter("error", RuntimeWarning)

    def no_trouble():
        if troubles:
            raise troubles[0]

    monkey = Monkey(Driver, folder, seed)
    try:
        with_whole_errors(lambda: monkey.run(count, no_trouble))
    finally:
        sys.excepthook = sys.__excepthook__
        monkey.app.close()
    print(f"seed {seed}: {count} actions, no fault.", dict(monkey.counts))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
