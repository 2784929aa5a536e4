import doctest
import inspect
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from losslab import core
from losslab.core.files import lesson_file
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import finish
from losslab.core.usercode.source import Source
from losslab.core.usercode.user_code import load

from .support import TWELVE, run_of

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples_run(capsys):
    exec("\n".join(examples("programming.md", "python")), {})
    assert "['yes']" in capsys.readouterr().out


PUBLIC = {name: getattr(core, name) for name in core.__all__}


@pytest.mark.parametrize("name", [name for name in PUBLIC if isinstance(PUBLIC[name], type)])
def test_each_public_class_has_an_example_that_runs_and_names_its_parameters(name):
    kind, names = PUBLIC[name], PUBLIC | {"np": np, "warnings": warnings}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(kind), names, name, None, None)
    with warnings.catch_warnings():
        result = doctest.DocTestRunner(optionflags=doctest.IGNORE_EXCEPTION_DETAIL).run(example)
    assert (result.failed, result.attempted > 0) == (0, True)
    documented = "".join(base.__doc__ or "" for base in kind.__mro__)
    if inspect.isfunction(kind.__init__):
        assert all(f"{each} : " in documented for each in inspect.signature(kind).parameters)


def test_the_example_file_opens_and_trains():
    (text,) = examples("file-format.md", "json")
    (scene,) = lesson_file.parse(text.encode(), "example").scenes
    assert run_of(scene.experiment).mistakes[[0, -1]].tolist() == [2, 0]


def test_the_tutorials_classes_load_with_no_remark_and_separate_the_points():
    text = "\n".join(examples("tour/en.md", "python") + examples("classes.md", "python"))
    loaded = finish(load(Source(text, "mine.py"), set_up(TWELVE)))
    model, cost, algorithm = loaded.classes
    assert not loaded.errors and not any(loaded.notices.values())
    for changes in ({"algorithm": model}, {"cost": cost}, {"cost": cost, "algorithm": algorithm}):
        assert run_of(replace(set_up(TWELVE), **changes)).mistakes[-1] == 0
