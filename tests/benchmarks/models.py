"""A user's model: how soon it is drawn, and what watching and playing it cost."""

import tempfile
from functools import partial
from pathlib import Path

from losslab.core.runs.run import finish
from losslab.core.usercode import fitting, remote
from losslab.core.usercode.source import Source
from losslab.core.usercode.user_algorithm import training_of
from losslab.core.usercode.user_code import load
from tests.core.plain_python import cases_in
from tests.gui.driver import wait_until

from .common import (
    blobs,
    median_frames,
    ms,
    open_app,
    paint,
    row,
    show,
    side_by_side,
    timed,
    within,
)

CASES = cases_in("models") | cases_in("unseen") | cases_in("awkward")
TEXTS = {name: case.text for name, case in CASES.items()} | {
    "svc": "from sklearn.svm import SVC\nmodel = SVC()",
    "neighbours": """
import numpy as np
class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        return [self.y[np.argmin([np.linalg.norm(x - own) for own in self.X])] for x in X]
""",
}


def first_picture(app, what, name, folder):
    path = Path(folder, f"{name}.py")
    path.write_text(TEXTS[name], encoding="utf-8")
    show(app, blobs(100))
    remote.stop()  # so the time includes the start of the child process

    def drop():
        app.drop(path, settle=False)
        wait_until(lambda: app.frame.chosen and app.frame.chosen.experiment.algorithm.named)
        paint()

    seconds = timed(drop)
    row(f"first picture of {what}", ms(seconds), target="within 3 s", met=seconds <= 3)
    app.settle()


def playing(what):
    """Time the frames of the model on screen, in turns with a built-in run's."""
    theirs = app.experiment
    ours = blobs(100, cost="logistic", epochs=theirs.epochs)
    regions, built_in = median_frames(app, [(theirs, {}), (ours, {})])
    within(f"frame in play, {what}", regions, "a built-in run", built_in, 1.5)


def watching(what, name):
    """Both sides run in this process, on a fresh definition of the class."""
    experiment, text = blobs(2000), TEXTS[name]
    (model,) = finish(load(Source(text, "mine.py"), experiment)).classes
    training = training_of(experiment, model.named, model.call, together=False)
    assert fitting.steps(training).error is None  # The survey is made once, as the class loads.

    def plain():
        names = {"__name__": "__main__"}
        exec(text, names)
        names["plain"](experiment.data.points, experiment.data.classes)

    ours, theirs = side_by_side(partial(fitting.steps, training), plain, rounds=5)
    within(f"watching {what}", ours, "its plain run", theirs, 3)


app = open_app()
with tempfile.TemporaryDirectory() as folder:
    first_picture(app, "a NumPy perceptron", "in_place", folder)
    first_picture(app, "scikit-learn's SGDClassifier", "library", folder)
    first_picture(app, "a kernel SVM", "svc", folder)
    first_picture(app, "nearest neighbours in Python loops", "neighbours", folder)
    first_picture(app, "`MLPClassifier`", "mlp", folder)
    first_picture(app, "a NumPy backpropagation", "backprop", folder)
    playing("its regions")
watching("a NumPy perceptron", "in_place")
watching("a perceptron made of lists", "dataclass_with_hints")
watching("a full-batch logistic regression", "column_and_ones_last")
watching("scikit-learn's SGDClassifier", "library")
app.close()
