"""Monte Carlo tree search with random rollouts (UCT; Kocsis and Szepesvári, 2006): the examiner's opponent."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player
from tictac.core.compiled import compiled
from tictac.game.board import EMPTY, draw_cells, marks_per_line, side_to_move, swap_sides

_EXPLORATION = 1.4  # for results from 0 to 1


@dataclass(frozen=True, eq=False)
class RolloutPlayer(Player):
    """Takes the move that its search visits most."""

    playouts: int = 1000
    scale = "The share of its playouts that began with the move."

    def values(self, boards: np.ndarray) -> np.ndarray:
        return self._visits(boards, np.random.default_rng(0)) / self.playouts

    def act(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        visits = self._visits(boards, rng)
        return draw_cells(visits == visits.max(axis=1, keepdims=True), rng)

    def _visits(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        game, movers = self.game, side_to_move(boards)
        starts = np.cumsum([0, *map(len, game.lines_through)])
        through = np.array([line for lines in game.lines_through for line in lines])
        # The marks that the mover and the other side lack on each line. A blocked line never gets to 0.
        lacking = np.stack(
            [game.line_lengths - marks_per_line(game, boards, sides) for sides in (movers, swap_sides(movers))], 1
        )
        searches = zip(boards == EMPTY, lacking, strict=True)
        return np.array(
            [_search(is_free, lacks, starts, through, self.playouts, rng) for is_free, lacks in searches]
        ).reshape(boards.shape)


@compiled()
def _search(
    is_free: np.ndarray,
    lacking: np.ndarray,
    starts: np.ndarray,
    through: np.ndarray,
    playouts: int,
    rng: np.random.Generator,
) -> np.ndarray:
    children = np.zeros((playouts + 1, len(is_free)), np.int32)  # node 0 is the root, so 0 means not yet tried
    visits, points = np.zeros(playouts + 1), np.zeros(playouts + 1)  # points are for the side that moved into the node
    path, empty_cells = np.zeros(len(is_free) + 1, np.int32), np.flatnonzero(is_free)
    for playout in range(1, playouts + 1):
        free, lacks, depth, winner, in_tree = empty_cells.copy(), lacking.copy(), 0, -1, True
        for turn in range(len(free)):
            # 1. In the tree, an untried move or else the highest upper confidence bound. Below it, any move.
            count = len(free) - turn
            pick = int(rng.random() * count)
            if in_tree:
                node, highest, first = path[depth], -1.0, pick
                for offset in range(count):
                    child = children[node, free[(first + offset) % count]]
                    bound = (
                        points[child] / visits[child] + _EXPLORATION * np.sqrt(np.log(visits[node]) / visits[child])
                        if child
                        else np.inf
                    )
                    if bound > highest:
                        pick, highest = (first + offset) % count, bound
                if not children[node, free[pick]]:
                    children[node, free[pick]], in_tree = playout, False
                depth += 1
                path[depth] = children[node, free[pick]]

            # 2. Make it, and see whether it completes a line.
            cell, free[pick] = free[pick], free[count - 1]
            for index in range(starts[cell], starts[cell + 1]):
                lacks[turn % 2, through[index]] -= 1
                if lacks[turn % 2, through[index]] == 0:
                    winner = turn % 2
            if winner >= 0:
                break

        # 3. Credit the nodes on the path.
        for step in range(depth + 1):
            visits[path[step]] += 1
            points[path[step]] += 0.5 if winner < 0 else 1.0 * (winner != step % 2)
    return np.where(children[0] > 0, visits[children[0]], 0.0)
