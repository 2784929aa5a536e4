"""The import dialog reads awkward tables as `train` does."""

import pytest

from ..test_awkward_tables import READ, REFUSED
from .support import TABLES, confirm, use_table


def least_squares(app):
    app.pick(algorithm="pinv")
    return app.experiment.design.in_data_units(app.frame.chosen.weights).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("file", READ)
def test_the_right_points_are_offered(app, file):
    rows, held, weights, said = READ[file]
    app.drop(TABLES / file)
    assert said in app.dialogs()[0].summary.text()
    confirm(app)
    assert (len(app.experiment.data), app.experiment.data.held_count) == (rows, held)
    assert least_squares(app) == pytest.approx(weights, abs=5e-5)


@pytest.mark.slow
def test_a_refusal_names_the_true_cause(app):
    for file, cause in REFUSED.items():
        app.drop(TABLES / file)
        assert (cause in app.status, app.dialogs()) == (True, [])


@pytest.mark.slow
def test_one_hot_columns_and_eight_digits_offer_their_classes(app):
    app.drop(TABLES / "one_hot.csv")
    (dialog,) = app.dialogs()
    assert (dialog.label.currentText(), dialog.count.currentText()) == ("fern/moss/ivy", "All 3")
    confirm(app)
    assert least_squares(app) == pytest.approx([0.8043, -0.4606, -0.2185], abs=5e-5)
    app.drop(TABLES / "eight_digits.txt")
    app.choose(app.dialogs()[0].count, 6)
    confirm(app)
    assert app.experiment.data.class_names == tuple("012345")


def test_a_held_out_label_is_matched_by_name_or_not_at_all(app):
    def offer(file):
        app.window.files.importer.hold_out(app.experiment.data, "table", 0)
        app.answer_file_dialog(TABLES / file)
        return app.dialogs()[0]

    use_table(app, TABLES / "seeds_train.csv")
    dialog = offer("seeds_unlabelled.csv")
    assert "no column “sprouted”" in dialog.summary.text()
    assert not dialog.use_button.isEnabled()
    dialog.reject()
    app.activate()
    assert offer("seeds_reordered.csv").label.currentText() == "sprouted"
    confirm(app)
    assert app.experiment.data.held_out.labels.tolist() == [-1, 1] * 3


def test_one_column_can_be_chosen(app):
    app.drop(TABLES / "clean.csv")
    (dialog,) = app.dialogs()
    app.choose(dialog.up, dialog.up.itemData(dialog.up.findText("None: one feature")))
    confirm(app)
    assert (app.experiment.data.axis_names, app.experiment.data.points.shape) == (
        ("length",),
        (8, 1),
    )
