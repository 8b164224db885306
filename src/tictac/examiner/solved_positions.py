"""The test positions of a large board: solved, seeded, and the same for every agent."""

import threading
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
from tictac.game.plausible import plausible_positions
from tictac.solver.choice import solver_for, usual_budget
from tictac.solver.interface import DRAW, LOSS, RESULT_NAMES, UNKNOWN, WIN, Budget, for_the_other_side
from tictac.solver.judgement import cells_of
from tictac.solver.proof_search import ProofSolver

DEPTHS = ("win in 1", "win in 3", "win in 5", "deeper win", "draw")
_PER_DEPTH, _CANDIDATES = 100, 6000
_BUDGETS_IN_ALL = 20  # of the usual one, for finding them; a tenth of one is for each candidate
_MISTAKES_SHOWN = 12
_one_at_a_time = threading.Lock()


@cache
def _solved_positions(game: Game) -> tuple[np.ndarray, np.ndarray]:
    """Boards, and the index of each one's depth. The depths take turns, so that any first part has them all.

    A lost position has nothing to keep, and a drawn one counts only if some move loses it.
    """
    nodes = usual_budget(game).nodes or 0
    solver, groups = ProofSolver(game, Budget(nodes=nodes // 10)), [list[np.ndarray]() for _ in DEPTHS]
    candidates = plausible_positions(game, _CANDIDATES, np.random.default_rng(0))
    for board in candidates[outcomes(game, candidates) == OPEN, None]:
        if solver.nodes > _BUDGETS_IN_ALL * nodes or min(map(len, groups)) == _PER_DEPTH:
            break
        (result,) = solver.results(board)
        if result == WIN:
            groups[{1: 0, 3: 1, 5: 2}.get(solver.moves_to_end(board)[0], 3)].append(board[0])
        elif result == DRAW and len(groups[-1]) < _PER_DEPTH and (solver.move_results(board) == LOSS).any():
            groups[-1].append(board[0])
        groups = [group[:_PER_DEPTH] for group in groups]
    taken = [(board, depth) for turn in zip_longest(*groups) for depth, board in enumerate(turn) if board is not None]
    return np.array([board for board, _ in taken], np.uint8).reshape(-1, game.cells), np.array(
        [depth for _, depth in taken], int
    )


def score_on_solved_positions(
    player: Player, seed: int, seconds: float
) -> tuple[tuple[DepthScore, ...], tuple[Mistake, ...]]:
    """Its scores by depth, and its shallowest mistakes. A slow player gets only the first positions."""
    with _one_at_a_time:
        boards, depths = _solved_positions(player.game)
    rng, cells, deadline = (
        np.random.default_rng(derive_seed(seed, "positions")),
        list[int](),
        work_seconds() + seconds,
    )
    start_game(player, seed)
    while len(cells) < len(boards) and work_seconds() < deadline:
        cells += player.act(boards[len(cells) : max(25, 2 * len(cells))], rng).tolist()
    boards, depths, solver = boards[: len(cells)], depths[: len(cells)], solver_for(player.game)
    before = np.where(depths == DEPTHS.index("draw"), DRAW, WIN)
    moves, after = np.array(cells, int), np.full(len(cells), LOSS)
    has_moved = moves != FORFEIT
    after[has_moved] = for_the_other_side(solver.results(play(boards[has_moved], moves[has_moved])))
    kept, thrown_away = after == before, (after != before) & (after != UNKNOWN)
    by_depth = {name: depths == depth for depth, name in enumerate(DEPTHS)}
    scores = [
        DepthScore(
            name,
            int(here.sum()),
            int(kept[here].sum()),
            int(thrown_away[here].sum()),
            wilson_interval(int(kept[here].sum()), int(here.sum())),
        )
        for name, here in by_depth.items()
        if here.any()
    ]
    mistakes = [
        Mistake(
            board=str(to_text(boards[row])),
            side=SYMBOLS[side_to_move(boards[row])],
            moves=(cells[row],),
            best_moves=cells_of(solver.move_results(boards[row : row + 1]) == before[row]),
            throws_away=RESULT_NAMES[before[row]],
            frequency=None,
        )
        for row in sorted(np.flatnonzero(thrown_away & has_moved), key=depths.__getitem__)[:_MISTAKES_SHOWN]
    ]
    return tuple(scores), tuple(mistakes)
