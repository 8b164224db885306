import pytest
from playwright.sync_api import expect

from tests.app.browser.actions import GRID, O_IN_4, X_IN_0, cell, marks, on_the_sheet, png, says, server, upload
from tests.photo.pictures import sheet_of_boards

BOXES = "all => all.map((each) => each.getBoundingClientRect().toJSON())"


@pytest.fixture(params=[(360, 640), (700, 340)], ids=["upright", "on its side"])
def page(visit, request):
    width, height = request.param
    return visit(viewport={"width": width, "height": height}, is_mobile=True, has_touch=True)


def layout(page, selector):
    """Where those things are. They must be wholly in view and large enough to press, and no message may be cut off."""
    boxes, size = page.locator(selector).filter(visible=True).evaluate_all(BOXES), page.viewport_size
    assert boxes and page.evaluate("() => document.documentElement.scrollWidth") <= size["width"]
    assert all(box["top"] >= 0 and box["bottom"] <= size["height"] for box in boxes)
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes)
    assert page.locator(".message:visible").evaluate("each => each.scrollHeight <= each.clientHeight")
    return boxes


def test_nothing_moves_during_a_game(page):
    controls = "nav a, .message, #play-board button, #you-first, #agent-first"
    before = layout(page, controls)
    with server(page, "move", lambda request: request.abort()):
        cell(page, "play", 4).tap()
        says(page, "play-status", "cannot be reached")
        assert layout(page, controls) == before
    page.get_by_role("button", name="Try again").tap()
    says(page, "play-status", "The agent took")
    assert layout(page, controls) == before


def test_nor_while_judging_and_a_tap_after_a_fast_stroke_counts(page):
    page.get_by_role("link", name="Judge").tap()
    expect(page.locator("#sketch")).to_be_visible()
    controls = ".message, .stage, #tools button, #judge-board button, #next, #first"
    before, finger = layout(page, controls), page.context.new_cdp_session(page)
    button = page.locator("#read").bounding_box()
    strokes = [on_the_sheet(page, stroke) for stroke in O_IN_4 + X_IN_0 + GRID]
    for points in [*strokes, [{"x": button["x"] + 20, "y": button["y"] + 20}]]:
        for index, point in enumerate(points):
            kind = "touchMove" if index else "touchStart"
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    says(page, "verdict", "With perfect play, a draw.")
    assert marks(page, "judge") == "X...O...." and layout(page, controls) == before
    upload(page, b"words", "A very long name " * 12 + ".png")
    says(page, "judge-error", "not a picture")
    assert layout(page, controls) == before
    upload(page, png(sheet_of_boards()))
    says(page, "details", "vision")
    assert layout(page, f"{controls}, #which")[:-1] == before


def test_it_follows_the_dark_theme(visit):
    grounds = [
        visit(color_scheme=scheme).evaluate("() => getComputedStyle(document.documentElement).backgroundColor")
        for scheme in ("light", "dark")
    ]
    light, dark = (int(ground[4:].split(",")[0]) for ground in grounds)
    assert dark < 50 and light > 200


def test_a_long_name_and_a_long_error_fit(visit):
    def renamed(request):
        options = request.fetch().json()
        options["agents"][0]["name"] = "W" * 28
        request.fulfill(json=options)

    page = visit(viewport={"width": 375, "height": 667}, is_mobile=True, has_touch=True)
    failure = f"{'W' * 28} failed: on ....X.... it raised ValueError: substring not found, in line 12 of agent.py"
    with (
        server(page, "options", renamed),
        server(page, "move", lambda it: it.fulfill(status=422, json={"detail": failure})),
    ):
        page.reload()
        says(page, "play-status", "Your move")
        cell(page, "play", 4).tap()
        says(page, "play-status", "ValueError")
    assert layout(page, "nav a, .message, #play-board button")


def test_the_page_for_a_missing_key_has_the_phones_width(browser, classroom):
    with browser.new_page(viewport={"width": 375, "height": 667}, is_mobile=True) as page:
        page.goto(classroom.address)
        expect(page.locator("body")).to_contain_text("needs its key")
        assert page.evaluate("() => innerWidth") == 375
