"""`tictac engine`: any agent as a program that speaks the Gomocup protocol on standard input and output.

The protocol is at https://plastovicka.github.io/protocl2en.htm. Its x is the column, and both x and y count from 0.
"""

import math
import sys
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from tictac.agents.loading import is_an_agent, load_player
from tictac.agents.player import Player, start_game
from tictac.agents.user_code.engine import USUAL_SECONDS
from tictac.agents.user_code.process import CodeOptions
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.version import version
from tictac.game.game import Game
from tictac.game.notation import parse_size
from tictac.game.records import USUAL_IN_A_ROW
from tictac.matches.referee import warm_up
from tictac.solver.judgement import open_position

OWN, OPPONENTS = 1, 2  # stones
_MOVES_TO_COME = 20  # among which the time that is left is shared
_QUICKEST = 0.01  # seconds for a move


class Brain:
    """The protocol's name for an engine. Each method answers one command, and an `InputError` becomes ERROR."""

    def __init__(self, agent: str, options: CodeOptions) -> None:
        self._agent, self._options, self._rng = agent, options, np.random.default_rng(options.seed)
        self._info: dict[str, str] = {}
        self._size: tuple[int, int] | None = None  # rows and columns
        self._stones: dict[int, int] = {}  # by cell
        self._player: Player | None = None
        self._loaded_for: tuple[Game, float | None] | None = None

    def answer(self, line: str, lines: Iterator[str]) -> str | None:
        """`lines` are those that follow, of which BOARD takes some."""
        command, _, argument = line.partition(" ")
        match command.upper():
            case "START":
                return self._start(argument, argument)
            case "RECTSTART":
                return self._start(*reversed(_numbers(argument, 2)))
            case "RESTART":
                return self._start(*self._started())
            case "INFO":
                key, _, value = argument.strip().partition(" ")
                self._info[key.lower()] = value.strip()
                return None
            case "BEGIN":
                return self._move()
            case "TURN":
                self._place(argument, OPPONENTS)
                return self._move()
            case "BOARD":
                return self._board(lines)
            case "PLAY":
                self._place(argument, OWN)
                return argument
            case "TAKEBACK":
                if not self._stones.pop(self._cell(argument), None):
                    raise InputError(f"there is no stone on {argument}")
                return "OK"
            case "ABOUT":
                return f'name="tictac", version="{version()}", author="the tictac project"'
        return f"UNKNOWN {command}"

    def close(self) -> None:
        if self._player:
            self._player.close()

    def _start(self, rows: object, cols: object) -> str:
        self._size, self._stones = None, {}
        grid = parse_size(f"{rows}x{cols}x2")
        self._size = grid.rows, grid.cols
        try:
            start_game(self._loaded(), int(self._rng.integers(2**32)))
        except InputError:
            self._size = None
            raise
        return "OK"

    def _started(self) -> tuple[int, int]:
        if not self._size:
            raise InputError("START has to come first")
        return self._size

    def _loaded(self) -> Player:
        """INFO may change the line length or the time after START, so this is asked before each move too."""
        rows, cols = self._started()
        in_a_row = int(self._number("in_a_row", min(rows, cols, USUAL_IN_A_ROW)))
        game = parse_size(f"{rows}x{cols}x{in_a_row}")
        seconds = max(self._number("timeout_turn", 1000 * USUAL_SECONDS) / 1000, _QUICKEST)
        if not self._player or self._loaded_for != (game, seconds):
            self.close()
            self._player = None
            self._player = load_player(self._agent, game, self._options._replace(move_time=seconds))
            if not self._loaded_for or self._loaded_for[0] != game:
                warm_up(self._player)
            self._loaded_for = game, seconds
        return self._player

    def _number(self, key: str, usual: float) -> float:
        with suppress(ValueError):
            number = float(self._info.get(key, usual))
            if math.isfinite(number):
                return number
        raise InputError(f"INFO {key} should be a number")

    def _board(self, lines: Iterator[str]) -> str:
        stones = []
        for line in lines:
            if line.upper() == "DONE":
                break
            stones.append(line)  # all of them, before any error, or the rest would be taken for commands
        self._stones = {}
        for line in stones:
            col, row, owner = _numbers(line, 3)
            if owner not in (OWN, OPPONENTS):
                raise InputError(f"{line}: a stone should be 1 for mine, or 2 for the opponent's")
            self._place(f"{col},{row}", owner)
        return self._move()

    def _cell(self, text: str) -> int:
        (rows, cols), (col, row) = self._started(), _numbers(text, 2)
        if not (0 <= col < cols and 0 <= row < rows):
            raise InputError(f"{text} lies outside the board")
        return row * cols + col

    def _place(self, text: str, owner: int) -> None:
        if self._cell(text) in self._stones:
            raise InputError(f"{text} is already taken")
        self._stones[self._cell(text)] = owner

    def _move(self) -> str:
        # The manager reads nothing after INFO, so the protocol has the refusal wait until now.
        if self._number("rule", 0):
            raise InputError(f"rule {self._info['rule']} is not played here; only 0, which is free-style")
        player = self._loaded()
        owners = [self._stones.get(cell) for cell in range(player.game.cells)]
        behind = owners.count(OPPONENTS) - owners.count(OWN)
        if behind not in (0, 1):
            raise InputError("it is not my turn: the opponent should have as many stones as I, or one more")
        marks = {None: ".", OWN: "XO"[behind], OPPONENTS: "OX"[behind]}
        board = open_position("".join(marks[owner] for owner in owners), "X", player.game)
        self._player = player.within(self._seconds())  # kept, since it may remember its last search
        (cell,) = self._player.act(board, self._rng).tolist()
        self._stones[cell] = OWN
        return f"{cell % player.game.cols},{cell // player.game.cols}"

    def _seconds(self) -> float:
        seconds = self._number("timeout_turn", 1000 * USUAL_SECONDS) / 1000
        if self._number("timeout_match", 1) and "time_left" in self._info:
            seconds = min(seconds, self._number("time_left", 0) / 1000 / _MOVES_TO_COME)
        return max(seconds, _QUICKEST)


def _numbers(text: str, count: int) -> list[int]:
    with suppress(ValueError):
        numbers = [int(word) for word in text.split(",")]
        if len(numbers) == count:
            return numbers
    raise InputError(f"{text!r} should be {count} whole numbers with commas between them")


def run_engine(agent: str, options: CodeOptions) -> None:
    if not is_an_agent(agent):
        load_player(agent)  # which says what an agent may be
    brain = Brain(agent, options)
    with open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False) as commands:
        lines = filter(None, map(str.strip, commands))
        for line in lines:
            if line.upper() == "END":
                break
            try:
                answer = brain.answer(line, lines)
            except InputError as error:
                answer = f"ERROR {error}"
            if answer:
                print(printable(answer), flush=True)
    brain.close()
