"""A class at one server: each of 40 clients plays game after game, as the page would, while photos arrive.

The baseline is one client alone. The clients run on the same cores as the server. Arguments: the seconds of each run.
"""

import asyncio
import io
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import psutil
from PIL import Image

from benchmarks.record import Row, record
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.scene import make_scene

SERVE = [sys.executable, "-c", "from tictac.app.cli import main; main()", "serve", "--port", "0", "--host", "127.0.0.1"]
THINKING, BETWEEN_PHOTOS, GUESTS = (1, 3), 3, 5  # seconds, seconds, and files of code
GUEST = "import random\ndef move(board, side):\n    return random.choice([c for c in range(9) if board[c] == '.'])\n"

Times = dict[str, list[float]]


async def ask(client: httpx.AsyncClient, route: str, **question: object) -> Any:
    return (await client.post(f"/api/{route}", json=question)).raise_for_status().json()


async def play(client: httpx.AsyncClient, number: int, times: Times) -> None:
    """Half of the clients play 3×3, and the others a larger board against alphazero. Every other one shows values."""
    rng, options = random.Random(number), await ask(client, "options")
    size = "3x3x3" if number % 2 else ("15x15x5", "6x6x4", "4x4x4")[number % 3]
    names = [each["name"] for each in options["agents"] if size in each["sizes"]]
    game = {"size": size, "agent": names[number // 2 % len(names)] if size == "3x3x3" else "alphazero"}
    while True:
        empty = "." * len(options["sizes"][size]["names"])
        board, moves = list(empty), list[int]()
        state = await ask(client, "state", board=empty, size=size)
        while state["to_move"]:
            await asyncio.sleep(rng.uniform(*THINKING))
            start, cell = time.perf_counter(), rng.choice([cell for cell, mark in enumerate(board) if mark == "."])
            for mark in "XO":
                board[cell] = mark
                moves.append(cell)
                state = await ask(client, "state", board="".join(board), size=size)
                if not state["to_move"]:
                    break
                if mark == "X" or number % 4 < 2:
                    cell = (await ask(client, "move", board="".join(board), **game))["move"]
            times["moves"].append(time.perf_counter() - start)  # until the user can move again
        if state["verdict"] != "draw":
            await ask(client, "review", board=empty, size=size, moves=moves)


async def send_photos(client: httpx.AsyncClient, photo: bytes, times: Times) -> None:
    while True:
        start = time.perf_counter()
        (await client.post("/api/read", content=photo)).raise_for_status()
        times["photos"].append(time.perf_counter() - start)
        await asyncio.sleep(BETWEEN_PHOTOS - times["photos"][-1])


async def measure(link: str, server: psutil.Process, clients: int, photo: bytes, seconds: float) -> Row:
    times, peak, (address, key) = defaultdict[str, list[float]](list), 0, link.split("/?key=")
    context = httpx.create_ssl_context()  # unused, but each client would build its own
    crowd = [
        httpx.AsyncClient(base_url=address, params={"key": key}, timeout=60, trust_env=False, verify=context)
        for _ in range(clients + 1)
    ]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(play(client, number, times)) for number, client in enumerate(crowd[1:])]
        tasks.append(group.create_task(send_photos(crowd[0], photo, times)))
        for _ in range(round(seconds)):
            await asyncio.sleep(1)
            peak = max(peak, sum(each.memory_info().rss for each in (server, *server.children(recursive=True))))
        for task in tasks:
            task.cancel()
    moves = np.array(times["moves"])
    row = {"clients": clients, "moves": len(moves), "within_a_second": (moves <= 1).mean()}
    row |= {"median_seconds": np.median(moves), "seconds_for_95_percent": np.quantile(moves, 0.95)}
    row = row | {"photos": len(times["photos"]), "slowest_photo": max(times["photos"]), "peak_mb": peak / 1e6}
    print(row)
    return row


def main(seconds: str = "60") -> None:
    scene = make_scene(SceneRandom(0), 0.7, with_board=True)
    photo = io.BytesIO()
    Image.fromarray(scene.image).resize((3500, 3500)).save(photo, "JPEG")  # a phone's 12 megapixels
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"student{number}.py") for number in range(GUESTS)]
        for file in files:
            file.write_text(GUEST)
        with subprocess.Popen([*SERVE, *files], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                link, process = re.search(r"http://\S+", server.stdout.readline())[0], psutil.Process(server.pid)
                runs = ((1, float(seconds) / 3), (40, float(seconds)))
                rows = [asyncio.run(measure(link, process, count, photo.getvalue(), each)) for count, each in runs]
            finally:
                server.terminate()
    record("classroom", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
