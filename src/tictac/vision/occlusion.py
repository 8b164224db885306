"""What a network looks at, by occlusion (Zeiler and Fergus, 2014): hide a part of the picture, and ask again."""

import numpy as np
from torch import nn

from tictac.game.game import Game
from tictac.game.layout import LINE_START, PITCH
from tictac.vision.predict import predict


def occlusion(network: nn.Module, images: np.ndarray, game: Game) -> np.ndarray:
    """By how much the chance of its answer falls when a cell is wiped to paper: (n, cells), for uint8 images."""
    hidden = np.repeat(images[:, None], game.cells, axis=1)  # (n, cells, height, width)
    side = LINE_START  # up to the line that follows the cell
    for cell, (row, col) in enumerate(np.ndindex(game.rows, game.cols)):
        hidden[:, cell, PITCH * row : PITCH * row + side, PITCH * col : PITCH * col + side] = 255
    whole = predict(network, images)
    chances = predict(network, hidden.reshape(-1, *images.shape[1:])).probabilities.reshape(len(images), -1, 3)
    of_its_answer = np.take_along_axis(chances, whole.labels[:, None, None], axis=2)[..., 0]  # (n, cells)
    return whole.probabilities.max(axis=1, keepdims=True) - of_its_answer
