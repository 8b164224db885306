"""A learner's strength on any board in a few figures, which repeat because no clock has a part in them."""

import math

import numpy as np

from tictac.agents.mcts import RolloutPlayer
from tictac.agents.player import Player
from tictac.examiner.large_boards import lost_to_the_solver, walk_every_defence
from tictac.examiner.rating import SeatRating
from tictac.examiner.sampled_games import play_games
from tictac.examiner.solved_positions import DEPTHS, score_on_solved_positions
from tictac.examiner.walk import SEATS, seated
from tictac.solver.interface import result_for


def share_kept(player: Player) -> float:
    """Of the solved test positions that have no win in one. An undecided move counts against it."""
    scores = [each for each in score_on_solved_positions(player, 0, math.inf)[0] if each.depth != DEPTHS[0]]
    return sum(each.kept for each in scores) / sum(each.positions for each in scores) if scores else math.nan


def points_against(player: Player, opponent: Player, games: int) -> float:
    """Its share of the points over so many games from each seat, with a half for a draw."""
    rng = np.random.default_rng(0)
    results = [result_for(seat, play_games(*seated(player, seat, opponent), games, rng)[0]) for seat in SEATS.values()]
    return float(np.mean(results) + 1) / 2


def strength(player: Player, games: int = 20) -> dict[str, float]:
    return {
        "points_against_mcts": points_against(player, RolloutPlayer(player.game), games),
        "kept": share_kept(player),
    }


def against_every_defence(player: Player, seat: int, positions: int) -> dict[str, bool | None]:
    """Each is None if the walk could not tell within so many positions."""
    # One lost game settles both, and where the seat is lost by force the solver finds one far sooner than the walk.
    found = lost_to_the_solver(player, seat, 0) or walk_every_defence(player, seat, positions=positions)
    if isinstance(found, SeatRating):
        return {"beatable": False, "always_wins": found.draw == 0}
    return {"beatable": True if found else None, "always_wins": False if found else None}
