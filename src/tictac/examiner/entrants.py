"""Examining agents that may be broken."""

from dataclasses import dataclass, replace

from tictac.agents.loading import NoSuchAgentError, load_player
from tictac.agents.player import Player
from tictac.agents.remembered import remembered
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.function import PicksAtRandomError
from tictac.agents.user_code.submission import Submission
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.examiner.rating import Rating, examine, with_optimal_moves
from tictac.game.game import Game


@dataclass(frozen=True)
class Entrant:
    name: str
    player: Player | None = None  # it still answers wherever its games can lead; None if it could not be rated
    rating: Rating | None = None
    problem: str | None = None  # why not, or else a remark
    found: bool = True


def enter(agent: str, game: Game | None, timeout: float) -> Entrant:
    """Whatever is wrong with the agent becomes its `problem`."""
    name = printable(agent)
    try:
        player = load_player(agent, game, timeout)
        try:
            return examined(name, player)
        finally:
            if isinstance(player, Submission):
                player.worker.stop()
    except InputError as error:
        problem = printable(str(error).split("\n\n")[0])
        return Entrant(name, problem=problem, found=not isinstance(error, NoSuchAgentError))


def examined(name: str, player: Player) -> Entrant:
    asked_once = remembered(player)
    entrant, remarks = Entrant(name, asked_once, rating := examine(asked_once)), []
    try:
        entrant = replace(entrant, rating=with_optimal_moves(rating, asked_once))
    except PicksAtRandomError:
        raise  # then its answers elsewhere were only samples too
    except AgentError as error:
        remarks.append(f"in a position that its own games never reach, {error}")
    if isinstance(player, Submission) and player.worker.remark:
        remarks.append(player.worker.remark)
    return replace(entrant, problem=printable("; ".join(remarks)) or None)
