"""Our end of a worker: starting it, asking it, and holding it to its time limits."""

import json
import mmap
import os
import site
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import mkstemp
from typing import IO, Any, NamedTuple, NoReturn

from tictac.agents.user_code import worker
from tictac.agents.user_code.answers import AgentError, NoFixedPolicyError
from tictac.agents.user_code.calling import Layout
from tictac.agents.user_code.convention import USUAL, Convention
from tictac.agents.user_code.failures import GUARD_ADVICE
from tictac.agents.user_code.programs import is_a_program
from tictac.agents.user_code.stopwatch import Stopwatch, seconds_between
from tictac.agents.user_code.worker import LOADING, PROGRESS
from tictac.core.clock import charge
from tictac.core.tether import python_running, tethered
from tictac.game.game import Game

MEGABYTES = 2000  # for an agent in a sandbox
_LOADING, _SHORTEST_LOADING = 3, 10  # so many timeouts for the file's imports, but at least so many seconds
_IN_ALL, _PER_ANSWER = 30, 0.01  # for all its answers: so many timeouts, and so many seconds more for each
_POLL_SECONDS = 0.05
_LONGEST_REPLY = 10**8
_MORE_TIME = "--timeout gives it more time"


class Sandbox(NamedTuple):
    """A private copy of a submission. It gets none of our environment variables, and limited memory."""

    folder: Path
    confined: bool = True  # to that folder


class CodeOptions(NamedTuple):
    convention: Convention = USUAL
    timeout: float | None = None  # seconds for one answer; None is the style's usual
    seed: int | None = 0
    megabytes: int = MEGABYTES  # in a sandbox
    seconds: float | None = None  # for each part of a rating that is no exact one; None is two timeouts
    forfeits: bool = False  # a crash or an illegal move loses the games that reach it, instead of ending the rating
    move_time: float | None = None  # in a match, it takes the place of `timeout` for moves, but not for loading

    @property
    def usual_limit(self) -> float:
        return self.timeout or self.convention.usual_timeout

    def layout(self, game: Game) -> Layout:
        is_timed = self.move_time is not None
        return Layout(game.rows, game.cols, game.in_a_row, self.move_time or self.usual_limit, is_timed)


USUAL_OPTIONS = CodeOptions()


class AgentFile(NamedTuple):
    path: Path
    options: CodeOptions = USUAL_OPTIONS
    sandbox: Sandbox | None = None
    command: tuple[str, ...] = ()  # that starts a Gomocup engine in the folder of `path`

    @property
    def is_engine(self) -> bool:
        return bool(self.command) or is_a_program(self.path)


