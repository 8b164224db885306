"""The search of `tree_search.py` in training, for one position, written to be read. A test holds the two equal."""

from dataclasses import dataclass, field

import numpy as np

from tictac.agents.tree_kernels import EXPLORATION
from tictac.agents.tree_search import ActionValues, waves
from tictac.game.board import EMPTY, side_to_move, swap_sides
from tictac.game.game import Game


@dataclass
class Node:
    """A position in which no move is forced."""

    board: np.ndarray  # (cells,)
    values: np.ndarray  # (cells,): of each move, for the side to move. They start as the network's
    visits: np.ndarray  # (cells,)
    children: dict[int, tuple["Node", float]] = field(default_factory=dict)  # by move, each with its factor
    settled: set[int] = field(default_factory=set)  # the moves whose values the rules give


@dataclass
class RecursiveSearch:
    game: Game
    action_values: ActionValues
    discount: float

    def search(self, board: np.ndarray, simulations: int) -> Node:
        root = self._new_node(board)
        moves: list[int] = np.flatnonzero(board == EMPTY).tolist()
        for cell in moves:
            _, factor, result = self._play(board, cell)
            if result is not None:
                root.values[cell] = factor * result
                root.settled.add(cell)

        # Sequential halving: each wave tries the best few moves once, and later waves try ever fewer.
        for width in waves(simulations):
            open_moves = [cell for cell in moves if cell not in root.settled]
            for cell in sorted(open_moves, key=lambda cell: -root.values[cell])[:width]:
                self._simulate(root, cell)
        return root

    def _simulate(self, node: Node, cell: int) -> None:
        """Follow that move down to a new leaf, and on the way back give each move its position's best value."""
        node.visits[cell] += 1
        if cell in node.settled:
            return
        if cell in node.children:
            child, factor = node.children[cell]
            bonus = EXPLORATION * np.sqrt(np.log(1 + child.visits.sum()) / (1 + child.visits))
            self._simulate(child, int((child.values + bonus).argmax()))
        else:
            after, factor, result = self._play(node.board, cell)
            if result is not None:
                node.values[cell] = factor * result
                node.settled.add(cell)
                return
            child = self._new_node(after)
            node.children[cell] = child, factor
        node.values[cell] = factor * child.values.max()

    def _play(self, board: np.ndarray, cell: int) -> tuple[np.ndarray, float, float | None]:
        """Make the move, and every block that is then forced.

        Returns the position, the factor that turns its value into the move's, and its value if the rules give it.
        """
        mover = side_to_move(board)
        if cell in self._winning_cells(board, mover):
            return board, 1, 1
        after = board.copy()
        after[cell] = mover
        factor = -self.discount  # the other side is to move, one ply later
        threats = self._winning_cells(after, mover)
        if self._winning_cells(after, swap_sides(mover)):
            return after, factor, 1
        if len(threats) > 1:  # it can block only one
            return after, factor, -self.discount
        if len(threats) == 1:
            after, later_factor, result = self._play(after, threats.pop())
            return after, factor * later_factor, result
        return after, factor, None if EMPTY in after else 0

    def _winning_cells(self, board: np.ndarray, side: np.ndarray) -> set[int]:
        lacking = [[cell for cell in line if board[cell] != side] for line in self.game.lines]
        return {cells[0] for cells in lacking if len(cells) == 1 and board[cells[0]] == EMPTY}

    def _new_node(self, board: np.ndarray) -> Node:
        return Node(board, self.action_values(board[None])[0].copy(), np.zeros(len(board), int))
