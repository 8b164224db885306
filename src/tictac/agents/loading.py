"""A player by name or by path."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

from tictac.agents.ladder import LADDER, LadderPlayer
from tictac.agents.perfect import MinimaxPlayer, PerfectPlayer
from tictac.agents.player import Player, RandomPlayer
from tictac.agents.study_files import UnknownLayoutError, read_table
from tictac.agents.tables import TABLE_KINDS
from tictac.agents.user_code.calling import AgentFunction
from tictac.agents.user_code.function import FunctionPlayer
from tictac.agents.user_code.process import USUAL_OPTIONS, AgentFile, CodeOptions
from tictac.agents.user_code.programs import is_a_program
from tictac.agents.user_code.submission import Submission
from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED, exists, find_project, require_readable
from tictac.core.tensor_file import NOT_TRAINED, read_header
from tictac.game.game import CLASSIC, Game
from tictac.project.notices import why_out_of_date

NAMES = (
    "random",
    "minimax",
    "perfect",
    "qlearn",
    "td",
    "selfplay",
    "unbeatable",
    "vision",
    "dqn",
    "generalist",
    "alphazero",
    "alphazero-policy",
    *LADDER,
)
ENGINE = "engine:"  # starts the command of a program that speaks the Gomocup protocol

_KINDS = "network", "q network", "generalist", "alphazero", *TABLE_KINDS
_UNTRAINED: dict[str, Callable[[Game], Player]] = {
    "random": RandomPlayer,
    "minimax": MinimaxPlayer,
    "perfect": PerfectPlayer,
    **{name: partial(LadderPlayer, rung=rung) for rung, name in enumerate(LADDER, 1)},
}
_AGENT_FILE = re.compile(r"(.+\.(?:py|ipynb))(?::([\w.]+))?", re.IGNORECASE | re.DOTALL)
_HOW_TO_WRAP = """\
Every project stores its table or model in its own way, so say how to read this one. Save this as my_agent.py,
fill in the two marked lines, and use my_agent.py as the agent:

    table = ...  # load {name} as your own program does

    def move(board, side):  # such as "XO..X....", row by row, and "O"
        free = [cell for cell, mark in enumerate(board) if mark == "."]
        values = {{cell: ... for cell in free}}  # look the move up, by your table's own key
        return [cell for cell in free if values[cell] == max(values.values())]"""


class NoSuchAgentError(InputError):
    """A slip of the user's, rather than a fault of an agent."""


def as_player(
    agent: str | Path | AgentFunction, game: Game | None = None, options: CodeOptions = USUAL_OPTIONS
) -> Player:
    """A name, a path, a function, or a loaded agent of `tictac.api`."""
    if isinstance(agent, str | Path):
        return load_player(agent, game, options)
    loaded = getattr(agent, "_player", None)
    if isinstance(loaded, Player):
        return _on_board(loaded, game, "this agent")
    return FunctionPlayer(game or CLASSIC, agent, options)


def is_an_agent(agent: str | Path) -> bool:
    """Whether it names one at all. It may still be broken."""
    if _is_a_command(agent):
        return bool(_engines_command(str(agent)))
    return _known_name(agent) is not None or exists(_file_of(agent))


def load_player(agent: str | Path, game: Game | None = None, options: CodeOptions = USUAL_OPTIONS) -> Player:
    """One of NAMES, FILE.py[:FUNCTION], engine:COMMAND, or the path of an engine, a table or a model.

    In a checkout a name means the agent that was trained there, if there is one, and `shipped:NAME` the package's.
    Only `alphazero` always means the package's.
    A table or a model knows its board. For the others, and those that play any board, it is `game`, and by default 3x3.
    """
    if _is_a_command(agent) and not is_an_agent(agent):
        raise NoSuchAgentError(f"{agent}: no such program, or it is not executable")
    if not is_an_agent(agent):
        raise NoSuchAgentError(f"{str(agent)!r} is neither a file nor one of {', '.join(NAMES)}")
    name, file = _known_name(agent), code_file(agent, options)
    if name and name != "random":
        sys.audit("tictac.oracle")  # by which grading notices an agent that asks one of ours
    if name in _UNTRAINED:
        player = _UNTRAINED[name](game or CLASSIC)
    elif name:
        model = name.removesuffix("-policy")
        trained_here = None if name != str(agent).lower() else _trained_here(model, game)
        player = trained_here or _shipped(model, game)
        player = player if model == name else replace(player, simulations=0)  # type: ignore[call-arg]
    elif file:
        if not file.command:
            require_readable(file.path)
        player = Submission(game or CLASSIC, file)
    else:
        path = _file_of(agent)
        require_readable(path)
        player = _from_file(path, game)
        problem = why_out_of_date(path) if path.suffix == ".safetensors" else None
        if problem:
            print(f"note: {path} is out of date ({problem})", file=sys.stderr)
    return _on_board(player, game, str(agent))


