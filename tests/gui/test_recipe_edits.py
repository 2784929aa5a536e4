"""A click on a constant of the recipe edits it there."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit


def click_and_type(app, name, text):
    constants = app.stage.recipe.constants
    app.click(constants, constants.boxes()[name].center())
    QTest.keyClicks(QApplication.focusWidget(), text)


@pytest.mark.parametrize("present", [False, True], ids=["desk", "presenting"])
def test_each_constant_takes_a_new_value_and_gives_the_keys_back(launch, present):
    app = launch()
    app.pick(algorithm="momentum")
    app.set(l2=0.5, epochs=20)
    app.window.present(present)
    app.activate()
    for name, text in (("rate", "0,02"), ("beta", "0.5"), ("l2", "0.25")):
        click_and_type(app, name, text)
        app.press("Return")
    assert app.stage.recipe.constants.text.startswith("η = 0.02   β = 0.5   λ = 0.25")
    assert app.stage.recipe.findChildren(QLineEdit) == []
    app.press("Ctrl+Z")
    assert (app.experiment.rate, app.experiment.beta, app.experiment.l2) == (0.02, 0.5, 0.5)


def test_escape_or_a_bad_number_changes_nothing(app):
    click_and_type(app, "rate", "5")
    app.press("Esc")
    click_and_type(app, "rate", "-1")
    app.press("Return")
    assert app.experiment.rate == 0.01 and "must be between" in app.status


def test_the_letter_in_the_rule_opens_the_same_field(app):
    rule, constants, opened = app.stage.recipe.rule, app.stage.recipe.constants, []
    for x in range(0, rule.width(), 4):
        app.click(rule, QPointF(x, rule.height() / 2), settle=False)
        if constants.field:
            opened.append((x, constants.field.accessibleName()))
            app.press("Esc", settle=False)
    assert {name for _, name in opened} == {"Learning rate η"}
    assert opened[-1][0] - opened[0][0] < rule.width() / 6
