import pytest
from playwright.sync_api import expect

from tests.app.browser.actions import (
    GRID,
    O_IN_4,
    X_IN_0,
    cell,
    draw,
    held_up,
    ink,
    marks,
    on_the_sheet,
    png,
    press,
    says,
    server,
    upload,
)
from tests.photo.pictures import BOARD, SEVERAL, drawing, sheet_of_boards

SEND = """([kind, content]) => {
  const data = new DataTransfer();
  if (typeof content === "string") data.setData("text/uri-list", content);
  else data.items.add(new File([new Uint8Array(content)], "board.png", {type: "image/png"}));
  const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
  document.dispatchEvent(new Kind(kind, {dataTransfer: data, clipboardData: data}));
}"""
# Notes every stream, and hands it over only once `window.release` is called.
SLOW_CAMERA = """() => {
  const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  const gate = new Promise((resolve) => (window.release = resolve));
  window.streams = [];
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    const stream = await real(wanted);
    streams.push(stream);
    return gate.then(() => stream);
  };
}"""


@pytest.fixture
def page(visit):
    return visit("judge")


def show(page, board=BOARD, verdict="With perfect play, X wins."):
    upload(page, png(drawing(board)))
    says(page, "verdict", verdict)


def test_a_photo_is_read_corrected_and_played_on(page):
    show(page)
    assert marks(page, "judge") == BOARD
    expect(page.locator("#found line")).to_have_count(4)
    page.locator("#found .target").nth(1).click()  # O becomes empty
    says(page, "details", "O to move")
    cell(page, "judge", 2).click()
    says(page, "verdict", "No game leads here.")
    cell(page, "judge", 2).click()
    says(page, "details", "X to move")
    press(page, "Play on from here")
    says(page, "play-status", "Your move, as X.")
    cell(page, "play", 8).click()
    says(page, "play-status", "You win.")


def test_one_of_several_boards_is_picked(page):
    upload(page, png(sheet_of_boards()))
    expect(page.locator("#which option")).to_have_count(4)
    page.locator("#which").select_option("2 of 4")
    says(page, "verdict", "The game is over: X wins.")
    page.locator("#found g").nth(2).locator(".target").nth(4).click()
    says(page, "verdict", "a draw")
    assert marks(page, "judge") == SEVERAL[2]


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_dropping_and_pasting(visit, kind):
    page = visit("play")
    page.evaluate(SEND, [kind, list(png(drawing("XXXOO....")))])
    says(page, "verdict", "The game is over: X wins.")
    expect(page.locator("#picture")).to_be_visible()
    page.evaluate(SEND, [kind, "https://example.invalid/a.png"])
    says(page, "judge-error", "That is a link")


def test_a_dropped_folder_is_called_one(page, tmp_path):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 200, "data": data})
    says(page, "judge-error", f"{tmp_path.name[-10:]} is a folder")


def test_a_refused_file_is_named_and_takes_the_verdict_away_but_not_the_board(page):
    show(page)
    for data, cause in ((b"", "the file is empty"), (b"words", "not a picture")):
        upload(page, data)
        says(page, "judge-error", f"<b>.png: {cause}")
        expect(page.locator("#verdict")).to_have_text("Not read.")
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#judge-error")).to_be_hidden()
    page.get_by_role("link", name="Judge").click()
    press(page, "Go back")
    says(page, "verdict", "X wins.")
    upload(page, png(drawing("", cells=1)))
    says(page, "verdict", "No board found.")


def test_a_correction_that_does_not_reach_the_server_has_no_verdict(page):
    show(page)
    with server(page, "judge", lambda request: request.abort()):
        cell(page, "judge", 8).click()
        says(page, "judge-error", "cannot be reached")
        expect(page.locator("#verdict")).to_have_text("No verdict.")
    press(page, "Try again")
    says(page, "verdict", "The game is over: X wins.")


def test_who_began_stays_until_a_board_shows_otherwise(page):
    first = page.get_by_label("Who began?")
    show(page)
    first.select_option("O")
    says(page, "details", "O to move")
    show(page, "XO.......", "a draw")
    expect(first).to_have_value("O")
    first.select_option("X")
    show(page, "OOOXX.X..", "The game is over: O wins.")
    expect(first).to_be_disabled()
    show(page, "XXXOOO...", "No game leads here.")
    expect(page.locator("#judge-board .good")).to_have_count(0)
    show(page, "." * 9, "a draw")
    says(page, "details", "Keeps the draw: any cell.")


def test_a_doubt_ends_when_its_cell_is_corrected(page):
    def unsure(request):
        answer = request.fetch().json()
        answer["boards"][0] |= {"doubtful_cells": [5], "sure": False}
        request.fulfill(json=answer)

    with server(page, "read", unsure):
        show(page)
    says(page, "doubt", "Unsure: check cell 5.")
    cell(page, "judge", 5).click()
    expect(page.locator("#doubt")).to_be_empty()


def test_a_slow_reading_survives_a_press_and_yields_to_a_newer_one(page):
    with held_up(page, "read") as arrived:
        upload(page, png(drawing()))
        arrived()
        cell(page, "judge", 8).click()
        says(page, "verdict", "Reading…")
    says(page, "verdict", "X wins.")
    with held_up(page, "read") as arrived:
        upload(page, png(drawing("." * 9)))
        arrived()
        show(page, "XXXOO....", "The game is over")
    page.wait_for_timeout(300)
    assert marks(page, "judge") == "XXXOO...."


