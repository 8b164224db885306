"""The process that runs one agent's file for `submission`.

It reads a line of JSON with some boards, and writes a line with the answers. Meanwhile it notes in a shared file which
board it is at, so that a hang or a crash can be put down to that board.
"""

import io
import json
import mmap
import os
import struct
import sys
import time
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, TextIO

from tictac.agents.user_code.answers import AgentError, NoFixedPolicyError
from tictac.agents.user_code.calling import Caller, Layout, side_to_move_on
from tictac.agents.user_code.confinement import confine_to, limit_memory
from tictac.agents.user_code.convention import STYLES, Convention
from tictac.agents.user_code.engine import Engine
from tictac.agents.user_code.extreme_draws import Generators
from tictac.agents.user_code.failures import LONGEST, describe_arguments, describe_failure
from tictac.agents.user_code.instances import USUAL_NAMES, Instance, let_neighbours_be_imported
from tictac.agents.user_code.oracles import OracleWatch
from tictac.agents.user_code.programs import command_for
from tictac.agents.user_code.seeding import seed_generators
from tictac.core.clock import seconds_not_queued

PROGRESS = struct.Struct("qq")  # the index of the board, or LOADING; and a count that rises with every step
LOADING = -1
_BATCH = 256  # boards for one call of a function that takes several
_RECOVERING_SECONDS = 30  # in all, for starting an engine again after its failures
_NEARLY_FULL = "XOXXOO.X."  # on which even a slow search answers at once


class FirstWords(io.TextIOWrapper):
    """Stands in for standard output, and keeps only the first thing that is printed, and when."""

    when, remark = "", ""

    def write(self, text: str) -> int:
        if not self.remark and text.strip():
            self.remark = f"{self.when} it printed {text.strip()[:LONGEST]!r}"
        return len(text)


class Progress:
    """What the worker is at, noted where our end can read it even if the worker hangs."""

    def __init__(self, shared: mmap.mmap) -> None:
        self._shared, self._steps = shared, 0

    def step(self, index: int) -> None:
        self._steps += 1
        PROGRESS.pack_into(self._shared, 0, index, self._steps)


class EngineAgent:
    """A program that speaks the Gomocup protocol, behind the same requests as a Python file."""

    def __init__(self, job: dict[str, Any], progress: Progress) -> None:
        self._job, self._progress = job, progress
        self._last_failure: str | None = None  # until it has been started again
        self._recovering = 0.0  # seconds

    @cached_property
    def _engine(self) -> Engine:
        command = self._job["command"] or command_for(Path(self._job["path"]))
        return Engine(command, Layout(*self._job["layout"]), lambda: self._progress.step(LOADING))

    def reply(self, boards: list[str], afresh: bool, **_: object) -> dict[str, Any]:
        answers, failures = list[list[tuple[int, int]]](), []
        if afresh or not boards:
            self._get_ready(None)
        for index, board in enumerate(boards):
            self._get_ready(board)
            self._progress.step(index)
            try:
                answers.append([(self._engine.move(board), 1)])
            except AgentError as error:
                self._progress.step(LOADING)
                self._engine.stop()  # there is no telling what it takes the board to be
                if not self._job["forfeits"]:
                    raise
                answers.append([])
                failures.append(str(error))
                self._last_failure = str(error)
        return {"answers": answers, "failure": next(iter(failures), None)}

    def _get_ready(self, board: str | None) -> None:
        """Starting Java again after a failure on each of thousands of boards would take an hour."""
        if self._last_failure and self._recovering > _RECOVERING_SECONDS:
            raise AgentError(f"it keeps failing: {self._last_failure}")
        began = time.monotonic()
        self._engine.get_ready(board)
        if self._last_failure:
            self._last_failure, self._recovering = None, self._recovering + time.monotonic() - began


