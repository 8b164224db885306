"""A tree search that a network's action values guide, for many positions at once.

At the root it spends its simulations by sequential halving, as in Gumbel AlphaZero (Danihelka and others, 2022): each
wave tries the best few moves once, and later waves try ever fewer. The leaves of a wave lie in different subtrees, so
they go to the network as one batch, even for a single game. Values are backed up by negamax.
A player on a large board also has each node searched for exact sequences of threats, whose proofs replace the values,
and backs up an average instead of the best value.

To learn how it works, start with `recursive_search.py`, which does the rest for one position in plain Python.
The kernels call each other, so they share this file: numba's cache would miss a change in another.
"""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tictac.core.compiled import compiled
from tictac.game.board import side_to_move
from tictac.game.game import Game

EXPLORATION, _EXPLORATION_IF_AVERAGING = 0.2, 0.07  # below the root
_AVERAGING_TEMPERATURE = 0.5  # the lower, the less a move counts that is worse than the best
_TRUST_IN_NETWORK = 0.5  # as so many tried moves in which it did not err
_SEARCHING = 0.9  # of the time for a move; the rest is to spare
_UNTRIED, _SETTLED = 0, -1  # in the place of a child: no node yet, or none needed since the rules give the result
_NONE, _SEVERAL = -1, -2  # in the place of a cell

ActionValues = Callable[[np.ndarray], np.ndarray]  # boards to (n, cells), with -inf on the taken cells
# From boards and the visits of each to (n, cells): 1 for a move that is proved to win, -1 to lose, and otherwise 0.
ProvedMoves = Callable[[np.ndarray, np.ndarray], np.ndarray]

# Without numba's reference counts, which would be taken for every array of a tuple at every call. None allocates.
kernel = compiled(_nrt=False)


class Searched(NamedTuple):
    """Each is (n, cells)."""

    values: np.ndarray  # for the mover. That of a move that was not tried is only an estimate
    visits: np.ndarray
    is_tried: np.ndarray  # by a simulation, or settled by the rules
    first_values: np.ndarray  # the network's own


class _Rules(NamedTuple):
    line_cells: np.ndarray
    lengths: np.ndarray
    discount: float


