"""Examining agents that may be broken, and the tables that list them."""

from dataclasses import dataclass, replace
from pathlib import Path

from tictac.agents.examiner import examine, policy_of, with_optimal_moves
from tictac.agents.player import Player
from tictac.agents.policy import Policy
from tictac.agents.rating import Rating
from tictac.core.console import outlast_the_reader, printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import require_replaceable
from tictac.game.board import Shape
from tictac.game.solver import solved
from tictac.players.answers import AgentError
from tictac.players.function import PicksAtRandomError
from tictac.players.loading import NoSuchAgentError, is_an_agent, load_player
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
    except PicksAtRandomError:
        raise  # then its answers elsewhere were only samples too
    except AgentError as error:
        remarks.append(f"in a position that its own games never reach, {error}")
    if isinstance(player, Submission) and player.worker.remark:
        remarks.append(player.worker.remark)
    return replace(entrant, problem=printable("; ".join(remarks)) or None)


def require_replaceable_table(path: Path, columns: list[str]) -> None:
    def has_those_columns(old: Path) -> bool:
        with old.open("rb") as file:
            return file.readline(1000).removeprefix(b"\xef\xbb\xbf").strip() == ",".join(columns).encode()

    require_replaceable("--csv", path, has_those_columns)


def ready_for_table(path: Path, columns: list[str], agents: list[str]) -> None:
    """Before the work. A slip in a name must not replace a table of grades by a row that says so."""
    require_replaceable_table(path, columns)
    if exists(path) and path.stat().st_size and (missing := [agent for agent in agents if not is_an_agent(agent)]):
        raise InputError(f"{missing[0]!r} is neither a file nor the name of an agent, so {path} is left as it is")
    outlast_the_reader()
