"""Headless Chromium, and what it has drawn."""

from contextlib import contextmanager

import cv2
import numpy as np
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
SIZE_PX = {"width": 900, "height": 600}


@contextmanager
def opened(chromium, url):
    """Yield a page. It must raise no error, and ask no other server for anything."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(viewport=SIZE_PX)
        page.set_default_timeout(PATIENCE_MS)
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        yield page
        browser.close()
    assert errors == []
    assert [one for one in requests if not one.startswith((url, "blob:", "data:"))] == []


def choose(page, label, option):
    page.get_by_label(label, exact=True).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def coloured(page, hues):
    """Return the scene's vivid pixels [n, 2] as x and y, whose hue is in this range (degrees)."""
    picture = page.screenshot(
        clip=page.locator("canvas").first.bounding_box(), style=".mr-display { display: none }"
    )
    bgr = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)
    hsv = cv2.cvtColor(bgr, cv2.COLOR_BGR2HSV)
    mask = cv2.inRange(hsv, (hues[0] // 2, 90, 60), (hues[1] // 2, 255, 255))
    return np.argwhere(mask)[:, ::-1]
