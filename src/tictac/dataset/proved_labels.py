"""The labels of a board that is too large for a table."""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from tictac.dataset.heuristic import heuristic
from tictac.dataset.labels import Labels, LabelSettings, PositionSettings, subset_mask
from tictac.dataset.own_labels import own_labeller
from tictac.game.board import OPEN, count_marks, outcomes, side_to_move
from tictac.game.examples import NO_RESULT
from tictac.game.game import Game
from tictac.game.plausible import plausible_positions
from tictac.game.symmetry import symmetries
from tictac.solver.choice import solver_for
from tictac.solver.interface import UNKNOWN, Budget, label_of

# What a search proves within its budget depends on what it has in its table. So each piece of the sample gets a search
# of its own, and the labels are the same with any number of cores.
_PIECE = 2000


def label_a_sample(game: Game, settings: LabelSettings, wanted: PositionSettings) -> tuple[Labels, int]:
    """Of the positions that a search proves, whichever method labels them. Also how many it left out as unknown."""
    boards = plausible_positions(game, wanted.sampled, np.random.default_rng(0))
    pieces = np.split(boards, range(_PIECE, len(boards), _PIECE))
    on_all_cores = Parallel(min(len(pieces), cpu_count()), return_as="generator")
    proofs = on_all_cores(delayed(prove)(game, piece, wanted) for piece in pieces)
    progress = tqdm(proofs, "Proving", len(pieces), leave=False, disable=None)
    proved, move_results = map(np.concatenate, zip(*progress, strict=True))

    known = np.flatnonzero(proved != NO_RESULT)
    rows = known[np.argsort(count_marks(boards[known]), kind="stable")]
    unknown, boards, proved = len(boards) - len(known), boards[rows], proved[rows].astype(np.uint8)
    by_rule, turned_labels = heuristic(game, boards, side_to_move(boards), settings), None
    if settings.is_own:
        label_all = own_labeller(settings.method)
        turned_labels = np.stack([label_all(boards[:, order]) for order in symmetries(game.rows, game.cols)], axis=1)
        labels = turned_labels[:, 0]
    else:
        labels = by_rule if settings.method == "heuristic" else proved
    in_subset = subset_mask(outcomes(game, boards), wanted)
    return Labels(game, boards, labels, by_rule, proved, in_subset, move_results[rows], turned_labels), unknown


def labeller(game: Game, settings: LabelSettings, wanted: PositionSettings) -> Callable[[np.ndarray], np.ndarray]:
    """A function that labels any boards as the data set's are, with NO_RESULT where a search is not enough."""
    if settings.is_own:
        return own_labeller(settings.method)
    if settings.method == "heuristic":
        return lambda boards: heuristic(game, boards, side_to_move(boards), settings)
    solver = solver_for(game, Budget(nodes=wanted.proof_nodes))
    return lambda boards: _as_labels(side_to_move(boards), solver.results(boards))


def prove(game: Game, boards: np.ndarray, wanted: PositionSettings) -> tuple[np.ndarray, np.ndarray]:
    """TIE, O or X under perfect play, or NO_RESULT: for each board (n,), and after each of its moves (n, cells)."""
    solver, movers = solver_for(game, Budget(nodes=wanted.proof_nodes)), side_to_move(boards)
    results, after_moves = solver.results(boards), np.full(boards.shape, UNKNOWN)
    if wanted.move_nodes:
        solver.budget = Budget(nodes=wanted.move_nodes)
        asked = (results != UNKNOWN) & (outcomes(game, boards) == OPEN)
        after_moves[asked] = solver.move_results(boards[asked])
    return _as_labels(movers, results), _as_labels(movers[:, None], after_moves)


def _as_labels(movers: np.ndarray, results: np.ndarray) -> np.ndarray:
    return np.where(results == UNKNOWN, np.int8(NO_RESULT), label_of(movers, results).astype(np.int8))
