"""Test positions in which the side to move has to stop a threat. They are seeded, and the same for every agent."""

import threading
from functools import cache

import numpy as np

from tictac.agents.player import FORFEIT, Player
from tictac.examiner.rating import DepthScore
from tictac.examiner.solved_positions import ask_in_time, depth_scores, in_turn
from tictac.game.board import OPEN, outcomes, play
from tictac.game.game import Game
from tictac.game.plausible import plausible_boards, urgency
from tictac.solver.interface import Budget
from tictac.solver.proof_search import ProofSolver

# Were it to pass, the opponent could force a win in so many moves, counting both sides'.
THREATS = ("stop a win in 1", "stop a win in 3", "stop a win in 5")
_PER_THREAT, _CANDIDATES, _DEFENCES_TRIED = 50, 3000, 10
_one_at_a_time = threading.Lock()


def score_on_defence(player: Player, seed: int, seconds: float) -> tuple[DepthScore, ...]:
    """Finding the positions gets `seconds`, and so do its moves, and judging them."""
    with _one_at_a_time:
        boards, threats = _threatened_positions(player.game, seconds)
    cells, solver = ask_in_time(player, boards, seed, seconds), ProofSolver(player.game, Budget(megabytes=1))
    with solver.at_most(seconds):
        stops = [
            cell != FORFEIT and _stops(solver, board, cell, threat)
            for board, cell, threat in zip(boards, cells.tolist(), threats, strict=False)
        ]
    kept, lost = (np.array([each is answer for each in stops], bool) for answer in (True, False))
    return depth_scores(THREATS, threats[: len(cells)], kept, lost)


@cache
def _threatened_positions(game: Game, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    solver, groups = ProofSolver(game, Budget(megabytes=1)), [list[np.ndarray]() for _ in THREATS]
    with solver.at_most(seconds):
        for board in plausible_boards(game, _CANDIDATES, np.random.default_rng(1)):
            if solver.seconds_left < 0 or min(map(len, groups)) == _PER_THREAT:
                break
            threat = _threat_on(solver, board)
            if threat is not None and len(groups[threat]) < _PER_THREAT and _can_be_stopped(solver, board, threat):
                groups[threat].append(board)
    return in_turn(groups, game)


def _threat_on(solver: ProofSolver, board: np.ndarray) -> int | None:
    """Its index in THREATS. None also if the mover has a quick win, and so need not defend."""
    if outcomes(solver.game, board[None])[0] != OPEN or solver.wins_within(board, 2) is not False:
        return None
    return next((threat for threat in range(len(THREATS)) if solver.wins_within(board, threat + 1, passes=True)), None)


def _can_be_stopped(solver: ProofSolver, board: np.ndarray, threat: int) -> bool:
    cells = np.argsort(-urgency(solver.game, board[None])[0], kind="stable")[:_DEFENCES_TRIED]
    return any(_stops(solver, board, cell, threat) for cell in cells.tolist() if not board[cell])


def _stops(solver: ProofSolver, board: np.ndarray, cell: int, threat: int) -> bool | None:
    """Whether the opponent has no such win after that move. None if there was no time to tell."""
    after = play(board[None], np.array([cell]))
    if outcomes(solver.game, after)[0] != OPEN:
        return True
    wins = solver.wins_within(after[0], threat + 1)
    return None if wins is None else not wins
