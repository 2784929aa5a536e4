"""Every control has a name, and the keyboard reaches it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from losslab.gui.plotting.plot import Plot
from losslab.gui.widgets.slider import Slider
from losslab.gui.widgets.text_table import TextTable

from .projector import presenting, unpainted
from .support import show_everything

CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QAbstractItemView, Slider)


def controls_in(holder, kinds=CONTROLS):
    return [
        widget
        for widget in holder.findChildren(QWidget)
        if isinstance(widget, kinds)
        and widget.isVisible()
        and widget.isEnabled()
        and not isinstance(widget, QHeaderView)
    ]


def name_of(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QPushButton) else "")


def tab_round(app, key="Tab"):
    stops = []
    for _ in range(200):
        app.press(key, settle=False)
        if QApplication.focusWidget() in stops:
            break
        stops.append(QApplication.focusWidget())
    return stops


@pytest.mark.slow
def test_every_control_and_plot_has_a_name(app):
    seen = set()
    for holder in show_everything(app):
        for widget in controls_in(holder, (*CONTROLS, Plot, TextTable)):
            assert any(map(str.isalpha, name_of(widget))), (widget, widget.parent())
            seen.add(name_of(widget))
    assert {"Data", "Seed", "Formula", "Answer", "Format", "Label column"} <= seen


@pytest.mark.slow
def test_tab_reaches_every_control(app):
    missed = set()
    for holder in show_everything(app):
        with unpainted(app):
            stops = tab_round(app)
        assert stops
        missed |= {name_of(widget) for widget in controls_in(holder) if widget not in stops}
        if holder is app.workspace:
            holder.setFocus()
    assert missed == set()


def test_tab_starts_at_the_dropdowns_and_shift_tab_goes_the_other_way(app):
    forward = tab_round(app)
    assert [name_of(w) for w in forward[:3]] == ["Data", "Training algorithm", "Cost function"]
    assert tab_round(app, "Shift+Backtab") == forward[::-1]


@pytest.mark.slow
def test_enter_presses_a_button_and_space_still_plays(app):
    app.workspace.top_bar.buttons["compare"].setFocus()
    app.press("Return", "Down", "Return")
    app.activate()
    assert len(app.scene.experiments) == 4
    app.press("Space")
    assert app.model.player.playing
    assert len(app.scene.experiments) == 4


@pytest.mark.parametrize("present", [False, True], ids=["desk", "presenting"])
def test_a_dropdown_is_worked_by_keys_alone(launch, present):
    app = presenting(launch, None) if present else launch()
    app.press("D", "Return")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.focusWidget(), key)
    app.settle()
    assert app.count == "9 of 12 wrong"


def test_a_point_is_selected_flipped_and_deleted_by_keys_alone(launch):
    app = launch("twelve")
    app.press("N", "F")
    assert app.count == "8 of 12 wrong"
    app.press("Del")
    assert app.count == "8 of 11 wrong"


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_each_menu_has_a_letter_of_its_own_and_no_key_does_two_things(launch, language):
    menus = launch(language=language).window.menus
    letters = [action.text().partition("&")[2][:1].lower() for action in menus.actions()]
    assert all(letters)
    assert len(set(letters)) == len(letters)
    keys = [key.toString() for action in menus.by_name.values() for key in action.shortcuts()]
    assert len(set(keys)) == len(keys)


def test_a_screen_reader_can_read_and_set_the_sliders(app):
    timeline, rate = app.workspace.timeline.slider, app.workspace.settings.rate_slider
    app.go_to(37)
    value = QAccessible.queryAccessibleInterface(timeline).valueInterface()
    assert (value.currentValue(), value.maximumValue()) == (37, 10_000)
    value.setCurrentValue(120)
    app.settle()
    assert app.workspace.timeline.epoch.text() == "120"
    app.press("S")
    face = QAccessible.queryAccessibleInterface(rate)
    assert (face.role(), face.text(QAccessible.Text.Description)) == (
        QAccessible.Role.Slider,
        "0.01",
    )
    face.valueInterface().setCurrentValue(face.valueInterface().currentValue() - 100)
    assert app.workspace.settings.fields["rate"].text() == "0.001"
