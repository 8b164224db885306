"""What is left of a batch of positions as one sparse graph: its empty cells, and the lines that can still be won.

Taken cells and blocked lines no longer matter, so they cost nothing. The work grows with the number of lines, and not
with lines times cells, which is what makes 20×20 affordable.
"""

from typing import Any, NamedTuple

import numpy as np

from tictac.core.compiled import compiled
from tictac.game.board import side_to_move
from tictac.game.game import Game

MOST_NEEDED = 5  # a line that needs more marks looks like one that needs this many


class Links(NamedTuple):
    """The cells are the empty ones of all the boards, in order. Each list of starts ends with the total."""

    needs: np.ndarray  # (lines, 2 * MOST_NEEDED): one-hot, the marks that the mover lacks, and then the other side
    cells_of_lines: np.ndarray  # laid end to end
    line_starts: np.ndarray  # in `cells_of_lines`
    first_lines: np.ndarray  # of each board
    first_cells: np.ndarray

    @classmethod
    def of(cls, game: Game, boards: np.ndarray) -> "Links":
        return cls(*_links(boards, side_to_move(boards), game.line_cells, game.line_lengths))


@compiled()
def _links(boards: np.ndarray, movers: np.ndarray, line_cells: np.ndarray, lengths: np.ndarray) -> Any:
    most_lines, most_links = len(boards) * len(lengths), len(boards) * lengths.sum()
    needs, starts = np.zeros((most_lines, 2 * MOST_NEEDED), np.float32), np.zeros(most_lines + 1, np.int64)
    first_lines, first_cells = np.zeros(len(boards) + 1, np.int64), np.zeros(len(boards) + 1, np.int64)
    cells_of_lines, row_of_cell = np.empty(most_links, np.int64), np.empty(boards.shape[1], np.int64)
    lines = cells = 0
    for index, board in enumerate(boards):
        for cell in range(len(board)):
            row_of_cell[cell] = cells
            cells += board[cell] == 0
        for line in range(len(lengths)):
            # Every cell is written down, but only an empty one moves the end on. That is quicker than a branch.
            start, empty, own = starts[lines], 0, 0
            for place in range(lengths[line]):
                cell = line_cells[line, place]
                cells_of_lines[start + empty] = row_of_cell[cell]
                empty += board[cell] == 0
                own += board[cell] == movers[index]
            others = lengths[line] - empty - own
            if empty and not (own and others):
                needs[lines, min(empty, MOST_NEEDED) - 1] = others == 0
                needs[lines, MOST_NEEDED + min(empty, MOST_NEEDED) - 1] = own == 0
                lines += 1
                starts[lines] = start + empty
        first_lines[index + 1], first_cells[index + 1] = lines, cells
    return needs[:lines], cells_of_lines[: starts[lines]], starts[: lines + 1], first_lines, first_cells
