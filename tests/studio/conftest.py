import pytest

from tests import needs
from tests.studio.serving import CHROMIUM_FLAGS, VILLAGE, serving


@pytest.fixture
def village(game):
    """Two voices, with English takes for all but `bye`."""
    game.settings(voices=("en", "ja"))
    game.sheet("village", *VILLAGE, name="events.xlsx")
    game.add("village", "hello", "growl", "one", "two", seconds=1.5, markers=[(8000, "wave")])
    return game


@pytest.fixture
def studio(village):
    with serving(village.root) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = needs.program("chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser, studio):
    """The page on `village`. The test fails on any console error, or a request to anywhere else."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []
    home = f"http://127.0.0.1:{studio.port}/"
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda failure: faults.append(failure.stack))
    page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
    page.goto(studio.url)
    page.locator("#rows .row").first.wait_for()
    yield page
    found = list(faults)
    page.context.close()
    assert found == []