class Worker:
    """After a hang or an exit it gives that failure as the answer to everything."""

    def __init__(self, agent: AgentFile, game: Game) -> None:
        options, layout = agent.options, agent.options.layout(game)
        self.timeout, self._is_engine = layout.seconds, agent.is_engine
        self._loading_limit = max(_LOADING * options.usual_limit, _SHORTEST_LOADING)
        self._more_time = "--move-time gives it more time" if options.move_time else _MORE_TIME
        self.remark: str | None = None  # the first thing that it printed, and when
        self._allowance, self._problem, self._replies = _IN_ALL * options.usual_limit, "", SimpleQueue[str]()
        self._in_all = self._allowance
        descriptor, progress_file = mkstemp(prefix="tictac-")
        os.write(descriptor, PROGRESS.pack(LOADING, 0))
        self._progress = mmap.mmap(descriptor, 0)
        os.close(descriptor)
        path, sandbox = agent.path.resolve(), agent.sandbox
        job: dict[str, Any] = {
            "path": str(path),
            "convention": agent.options.convention,
            "layout": layout,
            "seed": agent.options.seed,
            "forfeits": agent.options.forfeits,
            "is_engine": agent.is_engine,
            "command": agent.command,
        }
        job |= {"progress": progress_file, "megabytes": sandbox and agent.options.megabytes}
        job |= {"confined_to": str(sandbox.folder) if sandbox and sandbox.confined else None}
        self._process = subprocess.Popen(
            tethered(python_running(worker.__name__, json.dumps(job))),
            cwd=path.parent,
            env=_environment(sandbox),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # so that the tether outlives whatever kills us, and can clear up
        )
        self.stop = weakref.finalize(self, _stop, self._process, Path(progress_file))
        self.sandbox, self._stopwatch = sandbox, Stopwatch(self._process.pid)
        _workers.add(self)
        threading.Thread(target=_pass_on, args=(self._process.stdout, self._replies), daemon=True).start()

    def ask(self, boards: list[str], *, adds_up: bool, **request: Any) -> dict[str, Any]:
        """See `worker.Agent.reply`. The time `adds_up` to a limit in an exact rating, which nothing else would end."""
        if self._problem:
            raise AgentError(self._problem)
        began = self._stopwatch.read() if self._is_engine else None
        with suppress(OSError, ValueError):  # it has died, which waiting for the answer will report
            print(json.dumps({"boards": boards, **request}), file=self._process.stdin, flush=True)
        self._allowance += _PER_ANSWER * len(boards)
        try:
            reply = dict(json.loads(self._await(boards, adds_up)))
            # A file's own word decides only how much is sampled. Only we can see an engine wait for a core.
            charge(
                seconds_between(began, self._stopwatch.read()) if began else max(0.0, float(reply.get("seconds", 0)))
            )
        except (ValueError, TypeError) as error:
            self.fail(
                str(error) if isinstance(error, AgentError) else "it wrote into the pipe that carries its answers"
            )
        self.remark = self.remark or str(reply.get("remark") or "")[:1000] or None
        if "problem" in reply:
            raise (NoFixedPolicyError if reply.get("varies") else AgentError)(str(reply["problem"])[:2000])
        return reply

    def fail(self, problem: str) -> NoReturn:
        self._problem = problem
        self.stop()
        raise AgentError(problem)

    def _await(self, boards: list[str], adds_up: bool) -> str:
        """Most answers come before the first look at the clock, and so cost no reading of it."""
        step, asked, step_began = None, None, (0.0, 0.0, 0.0)
        taken = 0.0  # since that first look
        while True:
            line = None
            with suppress(Empty):
                line = self._replies.get(timeout=_POLL_SECONDS)
            if line:
                self._allowance -= taken if adds_up else 0
                return line
            now, latest = self._stopwatch.read(), PROGRESS.unpack(self._progress[:])
            asked = asked or now
            taken = _POLL_SECONDS + seconds_between(asked, now)
            if latest != step:
                step, step_began = latest, now
            index = latest[0]
            is_loading = not 0 <= index < len(boards)
            when = "while loading" if is_loading else f"on {boards[index]}"
            limit = self._loading_limit if is_loading else self.timeout
            if line == "":
                raise AgentError(f"{when} it exited with status {self._process.wait()}")
            if seconds_between(step_began, now) > limit:
                advice = self._more_time
                if is_loading:
                    advice = _MORE_TIME if self._is_engine else f"{GUARD_ADVICE}, or {_MORE_TIME}"
                raise AgentError(f"{when} it timed out, with no answer in {limit:g} s; {advice}")
            if adds_up and taken > self._allowance and not is_loading:
                raise AgentError(f"{when} it timed out, having taken over {self._in_all:g} s in all; {_MORE_TIME}")


_workers = weakref.WeakSet[Worker]()


def stop_all_workers(under: Path | None = None) -> None:
    """Or only those whose sandboxes lie under that folder."""
    for each in list(_workers):
        if not under or (each.sandbox and each.sandbox.folder.is_relative_to(under)):
            each.stop()


def _environment(sandbox: Sandbox | None) -> dict[str, str]:
    repeatable = {"PYTHONHASHSEED": "0"}  # or a set of texts would come in another order in each run
    if not sandbox:
        return repeatable | os.environ
    home = sandbox.folder / ".home"
    home.mkdir(exist_ok=True)
    return {
        **repeatable,
        **{name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/local/bin", os.defpath]),
        "USER": "student",
        "PYTHONUTF8": "1",
        "OMP_NUM_THREADS": "1",  # a core each, since the others are at work too
        "MPLBACKEND": "agg",
    }


def _pass_on(pipe: IO[str], replies: SimpleQueue[str]) -> None:
    """A pipe cannot be read with a time limit on every system, but a queue can."""
    with pipe, suppress(ValueError):
        while (line := pipe.readline(_LONGEST_REPLY)) and replies.qsize() < 2:
            replies.put(line)
    replies.put("")


def _stop(process: subprocess.Popen[str], progress_file: Path) -> None:
    with suppress(OSError):
        assert process.stdin
        process.stdin.close()  # at which the tether ends the worker and all that it has started
    process.wait()
    with suppress(OSError):  # Windows refuses while it is mapped
        progress_file.unlink()
