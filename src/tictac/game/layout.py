"""Where things lie in a picture of a board, in pixels. Drawing and reading both rely on it."""

from tictac.game.game import Game

PITCH = 10  # from one cell to the next
MARK_SIZE = 5
MARK_START = 2
LINE_WIDTH = 2
LINE_START = 9
MAX_SHIFT = 4  # any more would put a mark in another cell


def image_size(game: Game) -> tuple[int, int]:
    """Height and width."""
    return PITCH * game.rows - 2, PITCH * game.cols - 2
