"""The frames that a web page holds, and their markup, with no browser."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from losslab.core.runs.run import Cursor, finish
from losslab.core.scenes.scene import Caption, scene_of
from losslab.gui.export.request import Request, walkthrough
from losslab.gui.export.svg import Layers, Shapes
from losslab.gui.export.web_frames import sheets_of

from ..core.support import TWELVE, experiment_of


def epochs_of(caption, answers=True):
    scene = scene_of(experiment_of(TWELVE, epochs=1500))
    scene = replace(scene, mark=Cursor(1500), captions={"en": caption})
    sheets = finish(sheets_of(Request("html", walkthrough((scene,)), answers=answers), {}))
    return {sheet.frame.cursor.epoch for sheet in sheets}


@pytest.mark.parametrize("thousand", ["1,234", "1.234", "1 234", "1234"])
def test_every_epoch_that_a_caption_names_is_a_frame(thousand):
    question, answer = "At 38, 39 or 9000?", f"Not 0.205, 0,77 or 65%, but {thousand}."
    usual = epochs_of(Caption("", "When?", "Later."))
    assert epochs_of(Caption("", question, answer)) - usual == {38, 39, 1234}
    assert epochs_of(Caption("", question, answer), answers=False) - usual == {38, 39}


def test_a_long_line_is_thinned_but_stays_where_it_was_and_text_is_left_alone():
    angles = np.linspace(0, 2 * np.pi, 400)
    corners = " ".join(f"{200 + 90 * np.cos(a):.3f},{200 + 90 * np.sin(a):.3f}" for a in angles)
    drawing = ElementTree.fromstring(
        '<svg xmlns="http://www.w3.org/2000/svg"><g><g transform="matrix(1,0,0,1,0,0)">'
        f'<polyline points="{corners} "/><text>M{corners[:400]}</text></g></g></svg>'
    )
    shapes = Shapes()
    numbers = shapes.add(Layers(drawing, drawing), "", "")
    markup = "".join(shapes.markup[number] for number in numbers)
    kept = np.array(re.split("[ ,]", re.search('points="(.*?) "', markup)[1]), float).reshape(-1, 2)
    assert len(kept) < 80
    assert np.hypot(*((kept[1:] + kept[:-1]) / 2 - 200).T) == pytest.approx(90, abs=0.4)
    assert corners[:400] in markup
