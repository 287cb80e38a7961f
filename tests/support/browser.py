"""Headless Chromium for tests of pages. Import both fixtures: `from support.browser import chromium, open_page`."""

import shutil
from dataclasses import dataclass, field

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@dataclass
class Visit:
    """A Playwright page, with every error that it raised or logged and every address that it asked for."""

    page: object
    errors: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)


@pytest.fixture(scope="module")
def chromium():
    """Per module, because Playwright keeps an event loop running in this thread while it is open."""
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need `pip install playwright`")
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        pytest.skip("browser tests need Chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """`open_page(url, color_scheme="dark", viewport=...)` gives a `Visit` in a new context, as a new user."""
    contexts = []

    def visit(url, **options):
        contexts.append(chromium.new_context(**options))
        seen = Visit(contexts[-1].new_page())
        seen.page.on("console", lambda message: message.type == "error" and seen.errors.append(message.text))
        seen.page.on("pageerror", lambda error: seen.errors.append(str(error)))
        seen.page.on("request", lambda request: seen.requests.append(request.url))
        seen.page.goto(url)
        return seen

    yield visit
    for context in contexts:
        context.close()
