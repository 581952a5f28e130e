"""Somebody who opens an exported page in a real browser, with no network."""

import io
import shutil

import numpy as np
import pytest
from PIL import Image

DESKTOP = {"viewport": {"width": 1440, "height": 810}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True, "device_scale_factor": 2}
WRITTEN = """id => [...document.querySelectorAll(`#${id} text`)].map(each => {
    const {x, y, width, height} = each.getBoundingClientRect();
    return {text: each.textContent, x, y, width, height, turned: Math.abs(each.getScreenCTM().b) > 0.01};
})"""


def launch(playwright):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium or Chrome")
    return playwright.chromium.launch(executable_path=program)


class Reader:
    def __init__(self, browser, path, device=DESKTOP, **options):
        self.page = self.frame = browser.new_context(offline=True, **device, **options).new_page()
        self.complaints = []
        self.page.on("pageerror", self.complaints.append)
        self.page.on("console", lambda message: self.complaints.append(message.text))
        self.page.on("request", lambda request: request.url == path.as_uri() or self.complaints.append(request.url))
        self.page.goto(path.as_uri())

    def ready(self):
        self.frame.wait_for_selector('body[aria-busy="false"]')
        return self

    def text(self, name):
        return self.ready().frame.locator(f"#{name}").text_content()

    def press(self, *keys):
        for key in keys:
            self.ready().page.keyboard.press(key)
        return self.ready()

    def written(self, name):
        return self.ready().frame.evaluate(WRITTEN, name)

    def cell(self, name, row, column, shape):
        """The middle of a cell of the map that has `shape` so far, a little up and left of any number in it."""
        (hole := self.ready().frame.locator(f"#{name} .hole")).scroll_into_view_if_needed()
        x, y, width, height = hole.evaluate("""hole => {
            const {a, d, e, f} = hole.ownerSVGElement.getScreenCTM(), {x, y, width, height} = hole.viewBox.baseVal;
            return [e + a * x, f + d * y, a * width, d * height];
        }""")
        return x + width * (column + 0.5) / shape[1], y + height * (row + 0.16) / shape[0]

    def tip(self):
        return self.frame.locator("#tip").text_content() if self.frame.locator("#tip").is_visible() else None

    def pixels(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot(scale="css"))).convert("RGB"))

    def swipe(self, across, down=0):
        session = self.page.context.new_cdp_session(self.page)
        for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)]:
            points = [] if share is None else [{"x": 200 + across * share, "y": 300 + down * share}]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        return self.ready()

    def fonts_of(self, selector):
        """Those that the browser really drew with, and whether each came from the page."""
        self.ready().page.evaluate("document.fonts.ready")
        session = self.page.context.new_cdp_session(self.page)
        session.send("DOM.enable")
        session.send("CSS.enable")
        root = session.send("DOM.getDocument")["root"]["nodeId"]
        nodes = session.send("DOM.querySelectorAll", {"nodeId": root, "selector": selector})["nodeIds"]
        used = (session.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"] for node in nodes)
        return {(font["familyName"], font["isCustomFont"]) for fonts in used for font in fonts}
