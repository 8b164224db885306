"""The process that runs one agent file for `submission`. Its arguments are the file, the function and the board.

It reads a line of boards, and writes a line of JSON for each of them as soon as it has the answer. The line starts
with a colon, after `lowest` or `highest` if the random generators are to be at that extreme.
"""

import io
import json
import os
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.function import AgentFunction, FunctionPlayer
from tictac.core.processes import kill_descendants
from tictac.core.user_modules import import_file
from tictac.game.board import from_text
from tictac.game.notation import parse_size

_LONGEST = 200  # characters of the agent's own words that are passed on


class FirstWords(io.TextIOWrapper):
    """Stands in for standard output, and keeps only the first thing that is printed."""

    words = ""

    def write(self, text: str) -> int:
        self.words = self.words or text.strip()[:_LONGEST]
        return len(text)


def load_function(path: Path, name: str) -> AgentFunction:
    module = import_file(path, "agent")
    if not callable(function := getattr(module, name, None)):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == "agent"]
        raise AgentError(f"it has no function {name}" + (f"; write {path.name}:{own[-1]} to name one" if own else ""))
    return function


def describe(error: BaseException, path: Path, when: str) -> str:
    if isinstance(error, AgentError):
        return str(error)
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path.absolute())
    ]
    where = f" at line {lines[-1]}" if lines else ""
    if isinstance(error, SystemExit):
        return f"{when} it exited{where}"
    return f"{when} it crashed{where}: {type(error).__name__}: {' '.join(str(error).split())[:_LONGEST]}".rstrip(": ")


def take_streams() -> tuple[TextIO, TextIO]:
    """Move our two pipes out of the agent's reach, so that its `print` and `input` cannot disturb them."""
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return pipes


def listen(requests: TextIO, questions: SimpleQueue[str]) -> None:
    """In a thread, so that an agent which hangs still ends when the command does, however that is killed."""
    for line in requests:
        questions.put(line)
    kill_descendants()
    os._exit(0)


def main() -> None:
    path, name, game = Path(sys.argv[1]), sys.argv[2], parse_size(sys.argv[3])
    (requests, replies), questions = take_streams(), SimpleQueue[str]()
    sys.stdout = printed = FirstWords(os.fdopen(os.dup(1), "wb"), encoding="utf-8")
    sys.argv = [str(path)]

    def reply(**fields: Any) -> None:
        print(json.dumps({**fields, "printed": printed.words}), file=replies)
        printed.words = ""

    when = "while loading"
    try:
        player = FunctionPlayer(game, load_function(path, name))
        # Only now: on Windows, loading a library can wait for a thread that is reading a pipe.
        threading.Thread(target=listen, args=(requests, questions), daemon=True).start()
        reply()
        while True:
            draws, _, line = questions.get().partition(":")
            player.generators.before_a_batch()
            for left, board in zip(range(len(line.split()), 0, -1), line.split(), strict=True):
                when = f"on {board}"
                weights = player.answer(from_text(board)[0], draws)
                if left == 1:
                    player.generators.after_a_batch()
                reply(weights=weights, draws_numbers=bool(player.generators.used))
    except BaseException as error:
        reply(problem=describe(error, path, when))
        os._exit(1)


if __name__ == "__main__":
    main()
