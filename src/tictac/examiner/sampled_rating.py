"""Rating a player from a sample of its games, where its policy cannot be known."""

import math
from typing import NamedTuple

import numpy as np

from tictac.agents.player import FORFEIT, Player, RandomPlayer, start_game
from tictac.core.intervals import wilson_interval
from tictac.core.seeds import derive_seed
from tictac.examiner.mistakes import describe_mistakes
from tictac.examiner.rating import Rating, SeatRating
from tictac.examiner.sampled_games import play_for_a_while
from tictac.examiner.walk import SEATS, seated
from tictac.game.board import OPEN, TIE, O, X, empty_boards, play
from tictac.solver.choice import solver_for
from tictac.solver.interface import Solver
from tictac.solver.tables import solved


class Sampling(NamedTuple):
    seed: int = 0
    games: int | None = None  # from each seat, even of a player that could be rated exactly
    most: int = 400  # from each seat otherwise, or fewer for a slow player
    seconds: float = 20  # for a seat, after which a slow player starts no further games

    def play(self, x: Player, o: Player, *purpose: str) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(derive_seed(self.seed, *purpose))
        return play_for_a_while(x, o, self.games or self.most, math.inf if self.games else self.seconds, rng)


def sample_rating(player: Player, sampling: Sampling) -> Rating:
    solver, seats, mistakes = solver_for(player.game), [], []
    for name, seat in SEATS.items():
        results, moves = sampling.play(*seated(player, seat, RandomPlayer(player.game)), name)
        seats.append(sampled_seat(results, moves, seat))
        mistakes.append(_mistakes_in(moves, seat, solver))
    boards, wrong, frequencies = map(np.concatenate, zip(*mistakes, strict=True))
    described = describe_mistakes(solver, boards, wrong, frequencies)
    return Rating(seats[0], seats[1], None, described, len(boards), player.game, "sampled")


def sampled_seat(results: np.ndarray, moves: np.ndarray, seat: int) -> SeatRating:
    """A lost game proves that it can be beaten. None among them proves nothing."""
    labels = {"win": seat, "draw": TIE, "loss": X + O - seat}
    counts = {name: int((results == label).sum()) for name, label in labels.items()}
    lost = [tuple(cells[cells >= 0].tolist()) for cells in moves[results == labels["loss"]]]
    win, draw, loss = (count / len(results) for count in counts.values())
    shortest = min(lost, key=lambda cells: (len(cells), cells), default=None)
    different = len({game.tobytes() for game in moves})
    intervals = {name: wilson_interval(count / len(results) * different, different) for name, count in counts.items()}
    return SeatRating(win, draw, loss, True if lost else None, shortest, None, len(results), intervals, different)


def sampled_optimal_moves(player: Player, count: int, seed: int) -> float:
    """From one move in each of `count` open positions, drawn at random."""
    positions, rng = solved(player.game)[0], np.random.default_rng(derive_seed(seed, "positions"))
    boards = positions.boards(rng.choice(np.flatnonzero(positions.outcomes == OPEN), count))
    start_game(player, seed)
    cells = player.act(boards, rng)
    return float((solver_for(player.game).optimal_moves(boards)[np.arange(count), cells] & (cells != FORFEIT)).mean())


def _mistakes_in(moves: np.ndarray, seat: int, solver: Solver) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The different boards on which it erred, its wrong moves there (n, cells), and the share of games for each."""
    boards, erred_on, erred_with = empty_boards(solver.game, len(moves)), [], []
    for turn, cells in enumerate(moves.T):
        going_on = cells >= 0
        before, cells = boards[going_on], cells[going_on]
        boards[going_on] = play(before, cells)
        if (O if turn % 2 else X) == seat:
            errs = solver.throws_away(before, cells)
            erred_on.append(before[errs])
            erred_with.append(cells[errs])
    distinct, rows, counts = np.unique(np.concatenate(erred_on), axis=0, return_inverse=True, return_counts=True)
    wrong = np.zeros(distinct.shape, bool)
    wrong[rows, np.concatenate(erred_with)] = True
    return distinct, wrong, counts / len(moves)
