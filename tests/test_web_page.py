"""Exported web pages, opened from disk in Chromium and in WebKit."""

import base64
import gzip
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from losslab.core.files import lesson_file
from losslab.core.runs.run import Cursor
from losslab.core.scenes import staging
from losslab.core.scenes.edits import with_model, with_view
from losslab.core.scenes.lesson import BUILT_IN_LESSONS, Document
from losslab.core.scenes.scene import Caption, scene_of
from losslab.core.usercode.source import ClassName, Source
from losslab.core.usercode.user_cost import UserCost
from losslab.gui.widgets.theme import LIGHT
from scripts import bootstrap

from .core.support import START, TWELVE, by_hand, experiment_of
from .gui.test_xvfb import display, running  # noqa: F401 (a fixture)

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
PACKAGED = bootstrap.browser_packages() if sys.platform == "linux" else ()
pytestmark = [
    pytest.mark.skipif(not (BROWSER or PACKAGED), reason="this system has no Chromium package"),
    pytest.mark.slow,
    pytest.mark.xdist_group("web"),  # so that the lesson's page is exported once
]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 340}}
LAPTOP = {"viewport": {"width": 1366, "height": 680}}
MARKUP = "</script><img src=x onerror=alert(1)> $title &amp;"
CODE = """class Unused:
    answer = "secret"
class Mine:
    def get_gradient(self, X, y, s):
        return X.T @ (y - s) + 0 * len("a line that is much too long for the width of a phone")
"""


def captioned(scene, name, **changes):
    caption = Caption(name, f"{name}?", f"Because of {name}.", "A secret note.")
    return replace(scene, captions={"en": caption}, **changes)


def scenes():
    plain = scene_of(experiment_of(TWELVE, start=START))
    single = experiment_of(TWELVE, "single", "perceptron", rate=0.1, shuffle=False, start=START)
    stepping = with_view(scene_of(single), stage=("boundary", "arithmetic"), skip_idle=True)
    veiled = with_view(plain, stage=("boundary",), hidden=("numbers",))
    named = replace(TWELVE, name="t", built_in=False, axis_names=("<b>x</b>", "</svg><i>"))
    own = replace(
        experiment_of(named, epochs=2), cost=UserCost(ClassName(Source(CODE, "a.py"), "Mine"))
    )
    return (
        captioned(with_view(plain, side="scores"), "Walking", mark=Cursor(1000), with_verdict=True),
        captioned(stepping, "Stepping", mark=Cursor(0, 10), by_update=True),
        captioned(veiled, "Hiding", mark=Cursor(2), reveal="answer"),
        captioned(with_view(scene_of(own), stage=("boundary", "code")), MARKUP),
        captioned(with_view(plain, stage=("turning",)), "Turning"),
    )


