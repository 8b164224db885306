"""The test positions of a large board: solved, seeded, and the same for every agent."""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

import numpy as np

from tictac.agents.player import FORFEIT, Player, start_game
from tictac.core.clock import work_seconds
from tictac.core.intervals import wilson_interval
from tictac.core.seeds import derive_seed
from tictac.examiner.mistakes import Mistake
from tictac.examiner.rating import DepthScore
from tictac.game.board import OPEN, SYMBOLS, outcomes, play, side_to_move, to_text
from tictac.game.game import Game
from tictac.game.plausible import plausible_boards
from tictac.solver.choice import solver_for, usual_budget
from tictac.solver.interface import DRAW, LOSS, RESULT_NAMES, UNKNOWN, WIN, Budget, for_the_other_side
from tictac.solver.judgement import cells_of
from tictac.solver.proof_search import ProofSolver

DEPTHS = ("win in 1", "win in 3", "win in 5", "deeper win", "draw")
_PER_DEPTH, _CANDIDATES = 100, 6000
_BUDGETS_IN_ALL = 20  # of the usual one, for finding them
_SOLVABLE_CELLS = 64
_MISTAKES_SHOWN = 12
_MOST_SHARES = 10  # judging one move may take so many times its even share of the time
_one_at_a_time = threading.Lock()


@cache
def _solved_positions(game: Game, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """Boards, and the index of each one's depth.

    A lost position has nothing to keep, and a drawn one counts only if some move loses it.
    """
    nodes = usual_budget(game).nodes or 0
    # Many candidates of a board like gomoku's stay unknown whatever they get, and would use up the time.
    for_each = nodes // (10 if game.cells <= _SOLVABLE_CELLS else 200)
    solver, groups = ProofSolver(game, Budget(nodes=for_each)), [list[np.ndarray]() for _ in DEPTHS]
    with solver.at_most(seconds):
        for board in (each[None] for each in plausible_boards(game, _CANDIDATES, np.random.default_rng(0))):
            is_spent = solver.nodes > _BUDGETS_IN_ALL * nodes or solver.seconds_left < 0
            if is_spent or min(map(len, groups)) == _PER_DEPTH:
                break
            if outcomes(game, board)[0] != OPEN:
                continue
            (result,) = solver.results(board)
            if result == WIN:
                depth = {1: 0, 3: 1, 5: 2}.get(solver.moves_to_end(board)[0], 3)
                if solver.seconds_left > 0:  # or it might only look deep
                    groups[depth].append(board[0])
            elif result == DRAW and len(groups[-1]) < _PER_DEPTH and (solver.move_results(board) == LOSS).any():
                groups[-1].append(board[0])
            groups = [group[:_PER_DEPTH] for group in groups]
    return in_turn(groups, game)


def in_turn(groups: list[list[np.ndarray]], game: Game) -> tuple[np.ndarray, np.ndarray]:
    """Their boards, and the index of each one's group. The groups take turns, so that any first part has them all."""
    taken = [(board, index) for turn in zip_longest(*groups) for index, board in enumerate(turn) if board is not None]
    boards = np.array([board for board, _ in taken], np.uint8).reshape(-1, game.cells)
    return boards, np.array([index for _, index in taken], int)


def ask_in_time(player: Player, boards: np.ndarray, seed: int, seconds: float) -> np.ndarray:
    """Its move on each. A slow player gets only the first boards."""
    rng, cells = np.random.default_rng(derive_seed(seed, "positions")), list[int]()
    deadline = work_seconds() + seconds
    start_game(player, seed)
    while len(cells) < len(boards) and work_seconds() < deadline:
        cells += player.act(boards[len(cells) : max(5, 3 * len(cells) // 2)], rng).tolist()
    return np.array(cells, int)


def depth_scores(
    names: Sequence[str], depths: np.ndarray, kept: np.ndarray, thrown_away: np.ndarray
) -> tuple[DepthScore, ...]:
    scores = []
    for depth, name in enumerate(names):
        asked, right, wrong = (int(each[depths == depth].sum()) for each in (np.ones_like(kept), kept, thrown_away))
        if asked:
            scores.append(DepthScore(name, asked, right, wrong, wilson_interval(right, asked)))
    return tuple(scores)


def score_on_solved_positions(
    player: Player, seed: int, seconds: float
) -> tuple[tuple[DepthScore, ...], tuple[Mistake, ...]]:
    """Its scores by depth, and its shallowest mistakes. Each of the four steps gets `seconds`."""
    with _one_at_a_time:
        boards, depths = _solved_positions(player.game, seconds)
    cells, solver = ask_in_time(player, boards, seed, seconds), solver_for(player.game)
    boards, depths = boards[: len(cells)], depths[: len(cells)]
    before, after = np.where(depths == DEPTHS.index("draw"), DRAW, WIN), np.full(len(cells), LOSS)
    has_moved = cells != FORFEIT
    with solver.at_most(seconds):
        for row in np.flatnonzero(has_moved):
            with solver.at_most(_MOST_SHARES * solver.seconds_left / (len(cells) - row + _MOST_SHARES)):
                (after[row],) = for_the_other_side(solver.results(play(boards[[row]], cells[[row]])))
    kept, thrown_away = after == before, (after != before) & (after != UNKNOWN)

    def right_moves(row: int) -> tuple[int, ...]:
        with solver.at_most(seconds / _MISTAKES_SHOWN):
            return cells_of(solver.move_results(boards[[row]]) == before[row])

    mistakes = [
        Mistake(
            board=str(to_text(boards[row])),
            side=SYMBOLS[side_to_move(boards[row])],
            moves=(int(cells[row]),),
            best_moves=right_moves(int(row)),
            throws_away=RESULT_NAMES[before[row]],
            frequency=None,
        )
        for row in sorted(np.flatnonzero(thrown_away & has_moved), key=depths.__getitem__)[:_MISTAKES_SHOWN]
    ]
    return depth_scores(DEPTHS, depths, kept, thrown_away), tuple(mistakes)
