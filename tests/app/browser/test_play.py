import re

import pytest
from playwright.sync_api import expect

from tests.app.browser.actions import cell, held_up, marks, png, press, says, server
from tests.photo.pictures import drawing


def test_a_whole_game_with_the_agents_reasons(visit):
    page = visit()
    status = page.locator("#play-status")
    page.get_by_label("Show the agent's values").check()
    expect(cell(page, "play", 4)).to_have_text(re.compile(r"\+0\.\d+draws"))
    says(page, "advice", "it would")
    says(page, "legend", "The agent's scale: ")
    while "Your move" in status.inner_text():
        page.locator("#play-board [data-mark='.']").first.click()
        expect(status).not_to_have_text("Thinking…")
    assert status.inner_text() == "You lose against unbeatable."
    expect(page.locator("#play-board .bad")).to_have_count(3)
    expect(page.locator("#play-board .good")).to_have_count(0)
    expect(page.locator("#last-board .picked")).to_contain_text("wins at once")
    says(page, "last", "That wins at once.")
    says(page, "review", "The game was lost at move")
    page.get_by_label("Opponent").select_option("td")
    says(page, "play-status", "Your move, as X.")
    assert marks(page, "play") == "." * 9


def test_for_every_agent_the_framed_cells_show_the_highest_value(visit):
    page = visit()
    page.get_by_label("Show the agent's values").check()
    for agent in page.locator("#agent option").all_inner_texts():
        page.get_by_label("Opponent").select_option(agent)
        says(page, "play-status", "Your move")
        expect(page.locator("#play-board .picked").first).to_be_visible()
        shown = page.locator("#play-board > *").evaluate_all("all => all.map(c => [c.firstChild.data, c.className])")
        values = [float(text.strip("* ").replace("none", "0")) for text, _ in shown]
        assert {value for value, (_, style) in zip(values, shown, strict=True) if style} == {max(values)}, agent


def test_the_keyboard_needs_no_focus_on_the_board(visit):
    page = visit()
    page.keyboard.press("4")
    says(page, "play-status", "The agent took")
    assert marks(page, "play")[4] == "X" and marks(page, "judge") == "." * 9
    target = 1 if marks(page, "play")[1] == "." else 3
    page.keyboard.press("ArrowUp" if target == 1 else "ArrowLeft")
    page.keyboard.press("Enter")
    expect(cell(page, "play", target)).to_have_text("X")


@pytest.mark.parametrize(
    ("does", "message"),
    [
        (lambda request: request.abort(), "cannot be reached"),
        (lambda request: request.fulfill(status=500, body="Internal Server Error"), "failed (status 500)"),
    ],
)
def test_a_failing_server_is_named_and_the_game_goes_on(visit, does, message):
    page = visit()
    with server(page, "move", does):
        cell(page, "play", 4).click()
        says(page, "play-status", message)
    press(page, "Try again")
    says(page, "play-status", "The agent took")
    assert sorted(marks(page, "play")) == sorted("XO.......") and marks(page, "play")[4] == "X"


def test_so_is_one_that_hangs(visit):
    page = visit()
    page.clock.install()
    with held_up(page, "move") as arrived:
        cell(page, "play", 4).click()
        arrived()
        page.clock.fast_forward(20_000)
        says(page, "play-status", "has not answered in 20 seconds")
        press(page, "Try again")
        says(page, "play-status", "The agent took")


def test_a_reload_and_back_keep_the_game_and_the_settings(visit, address):
    page = visit()
    page.get_by_label("Opponent").select_option("td")
    page.get_by_label("Show the agent's values").check()
    press(page, "New game, agent first")
    says(page, "play-status", "Your move, as O.")
    says(page, "advice", "it would")
    before = page.locator("#play-view").inner_text()
    for leave in (page.reload, lambda: (page.goto(f"{address}/style.css"), page.go_back())):
        leave()
        says(page, "advice", "it would")
        assert page.locator("#play-view").inner_text() == before and page.get_by_label("Opponent").input_value() == "td"


def test_the_arrows_need_no_focus_and_try_again_keeps_it(visit):
    page = visit()
    with server(page, "move", lambda request: request.abort()):
        for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"):  # to the middle, to 3, and no further
            page.keyboard.press(key)
        says(page, "play-status", "cannot be reached")
    page.get_by_role("button", name="Try again").press("Enter")
    expect(cell(page, "play", 3)).to_be_focused()
    assert marks(page, "play")[3] == "X"


def test_an_opponent_that_is_passed_on_the_way_makes_no_move(visit):
    page = visit()
    press(page, "New game, agent first")
    for agent in ("unbeatable", "perfect", "dqn"):
        says(page, "play-status", "Your move, as O.")
        says(page, "last-title", f"Why {agent} took")
        page.get_by_label("Opponent").press("ArrowDown")
    says(page, "last-title", "Why generalist took")
    assert marks(page, "play").count(".") == 8


