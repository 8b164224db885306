import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import cv2
import httpx
import numpy as np
import pytest

from tests.support import tictac
from tictac.agents.user_code.process import CodeOptions
from tictac.app.commands import serve
from tictac.app.web.opponents import GOMOKU, SHORT_SEARCH, guests, our_opponents
from tictac.app.web.play_routes import agents_move
from tictac.app.web.queues import BusyError, WorkQueue
from tictac.examiner.copies import Sharing
from tictac.game.game import CLASSIC


@pytest.fixture
def client(classroom):
    with httpx.Client(base_url=classroom.address, params={"key": classroom.key}, timeout=60, trust_env=False) as client:
        yield client


def move(client, agent, board="." * 9, **more):
    return client.post("/api/move", json={"board": board, "agent": agent, **more})


def test_the_qr_code_is_the_link(classroom):
    halves = {"█": (1, 1), "▀": (1, 0), "▄": (0, 1), " ": (0, 0)}
    rows = np.array([[halves[each] for each in line.rstrip("\n")] for line in classroom.printed], np.uint8)
    picture = np.kron(rows.swapaxes(1, 2).reshape(-1, rows.shape[1]), np.full((8, 8), 255, np.uint8))
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == classroom.link


def test_nobody_is_answered_without_the_key(classroom):
    with httpx.Client(base_url=classroom.address, trust_env=False) as browser:
        for key in ({}, {"key": ""}, {"key": "é"}, {"key": classroom.key[:-1]}):
            answers = [browser.get(path, params=key) for path in ("/", "/play.js", "/nothing")]
            answers += [browser.post(f"/api/{route}", params=key, json={}) for route in ("options", "move", "read")]
            assert all(each.status_code == 403 and "needs its key" in each.text for each in answers)
        assert browser.get(classroom.link).is_success and browser.get("/play.js").is_success
        assert browser.post("/api/options", headers={"Origin": "http://example.invalid"}).status_code == 403


def test_the_leaders_and_the_named_agents_play_and_no_path_does(client, classroom):
    options = client.post("/api/options")
    assert [each["name"] for each in options.json()["agents"]][:4] == ["fragile.py", "<b>ann", "bob", "unbeatable"]
    assert str(classroom.folder) not in options.text
    answer = move(client, "<b>ann").json()
    assert answer["move"] == 4 and answer["explanation"]["choice"] == "Its code named 4, and gave no values."
    for agent in ("cy", "class/bob.py", str(classroom.folder / "fragile.py"), "shipped:td"):
        assert "agent should be one of" in move(client, agent).json()["detail"]
    assert "should be one of alphazero" in move(client, "bob", "." * 36, size="6x6x4").json()["detail"]
    assert "size should be one of" in move(client, "random", "." * 361, size="19x19x5").json()["detail"]


def test_an_agent_that_hangs_or_crashes_spoils_only_that_game(client, classroom):
    with ThreadPoolExecutor() as pool:
        hanging = pool.submit(move, client, "fragile.py", "X........")
        while not (classroom.folder / "hanging").exists() and not hanging.done():
            time.sleep(0.02)
        assert "exited with status 3" in move(client, "fragile.py", ".X.......").json()["detail"]
        assert all(move(client, agent, "....X....").is_success for agent in ("fragile.py", "bob", "td"))
        assert "fragile.py failed: on X........ it timed out" in hanging.result().json()["detail"]
    assert all(move(client, "fragile.py").is_success for _ in range(3))


def test_a_healthy_agents_thinking_does_not_add_up_over_a_lesson(tmp_path):
    agent = tmp_path / "steady.py"
    agent.write_text("import time\ndef move(board, side):\n    time.sleep(0.05)\n    return board.index('.')\n")
    with guests([str(agent)], None, CodeOptions(timeout=0.1), leaders=0, sharing=Sharing()) as opponents:
        moves = [agents_move("steady.py", opponents["steady.py"], CLASSIC, "." * 9, "X")["move"] for _ in range(90)]
    assert moves == [0] * 90


def test_work_past_the_limit_is_refused_at_once_and_places_come_free():
    async def crowd():
        queue, gate = WorkQueue("jobs", 1, 2), threading.Event()
        waiting = [asyncio.create_task(queue.run(gate.wait)) for _ in range(2)]
        await asyncio.sleep(0)
        with pytest.raises(BusyError, match="2 jobs"):
            await queue.run(int)
        gate.set()
        await asyncio.gather(*waiting)
        return await queue.run(int)

    assert asyncio.run(crowd()) == 0


def test_only_gomoku_is_searched_less_and_only_beside_other_moves():
    opponents = our_opponents()

    def simulations(name, game):
        with opponents[name].borrow(game) as player:
            return player.simulations

    with ExitStack() as places:
        for _ in range(2):
            assert simulations("alphazero", GOMOKU) == 400
            places.enter_context(opponents["alphazero"].queue.place())
        assert (simulations("alphazero", GOMOKU), simulations("alphazero", CLASSIC)) == (SHORT_SEARCH, 400)
        assert simulations("alphazero-policy", GOMOKU) == 0
    assert simulations("alphazero", GOMOKU) == 400


def test_answers_are_not_held_back_by_nagles_algorithm():
    async def accepted(listener):
        writers = asyncio.Queue()
        async with await asyncio.start_server(lambda _, writer: writers.put_nowait(writer), sock=listener):
            with socket.create_connection(listener.getsockname()), closing(await writers.get()) as writer:
                return writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(accepted(serve._listen("127.0.0.1", 0)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["class"], "should be the --out of tictac grade"), (["--host", "no..name"], "an address of this computer")],
)
def test_a_slip_is_named_before_anything_is_served(classroom, arguments, message):
    done = tictac("serve", "--port", "0", "--trust", *arguments, cwd=classroom.folder, check=False)
    assert done.returncode == 1 and message in done.stderr and not done.stdout
