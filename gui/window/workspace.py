"""The inside of the window: the bars, the stage and the drawers, kept in step with the model."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QColor,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from losslab.core.formula.cost import cost_named
from losslab.core.scenes import staging
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import PENALTY
from losslab.gui.panels.stage import Stage
from losslab.gui.panels.status_row import StatusRow
from losslab.gui.presenting.clicker import CLICKS, ClickThrough
from losslab.gui.presenting.presentation import Presentation
from losslab.gui.presenting.prompter import Prompter
from losslab.gui.state.model import Model
from losslab.gui.widgets.card import Card, Drawer
from losslab.gui.widgets.theme import Themed, apply_theme
from losslab.gui.window.answer_sheet import AnswerSheet
from losslab.gui.window.hints import hint_for
from losslab.gui.window.importer import Importer
from losslab.gui.window.scene_drawer import SceneDrawer
from losslab.gui.window.settings_drawer import SettingsDrawer
from losslab.gui.window.timeline import Timeline
from losslab.gui.window.top_bar import TopBar
from losslab.gui.window.tour import Tour

_BAR_LINGERS_MS = 2500
_MIRROR_MS = 150
_Column = TypeVar("_Column", bound=Card)


class Workspace(QWidget, Themed):
    def __init__(
        self,
        model: Model,
        presentation: Presentation,
        importer: Importer,
        actions: Mapping[str, QAction],
        choose_data: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._model, self._presentation, intents = model, presentation, model.intents
        self._importer, self._actions = importer, actions
        self.top_bar = TopBar(intents, actions, choose_data, self.choose_cost, model.classes)
        self.stage = Stage(intents)
        self.timeline = Timeline(model.player, intents)
        self.status = StatusRow(model)
        for widget in (self.top_bar, self.stage, self.timeline, self.status):
            widget.setParent(self)
        self.drawer: Drawer | None = None  # the one that is open
        self._drawers: list[Card] = []
        self._touring = False
        self._beside: Card | None = None  # the column that was last laid out
        self._wants_formula = False
        self._linger = QTimer(self, singleShot=True, interval=_BAR_LINGERS_MS)
        self._linger.timeout.connect(self._hide_top_bar_if_idle)
        self._mirror = QTimer(self, singleShot=True, interval=_MIRROR_MS)
        self._mirror.timeout.connect(self._draw_stage)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for dropdown in self.top_bar.dropdowns:
            dropdown.activated.connect(self._uncover)  # the recipe, which has changed
        self.top_bar.compared.connect(self._uncover)
        self._let_clicker_through(self)
        for name in CLICKS:
            actions[name].triggered.connect(self._follow_clicker)
        model.session.framed.connect(self.draw)
        model.session.changed.connect(self._show_scene)
        model.classes.changed.connect(self._show_scene)
        model.session.progressed.connect(self.timeline.show_progress)
        model.lecture.changed.connect(self._show_lecture)
        model.documents.opened.connect(self._ask_for_name)
        model.player.changed.connect(self._show_hint)
        intents.notices.changed.connect(self.status.show_notice)
        self.status.show_notice(intents.notices.shown)
        self.status.room_changed.connect(self._arrange)
        self._show_scene()
        self._show_lecture()

    # A drawer is made when it is first wanted, since many a lecture never opens one.
    @cached_property
    def settings(self) -> SettingsDrawer:
        session, intents, importer = self._model.session, self._model.intents, self._importer
        drawer = SettingsDrawer(
            intents,
            importer.resample,
            importer.hold_out,
            lambda: intents.continue_from(session.frame),
        )
        drawer.show_scene(session.scene)
        return self._adopt(drawer)

    @cached_property
    def scenes(self) -> SceneDrawer:
        return self._adopt(SceneDrawer(self._model.lecture))

    @cached_property
    def prompter(self) -> Prompter:
        return self._adopt(Prompter(self._model.lecture, self._presentation.clock))

    @cached_property
    def sheet(self) -> AnswerSheet:
        return self._adopt(AnswerSheet(self._model, self._actions["class_table"]))

    @cached_property
    def tour(self) -> Tour:
        return self._adopt(Tour(partial(self.show_tour, False)))

    def _adopt(self, drawer: _Column) -> _Column:
        drawer.setParent(self)
        drawer.stackUnder(self.timeline)
        drawer.hide()
        self._let_clicker_through(drawer)
        apply_theme(drawer, self.theme)
        self._drawers.append(drawer)
        return drawer

    def _let_clicker_through(self, parent: QWidget) -> None:
        for dropdown in parent.findChildren(QComboBox):
            ClickThrough(dropdown, self._actions, self._model.preferences)

    def draw(self, frame: Frame) -> None:
        if not (self._presentation.projector and self._model.player.playing):
            self._draw_stage()
        elif not self._mirror.isActive():
            self._mirror.start()  # drawing every frame twice would halve the projector's rate
        self.timeline.draw(frame)
        self._show_hint()
        if frame.at_end and self._model.player.playing:
            self._model.intents.notices.drop_routine()  # They would hide the verdict.
        field = self.stage.penalty.formula.field
        if self._wants_formula and frame.scene.experiment.cost.formula and field.isVisible():
            self._wants_formula = False
            field.setFocus()
            field.selectAll()

    def _draw_stage(self) -> None:
        self._mirror.stop()
        self.stage.draw(self._model.session.frame)

    def choose_cost(self, name: str) -> None:
        self._wants_formula = bool(cost_named(name).formula)
        self._model.intents.cost(name)
        if self._wants_formula and PENALTY not in self._model.session.scene.panels:
            self._model.intents.view(stage=())  # The formula's field is in that panel.
        self.draw(self._model.session.frame)

    def _show_scene(self) -> None:
        self.top_bar.show_scene(self._model.session.scene)
        if isinstance(self.drawer, SettingsDrawer):
            self.drawer.show_scene(self._model.session.scene)
        self._offer_way_back()
        self._show_hint()

    def _show_lecture(self) -> None:
        if self._model.lecture.is_worksheet and isinstance(self.drawer, SceneDrawer):
            self.drawer = None
        if self._column is not self._beside:
            self.restyle()
        self._show_slide()
        self._offer_way_back()
        self._show_hint()

    def _show_slide(self) -> None:
        lecture = self._model.lecture
        on_the_sheet = lecture.is_worksheet and isinstance(self._column, AnswerSheet)
        self.stage.show_slide(None if on_the_sheet else lecture.slide)

    @property
    def answering(self) -> bool:
        """Whether a student is at work, whose typing belongs in the answer."""
        lecture = self._model.lecture
        return lecture.attempt is not None and not (lecture.handed_in or self._presentation.on)

    def _ask_for_name(self) -> None:
        if self._model.lecture.attempt and not self._presentation.on:
            self._touring = False
            self.open_drawer(None)
            if self.answering and not self._model.lecture.student:
                self.sheet.name.setFocus()

    def focus_answer(self) -> None:
        self._touring = False
        self.open_drawer(None)
        self.sheet.field.setFocus()
        self.sheet.field.moveCursor(QTextCursor.MoveOperation.End)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.answering and (text := event.text()).strip() and text.isprintable():
            self.focus_answer()
            self.sheet.field.insertPlainText(text)
        else:
            super().keyPressEvent(event)

    def show_tour(self, on: bool = True) -> None:
        self._touring = on
        self.open_drawer(None)

    def _offer_way_back(self) -> None:
        """Show the link back to the opening view, except in a lesson, which has R for that."""
        strayed = not staging.looks_as_opened(self._model.session.scene)
        self.top_bar.way_back.setVisible(strayed and not self._model.lecture.scenes)

    def _show_hint(self) -> None:
        self.status.show_hint(hint_for(self._model, self._presentation))

    def open_drawer(self, drawer: Drawer | None) -> None:
        self.drawer = drawer
        if drawer is not None:
            self._take_keys()
        self.setFocus()
        self._show_scene()
        self.restyle()

    def toggle_drawer(self, drawer: Drawer) -> None:
        self.open_drawer(None if drawer is self.drawer else drawer)

    def summon_bar(self, take_focus: bool = False) -> None:
        """Show the top bar. While presenting, it hides again by itself."""
        self.top_bar.show()
        if take_focus:
            self._take_keys()
            self.top_bar.data.setFocus(Qt.FocusReason.TabFocusReason)
        if self.theme.presenting:
            self._linger.start()

    def _hide_top_bar_if_idle(self) -> None:
        if self.top_bar.underMouse() or QApplication.activePopupWidget():
            self._linger.start()
        else:
            self._uncover()

    @property
    def bar_in_use(self) -> bool:
        covering = self.theme.presenting and self.top_bar.isVisible()
        return covering or self.top_bar.isAncestorOf(self.focusWidget())

    def dismiss_bar(self) -> None:
        if self.top_bar.isAncestorOf(self.focusWidget()):
            self.setFocus()
        self.top_bar.setVisible(not self.theme.presenting)

    def _uncover(self) -> None:
        if self.theme.presenting:
            self.dismiss_bar()

    def _follow_clicker(self) -> None:
        """Take the focus back from any field that the clicker's Tab key has reached."""
        if self._presentation.on and self.drawer is None:
            self.setFocus()
        self._uncover()

    def _take_keys(self) -> None:
        projector = self._presentation.projector
        if projector is not None and projector.isActiveWindow():
            self.activateWindow()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.summon_bar()
        return super().focusNextPrevChild(forward)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()

    @property
    def _column(self) -> Card | None:
        """What stands beside the stage."""
        if self.drawer:
            return self.drawer
        if self._presentation.on:
            return self.prompter if self._presentation.projector else None
        if self._touring:
            return self.tour
        return self.sheet if self._model.lecture.attempt else None

    def restyle(self) -> None:
        self.top_bar.setVisible(not self.theme.presenting)
        self.timeline.setVisible(not self.theme.presenting)
        for name, kind in (("settings", SettingsDrawer), ("lesson", SceneDrawer)):
            self.top_bar.buttons[name].mark(isinstance(self.drawer, kind))
        self.top_bar.buttons["present"].mark(self._presentation.on)
        column = self._beside = self._column
        for drawer in self._drawers:
            drawer.setVisible(drawer is column)
        if isinstance(column, Prompter):
            column.blanked.setVisible(self._presentation.blank)
        self._arrange()
        self._show_slide()
        self._show_hint()
        self.timeline.draw(self._model.session.frame)

    def showEvent(self, event: QShowEvent) -> None:
        self.draw(self._model.session.frame)  # any sooner, it would be laid out for no real size

    def hideEvent(self, event: QHideEvent) -> None:
        self._linger.stop()
        self._mirror.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        theme, gap = self.theme, self.theme.gap
        side = theme.px(18)
        width, bar = self.width() - 2 * side, theme.px(110 if theme.presenting else 79)
        self.top_bar.setGeometry(side, theme.px(4), width, bar)
        self.top_bar.raise_()
        top = gap if theme.presenting else theme.px(4) + bar + gap
        rest = self.status.place(self.rect().adjusted(side, top, -side, -theme.px(8)))
        bottom = top + rest.height()
        if column := self._column:
            column.setGeometry(side + width - column.width(), top, column.width(), bottom - top)
            width -= column.width() + gap
        if not theme.presenting:
            height = self.timeline.height()
            self.timeline.setGeometry(side, bottom - height, width, height)
            bottom -= height + gap
        self.stage.setGeometry(side, top, width, bottom - top)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self.theme.colours.page))
