"""Examining agents that may be broken, and the tables that list them."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from tictac.agents.examiner import examine, policy_of, with_optimal_moves
from tictac.agents.player import Player
from tictac.agents.policy import Policy
from tictac.agents.rating import Rating
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.game.board import Shape
from tictac.game.solver import solved
from tictac.players.answers import AgentError
from tictac.players.loading import NoSuchAgentError, load_player
from tictac.players.submission import Submission


@dataclass(frozen=True)
class Entrant:
    name: str
    policy: Policy | None = None  # in every position that its games can reach; None if it could not be rated
    rating: Rating | None = None
    problem: str | None = None  # why not, or else a remark
    found: bool = True


def enter(agent: str, shape: Shape | None, timeout: float) -> Entrant:
    """Whatever is wrong with the agent becomes its `problem`."""
    name = printable(agent)
    try:
        player = load_player(agent, shape, timeout)
        try:
            return examined(name, player)
        finally:
            if isinstance(player, Submission):
                player.worker.stop()
    except InputError as error:
        problem = printable(str(error).split("\n\n")[0])
        return Entrant(name, problem=problem, found=not isinstance(error, NoSuchAgentError))


def examined(name: str, player: Player) -> Entrant:
    policy, labels = policy_of(player), solved(player.shape)[1]
    entrant, remarks = Entrant(name, policy, rating := examine(policy, labels)), []
    try:
        entrant = replace(entrant, rating=with_optimal_moves(rating, policy, labels))
    except AgentError as error:
        remarks.append(f"in a position that its own games never reach, {error}")
    if isinstance(player, Submission) and player.worker.remark:
        remarks.append(player.worker.remark)
    return replace(entrant, problem=printable("; ".join(remarks)) or None)


def printable(text: str) -> str:
    """A file's name or a student's message may hold control characters, or bytes that are no text at all."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def require_replaceable(path: Path, columns: list[str]) -> None:
    """Checked before the work. `--csv submissions/*.py` would otherwise write over the first submission."""
    if exists(path):
        with path.open("r+b") as file:
            start = file.readline(1000).removeprefix(b"\xef\xbb\xbf").strip()
        if start and start != ",".join(columns).encode():
            raise InputError(f"--csv {path}: this file holds something else; choose another name, or delete it")
    elif not os.access(folder := next(filter(exists, path.absolute().parents)), os.W_OK) or not folder.is_dir():
        raise InputError(f"--csv {path}: cannot be written in {folder}")