class _Forest(NamedTuple):
    """The nodes of all the trees. The first n are the roots."""

    boards: np.ndarray  # (nodes, cells)
    movers: np.ndarray  # (nodes,)
    values: np.ndarray  # (nodes, cells)
    visits: np.ndarray  # (nodes, cells)
    children: np.ndarray  # (nodes, cells)
    parents: np.ndarray  # (nodes, 2): the node above, or -1, and the move that led here
    factors: np.ndarray  # (nodes,): turns a node's value into that move's: -discount for each ply between them
    passes: np.ndarray  # (nodes,): how many simulations have reached it
    examined: np.ndarray  # (nodes,): how many those were at its last search for threats
    is_won: np.ndarray  # (nodes,): by threats
    due: np.ndarray  # (nodes,): room for a list of nodes
    estimates: np.ndarray  # (nodes,): the network's best value, before any move was tried
    priors: np.ndarray  # (nodes,): the network's value of the move that led here
    corrections: np.ndarray  # (nodes,): what has been added to the values of its untried moves
    averages: bool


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
) -> Searched:
    """`noise` (n, cells) is added to the values when the root's moves are picked, so that others are tried too.

    `averages` chooses how a position is valued; see `_average`.
    """
    widths = _waves_in_time(simulations, time.monotonic() + _SEARCHING * seconds) if seconds else waves(simulations)
    count, rules = len(boards), _Rules(game.line_cells, game.line_lengths, discount)
    nodes = count * (1 + sum(waves(simulations))) + 1
    forest = _Forest(
        boards=np.empty((nodes, game.cells), np.uint8),
        movers=np.empty(nodes, np.uint8),
        values=np.empty((nodes, game.cells), np.float32),
        visits=np.zeros((nodes, game.cells), np.int32),
        children=np.zeros((nodes, game.cells), np.int32),  # _UNTRIED; pages of zeros cost nothing until they are used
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
    forest.boards[:count], forest.movers[:count] = boards, side_to_move(boards)
    forest.values[:count] = first_values = action_values(boards)
    _settle_root_moves(rules, forest, count)

    used = count
    for width in widths:
        scores = np.where(forest.children[:count] == _SETTLED, -np.inf, forest.values[:count] + noise)
        picked = np.argsort(-scores, axis=1, kind="stable")[:, :width].copy()
        first_new = used
        used = _descend(rules, forest, picked, used)
        leaves = np.arange(first_new, used)
        if threats:
            due = forest.due[: _list_due_nodes(forest, used)]
            proved = threats(forest.boards[due], forest.examined[due])
            forest.is_won[due] = proved.max(axis=1) > 0
            forest.values[leaves] = -1
            leaves = leaves[~forest.is_won[leaves]]  # the network is slow, and has nothing to add to a proof
        forest.values[leaves] = action_values(forest.boards[leaves])
        _back_up_all(forest, first_new, used)
        if threats:
            _take_in_proofs(rules, forest, due, proved)
            if forest.is_won[:count].all():
                break
    return Searched(forest.values[:count], forest.visits[:count], forest.children[:count] != _UNTRIED, first_values)


@kernel
def _winning_cells(rules: _Rules, board: np.ndarray, mover: int) -> tuple[int, int]:
    """Where the mover could complete a line, and where the other side could: each a cell, _NONE or _SEVERAL."""
    own = other = _NONE
    for line in range(len(rules.lengths)):
        marks = empty = last_empty = 0
        for place in range(rules.lengths[line]):
            cell = rules.line_cells[line, place]
            marks += board[cell] == mover
            empty += board[cell] == 0
            last_empty = cell if board[cell] == 0 else last_empty
        if empty == 1 and marks == rules.lengths[line] - 1:
            own = last_empty if own in (_NONE, last_empty) else _SEVERAL
        if empty == 1 and marks == 0:
            other = last_empty if other in (_NONE, last_empty) else _SEVERAL
    return own, other


@kernel
def _play_on(rules: _Rules, forest: _Forest, node: int, cell: int, leaf: int) -> bool:
    """Make a move that completes no line, and every block that is then forced, into the node `leaf`.

    If that decides the game, the move gets its exact value. Otherwise this returns True: `leaf` needs the network.
    """
    board, mover, factor, empty, move = forest.boards[leaf], np.int64(forest.movers[node]), 1.0, 0, cell
    for index in range(len(board)):
        board[index] = forest.boards[node, index]
        empty += board[index] == 0
    while True:
        board[move], mover, factor, empty = mover, 3 - mover, -rules.discount * factor, empty - 1
        win, move = _winning_cells(rules, board, mover)
        if win != _NONE or move == _SEVERAL or empty == 0:
            result = 1.0 if win != _NONE else -rules.discount if move == _SEVERAL else 0.0
            forest.values[node, cell], forest.children[node, cell] = factor * result, _SETTLED
            return False
        if move == _NONE:
            forest.movers[leaf], forest.factors[leaf] = mover, factor
            forest.parents[leaf, 0], forest.parents[leaf, 1] = node, cell
            return True


@kernel
def _settle_root_moves(rules: _Rules, forest: _Forest, roots: int) -> None:
    """Only a root can have a move that wins at once, since `_play_on` stops short of any other such position."""
    for root in range(roots):
        board, mover, empty = forest.boards[root], forest.movers[root], 0
        for mark in board:
            empty += mark == 0
        is_urgent = empty == 1 or _winning_cells(rules, board, mover) != (_NONE, _NONE)
        for line in range(len(rules.lengths)):
            lacking = last = 0
            for place in range(rules.lengths[line]):
                if board[rules.line_cells[line, place]] != mover:
                    lacking, last = lacking + 1, rules.line_cells[line, place]
            if lacking == 1 and board[last] == 0:
                forest.values[root, last], forest.children[root, last] = 1, _SETTLED
            if lacking == 2 and not is_urgent:  # a move here may threaten to win
                for place in range(rules.lengths[line]):
                    _settle_move(rules, forest, root, rules.line_cells[line, place], spare=roots)

        # Any other move is settled only if there is a threat already, or if it fills the board.
        if is_urgent:
            for cell in range(len(board)):
                _settle_move(rules, forest, root, cell, spare=roots)


@kernel
def _settle_move(rules: _Rules, forest: _Forest, root: int, cell: int, spare: int) -> None:
    if forest.boards[root, cell] == 0 and forest.children[root, cell] != _SETTLED:
        _play_on(rules, forest, root, cell, spare)


@kernel
def _descend(rules: _Rules, forest: _Forest, picked: np.ndarray, used: int) -> int:
    """One simulation from each picked move of each root, down to a new leaf. Returns how many nodes are then used."""
    for root in range(len(picked)):
        for first_move in picked[root]:
            node, cell = root, first_move
            if forest.boards[root, cell] != 0 or forest.children[root, cell] == _SETTLED:
                continue
            while True:
                forest.visits[node, cell] += 1
                forest.passes[node] += 1
                if forest.children[node, cell] <= _UNTRIED or forest.is_won[forest.children[node, cell]]:
                    break
                node, cell = forest.children[node, cell], _most_promising(forest, forest.children[node, cell])
            if forest.children[node, cell] == _UNTRIED and _play_on(rules, forest, node, cell, used):
                forest.children[node, cell], forest.passes[used] = used, 1
                forest.priors[used] = forest.values[node, cell] - forest.corrections[node]
                used += 1
            else:
                _back_up(forest, node)
    return used


@kernel
def _most_promising(forest: _Forest, node: int) -> int:
    """The highest upper confidence bound. The network's value counts as a move's first visit."""
    total = 1
    for visits in forest.visits[node]:
        total += visits
    exploration = _EXPLORATION_IF_AVERAGING if forest.averages else EXPLORATION
    best, highest, bonus = 0, -np.inf, exploration * np.sqrt(np.log(total))
    for cell in range(forest.values.shape[1]):
        bound = forest.values[node, cell] + bonus / np.sqrt(1 + forest.visits[node, cell])
        if bound > highest:
            best, highest = cell, bound
    return best


@kernel
def _back_up(forest: _Forest, node: int) -> None:
    """A position is worth its best move, and the move that led there is worth the opposite."""
    while forest.parents[node, 0] >= 0:
        best = -1.0
        for value in forest.values[node]:
            best = max(best, value)
        if forest.passes[node] == 1:
            forest.estimates[node] = best
        elif forest.averages and not forest.is_won[node]:
            best = _average(forest, node, best)
        forest.values[forest.parents[node, 0], forest.parents[node, 1]] = forest.factors[node] * best
        node = forest.parents[node, 0]
        if forest.averages and not forest.is_won[node]:
            _correct_untried_moves(forest, node)


@kernel
def _correct_untried_moves(forest: _Forest, node: int) -> None:
    """Add the network's mean error in the moves that were tried, since it errs alike in all moves of a position.

    Otherwise, in a position that is worse than it looked, every untried move would seem better than the best one.
    """
    errors, count = 0.0, _TRUST_IN_NETWORK
    for cell, child in enumerate(forest.children[node]):
        if child > _UNTRIED and not forest.is_won[child]:
            errors, count = errors + forest.values[node, cell] - forest.priors[child], count + 1
    change = np.float32(errors / count) - forest.corrections[node]
    forest.corrections[node] += change
    for cell in range(forest.values.shape[1]):
        forest.values[node, cell] += change * (forest.children[node, cell] == _UNTRIED)


@kernel
def _average(forest: _Forest, node: int, best: float) -> float:
    """Of the values of a node's moves, by their visits, and of the network's own estimate as one more visit.

    The best of many rough values is often the one that erred most. In an average the errors partly cancel.
    """
    total = weights = 0.0
    for cell, value in enumerate(forest.values[node]):
        child = forest.children[node, cell]
        is_proved = child == _SETTLED or (child != _UNTRIED and forest.is_won[child])
        if value == best and is_proved:
            return best
        if value == best or (forest.visits[node, cell] and not is_proved):
            weight = max(1, forest.visits[node, cell]) * np.exp((value - best) / _AVERAGING_TEMPERATURE)
            total, weights = total + weight * value, weights + weight
    of_moves = total / weights if weights else best
    return of_moves + (forest.estimates[node] - of_moves) / forest.passes[node]


@kernel
def _back_up_all(forest: _Forest, start: int, stop: int) -> None:
    for leaf in range(start, stop):
        _back_up(forest, leaf)


@kernel
def _list_due_nodes(forest: _Forest, used: int) -> int:
    """A node is searched for threats when it is new, and again, for longer, each time that its visits have doubled."""
    count = 0
    for node in range(used):
        if forest.passes[node] > 2 * forest.examined[node] and not forest.is_won[node]:
            forest.due[count], forest.examined[node] = node, forest.passes[node]
            count += 1
    return count


@kernel
def _take_in_proofs(rules: _Rules, forest: _Forest, nodes: np.ndarray, proved: np.ndarray) -> None:
    """A proof does not give its length. It counts as slower than a win by the rules, and more so if it was hard."""
    for row, node in enumerate(nodes):
        worth = rules.discount**3 - 0.005 * np.log2(forest.examined[node])
        for cell in range(proved.shape[1]):
            if proved[row, cell] and forest.children[node, cell] != _SETTLED:
                if forest.children[node, cell] != _UNTRIED:
                    forest.parents[forest.children[node, cell], 0] = -1  # its subtree has no more say
                forest.values[node, cell], forest.children[node, cell] = proved[row, cell] * worth, _SETTLED
        if forest.is_won[node]:
            for cell in range(proved.shape[1]):
                if not proved[row, cell] and forest.children[node, cell] != _SETTLED:
                    forest.values[node, cell] = min(forest.values[node, cell], worth - 0.01)
        _back_up(forest, node)
