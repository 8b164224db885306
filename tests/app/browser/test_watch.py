import pytest
from playwright.sync_api import expect

from tests.app.browser.actions import marks, press, says, server
from tests.app.conftest import FIRST_FREE, serving
from tests.support import tictac


@pytest.fixture(scope="module")
def projector(tmp_path_factory):
    """A server on 9×9 with two agents and their saved tournament."""
    folder = tmp_path_factory.mktemp("projector")
    (folder / "a.py").write_text(FIRST_FREE)
    (folder / "b.py").write_text(FIRST_FREE.replace("index", "rindex"))
    on_nine = ("--board", "9x9x5", "--trust", "a.py", "b.py")
    tictac("tournament", *on_nine, "--games", "4", "--save", "cup", cwd=folder)
    with serving("tictac", folder, *on_nine, "cup") as address:
        yield f"{address}/"


def test_the_server_opens_on_its_board_and_agents(visit, projector):
    page = visit(link=projector)
    expect(page.locator("#size")).to_have_value("9x9x5")
    expect(page.get_by_label("Opponent")).to_have_value("a.py")


def test_a_saved_game_is_replayed_beside_the_standings(visit, projector):
    page = visit("watch", link=projector)
    says(page, "watch-status", "9×9, 5 in a row.")
    expect(page.locator("#standings tr")).to_have_count(3)
    expect(page.locator("#saved-game option")).to_have_count(1 + 4)
    assert page.locator("#watch-board").bounding_box()["height"] > 450  # of 720
    page.keyboard.press("ArrowRight")
    says(page, "watch-status", "Move 1: X takes")
    assert marks(page, "watch").count(".") == 80
    press(page, "End")
    says(page, "watch-status", "wins.")
    says(page, "lost-note", "lost")
    press(page, "Show that move")
    expect(page.locator("#watch-board .bad")).to_have_count(1)


def test_two_agents_play_live(visit, projector):
    page = visit(
        "watch",
        link=projector,
        script="{const real = setTimeout; setTimeout = (f, ms) => real(f, ms === 800 ? 0 : ms)}",
    )
    page.get_by_text("Two agents, live").click()
    press(page, "Let them play")
    says(page, "watch-status", "Move 9: X takes e1. X wins.")
    says(page, "watch-note", "X is a.py, and O is b.py.")


def test_a_pasted_game_is_shown_or_its_fault_named(visit):
    page = visit("watch")
    page.get_by_text("A list of moves").click()
    page.get_by_label("The moves").fill("4 1 4")
    press(page, "Show it")
    says(page, "watch-note", "move 3")
    page.get_by_label("The moves").fill("4 1 0 2 8")
    with server(page, "lost", lambda request: request.abort()):
        press(page, "Show it")
        says(page, "lost-note", "cannot be reached")
    press(page, "Try again")
    says(page, "lost-note", "move 2")
    press(page, "Show that move")
    assert marks(page, "watch") == ".O..X...."