def test_a_larger_board_with_its_heat_map_and_the_move_that_lost_it(visit):
    page = visit()
    page.get_by_label("Show the agent's values").check()
    page.locator("#size").select_option("6x6x4")
    expect(page.locator("#play-board .heat")).to_have_count(36)
    expect(page.get_by_label("Opponent")).to_have_value("alphazero")
    while "Your move" in page.locator("#play-status").inner_text():
        page.locator("#play-board [data-mark='.']").first.click()
        expect(page.locator("#play-status")).not_to_have_text("Thinking…")
    says(page, "play-status", "You lose against alphazero.")
    says(page, "review", "when X took")
    press(page, "Play on from there")
    says(page, "play-status", "Your move, as X.")
    assert marks(page, "play").count("X") == marks(page, "play").count("O") < 4


def test_gomoku_takes_two_taps_or_the_keyboard(visit):
    page = visit(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
    page.locator("#size").select_option("15x15x5")
    says(page, "hint", "Tap a cell to aim")
    says(page, "play-status", "Your move")
    for number in (111, 112):
        cell(page, "play", number).tap()
    says(page, "hint", "Tap again to take h8.")
    assert marks(page, "play") == "." * 225
    cell(page, "play", 112).tap()
    says(page, "play-status", "The agent took")
    for key in [*["ArrowUp"] * 9, "Enter"]:
        page.keyboard.press(key)
    expect(cell(page, "play", 7)).to_have_text("X")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_a_class_plays_its_leaders_and_uses_the_phones_own_camera(visit, classroom):
    page = visit(link=classroom.link, script="delete Navigator.prototype.mediaDevices")  # as over plain HTTP
    page.get_by_label("Opponent").select_option("<b>ann")
    says(page, "about", "of rank 1")
    says(page, "play-status", "Your move")
    cell(page, "play", 0).click()
    says(page, "play-status", "The agent took 4.")
    page.get_by_role("link", name="Judge").click()
    with page.expect_file_chooser() as chooser:
        press(page, "Camera")
    assert chooser.value.element.get_attribute("capture") == "environment"
    chooser.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": png(drawing())})
    says(page, "verdict", "X wins.")


def lose(page):
    while "Your move" in page.locator("#play-status").inner_text():
        page.locator("#play-board [data-mark='.']").first.click()
        expect(page.locator("#play-status")).not_to_have_text("Thinking…")


def test_digits_on_the_list_of_games_take_cells_and_wipe_nothing(visit):
    page = visit()
    page.locator("#size").press("4")
    says(page, "play-status", "The agent took")
    expect(page.locator("#size")).to_have_value("3x3x3")
    assert marks(page, "play")[4] == "X"


def test_a_failed_review_is_tried_again_and_moves_keep_their_numbers(visit):
    page = visit()
    with server(page, "review", lambda request: request.abort()):
        lose(page)
        says(page, "review-note", "cannot be reached")
    press(page, "Try again")
    says(page, "review-note", "The game was lost at move")
    first_time = page.locator("#review-note").inner_text()
    press(page, "Play on from there")
    says(page, "play-status", "Your move")
    lose(page)
    expect(page.locator("#review-note")).to_have_text(first_time)


def test_a_new_tab_has_the_game_and_names_an_opponent_that_is_gone(visit):
    page = visit()
    page.get_by_label("Opponent").select_option("td")
    says(page, "play-status", "Your move")
    page.keyboard.press("4")
    says(page, "play-status", "The agent took")
    board = marks(page, "play")

    def without_td(request):
        options = request.fetch().json()
        request.fulfill(json=options | {"agents": [each for each in options["agents"] if each["name"] != "td"]})

    with server(page, "options", without_td):
        page.evaluate("() => sessionStorage.clear()")  # which a new tab lacks
        page.reload()
        says(page, "hint", "td is no longer on offer")
    assert marks(page, "play") == board


def test_an_agent_that_hangs_over_its_advice_does_not_lock_the_board(visit):
    page = visit()
    with held_up(page, "move") as arrived:
        page.get_by_label("Show the agent's values").check()
        arrived()
        cell(page, "play", 4).click()
        says(page, "play-status", "The agent took")


def test_values_on_a_large_board_can_be_read_and_a_trifle_has_little_colour(visit):
    def nearly_equal(request):
        answer = request.fetch().json()
        request.fulfill(json=answer | {"values": [0.007 * (number % 2) for number in range(36)]})

    page = visit()
    page.get_by_label("Show the agent's values").check()
    with server(page, "move", nearly_equal):
        page.locator("#size").select_option("6x6x4")
        expect(page.locator("#play-board .heat")).to_have_count(36)
    heats = page.locator("#play-board > *").evaluate_all("all => all.map(c => +c.style.getPropertyValue('--heat'))")
    assert 0 < max(heats) < 0.05
    cell(page, "play", 0).hover()
    says(page, "hint", "a1 has the value")
