import re

import pytest
from playwright.sync_api import expect

from tests.app.browser.actions import cell, held_up, marks, press, says, server


def test_a_whole_game_with_the_agents_reasons(visit):
    page = visit()
    status = page.locator("#play-status")
    page.get_by_label("Show the agent's values").check()
    expect(cell(page, "play", 4)).to_have_text(re.compile(r"\+0\.\d+draws"))
    says(page, "advice", "The agent's scale: ")
    while "Your move" in status.inner_text():
        page.locator("#play-board [data-mark='.']").first.click()
        expect(status).not_to_have_text("Thinking…")
    assert status.inner_text() == "You lose against unbeatable."
    expect(page.locator("#play-board .bad")).to_have_count(3)
    expect(page.locator("#play-board .good")).to_have_count(0)
    expect(page.locator("#last-board .picked")).to_contain_text("wins at once")
    says(page, "last", "Perfect play agrees.")
    page.get_by_label("Opponent").select_option("td")
    says(page, "play-status", "Your move, as X.")
    assert marks(page, "play") == "." * 9


def test_for_every_agent_the_framed_cells_show_the_highest_value(visit):
    page = visit()
    page.get_by_label("Show the agent's values").check()
    for agent in page.locator("#agent option").all_inner_texts():
        page.get_by_label("Opponent").select_option(agent)
        says(page, "play-status", "Your move")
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
    before = page.locator("#play-view").inner_text()
    for leave in (page.reload, lambda: (page.goto(f"{address}/style.css"), page.go_back())):
        leave()
        says(page, "play-status", "Your move, as O.")
        assert page.locator("#play-view").inner_text() == before and page.get_by_label("Opponent").input_value() == "td"
