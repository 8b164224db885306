"""What the cell reader learns from, and its loss."""

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tictac.photo.cell_reader import view_of
from tictac.photo.geometry import MIDDLE_CELL, placement, to_pixels
from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.scene import Scene, make_scene
from tictac.photo.scenes.strokes import turning

_SYMBOLS = ".OX"


def lessons(dice: Dice) -> list[tuple]:
    """Two views of one scene, each turned and mirrored its own way."""
    span = dice.scale(0.2, 0.5) if dice.chance(0.15) else dice.uniform(0.5, 1.05)
    with_board = dice.chance(0.8)
    scene = make_scene(dice, span if with_board else 0.7 * span, with_board)
    return [_lesson(dice, scene), _lesson(dice, scene)]


def _lesson(dice: Dice, scene: Scene) -> tuple:
    cells = np.array([_SYMBOLS.index(symbol) for symbol in scene.board or "." * 9]).reshape(3, 3)
    turns, truth = dice.randrange(4), scene.crossings
    cells, truth = np.rot90(cells, turns), np.roll(truth, -turns, axis=0)
    if dice.chance(0.5):
        cells, truth = cells.T, truth[[0, 3, 2, 1]]
    # The finder is never exact, and is sometimes wrong.
    wobble = dice.choice([0.01, 0.03, 0.06, 0.1])
    guess = MIDDLE_CELL @ (np.eye(2) + wobble * dice.noise(2, 2).clip(-2, 2)) + wobble * dice.noise(2).clip(-2, 2)
    misplaced = dice.chance(0.08 if scene.board else 0.25)
    crossings = to_pixels(truth, _wrong_place(dice, guess) if misplaced else guess)
    matrix = placement(crossings)
    corrections = np.linalg.solve(matrix[:, :2], (truth - matrix[:, 2]).T).T - MIDDLE_CELL
    is_board = np.float32(bool(scene.board) and not misplaced)
    return view_of(scene.image, crossings), cells.flatten(), is_board, corrections.astype(np.float32)


def _wrong_place(dice: Dice, corners: np.ndarray) -> np.ndarray:
    next_cell = dice.choice([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
    anywhere = corners @ turning(dice.within(0.8)) * dice.scale(0.4, 1.5) + np.multiply(next_cell, dice.uniform(0.8, 2))
    return dice.choice([corners + next_cell, corners + next_cell, corners * dice.choice([1 / 3, 0.5, 2, 3]), anywhere])


def grade(reader: nn.Module, images: Tensor, cells: Tensor, is_board: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the share of views that are wholly read or rightly refused."""
    answer = reader(images)
    misread = cross_entropy(answer.cells.transpose(1, 2), cells, reduction="none", label_smoothing=0.005).mean(1)
    misplaced = (answer.corrections - truth).abs().mean((1, 2))
    loss = (is_board * (3 * misread + 5 * misplaced)).mean()
    loss = loss + binary_cross_entropy_with_logits(answer.is_board, is_board)
    read = (answer.cells.argmax(2) == cells).all(1) & (answer.is_board > 0)
    return loss, read.where(is_board > 0, answer.is_board <= 0).float().mean()
