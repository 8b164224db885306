"""A tree search that a network's action values guide, for many positions at once.

At the root it spends its simulations by sequential halving, as in Gumbel AlphaZero (Danihelka and others, 2022): each
wave tries the best few moves once, and later waves try ever fewer. The leaves of a wave lie in different subtrees, so
they go to the network as one batch, even for a single game. Values are backed up by negamax.
A player on a large board also has each node searched for exact sequences of threats, whose proofs replace the values,
and backs up an average instead of the best value.

To learn how it works, start with `recursive_search.py`, which does the rest for one position in plain Python.
"""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tictac.agents import tree_kernels as kernels
from tictac.agents.tree_kernels import SETTLED, UNTRIED, Forest, Rules
from tictac.game.board import side_to_move
from tictac.game.game import Game

_SEARCHING = 0.9  # of the time for a move; the rest is to spare

ActionValues = Callable[[np.ndarray], np.ndarray]  # boards to (n, cells), with -inf on the taken cells
# From boards and the visits of each to (n, cells): 1 for a move that is proved to win, -1 to lose, and otherwise 0.
ProvedMoves = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Searched(NamedTuple):
    """Each is (n, cells)."""

    values: np.ndarray  # for the mover. That of a move that was not tried is only an estimate
    visits: np.ndarray
    is_tried: np.ndarray  # by a simulation, or settled by the rules
    first_values: np.ndarray  # the network's own


class LastTree:
    """What one search leaves to the next, since the game often goes on to a position that it has already explored."""

    def __init__(self) -> None:
        self._forest: Forest | None = None
        self._used = 0

    def keep(self, forest: Forest, used: int) -> None:
        self._forest, self._used = forest, used

    def move_subtree(self, board: np.ndarray, target: Forest) -> int:
        """Make the node of that board the root of `target`, and return how many nodes came with it, or else 0."""
        old, self._forest = self._forest, None
        if old is None:
            return 0
        matches = np.flatnonzero((old.boards[: self._used] == board).all(axis=1))
        if not len(matches):
            return 0

        # 1. List the nodes, level by level. Several orders of moves may lead to the board; take the most explored.
        levels = [matches[[old.passes[matches].argmax()]]]
        while len(levels[-1]):
            children = old.children[levels[-1]]
            levels.append(children[children > UNTRIED])
        kept = np.concatenate(levels)
        count = len(kept)
        if count > len(target.boards) // 2:  # the new search needs room too
            return 0

        # 2. Copy them, and give their links the new numbers.
        for source, copy in zip(old, target, strict=True):
            if isinstance(source, np.ndarray) and isinstance(copy, np.ndarray):
                copy[:count] = source[kept]
        new_numbers = np.zeros(self._used, np.int32)
        new_numbers[kept] = np.arange(count)
        children, parents = target.children[:count], target.parents[:count, 0]
        children[children > UNTRIED] = new_numbers[children[children > UNTRIED]]
        parents[0], parents[1:] = -1, new_numbers[parents[1:]]
        return count


def waves(simulations: int) -> list[int]:
    """How many moves each wave tries. Each halving gets about the same number of simulations."""
    halvings = min(4, (simulations + 2).bit_length() - 2)
    widths, found = [2**power for power in range(halvings, 0, -1)], list[int]()
    for index, width in enumerate(widths):
        found += [width] * max(1, (simulations - sum(found)) // (len(widths) - index) // width)
    return found


def _waves_in_time(simulations: int, deadline: float) -> Iterator[int]:
    """Likewise, but a halving also ends with its share of the time. Only the first wave may end too late."""
    planned, longest = waves(simulations), 0.0
    widths = sorted(set(planned), reverse=True)
    for index, width in enumerate(widths):
        until = time.monotonic() + (deadline - time.monotonic()) / (len(widths) - index)
        for _ in range(planned.count(width)):
            began = time.monotonic()
            if longest and (began + longest > deadline or (began > until and width != widths[-1])):
                break
            yield width
            longest = max(longest, time.monotonic() - began)
        longest /= 2  # as the waves are


def _new_forest(nodes: int, cells: int, averages: bool) -> Forest:
    return Forest(
        boards=np.empty((nodes, cells), np.uint8),
        movers=np.empty(nodes, np.uint8),
        values=np.empty((nodes, cells), np.float32),
        visits=np.zeros((nodes, cells), np.int32),
        children=np.zeros((nodes, cells), np.int32),  # UNTRIED; pages of zeros cost nothing until they are used
        parents=np.full((nodes, 2), -1, np.int32),
        factors=np.empty(nodes, np.float32),
        passes=np.zeros(nodes, np.int64),
        examined=np.zeros(nodes, np.int64),
        is_won=np.zeros(nodes, np.bool_),
        due=np.empty(nodes, np.int64),
        estimates=np.empty(nodes, np.float32),
        priors=np.empty(nodes, np.float32),
        corrections=np.zeros(nodes, np.float32),
        averages=averages,
    )


def search(
    game: Game,
    boards: np.ndarray,
    action_values: ActionValues,
    *,
    simulations: int,
    discount: float,
    noise: np.ndarray | float = 0.0,
    seconds: float | None = None,
    threats: ProvedMoves | None = None,
    averages: bool = False,
    last_tree: LastTree | None = None,
) -> Searched:
    """`noise` (n, cells) is added to the values when the root's moves are picked, so that others are tried too.

    `averages` chooses how a position is valued; see `tree_kernels.py`. `seconds` and `last_tree` are for one board.
    """
    widths = _waves_in_time(simulations, time.monotonic() + _SEARCHING * seconds) if seconds else waves(simulations)
    count, rules = len(boards), Rules(game.line_cells, game.line_lengths, discount)
    nodes = count * (1 + sum(waves(simulations))) + 1
    forest = _new_forest(nodes, game.cells, averages)
    first_values = action_values(boards)
    used = last_tree.move_subtree(boards[0], forest) if last_tree else 0
    if not used:
        used = count
        forest.boards[:count], forest.movers[:count], forest.values[:count] = boards, side_to_move(boards), first_values
    kernels.settle_root_moves(rules, forest, count, used)

    for width in widths:
        if used + width * count > nodes:
            break
        scores = np.where(forest.children[:count] == SETTLED, -np.inf, forest.values[:count] + noise)
        picked = np.argsort(-scores, axis=1, kind="stable")[:, :width].copy()
        first_new = used
        used = kernels.descend(rules, forest, picked, used)
        leaves = np.arange(first_new, used)
        if threats:
            due = forest.due[: kernels.list_due_nodes(forest, used)]
            proved = threats(forest.boards[due], forest.examined[due])
            forest.is_won[due] = proved.max(axis=1) > 0
            forest.values[leaves] = -1
            leaves = leaves[~forest.is_won[leaves]]  # the network is slow, and has nothing to add to a proof
        forest.values[leaves] = action_values(forest.boards[leaves])
        kernels.back_up_all(forest, first_new, used)
        if threats:
            kernels.take_in_proofs(rules, forest, due, proved)
        if forest.is_won[:count].all() or (seconds and kernels.has_no_choice(forest, 0)):
            break

    if last_tree:
        last_tree.keep(forest, used)
    return Searched(forest.values[:count], forest.visits[:count], forest.children[:count] != UNTRIED, first_values)
