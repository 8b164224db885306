"""Asking a program for moves by the Gomocup protocol: https://plastovicka.github.io/protocl2en.htm

It runs inside a worker, which times it and confines it. Like the worker, it imports nothing heavy.
"""

import os
import re
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile

from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.calling import Layout, side_to_move_on

USUAL_SECONDS = 1.0  # that an engine is told to think for, unless the user gives a time
_RESTART_SECONDS = 1.0  # an engine that has not answered by then is taken not to know that optional command
_MOVE = re.compile(r"(SUGGEST\s+)?(-?\d{1,9})\s*,\s*(-?\d{1,9})", re.IGNORECASE)
_LONGEST_LINE, _MOST_LINES = 1000, 1000


class Engine:
    """`before_starting` is called when it is set up for a game, which the protocol does not count as a move's time."""

    def __init__(self, command: Sequence[str], layout: Layout, before_starting: Callable[[], None]) -> None:
        self._command, self._layout, self._before_starting = command, layout, before_starting
        self._process: subprocess.Popen[bytes] | None = None
        self._knows_restart = True
        self._board: str | None = None  # as it has it, with its own last move; None before a game

    def get_ready(self, board: str | None = None) -> None:
        """For that board, or for any new game."""
        if self._process and (self._board is None or (board and self._only_move_since(board) is not None)):
            return
        self._before_starting()
        if not (self._process and self._restarts()):
            self._start()
        self._board = None

    def move(self, board: str) -> int:
        """After `get_ready`."""
        side, cols = side_to_move_on(board), self._layout.cols
        self._send("INFO time_left 2147483647")  # the protocol's way to say that only each move is timed
        last_move = self._only_move_since(board)
        if last_move is not None:
            self._send(f"TURN {last_move % cols},{last_move // cols}")
        elif not board.strip("."):
            self._send("BEGIN")
        else:
            self._send("BOARD", *_stones(board, cols), "DONE")
        cell = self._read_move(board)
        self._board = board[:cell] + side + board[cell + 1 :]
        return cell

    def stop(self) -> None:
        if self._process:
            self._send("END")
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_RESTART_SECONDS)
            self._process.kill()
            with suppress(OSError), self._process:  # which closes its pipes
                pass
        self._process = self._board = None

    def _only_move_since(self, board: str) -> int | None:
        """The opponent's, if that is all that sets `board` apart from the one that it has."""
        if self._board is None:
            return None
        changed = [cell for cell, marks in enumerate(zip(self._board, board, strict=True)) if marks[0] != marks[1]]
        return changed[0] if len(changed) == 1 and self._board[changed[0]] == "." else None

    def _start(self) -> None:
        self.stop()
        rows, cols, in_a_row = self._layout[:3]
        if not in_a_row:
            raise AgentError("the Gomocup protocol knows only flat grids")
        self._errors, self._lines = TemporaryFile(), SimpleQueue[str | None]()  # noqa: SIM115
        try:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=self._errors, bufsize=0)
        except OSError as error:
            raise AgentError(f"{Path(self._command[0]).name} cannot be started: {error.strerror}") from None
        assert self._process.stdout
        reading = (os.dup(self._process.stdout.fileno()), self._lines)
        threading.Thread(target=_pass_on_lines, args=reading, daemon=True).start()
        # An engine may set itself up at START, or forget there what it was told before. So this comes twice.
        line_length = [] if in_a_row == 5 else [f"INFO in_a_row {in_a_row}"]
        start = f"START {cols}" if rows == cols else f"RECTSTART {cols},{rows}"
        self._send(*line_length, start)
        while not self._next_line(f"at {start}").upper().startswith("OK"):  # a greeting may come first
            pass
        milliseconds = round(1000 * (self._layout.seconds if self._layout.is_timed else USUAL_SECONDS))
        self._send(*line_length, "INFO rule 0", "INFO timeout_match 0", f"INFO timeout_turn {milliseconds}")

    def _restarts(self) -> bool:
        if self._knows_restart:
            self._send("RESTART")
            try:
                self._knows_restart = self._next_line("", _RESTART_SECONDS).upper().startswith("OK")
            except (AgentError, Empty):
                self._knows_restart = False
        return self._knows_restart

    def _read_move(self, board: str) -> int:
        when, (rows, cols) = f"on {board}", self._layout[:2]
        line = self._next_line(when)
        move = _MOVE.fullmatch(line)
        if not move:
            raise AgentError(f"{when} it answered {line[:60]!r}; a move is x,y, and other lines start with MESSAGE")
        col, row = int(move[2]), int(move[3])
        if move[1]:
            self._send(f"PLAY {col},{row}")
            return self._read_move(board)
        if not (0 <= col < cols and 0 <= row < rows and board[row * cols + col] == "."):
            raise AgentError(f"{when} it chose {col},{row}, which is no empty cell")
        return row * cols + col

    def _next_line(self, when: str, seconds: float | None = None) -> str:
        line = self._lines.get(timeout=seconds)
        if line is None:
            assert self._process
            status = self._process.wait()
            self._errors.seek(0)
            last_words = self._errors.read(10**5).decode(errors="replace").strip().splitlines()
            said = next((each for each in last_words if re.search("error|exception", each, re.IGNORECASE)), "")
            raise AgentError(f"{when} it exited with status {status}: {said.strip()[:200]}".rstrip(": "))
        if line.upper().startswith(("ERROR", "UNKNOWN")):
            raise AgentError(f"{when} it answered {line[:200]!r}")
        return line

    def _send(self, *lines: str) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # it has ended, which reading will report
            self._process.stdin.write("".join(line + os.linesep for line in lines).encode())


def _stones(board: str, cols: int) -> list[str]:
    """The two sides in turn, since some engines replay them as a game. Its own are 1, and the opponent's 2."""
    side = side_to_move_on(board)
    cells = {wanted: [cell for cell, mark in enumerate(board) if mark == wanted] for wanted in "XO."}
    in_turn = [cells["XO"[turn % 2]][turn // 2] for turn in range(len(board) - len(cells["."]))]
    return [f"{cell % cols},{cell // cols},{1 if board[cell] == side else 2}" for cell in in_turn]


def _pass_on_lines(descriptor: int, lines: SimpleQueue[str | None]) -> None:
    """All but its messages, and then None. A line may end in a bare CR, at which `readline` would go on waiting."""
    rest = b""
    while chunk := os.read(descriptor, 1 << 16):
        *whole, rest = re.split(rb"[\r\n]", rest[:_LONGEST_LINE] + chunk)
        for line in (each.decode(errors="replace").strip() for each in whole):
            if line and not line.upper().startswith(("MESSAGE", "DEBUG")) and lines.qsize() < _MOST_LINES:
                lines.put(line)
    os.close(descriptor)
    lines.put(None)