class Agent:
    """The file, loaded once for each seat, so that what it remembers from one cannot spoil the other."""

    def __init__(self, job: dict[str, Any], progress: Progress, printed: FirstWords) -> None:
        self.path, self.convention = Path(job["path"]), Convention(*job["convention"])
        self.layout, self.seed = Layout(*job["layout"]), job["seed"]
        self.generators, self.printed, self._progress = Generators(), printed, progress
        self._seats: dict[str, tuple[Instance, Caller]] = {}
        self._forfeits, self._oracles = job["forfeits"], OracleWatch()
        self._failure: str | None = None  # the first of the present request
        self._has_failed = False
        self._first_folder = Path.cwd()

    def reply(self, boards: list[str], draws: str, afresh: bool, game_seed: int | None, watch: bool) -> dict[str, Any]:
        """`watch` is whether to look out for random numbers and for answers that depend on earlier calls."""
        if afresh:
            self._seats.clear()
        for side in sorted({side_to_move_on(board) for board in boards} or {"X"}):
            if side not in self._seats:
                self._seats[side] = self._load(side)
        if game_seed is not None:
            seed_generators(game_seed)
        caller, answers = next(iter(self._seats.values()))[1], list[dict[int, float]]()
        self._failure = None
        with self.generators.watching() if watch else nullcontext():
            while len(answers) < len(boards):
                side = side_to_move_on(boards[len(answers)])
                batch = boards[len(answers) : len(answers) + (_BATCH if caller.takes_batches else 1)]
                batch = list(takewhile(lambda board, side=side: side_to_move_on(board) == side, batch))  # type: ignore[misc]
                answers += self._answers_or_forfeits(batch, len(answers), draws, watch)
        return {
            "answers": [list(answer.items()) for answer in answers],
            "failure": self._failure,
            "draws_numbers": bool(self.generators.used),
            # Loading it again after a failure seeds the generators too.
            "has_new_seeds": self.generators.has_new_seeds and not self._failure,
            "returns_values": caller.convention.returns_values,
            "sees_images": caller.sees_images,
            "asked_tictac": self._oracles.was_asked,
        }

    def _answers_or_forfeits(self, boards: list[str], index: int, draws: str, watch: bool) -> list[dict[int, float]]:
        """A forfeit is an answer without any cell."""
        try:
            return self._answers(boards, index, draws, watch)
        except AgentError as error:
            if isinstance(error, NoFixedPolicyError) or not self._forfeits:
                raise
            if len(boards) == 1:
                self._failure = self._failure or str(error)
                return [{}]
        # One board of a batch must not cost it the others.
        singly = (self._answers_or_forfeits([board], place, draws, watch) for place, board in enumerate(boards, index))
        return [answer for (answer,) in singly]

    def _step(self, index: int, when: str) -> None:
        self._progress.step(index)
        self.printed.when = when

    def _load(self, side: str) -> tuple[Instance, Caller]:
        self._step(LOADING, "while loading")
        if self.seed is not None:
            seed_generators(self.seed)  # so that a file which trains as it loads gives the same agent each time
        self.generators.look_again()
        os.chdir(self._first_folder)  # an earlier loading may have left it
        try:
            instance = Instance(self.path)
            with instance:
                function = instance.function(self.convention, side)
        except BaseException as error:
            raise AgentError(describe_failure(error, self.path, "while loading")) from None
        skipped = [describe_failure(error, self.path, "in a cell") for _, error in instance.skipped_cells[:3]]
        if not function:
            raise AgentError("; ".join([self._why_no_function(instance), *skipped]))
        self.printed.remark = "; ".join(skipped) or self.printed.remark
        declared = {"returns_values": "RETURNS_VALUES", "image_size": "IMAGE_SIZE"}
        own = {
            field: getattr(instance.module, name) for field, name in declared.items() if name in vars(instance.module)
        }
        return instance, Caller(function, self.convention._replace(**own), self.layout)

    def _answers(self, boards: list[str], index: int, draws: str, watch: bool) -> list[dict[int, float]]:
        side, when = side_to_move_on(boards[0]), f"on {boards[0]}"
        instance, caller = self._seats[side]
        self._step(index, when)
        try:
            with instance, self.generators.at_their_extreme(draws == "highest") if draws else nullcontext():
                return caller.answers(boards)
        except BaseException as error:
            problem = f"{describe_failure(error, self.path, when)}; {describe_arguments(caller.given)}"
        if self._has_failed and self._forfeits:  # loading it again for each of thousands would take too long
            raise AgentError(problem)
        self._has_failed = True
        self._seats[side] = instance, caller = self._load(side)
        self._step(index, when)
        with instance:
            if watch and _can_answer(caller, boards):
                raise NoFixedPolicyError(f"{when} its answer depends on chance, or on what it was asked before")
        raise AgentError(problem + self._style_that_fits(instance, boards[0]))

    def _why_no_function(self, instance: Instance) -> str:
        wanted, names = self.convention.function or USUAL_NAMES[self.convention.style][0], instance.own_names()
        self._step(LOADING, "while loading")
        advice = self._style_that_fits(instance, "." * self.layout.rows * self.layout.cols)
        if names and not advice:
            advice = f"; write {self.path.name}:{names[-1]} or --function {names[-1]} to name one"
        return f"it has no function {wanted}{advice}"

    def _style_that_fits(self, instance: Instance, board: str) -> str:
        board = _NEARLY_FULL if len(board) == len(_NEARLY_FULL) else board
        for style in (style for style in STYLES if style != self.convention.style):
            # By the same name, or else by that style's own.
            for name in dict.fromkeys([self.convention.function, None, USUAL_NAMES[self.convention.style][0]]):
                with instance, suppress(Exception, SystemExit):
                    convention = Convention(style, name)
                    function = instance.function(convention, side_to_move_on(board))
                    if function and _can_answer(Caller(function, convention, self.layout), [board]):
                        return f"; --style {style}{f' --function {name}' if name else ''} would fit it"
        return ""


def _can_answer(caller: Caller, boards: list[str]) -> bool:
    with suppress(Exception, SystemExit):
        return bool(caller.answers(boards))
    return False


def _take_streams() -> tuple[TextIO, TextIO]:
    """Move our two pipes out of the agent's way, so that its `print` and `input` cannot disturb them."""
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return pipes


def main() -> None:
    job, (requests, replies) = json.loads(sys.argv[1]), _take_streams()
    sys.stdout = printed = FirstWords(os.fdopen(os.dup(1), "wb"), encoding="utf-8")
    sys.argv, sys.dont_write_bytecode = [job["path"]], True
    with Path(job["progress"]).open("r+b") as file:
        progress = Progress(mmap.mmap(file.fileno(), 0))
    agent = EngineAgent(job, progress) if job["is_engine"] else Agent(job, progress, printed)
    if job["megabytes"]:
        limit_memory(job["megabytes"])
    if job["confined_to"]:
        confine_to(Path(job["confined_to"]), program=next(iter(job["command"]), None))
    let_neighbours_be_imported(Path(job["path"]))
    for line in requests:
        start = seconds_not_queued()
        try:
            reply = agent.reply(**json.loads(line))
        except AgentError as error:
            reply = {"problem": str(error), "varies": isinstance(error, NoFixedPolicyError)}
        print(json.dumps({**reply, "remark": printed.remark, "seconds": seconds_not_queued() - start}), file=replies)
