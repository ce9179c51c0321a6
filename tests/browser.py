"""A real Chromium for tests. Import both fixtures into a conftest.py, or a test module:

from tests.browser import browser, page  # noqa: F401
"""

import shutil
from pathlib import Path

import pytest

from tests.support import unavailable


@pytest.fixture(scope="module")
def browser():
    """One browser for a module's tests.

    While Playwright runs, its event loop is this thread's running loop, and Django refuses to
    query from such a thread. So the check is off for just as long, and nothing outlives the module.
    """
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
        path = next(filter(None, installed), playwright.chromium.executable_path)
        if not Path(path).exists():
            unavailable("Chromium is not installed")
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page with cookies of its own. A script error or a breach of the CSP fails the test."""
    context = browser.new_context()
    page = context.new_page()
    faults = []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert not faults


def accessibility_faults(page):
    """What axe-core finds serious or critical on the page as it stands, a line for each element."""
    from axe_playwright_python.sync_playwright import Axe

    return [
        f"{fault['id']}: {node['html'][:200]}\n{node.get('failureSummary', '')}"
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def open_folds(page):
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")