def export(folder, source, *flags):
    if isinstance(source, Document):
        (folder / "a.losslab").write_bytes(lesson_file.content_of(source, "a"))
        source = folder / "a.losslab"
    main = Path(__file__).parents[1] / "main.py"
    command = [sys.executable, main, "export", source, "--trust", "-o", folder / "a.html", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return folder / "a.html"


def everything_in(page):
    """Return the page's source, with its scenes unpacked."""
    source = page.read_text(encoding="utf-8")
    packed = re.findall(r'"packed": "([^"]+)"', source)
    unpacked = (json.loads(gzip.decompress(base64.b64decode(each))) for each in packed)
    return re.sub(r"[\w+/]{200,}", "", source) + json.dumps(list(unpacked), ensure_ascii=False)


def has_both_classes(screenshot):
    """Tell whether points of both colours are drawn, below the card's legend."""
    image = Image.open(io.BytesIO(screenshot)).convert("RGB")
    plot = image.crop((0, image.height // 5, image.width, image.height))
    colours = {"#" + bytes(rgb).hex().upper() for _, rgb in plot.getcolors(1 << 24)}
    return set(LIGHT.classes[:2]) <= colours


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return export(tmp_path_factory.mktemp("page"), Document(scenes(), titles={"en": MARKUP}))


@pytest.fixture(scope="module")
def browser():
    assert BROWSER, "scripts/test installs Chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def visit(browser):
    """Any error, dialog or request for something else fails the test."""
    pages, troubles = [], []

    def open_page(path, device=LAPTOP, link=""):
        page = browser.new_page(**device)
        pages.append(page)
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda what: troubles.append(what))
        page.on("request", lambda sent: sent.url.startswith(path.as_uri()) or troubles.append(sent))
        page.goto(path.as_uri() + link)
        scripted = device.get("java_script_enabled", True)
        expect(page.locator("#stage svg" if scripted else "svg:visible").first).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert troubles == []


def test_a_reader_plays_the_run_and_gets_the_answer_at_a_tap(visit, lesson):
    page = visit(lesson, PHONE)
    stage, body = page.locator("#stage"), page.locator("body")
    expect(page.get_by_role("heading", level=2)).to_have_text("1. Walking")
    expect(page).to_have_title(f"1. Walking · {MARKUP}")
    expect(page.get_by_text("Walking?")).to_be_in_viewport()
    expect(stage.get_by_role("img").first).to_have_accessible_name(
        "Decision boundary: 12 points. Epoch 0. Widrow-Hoff: 9 of 12 wrong."
    )
    page.get_by_role("button", name="Play").tap()
    expect(page.get_by_role("slider")).to_have_attribute(
        "aria-valuetext", "Epoch 1,000", timeout=60_000
    )
    expect(stage).to_contain_text("0 of 12 wrong")
    assert not re.search("Because|Settled", body.inner_text() + stage.text_content())
    page.get_by_role("button", name="Show the answer").tap()
    expect(page.get_by_text("Because of Walking.")).to_be_in_viewport()
    expect(page.locator("#verdict")).to_contain_text("Settled")
    page.get_by_role("button", name="Next scene").tap()
    expect(page).to_have_title(f"2. Stepping · {MARKUP}")


def test_back_a_reload_and_a_link_keep_the_moment(visit, lesson):
    page = visit(lesson, PHONE)
    answer, moment = page.get_by_text("Because of Walking."), page.locator("#moment")
    page.get_by_role("button", name="Show the answer").tap()
    page.get_by_role("button", name="Next scene").tap()
    expect(moment).to_have_text("Epoch 0")
    page.get_by_role("button", name="One step forward").tap()
    page.reload()
    expect(moment).to_have_text("Epoch 1, update 1/12")
    expect(visit(lesson, link=page.url[page.url.index("#") :]).locator("#moment")).to_have_text(
        "Epoch 1, update 1/12"
    )
    page.go_back()
    expect(moment).to_have_text("Epoch 1,000")
    expect(answer).to_be_visible()
    page.get_by_role("button", name="One step back").tap()
    expect(answer).to_be_hidden()  # it speaks of the last frame


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, LAPTOP])
def test_the_controls_hold_still_and_a_whole_plot_is_in_view(visit, lesson, device):
    page = visit(lesson, device)
    controls = page.locator("#controls button").all()
    places = [each.bounding_box() for each in controls]
    for each in (*controls, page.locator("#stage > svg").first):
        expect(each).to_be_in_viewport(ratio=0.999)
    plot, dock = (page.locator(each).first.bounding_box() for each in ("#stage > svg", "#dock"))
    assert plot["y"] + plot["height"] <= dock["y"] or plot["x"] >= dock["width"]
    page.get_by_role("button", name="Show the answer").dblclick()
    expect(page.get_by_text("Because of Walking.")).to_be_in_viewport()
    assert [each.bounding_box() for each in controls] == places
    page.get_by_role("button", name="One step back").click()
    expect(page.locator("#verdict")).to_be_hidden()
    assert [each.bounding_box() for each in controls] == places


def test_the_keys_step_after_a_scene_is_chosen_from_the_list(visit, lesson):
    page = visit(lesson)
    chooser = page.get_by_role("combobox", name="Scenes")
    chooser.focus()
    chooser.select_option("3. Hiding")
    expect(page.locator("#title")).to_have_text("3. Hiding")
    page.keyboard.press("ArrowRight")
    chooser.press("ArrowRight")
    expect(page).to_have_url(re.compile("#scene-3/epoch-2$"))
    chooser.press("PageDown")
    expect(page.get_by_text("Because of Hiding.")).to_be_visible()


def test_with_scripts_off_each_scene_is_there_and_a_tap_swaps_in_its_answer(visit, lesson):
    page = visit(lesson, PHONE | {"java_script_enabled": False})
    expect(page.get_by_role("button")).to_have_count(0)
    for number, scene in enumerate(scenes(), start=1):
        section, caption = page.locator(f"#scene-{number}"), scene.caption
        expect(section.get_by_role("heading")).to_have_text(f"{number}. {caption.title}")
        expect(section.get_by_text(caption.question)).to_be_visible()
        expect(section.get_by_text(caption.answer)).to_be_hidden()
        pictures = section.locator("figure:visible")
        expect(pictures.locator("svg")).to_have_count(len(scene.panels))
        before = pictures.text_content()
        if number == 1:
            assert has_both_classes(pictures.locator("svg").first.screenshot())
        section.get_by_text("Show the answer").tap()
        expect(section.get_by_text(caption.answer)).to_be_visible()
        if number == 1:
            assert "9 of 12 wrong" in before and "Settled" not in before
            expect(pictures).to_contain_text(re.compile("0 of 12 wrong.*Settled", re.DOTALL))
            assert has_both_classes(pictures.locator("svg").first.screenshot())
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_slider_and_the_keys_show_the_weights_of_each_epoch(visit, lesson):
    page = visit(lesson)
    page.locator("input[type=range]").fill("2")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#moment")).to_have_text("Epoch 3")
    shown = re.search(r"w = \((.*?)\)", page.locator("#stage").text_content())[1]
    weights = [float(each) for each in shown.replace("−", "-").split(",")]
    assert weights == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.01, 3)[-1], abs=0.006)
    page.keyboard.press("End")
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Because of Walking.")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("#scene-2$"))


