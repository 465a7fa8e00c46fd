import os
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import gazecast
from tests.programs import program

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def third_party():
    """The folder of real levels, figures and recordings, which are not part of the project."""
    folder = os.environ.get("GAZECAST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GAZECAST_DATA does not name the folder of third-party data")
    return Path(folder)


@pytest.fixture(scope="session")
def town():
    return gazecast.demo_level()


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def open_page(browser):
    """Opens a report in headless Chromium. The test fails if the page raises an error or asks for a file unbidden."""
    page, problems = browser.new_page(viewport={"width": 1500, "height": 1000}, offline=True), []

    def opened(path, may_load=()):
        def is_allowed(url):
            is_beside = url.startswith(path.parent.as_uri()) and url.endswith(may_load)
            return is_beside or url.startswith((path.as_uri(), "data:"))

        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda asked: is_allowed(asked.url) or problems.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert problems == []
