"""Both flows of the page in a real browser."""

import io
import math
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.photo.pictures import BOARD, drawing

expect.set_options(timeout=60_000)
SEND_FILE = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "board.png", {type: "image/png"}));
  const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
  document.dispatchEvent(new Kind(kind, {dataTransfer: data, clipboardData: data}));
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need chromium on PATH")
    drawing().save(film := tmp_path_factory.mktemp("camera") / "board.mjpeg", "JPEG")
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[*camera, f"--use-file-for-fake-video-capture={film}"]
        )


@pytest.fixture
def page(browser, address):
    page, problems = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url.startswith((address, "data:")) or problems.append(request.url))
    page.goto(address)
    expect(page.locator("#play-status")).to_have_text("Your move, as X.")
    yield page
    page.close()
    assert not problems


def png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def marks(page, section):
    return "".join(page.locator(f"#{section}-board button").evaluate_all("cells => cells.map(c => c.dataset.mark)"))


def upload(page, data):
    page.get_by_role("link", name="Judge").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files({"name": "<b>.png", "mimeType": "image/png", "buffer": data})


def test_a_whole_game_by_mouse_with_values(page):
    status = page.locator("#play-status")
    page.get_by_label("Show the agent's value").check()
    expect(page.locator("#play-board button").nth(4)).to_have_text(re.compile(r"0\.\d\d"))
    while "Your move" in status.inner_text():
        page.locator("#play-board [data-mark='.']").first.click()
        expect(status).not_to_have_text("Thinking…")
    assert status.inner_text() in ("The agent wins.", "A draw.") and marks(page, "play").count("O") >= 3


def test_the_agent_first_and_the_keyboard(page):
    page.get_by_label("Opponent").select_option("vision")
    page.get_by_role("button", name="New game, agent first").press("Enter")
    expect(page.locator("#play-status")).to_contain_text("Your move, as O.")
    target = 1 if marks(page, "play")[1] == "." else 3
    page.locator("#play-board button").first.focus()
    page.keyboard.press("ArrowRight" if target == 1 else "ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#play-board [data-mark=X]")).to_have_count(2)
    assert marks(page, "play")[target] == "O"


def test_a_photo_is_read_corrected_and_played_on(page):
    upload(page, png(drawing()))
    expect(page.locator("#verdict")).to_have_text("With perfect play, X wins.")
    assert marks(page, "judge") == BOARD
    expect(page.locator("#found-grid line")).to_have_count(4)
    page.locator("#labels button").nth(1).click()  # O becomes empty
    expect(page.locator("#details")).to_contain_text("O to move")
    page.locator("#judge-board button").nth(2).click()
    expect(page.locator("#verdict")).to_have_text("No game leads here.")
    page.locator("#judge-board button").nth(2).click()
    expect(page.locator("#details")).to_contain_text("X to move")
    page.get_by_role("button", name="Play on from here").click()
    expect(page.locator("#play-status")).to_have_text("Your move, as X.")
    page.locator("#play-board button").nth(8).click()
    expect(page.locator("#play-status")).to_have_text("You win!")


def test_a_drawing_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="Judge").click()
    expect(page.locator("#sketch")).to_be_visible()
    box = page.locator("#sketch").bounding_box()
    ring = [(50 + 8 * math.cos(step / 3), 50 + 8 * math.sin(step / 3)) for step in range(20)]
    grid = [[(37, 10), (38, 90)], [(63, 10), (62, 90)], [(10, 37), (90, 38)], [(10, 63), (90, 62)]]
    for stroke in [*grid, ring, [(15, 15), (31, 31)], [(31, 15), (15, 31)]]:
        for index, (x, y) in enumerate(stroke):
            page.mouse.move(box["x"] + x * box["width"] / 100, box["y"] + y * box["height"] / 100)
            if index == 0:
                page.mouse.down()
        page.mouse.up()
    page.get_by_role("button", name="Read it").click()
    expect(page.locator("#verdict")).to_have_text("With perfect play, a draw.")
    assert marks(page, "judge") == "X...O...." and page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_dropping_and_pasting(page, kind):
    page.evaluate(SEND_FILE, [kind, list(png(drawing("XXXOO....")))])
    expect(page.locator("#verdict")).to_have_text("The game is over: X wins.")
    expect(page.locator("#picture")).to_be_visible()


def test_taking_a_photo_reads_it_and_turns_the_camera_off(page):
    page.get_by_role("link", name="Judge").click()
    page.get_by_role("button", name="Camera").click()
    page.get_by_role("button", name="Take the photo").click()
    expect(page.locator("#verdict")).to_have_text("With perfect play, X wins.")
    assert marks(page, "judge") == BOARD and page.locator("#live").evaluate("video => video.srcObject") is None


def test_no_board_is_a_result_and_no_picture_an_error(page):
    upload(page, png(drawing("", cells=1)))
    expect(page.locator("#verdict")).to_have_text("No board found.")
    upload(page, b"words")
    expect(page.get_by_role("alert")).to_contain_text("not a picture")