def code_file(agent: str | Path, options: CodeOptions) -> AgentFile | None:
    """None unless the agent is an engine, or FILE.py or FILE.ipynb, perhaps with :FUNCTION."""
    if _is_a_command(agent):
        return AgentFile(Path("engine"), options, command=_engines_command(str(agent)))
    if is_a_program(Path(agent)):
        return AgentFile(_file_of(agent), options)
    code = _AGENT_FILE.fullmatch(str(agent))
    if not code:
        return None
    convention = options.convention._replace(function=code[2] or options.convention.function)
    return AgentFile(_file_of(agent), options._replace(convention=convention))


def _is_a_command(agent: str | Path) -> bool:
    return isinstance(agent, str) and agent.lower().startswith(ENGINE)


def _engines_command(agent: str) -> tuple[str, ...]:
    """Cut into words as by a shell, though none runs it. Empty if there is no such program."""
    text = agent[len(ENGINE) :].strip()
    try:
        words = [text] if exists(text) else [word.strip('"') for word in shlex.split(text, posix=os.name != "nt")]
    except ValueError as error:
        raise InputError(f"{agent}: {error}") from None
    words = [os.path.expanduser(word) for word in words]  # noqa: PTH111, since most are no paths
    # Beside this Python is pbrain-tictac, even where its environment has not been activated.
    folders = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent), "."])
    program = shutil.which(words[0], path=folders) if words else None
    return (str(Path(program).absolute()), *words[1:]) if program else ()


def _known_name(agent: str | Path) -> str | None:
    name = agent.lower().removeprefix("shipped:") if isinstance(agent, str) else None
    return name if name in NAMES else None


def _file_of(agent: str | Path) -> Path:
    code = _AGENT_FILE.fullmatch(str(agent))
    return Path(code[1] if code else agent).expanduser()


def _trained_here(name: str, game: Game | None) -> Player | None:
    root = find_project(Path())
    path = (root or Path()) / "models" / f"{name}.safetensors"
    if not root or not exists(path):
        return None
    return _from_the_project(root, name, game, path.stat().st_mtime_ns)


@lru_cache(maxsize=len(NAMES))
def _from_the_project(root: Path, name: str, game: Game | None, version: int) -> Player | None:
    """`version` makes a server or a notebook see a new training."""
    file = f"models/{name}.safetensors"
    if name == "alphazero":  # the pipeline trains it for a minute, and the package's far longer
        print(f"note: alphazero is the package's; the one that you trained is {file}", file=sys.stderr)
        return None
    if read_header(root / file, NOT_TRAINED, *_KINDS)["kind"] == NOT_TRAINED:
        return None
    player = _from_file(root / file, game)
    if game not in (None, player.game):
        return None
    problem = why_out_of_date(root / file)
    state = f", which is out of date ({problem})" if problem else ""
    print(f"note: {name} is your own {file}{state}; shipped:{name} is the package's", file=sys.stderr)
    return player


def _on_board(player: Player, game: Game | None, name: str) -> Player:
    if game not in (None, player.game):
        raise InputError(f"{name} plays {player.game}, not {game}; train one for that board, and give its path")
    return player


@cache
def _shipped(name: str, game: Game | None) -> Player:
    return _from_file(SHIPPED / f"{name}.safetensors", game)


def _from_file(path: Path, game: Game | None) -> Player:
    # The networks are imported only when one is asked for, since torch takes seconds, and numba one.
    match path.suffix.lower() == ".safetensors" and read_header(path, *_KINDS)["kind"]:
        case "network":
            from tictac.agents.vision import VisionPlayer

            return VisionPlayer.load(path)
        case "q network":
            from tictac.agents.dqn import DqnPlayer

            return DqnPlayer.load(path)
        case "generalist":
            from tictac.agents.generalist import GeneralistPlayer
            from tictac.generalist.model import load_generalist

            return GeneralistPlayer(game or CLASSIC, load_generalist(path))
        case "alphazero":
            from tictac.agents.alphazero_file import load_alphazero

            return load_alphazero(path, game)
    try:
        return read_table(path)
    except UnknownLayoutError as error:
        raise InputError(f"{error}\n\n{_HOW_TO_WRAP.format(name=path.name)}") from None
