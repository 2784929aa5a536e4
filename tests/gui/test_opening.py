def test_opens_ready_to_play(app):
    bar = app.workspace.top_bar
    shown = [dropdown.currentText() for dropdown in (bar.data, bar.algorithm, bar.cost)]
    assert shown == ["Unit square", "SGD: full batch", "Widrow-Hoff"]
    assert app.count == "18 of 20 wrong"
    assert app.dialogs() == []


def test_iris(app):
    app.pick(data="iris", cost="hinge")
    app.press("Space")
    app.play_out()
    assert app.count == "0 of 100 wrong"
    assert app.status.startswith("Settled")
