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
