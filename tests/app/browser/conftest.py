import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.photo.pictures import drawing

expect.set_options(timeout=float(os.environ.get("PAGE_TIMEOUT_MS", 60_000)))


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need chromium on PATH")
    drawing().save(film := tmp_path_factory.mktemp("camera") / "board.mjpeg", "JPEG")
    camera = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*camera, "--deny-permission-prompts"])


@pytest.fixture
def visit(browser, address):
    """Opens the page. At the end, no script may have failed, and nothing may have been fetched from elsewhere."""
    pages, problems = [], []

    def visit(tab="play", link=f"{address}/", script="", **options):
        site = link.partition("?")[0]
        pages.append(page := browser.new_page(**{"viewport": {"width": 1280, "height": 720}, **options}))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith((site, "data:")) or problems.append(request.url))
        page.add_init_script(script)
        page.goto(f"{link}#{tab}")
        expect(page.locator("#play-status")).to_have_text("Your move, as X.")
        return page

    yield visit
    for page in pages:
        page.close()
    assert not problems
