import io
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import numpy as np
import pytest
from PIL import Image

from tests.app.conftest import serving
from tests.photo.pictures import drawing
from tests.support import ROOT, run, tictac
from tictac import api
from tictac.core.paths import SHIPPED
from tictac.game.board import to_text
from tictac.photo.calibration import Calibration
from tictac.photo.reader import PhotoReader


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        yield client


def test_twenty_clients_at_once_each_get_their_own_answer(client, positions):
    def visit(board):
        drawing(board).save(picture := io.BytesIO(), "PNG")
        assert client.post("/api/read", content=picture.getvalue()).json()["board"] == board
        assert client.post("/api/judge", json={"board": board}).json()["verdict"] == api.judge(board).verdict
        return client.post("/api/move", json={"board": board, "agent": "vision"}).json()["move"]

    boards = to_text(positions.boards(positions.layer(4)[::38])).tolist()
    with ThreadPoolExecutor(20) as pool:
        moves = list(pool.map(visit, boards))
    assert len(moves) == 20 and all(
        move in api.judge(board).best_moves for move, board in zip(moves, boards, strict=True)
    )


def test_avif_is_read_under_any_name(client):
    drawing("XO..X...O").save(picture := io.BytesIO(), "AVIF")
    assert client.post("/api/read?name=a.jpg", content=picture.getvalue()).json()["board"] == "XO..X...O"


def test_a_picture_of_too_many_boards_says_so(client):
    small = drawing().crop((140, 40, 740, 640)).resize((200, 200))
    for count, is_crowded in ((2, False), (4, True)):
        Image.fromarray(np.tile(small, (count, count, 1))).save(picture := io.BytesIO(), "PNG")
        assert client.post("/api/read", content=picture.getvalue()).json()["crowded"] is is_crowded


def test_an_unsure_reading_names_its_weakest_cell():
    doubting = replace(PhotoReader.load(SHIPPED), calibration=Calibration(np.zeros(4), np.zeros(4)))
    reading = doubting.read(np.asarray(drawing()))
    assert not reading.sure and len(reading.doubtful_cells) == 1


@pytest.mark.parametrize(
    ("route", "request_body", "status", "message"),
    [
        ("move", {"json": {"board": "." * 9, "agent": "./params.yaml"}}, 400, "agent should be one of unbeatable"),
        ("move", {"json": {"board": "XXXOO....", "agent": "td"}}, 400, "the game is over"),
        ("move", {"json": {"board": "XXX......", "agent": "td"}}, 400, "take turns"),
        ("move", {"json": {"board": "." * 9}}, 422, "agent: Field required"),
        ("judge", {"json": {"board": "XO"}}, 400, "9 cells"),
        ("judge", {"json": {"board": "." * 9, "first": "Z"}}, 422, "'X' or 'O'"),
        ("judge", {"content": b"{", "headers": {"Content-Type": "application/json"}}, 422, "JSON"),
        ("judge", {"content": b"\xff"}, 422, "body"),
        ("read", {"content": b""}, 400, "the upload: the file is empty"),
        ("read?name=a.png", {"content": b"words"}, 400, "a.png: not a picture"),
    ],
)
def test_bad_requests_get_a_clear_answer(client, route, request_body, status, message):
    response = client.post(f"/api/{route}", **request_body)
    assert response.status_code == status and message in response.json()["detail"]


def test_an_oversized_upload_is_refused_before_it_is_sent(address):
    with socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=60) as connection:
        connection.sendall(b"POST /api/read HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50000001\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_upload_of_unstated_size_is_cut_off_too(client):
    assert client.post("/api/read", content=(bytes(10**6) for _ in range(51))).status_code == 413


def test_it_answers_only_under_its_own_name(client):
    assert client.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_a_port_in_use_gets_one_line(client, address):
    done = tictac("serve", "--port", httpx.URL(address).port, cwd=ROOT, check=False)
    assert done.returncode == 1 and done.stderr.endswith("choose another with --port\n")


def test_only_a_picture_may_be_large(client):
    assert client.post("/api/judge", content=(bytes(10**6) for _ in range(2))).status_code == 413


def test_a_cancelled_upload_leaves_no_traceback(tmp_path, capfd):
    with serving("tictac", tmp_path) as address:
        for route in (b"read", b"judge"):
            with socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=60) as connection:
                connection.sendall(b"POST /api/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{" % route)
            assert httpx.get(address, timeout=60, trust_env=False).is_success
    assert "Traceback" not in capfd.readouterr().err


def test_scripts_have_their_type_whatever_the_system_says():
    code = "import mimetypes as m; m.add_type('text/plain', '.js'); import tictac.app.web.server; "
    code += "print(m.guess_type('a.js'))"
    assert "text/javascript" in run(sys.executable, "-c", code, cwd=ROOT).stdout


@pytest.mark.parametrize("origin", ["http://example.org", "null", "http://127.0.0.1:1"])
def test_another_site_is_not_answered(client, address, origin):
    assert client.post("/api/read", content=b"", headers={"Origin": origin}).status_code == 403
    assert client.post("/api/judge", json={"board": "." * 9}, headers={"Origin": address}).status_code == 200