def test_a_link_names_a_scene_which_steps_by_each_update_that_moves_the_line(visit, lesson):
    page, counts = visit(lesson, PHONE, "#scene-2"), []
    for _ in range(6):
        counts += re.findall(r"(\d) of 12 wrong", page.locator("#stage").text_content())
        page.get_by_role("button", name="One step forward").tap(force=True)
    assert counts == list("986510")
    expect(page.locator("#moment")).to_have_text("Epoch 1, update 10/12")


def test_what_a_scene_hides_comes_with_its_answer_at_every_step(visit, lesson):
    page = visit(lesson, link="#scene-3")
    page.keyboard.press("End")
    expect(page.locator("#stage")).not_to_contain_text("of 12 wrong")
    page.get_by_role("button", name="Show the answer").click()
    page.keyboard.press("Home")
    expect(page.locator("#stage")).to_contain_text("9 of 12 wrong")


def test_a_turning_scene_goes_once_round(visit, lesson):
    page = visit(lesson)
    page.get_by_role("combobox", name="Scenes").select_option("5. Turning")
    expect(page.locator("#moment")).to_have_text("0°")
    page.get_by_role("slider").press("End")
    expect(page.locator("#moment")).to_have_text("360°")


def test_users_text_stays_text_and_notes_and_unused_code_stay_out(visit, lesson):
    page = visit(lesson, link="#scene-4")
    page.get_by_role("button", name="Show the answer").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("#question")).to_have_text(f"{MARKUP}?")
    expect(page.locator("#answer")).to_have_text(f"Because of {MARKUP}.")
    expect(page.locator("#stage")).to_contain_text("</svg><i>")
    expect(page.locator("#stage")).to_contain_text("get_gradient")
    expect(page.get_by_text("does not train")).to_be_visible()
    held = everything_in(lesson)
    assert "Because of Hiding" in held and "Settled" in held
    assert not re.search("secret|Unused", held)


def test_with_no_answers_the_file_holds_no_answer_verdict_or_hidden_number(visit, tmp_path):
    walking, _, hiding, *_ = scenes()
    walking = replace(walking, cursor=Cursor(998))
    path = export(tmp_path, Document((walking, hiding)), "--no-answers", "--lang", "en")
    held = everything_in(path)
    assert "0 of 12 wrong" in held and not re.search(r"Because|\bSettled|9 of 12 wrong", held)
    expect(visit(path).get_by_role("button", name="Show the answer")).to_be_hidden()


SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((each) => each.checkVisibility() && !each.children.length && each.textContent.trim())
  .map((each) => parseFloat(getComputedStyle(each).fontSize)
    * (each.getScreenCTM ? Math.hypot(each.getScreenCTM().a, each.getScreenCTM().b) : 1)))"""
CUT_TEXT = """() => [...document.querySelectorAll("#stage > svg > g:not([role]) text")]
  .filter((each) => each.textContent.trim() && each.getBoundingClientRect().right > innerWidth)
  .map((each) => each.textContent)"""


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_every_panel_fits_a_phone_and_stands_on_a_laptop_as_in_the_window(
    visit, tmp_path, language
):
    plain, coded = replace(scenes()[0], cursor=Cursor(1000)), scenes()[3]
    alone = (with_view(plain, stage=(name,)) for name in (*staging.offered(plain), "scores"))
    network = with_view(with_model(plain, 2), stage=("hidden", "neuron"))
    every = (plain, coded, network, *alone)
    path = export(tmp_path, Document(every), "--lang", language)
    phone = visit(path, PHONE)
    assert phone.locator("html").get_attribute("lang") == language.replace("_", "-")
    for number, scene in enumerate(every, start=1):
        phone.goto(f"{path.as_uri()}#scene-{number}")
        expect(phone.locator("#chooser")).to_have_js_property("selectedIndex", number - 1)
        phone.locator("#reveal").tap()
        cards = [card.bounding_box() for card in phone.locator("#stage > svg").all()]
        assert len(cards) == len(scene.panels)
        assert all(a["y"] + a["height"] <= b["y"] for a, b in pairwise(cards))
        assert phone.evaluate("document.documentElement.scrollWidth") == 390
        assert phone.evaluate(SMALLEST_TYPE) >= 12, scene.view.stage
        assert phone.evaluate(CUT_TEXT) == [], scene.view.stage
    laptop = visit(path)
    assert laptop.locator("#stage > svg").count() == 1
    assert laptop.evaluate(SMALLEST_TYPE) >= 12
    assert laptop.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"] * 2


def test_an_experiment_opens_where_it_was_saved_and_ends_where_it_diverges(visit, tmp_path):
    scene = replace(scene_of(experiment_of(TWELVE, rate=0.06)), cursor=Cursor(7))
    page = visit(export(tmp_path, Document((scene,))))
    expect(page.locator("#moment")).to_have_text("Epoch 7")
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.keyboard.press("End")
    expect(page.locator("#verdict")).to_contain_text("Diverged")
    last = page.locator("#moment").inner_text()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#moment")).not_to_have_text(last)


class WebKit:
    """A session of WebKitGTK, driven by the WebDriver protocol."""

    def __init__(self, port):
        self.port, self.session = port, "/session"
        self.session += "/" + self.send("POST", "", capabilities={})["sessionId"]

    def send(self, method, command, **arguments):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            body = json.dumps(arguments) if method == "POST" else None
            connection.request(method, self.session + command, body)
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def element(self, selector):
        (found,) = self.send("POST", "/element", using="css selector", value=selector).values()
        return f"/element/{found}"

    def click(self, selector):
        self.send("POST", self.element(selector) + "/click")

    def picture(self, selector):
        return base64.b64decode(self.send("GET", self.element(selector) + "/screenshot"))

    def wait_for(self, selector, text):
        deadline = time.monotonic() + 60
        script = "return document.querySelector(arguments[0]).textContent"
        while text not in (
            held := self.send("POST", "/execute/sync", script=script, args=[selector])
        ):
            assert time.monotonic() < deadline, held
            time.sleep(0.1)


@pytest.fixture
def webkit(display, tmp_path):  # noqa: F811
    if not (shutil.which("WebKitWebDriver") or bootstrap.WEBKIT in PACKAGED):
        pytest.skip("this system has no package of WebKit's driver")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    environment = os.environ | {"DISPLAY": display, "HOME": str(tmp_path)}
    with running("WebKitWebDriver", f"--port={port}", env=environment):
        for _ in range(300):
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        browser = WebKit(port)
        yield browser
        browser.send("DELETE", "")


def test_webkit_walks_the_lesson(webkit, lesson):
    webkit.send("POST", "/url", url=lesson.as_uri())
    webkit.wait_for("#stage", "9 of 12 wrong")
    assert has_both_classes(webkit.picture("#stage > svg"))
    webkit.click("#play")
    webkit.wait_for("#moment", "Epoch 1,000")
    for number, scene in enumerate(scenes(), start=1):
        webkit.wait_for("#title", f"{number}. {scene.caption.title}")
        webkit.click("#reveal")
        webkit.wait_for("#answer", scene.caption.answer)
        webkit.click("#next")
    webkit.send("POST", "/back")
    webkit.wait_for("#answer", scenes()[-2].caption.answer)
    webkit.send("POST", "/refresh")
    webkit.wait_for("#answer", scenes()[-2].caption.answer)


def test_webkit_shows_the_plain_document_where_a_viewer_forbids_scripts(webkit, lesson, tmp_path):
    blocked = tmp_path / "blocked.html"
    source = re.sub("script-src '[^']*'", "script-src 'none'", lesson.read_text(encoding="utf-8"))
    blocked.write_text(source, encoding="utf-8")
    webkit.send("POST", "/url", url=blocked.as_uri())
    assert has_both_classes(webkit.picture("#scene-1 > figure svg"))
    for number, scene in reversed(list(enumerate(scenes(), start=1))):
        answer = webkit.element(f"#scene-{number} .answer")
        webkit.click(f"#scene-{number} summary")
        assert webkit.send("GET", answer + "/text") == scene.caption.answer
    assert has_both_classes(webkit.picture("#scene-1 details svg"))


@pytest.mark.parametrize("name", BUILT_IN_LESSONS)
def test_a_built_in_lesson_is_under_3_mb(tmp_path, name):
    assert export(tmp_path, name, "--lang", "pt_BR").stat().st_size < 3_000_000