def test_neither_the_drawing_nor_cells_set_by_hand_are_lost(visit):
    page = visit("judge", permissions=["camera"])
    cell(page, "judge", 8).click()
    draw(page, GRID + X_IN_0)
    page.get_by_role("button", name="Read it").dblclick()
    says(page, "verdict", "No game leads here.")
    draw(page, O_IN_4)
    says(page, "doubt", "The drawing has changed")
    press(page, "Read it")
    says(page, "verdict", "a draw")
    drawn = ink(page)
    for away, back in (("Camera", "Cancel"), ("Clear", "Undo")):
        press(page, away)
        expect(page.locator("#verdict")).not_to_contain_text("a draw")
        press(page, back)
    page.reload()
    says(page, "verdict", "a draw")
    assert marks(page, "judge") == "X...O...X" and ink(page) == drawn


def test_taking_a_photo_reads_it_and_turns_the_camera_off(visit):
    page = visit("judge", permissions=["camera"])
    press(page, "Camera")
    press(page, "Take it")
    says(page, "verdict", "With perfect play, X wins.")
    assert marks(page, "judge") == BOARD and page.locator("#live").evaluate("video => video.srcObject") is None


def test_a_denied_camera_says_what_to_do(page):
    press(page, "Camera")
    says(page, "judge-error", "Allow the camera for this page")


def test_a_camera_that_is_left_while_it_starts_goes_off(visit):
    page = visit("judge", permissions=["camera"])
    page.evaluate(SLOW_CAMERA)
    for _ in range(3):  # on, off and on again
        page.locator("#camera").press("Enter")
    page.get_by_role("link", name="Play").click()
    page.wait_for_function("() => streams.length === 2")
    page.evaluate("() => release()")
    page.wait_for_function("() => streams.every((stream) => !stream.active)")
    assert page.locator("#live").evaluate("video => video.srcObject") is None


def test_a_correction_yields_to_what_is_drawn_afterwards_and_looks_like_one(page):
    for number in (4, 4, 4, 0, 0, 8):  # empty again, O, and X
        cell(page, "judge", number).click()
    expect(page.locator("#judge-board .corrected")).to_have_count(2)
    draw(page, GRID + X_IN_0 + O_IN_4)
    press(page, "Read it")
    says(page, "verdict", "a draw")
    assert marks(page, "judge") == "X...O...X"
    expect(page.locator("#judge-board .corrected")).to_have_attribute("data-cell", "8")


def test_a_drawing_can_be_pressed_and_every_change_undone(visit):
    page = visit("judge", permissions=["camera"])
    draw(page, GRID + X_IN_0)
    press(page, "Read it")
    says(page, "details", "O to move")
    drawn = ink(page)
    page.mouse.click(**on_the_sheet(page, [(50, 50)])[0])
    expect(cell(page, "judge", 4)).to_have_text("X")
    assert ink(page) == drawn
    draw(page, O_IN_4)
    press(page, "Clear")
    draw(page, [[(5, 5), (9, 9)]])
    press(page, "Camera")
    press(page, "Cancel")
    for _ in range(3):  # the slip, Clear, and the O
        press(page, "Undo")
    assert ink(page) == drawn and marks(page, "judge") == "X...X...."
    page.keyboard.press("Control+z")
    assert marks(page, "judge") == "X........"


def test_picking_a_board_changes_no_cell(page):
    upload(page, png(sheet_of_boards()))
    page.locator("#which").select_option("2 of 4")
    says(page, "verdict", "The game is over: X wins.")
    box = page.locator("#found g").nth(2).locator(".badge").bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert marks(page, "judge") == SEVERAL[2]
    page.locator("#which").press("7")
    assert marks(page, "judge") == SEVERAL[2]
    expect(page.locator("#found .corrected")).to_have_count(0)


def test_reading_a_drawing_again_keeps_the_board_that_was_picked(page):
    for shift, strokes in ((0, GRID + X_IN_0), (50, GRID + X_IN_0 + O_IN_4)):
        draw(page, [[(x / 2 + shift, y / 2 + shift) for x, y in stroke] for stroke in strokes])
    press(page, "Read it")
    for (x, y), board in (((25, 25), "X........"), ((75, 75), "X...O....")):
        expect(page.locator("#which option")).to_have_count(2)
        if marks(page, "judge") != board:
            page.mouse.click(**on_the_sheet(page, [(x, y)])[0])
        with page.expect_response("**/api/read*"):
            press(page, "Read it")
        says(page, "verdict", "a draw")
        assert marks(page, "judge") == board


@pytest.mark.parametrize("stroke", [[(62, 80), (62, 96)], [(70, 95), (80, 97), (88, 95)]], ids=["a line", "writing"])
def test_a_correction_survives_a_stroke_that_changes_no_cell(page, stroke):
    draw(page, GRID + X_IN_0 + O_IN_4)
    press(page, "Read it")
    says(page, "verdict", "a draw")
    cell(page, "judge", 8).click()
    draw(page, [stroke])
    with page.expect_response("**/api/read*"):
        press(page, "Read it")
    says(page, "details", "O to move")
    assert marks(page, "judge") == "X...O...X"


def test_who_began_survives_opening_a_photo(page):
    page.get_by_label("Who began?").select_option("O")
    show(page, "XO.......", "With perfect play")
    says(page, "details", "O to move")


def test_undo_during_a_reading_only_stops_it(page):
    draw(page, GRID + X_IN_0)
    drawn = ink(page)
    with held_up(page, "read") as arrived:
        press(page, "Read it")
        arrived()
        press(page, "Undo")
    expect(page.locator("#verdict")).not_to_have_text("Reading…")
    assert ink(page) == drawn


def test_no_board_found_gives_way_to_a_hint_when_the_drawing_goes_on(page):
    draw(page, GRID[:1])
    press(page, "Read it")
    says(page, "verdict", "No board found.")
    draw(page, GRID[1:])
    says(page, "details", "press Read it")
