"""This follows the tour's steps. `python -m tests.gui.tour` takes its pictures again."""

import io
import os
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from playwright.sync_api import sync_playwright

from losslab.core.i18n.language import LANGUAGES, tr
from losslab.gui.window.app import Application, prepare
from losslab.gui.window.tour import FOLDER, tour_text

from .driver import Driver


def steps(app, folder):
    """Stop at each picture of the window, giving its name, and end with the web page written."""
    app.press("Space")
    app.play_out(50)
    yield "run"
    app.press("2", "3", "4", "C")
    yield "costs"
    app.press("C")
    app.pick(data="twelve", algorithm="single", cost="perceptron")
    app.press("Home", "Shift+Down")
    yield "update"
    app.press("Ctrl+0")
    (code,) = re.findall(r"```python\n(.*?)```", tour_text(), re.DOTALL)
    (folder / "mine.py").write_text(code, encoding="utf-8")
    app.drop(folder / "mine.py")
    app.press("Home", "Space")
    app.play_out(50)
    yield "class"
    app.pick(data="unit-square", algorithm="batch", cost="widrow-hoff")
    app.click(app.workspace.top_bar.buttons["compare"])
    app.choose_from_popup(tr("Learning rates η"))
    app.press("Space")
    app.play_out(50)
    yield "sweep"
    app.command("page")
    app.answer_file_dialog(folder / "page.html")


def on_a_phone(page):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 390, "height": 700}, is_mobile=True)
        tab.goto(page.as_uri())
        tab.wait_for_selector("#stage svg")
        return Image.open(io.BytesIO(tab.screenshot()))


def keep(picture, name):
    small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
    small.save(FOLDER / f"{name}.png", optimize=True)


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    prepare(Application([]))
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["LOSSLAB_HOME"] = folder
            app = Driver(language=language)
            for name in steps(app, Path(folder)):
                keep(ImageQt.fromqpixmap(app.window.grab()), f"{language}-{name}")
            app.close()
            keep(on_a_phone(Path(folder) / "page.html"), f"{language}-phone")


if __name__ == "__main__":
    main()
