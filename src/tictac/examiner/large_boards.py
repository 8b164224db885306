"""Rating a player on a board whose positions cannot all be listed."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tictac.agents.mcts import RolloutPlayer
from tictac.agents.perfect import PerfectPlayer, hurried
from tictac.agents.player import Player, RandomPlayer
from tictac.agents.remembered import RememberedPlayer
from tictac.agents.user_code.answers import NoFixedPolicyError
from tictac.core.seeds import derive_seed
from tictac.examiner.defence_positions import score_on_defence
from tictac.examiner.match_scores import ladder_scores
from tictac.examiner.rating import Rating, SeatRating, seat_rating
from tictac.examiner.sampled_games import play_in_turn
from tictac.examiner.sampled_rating import Sampling, sampled_seat
from tictac.examiner.solved_positions import score_on_solved_positions
from tictac.examiner.walk import SEATS, Step, bounded, seated, walk
from tictac.game.board import O, X

_MCTS_GAMES, _SOLVER_GAMES = 48, 2  # from each seat


class _LostGameFoundError(Exception):
    def __init__(self, cells: tuple[int, ...]) -> None:
        self.cells = cells


def rate_on_a_large_board(player: Player, sampling: Sampling) -> Rating:
    player, game, seats, against_mcts = hurried(player, sampling.seconds), player.game, {}, {}
    walked = {name: walk_every_defence(player, seat, sampling.seconds) for name, seat in SEATS.items()}
    for name, seat in SEATS.items():
        games = sampling._replace(games=None, most=_MCTS_GAMES).play(
            *seated(player, seat, RolloutPlayer(game)), name, "mcts"
        )
        against_mcts[name] = sampled_seat(*games, seat)
        found = walked[name]
        if isinstance(found, SeatRating):
            seats[name] = found
            continue
        seats[name] = sampled_seat(*sampling.play(*seated(player, seat, RandomPlayer(game)), name), seat)
        lost = (
            found
            or seats[name].losing_game
            or against_mcts[name].losing_game
            or lost_to_the_solver(player, seat, sampling.seed, sampling.seconds)
        )
        seats[name] = replace(seats[name], beatable=True if lost else None, losing_game=lost)
    scores, mistakes = score_on_solved_positions(player, sampling.seed, sampling.seconds)
    return Rating(
        seats["first"],
        seats["second"],
        optimal_moves=None,
        mistakes=mistakes,
        mistake_count=sum(score.thrown_away for score in scores),
        game=game,
        method="sampled",
        against_mcts=against_mcts,
        test_positions=scores,
        defence_positions=score_on_defence(player, sampling.seed, sampling.seconds),
        ladder=ladder_scores(player, len(SEATS) * sampling.seconds),
    )


def walk_every_defence(
    player: Player, seat: int, seconds: float = math.inf, positions: float = math.inf
) -> SeatRating | tuple[int, ...] | None:
    """Its exact rating if it never loses; or a shortest game that it loses; or None if the walk could not tell."""

    def until_a_loss(steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            lost = step.ended.first_games[step.results == X + O - seat]
            if len(lost):
                raise _LostGameFoundError(tuple(lost[0].tolist()))
            yield step

    asked_once = RememberedPlayer(player)
    try:
        with suppress(TimeoutError, NoFixedPolicyError):
            steps = bounded(
                walk(*seated(asked_once, seat, RandomPlayer(player.game)), paced=seconds < math.inf), seconds, positions
            )
            rating = seat_rating(until_a_loss(steps), seat)
            asked_once.confirm_answers()
            return rating
    except _LostGameFoundError as found:
        return found.cells
    return None


def lost_to_the_solver(player: Player, seat: int, seed: int, seconds: float = math.inf) -> tuple[int, ...] | None:
    """A walk meets only the short games. The solver can see a long win, where there is one."""
    solver = hurried(PerfectPlayer(player.game), seconds / _SOLVER_GAMES)
    players, rng = seated(player, seat, solver), np.random.default_rng(derive_seed(seed, "solver"))
    return sampled_seat(*play_in_turn(*players, _SOLVER_GAMES, rng), seat).losing_game
