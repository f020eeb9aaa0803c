"""Headless Chromium, for the tests of pages."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.engines import need

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 740}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    """A browser. Hold it in a module's fixture: Playwright allows one at a time."""
    path = need("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def opened(browser, path, viewport=DESKTOP, **options):
    """The page in this file. It must raise no script error, and load nothing but local files."""
    problems = []

    def refuse(route):
        problems.append(f"loaded {route.request.url}")
        route.abort()

    with browser.new_context(viewport=viewport, **options) as context:
        context.route(lambda url: not url.startswith("file:"), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(Path(path).resolve().as_uri())
        yield page
    assert not problems, problems


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
