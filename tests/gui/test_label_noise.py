"""Label noise is a level: it is shown, it never adds up, and 0% takes it away."""


def test_the_level_is_shown_and_never_adds_up(app):
    before = app.experiment.data
    app.press("S")
    flip, title = app.workspace.settings.flip, app.workspace.top_bar.data
    for share, count in ((0.3, 6), (0.05, 1), (0.3, 6)):
        app.choose(flip, share)
        assert (app.experiment.data.labels != before.labels).sum() == count
    assert (flip.currentText(), title.currentText()) == ("30%", "Unit square, 30% flipped")
    app.press("Esc", "Ctrl+Z", "S")
    assert flip.currentText() == "5%"
    app.choose(flip, 0.0)
    assert (app.experiment.data, title.currentText()) == (before, "Unit square")
