"""A move's result is the label of the position that the move leads to, and that position may be held out."""

from dataclasses import replace

import numpy as np

from tictac.game.board import side_to_move
from tictac.game.examples import NO_RESULT, Examples
from tictac.game.symmetry import symmetries


def without_leaks(train: Examples, held_out_boards: np.ndarray) -> Examples:
    """`train`, less the results of the moves that lead to an unseen held-out position or a mirror image of one."""
    if train.move_results is None:
        return train
    game, cells = train.game, np.arange(train.game.cells)
    # Zobrist hashing: a board's hash is the xor of a random number for each mark, so a move changes it in one step.
    bits = np.random.default_rng(0).integers(2**63, size=(3, game.cells))
    bits[0] = 0  # for an empty cell

    def hashes(boards: np.ndarray) -> np.ndarray:
        return np.bitwise_xor.reduce(bits[boards, cells], axis=1)

    trained_on = hashes(train.boards)
    mirror_images = np.stack([hashes(held_out_boards[:, order]) for order in symmetries(game.rows, game.cols)], axis=1)
    unseen = mirror_images[~np.isin(mirror_images, trained_on).any(axis=1)]
    after_moves = trained_on[:, None] ^ bits[side_to_move(train.boards)]  # (n, cells)
    return replace(train, move_results=np.where(np.isin(after_moves, unseen), np.int8(NO_RESULT), train.move_results))
