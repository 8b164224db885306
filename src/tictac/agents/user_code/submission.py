"""An agent function in a file, run in a process of its own.

That keeps a crash, a hang or an exit from stopping us. It is no sandbox: the file runs with the user's rights.
"""

import json
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NoReturn

import numpy as np

from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.function import EXTREMES, AskedPlayer
from tictac.core.processes import kill_descendants
from tictac.game.board import to_text
from tictac.game.game import Game

TIMEOUT = 10.0  # seconds for one answer
_LOADING = 3  # times that, for the file's imports
_IN_ALL, _PER_ANSWER = 30, 0.01  # for all its answers: so many timeouts, and so many seconds more for each
# A copy of the package that is not the installed one, as in a DVC experiment, has to be found by the worker too.
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from tictac.agents.user_code.worker import main; sys.path.pop(0); main()"
)


class Worker:
    """The process, and the questions to it. After one failure it gives that answer to everything."""

    def __init__(self, path: Path, function: str, game: Game, timeout: float) -> None:
        self.timeout, self._allowance = timeout, _IN_ALL * timeout
        self.remark: str | None = None  # the first thing that it printed, and when
        self.draws_numbers = False  # whether the function has used a random generator
        self._problem: str | None = None
        self._replies = SimpleQueue[str]()
        arguments = Path(__file__).parents[3], path, function, f"{game.rows}x{game.cols}x{game.in_a_row}"
        # -P keeps the files beside the user from replacing our imports, and -B leaves no __pycache__ among them.
        command = [sys.executable, "-P", "-B", "-c", _START, *map(str, arguments)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.stop = weakref.finalize(self, _kill, self._process)
        threading.Thread(target=_pass_on, args=(self._process.stdout, self._replies), daemon=True).start()
        self._await("while loading", _LOADING * max(timeout, TIMEOUT / _LOADING))

    def ask(self, boards: list[str], draws: str = "") -> list[list[float]]:
        if self._problem:
            raise AgentError(self._problem)
        with suppress(OSError):  # it has died, which waiting for the answer will report
            print(f"{draws}:", *boards, file=self._process.stdin, flush=True)
        answers = []
        for board in boards:
            start = time.monotonic()
            reply = self._await(f"on {board}", self.timeout)
            answers.append(reply["weights"])
            self.draws_numbers = reply["draws_numbers"]
            self._allowance += _PER_ANSWER - (time.monotonic() - start)
            if self._allowance < 0:
                self._fail(f"on {board} it timed out, having taken over {_IN_ALL * self.timeout:g} s in all")
        return answers

    def _await(self, when: str, seconds: float) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        while True:
            try:
                line = self._replies.get(timeout=max(0, min(1, deadline - time.monotonic())))
                break
            except Empty:
                if self._process.poll() is not None:  # a process that it started may be holding the pipe open
                    line = ""
                    break
                if time.monotonic() >= deadline:
                    self._fail(f"{when} it timed out, with no answer in {seconds:g} s")
        if not line:
            self._fail(f"{when} it exited with status {self._process.wait()}")
        reply: dict[str, Any] = json.loads(line)
        if reply["printed"] and not self.remark:
            self.remark = f"{when} it printed {reply['printed']!r}"
        if "problem" in reply:
            self._fail(reply["problem"])
        return reply

    def _fail(self, problem: str) -> NoReturn:
        self._problem = problem
        self.stop()
        raise AgentError(problem)


class Submission(AskedPlayer):
    def __init__(self, game: Game, path: Path, function: str, timeout: float = TIMEOUT) -> None:
        super().__init__(game)
        self.worker = Worker(path, function, game, timeout)

    def values(self, boards: np.ndarray) -> np.ndarray:
        return np.reshape(self.worker.ask(to_text(boards).tolist()), boards.shape)

    def values_under_extreme_draws(self, boards: np.ndarray) -> Iterator[np.ndarray]:
        for draws in EXTREMES if self.worker.draws_numbers else ():
            yield np.reshape(self.worker.ask(to_text(boards).tolist(), draws), boards.shape)


def _pass_on(pipe: IO[str], replies: SimpleQueue[str]) -> None:
    """A pipe cannot be read with a time limit on every system, but a queue can."""
    with pipe:
        for line in pipe:
            replies.put(line)
    replies.put("")


def _kill(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
        kill_descendants(process.pid)
    process.kill()
    process.wait()
    with suppress(OSError):
        assert process.stdin
        process.stdin.close()
