"""The steps of `tree_search.py` that walk the trees, in numba.

The kernels call each other, so they share this file: numba's cache would miss a change in another.
"""

from typing import NamedTuple

import numpy as np

from tictac.core.compiled import compiled

EXPLORATION, _EXPLORATION_IF_AVERAGING = 0.2, 0.07  # below the root
_AVERAGING_TEMPERATURE = 0.5  # the lower, the less a move counts that is worse than the best
_TRUST_IN_NETWORK = 0.5  # as so many tried moves in which it did not err
UNTRIED, SETTLED = 0, -1  # in the place of a child: no node yet, or none needed since the result is proved
_NONE, _SEVERAL = -1, -2  # in the place of a cell

# Without numba's reference counts, which would be taken for every array of a tuple at every call. None allocates.
kernel = compiled(_nrt=False)


class Rules(NamedTuple):
    line_cells: np.ndarray
    lengths: np.ndarray
    discount: float


class Forest(NamedTuple):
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


@kernel
def _winning_cells(rules: Rules, board: np.ndarray, mover: int) -> tuple[int, int]:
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
def _play_on(rules: Rules, forest: Forest, node: int, cell: int, leaf: int) -> bool:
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
            forest.values[node, cell], forest.children[node, cell] = factor * result, SETTLED
            return False
        if move == _NONE:
            forest.movers[leaf], forest.factors[leaf] = mover, factor
            forest.parents[leaf, 0], forest.parents[leaf, 1] = node, cell
            return True


@kernel
def settle_root_moves(rules: Rules, forest: Forest, roots: int, spare: int) -> None:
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
                forest.values[root, last], forest.children[root, last] = 1, SETTLED
            if lacking == 2 and not is_urgent:  # a move here may threaten to win
                for place in range(rules.lengths[line]):
                    _settle_move(rules, forest, root, rules.line_cells[line, place], spare)

        # Any other move is settled only if there is a threat already, or if it fills the board.
        if is_urgent:
            for cell in range(len(board)):
                _settle_move(rules, forest, root, cell, spare)


@kernel
def _settle_move(rules: Rules, forest: Forest, root: int, cell: int, spare: int) -> None:
    if forest.boards[root, cell] == 0 and forest.children[root, cell] != SETTLED:
        _play_on(rules, forest, root, cell, spare)


@kernel
def descend(rules: Rules, forest: Forest, picked: np.ndarray, used: int) -> int:
    """One simulation from each picked move of each root, down to a new leaf. Returns how many nodes are then used."""
    for root in range(len(picked)):
        for first_move in picked[root]:
            node, cell = root, first_move
            if forest.boards[root, cell] != 0 or forest.children[root, cell] == SETTLED:
                continue
            while True:
                forest.visits[node, cell] += 1
                forest.passes[node] += 1
                if forest.children[node, cell] <= UNTRIED or forest.is_won[forest.children[node, cell]]:
                    break
                node, cell = forest.children[node, cell], _most_promising(forest, forest.children[node, cell])
            if forest.children[node, cell] == UNTRIED and _play_on(rules, forest, node, cell, used):
                forest.children[node, cell], forest.passes[used] = used, 1
                forest.priors[used] = forest.values[node, cell] - forest.corrections[node]
                used += 1
            else:
                _back_up(forest, node)
    return used


@kernel
def _most_promising(forest: Forest, node: int) -> int:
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
def _back_up(forest: Forest, node: int) -> None:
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
def _correct_untried_moves(forest: Forest, node: int) -> None:
    """Add the network's mean error in the moves that were tried, since it errs alike in all moves of a position.

    Otherwise, in a position that is worse than it looked, every untried move would seem better than the best one.
    """
    errors, count = 0.0, _TRUST_IN_NETWORK
    for cell, child in enumerate(forest.children[node]):
        if child > UNTRIED and not forest.is_won[child]:
            errors, count = errors + forest.values[node, cell] - forest.priors[child], count + 1
    change = np.float32(errors / count) - forest.corrections[node]
    forest.corrections[node] += change
    for cell in range(forest.values.shape[1]):
        forest.values[node, cell] += change * (forest.children[node, cell] == UNTRIED)


@kernel
def _average(forest: Forest, node: int, best: float) -> float:
    """Of the values of a node's moves, by their visits, and of the network's own estimate as one more visit.

    The best of many rough values is often the one that erred most. In an average the errors partly cancel.
    """
    total = weights = 0.0
    for cell, value in enumerate(forest.values[node]):
        child = forest.children[node, cell]
        is_proved = child == SETTLED or (child != UNTRIED and forest.is_won[child])
        if value == best and is_proved:
            return best
        if value == best or (forest.visits[node, cell] and not is_proved):
            weight = max(1, forest.visits[node, cell]) * np.exp((value - best) / _AVERAGING_TEMPERATURE)
            total, weights = total + weight * value, weights + weight
    of_moves = total / weights if weights else best
    return of_moves + (forest.estimates[node] - of_moves) / forest.passes[node]


@kernel
def back_up_all(forest: Forest, start: int, stop: int) -> None:
    for leaf in range(start, stop):
        _back_up(forest, leaf)


@kernel
def list_due_nodes(forest: Forest, used: int) -> int:
    """A node is searched for threats when it is new, and again, for longer, whenever its visits have doubled."""
    count = 0
    for node in range(used):
        if forest.passes[node] > 2 * forest.examined[node] and not forest.is_won[node]:
            forest.due[count], forest.examined[node] = node, forest.passes[node]
            count += 1
    return count


@kernel
def take_in_proofs(rules: Rules, forest: Forest, nodes: np.ndarray, proved: np.ndarray) -> None:
    """A proof does not give its length. It counts as slower than a win by the rules, and more so if it was hard."""
    for row, node in enumerate(nodes):
        worth = rules.discount**3 - 0.005 * np.log2(forest.examined[node])
        for cell in range(proved.shape[1]):
            if proved[row, cell] and forest.children[node, cell] != SETTLED:
                if forest.children[node, cell] != UNTRIED:
                    forest.parents[forest.children[node, cell], 0] = -1  # its subtree has no more say
                forest.values[node, cell], forest.children[node, cell] = proved[row, cell] * worth, SETTLED
        if forest.is_won[node]:
            for cell in range(proved.shape[1]):
                if not proved[row, cell] and forest.children[node, cell] != SETTLED:
                    forest.values[node, cell] = min(forest.values[node, cell], worth - 0.01)
        _back_up(forest, node)


@kernel
def has_no_choice(forest: Forest, node: int) -> bool:
    """Whether more search would be in vain: a move is proved to win, or all moves but one at most to lose."""
    open_moves = not_lost = 0
    for cell, child in enumerate(forest.children[node]):
        if forest.boards[node, cell] != 0:
            continue
        is_proved = child == SETTLED or (child != UNTRIED and forest.is_won[child])
        if is_proved and forest.values[node, cell] > 0:
            return True
        open_moves += not is_proved
        not_lost += not is_proved or forest.values[node, cell] == 0
    return open_moves == 0 or not_lost == 1
