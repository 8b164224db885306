"""What is left of a batch of positions as one sparse graph: its empty cells, and the lines that can still be won.

Taken cells and blocked lines no longer matter, so they cost nothing. On a large board most of the other lines hold no
mark yet, and are all alike. Those of five cells or more are left out too, and each cell is only told how many of them
it lies on. So the work grows with the number of marks, and hardly with the size of the board.
"""

from typing import Any, NamedTuple

import numpy as np

from tictac.core.compiled import compiled
from tictac.game.board import side_to_move
from tictac.game.game import Game

MOST_NEEDED = 5  # a line that needs more marks looks like one that needs this many
UNMARKED_NEEDS = np.tile(np.eye(MOST_NEEDED, dtype=np.float32)[-1], 2)  # the row of `needs` for a line that is left out


class Links(NamedTuple):
    """The nodes stand for the empty cells of all the boards. Each list of starts ends with the total.

    Cells of one board that have no link and the same count in `unmarked` cannot be told apart, so they share a node.
    """

    needs: np.ndarray  # (lines, 2 * MOST_NEEDED): one-hot, the marks that the mover lacks, and then the other side
    unmarked: np.ndarray  # (nodes,): how many of the lines that are left out pass through it
    nodes_of_lines: np.ndarray  # laid end to end
    line_starts: np.ndarray  # in `nodes_of_lines`
    first_lines: np.ndarray  # of each board
    first_nodes: np.ndarray
    node_of_cell: np.ndarray  # (empty cells,)

    @classmethod
    def of(cls, game: Game, boards: np.ndarray, skips_unmarked: bool) -> "Links":
        return cls(*_links(boards, side_to_move(boards), game.line_cells, game.line_lengths, skips_unmarked))


@compiled()
def _links(
    boards: np.ndarray, movers: np.ndarray, line_cells: np.ndarray, lengths: np.ndarray, skips_unmarked: bool
) -> Any:
    count, size = boards.shape
    needs = np.empty((count * len(lengths), 2 * MOST_NEEDED), np.float32)
    unmarked, node_of_cell = np.empty(count * size, np.float32), np.empty(count * size, np.int64)
    links, starts = np.empty(count * lengths.sum(), np.int64), np.zeros(len(needs) + 1, np.int64)
    first_lines, first_nodes = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int64)
    lines = nodes = empty_cells = 0
    for index, board in enumerate(boards):
        # 1. List the empty cells of each open line. The empty board keeps all its lines, or it would have no middle.
        skips, left_out = skips_unmarked and board.any(), np.zeros(size, np.int64)
        for line in range(len(lengths)):
            # Every cell is written down, but only an empty one moves the end on. That is quicker than a branch.
            start, empty, own = starts[lines], 0, 0
            for place in range(lengths[line]):
                cell = line_cells[line, place]
                links[start + empty] = cell
                empty += board[cell] == 0
                own += board[cell] == movers[index]
            others = lengths[line] - empty - own
            if skips and empty == lengths[line] and empty >= MOST_NEEDED:
                for place in range(empty):
                    left_out[line_cells[line, place]] += 1
            elif empty and not (own and others):
                needs[lines] = 0
                needs[lines, min(empty, MOST_NEEDED) - 1] = others == 0
                needs[lines, MOST_NEEDED + min(empty, MOST_NEEDED) - 1] = own == 0
                lines += 1
                starts[lines] = start + empty

        # 2. Give each empty cell its node.
        its_links, is_linked = links[starts[first_lines[index]] : starts[lines]], np.zeros(size, np.bool_)
        is_linked[its_links] = True
        its_nodes, shared_nodes = np.empty(size, np.int64), np.full(left_out.max() + 1, -1)
        for cell in np.flatnonzero(board == 0):
            if is_linked[cell] or shared_nodes[left_out[cell]] < 0:
                its_nodes[cell], unmarked[nodes] = nodes, left_out[cell]
                if not is_linked[cell]:
                    shared_nodes[left_out[cell]] = nodes
                nodes += 1
            else:
                its_nodes[cell] = shared_nodes[left_out[cell]]
            node_of_cell[empty_cells] = its_nodes[cell]
            empty_cells += 1
        for link, cell in enumerate(its_links):
            its_links[link] = its_nodes[cell]
        first_lines[index + 1], first_nodes[index + 1] = lines, nodes
    return (
        needs[:lines],
        unmarked[:nodes],
        links[: starts[lines]],
        starts[: lines + 1],
        first_lines,
        first_nodes,
        node_of_cell[:empty_cells],
    )
