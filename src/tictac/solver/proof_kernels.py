"""Depth-first proof-number search (Nagai, 2002), which asks whether one side, the attacker, can force a win.

A position's proof number estimates the work that is left to show that the side to move reaches its aim, and its
disproof number the work to show that it does not. The search always works where the least is left. Estimates only
order the work: a position is settled by rules that are proofs, in `_expand`.

Sides are 0 and 1 here. The kernels call each other, so they share this file:
numba's cache would miss a change in another.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from tictac.core.compiled import compiled

INFINITE = 1 << 30
BLOCKED = 512  # added to what a side needs on a line for each mark of the other's, which is more than any length
FREE = -1
YES, NO, OPEN_QUESTION = 1, 0, -1
FEW = 3  # the lines on which a side lacks at most so many marks can be listed without a look at the others
BUCKET = 4  # entries of the table in which a position may be

_SUCCEEDS, _FAILS = -1, -2  # the side to move, in the place of a number of moves
_NONE, _SEVERAL = -1, -2  # in the place of a cell
# These only steer the search. They were tuned on empty boards, and on positions of 5×5, 6×6, Qubic and gomoku.
_FORCING_STEPS, _FEW_FORCING_STEPS = 500, 50
_DEFENDERS_SHARE = 0.7  # how much the defender's own lines count in the order of the moves
_HISTORY_WEIGHT = 10
_PAIRABLE = 3  # the potential above which no pairing is looked for
_PATIENCE = 1.3
_NUMBERS = (1 << 32) - 1
_SCRAMBLE = 0x5851F42D4C957F2D  # spreads a small number over all the bits of a hash

# The columns of the arrays below, since a kernel that allocates nothing can have no objects.
_COUNT, _CURRENT, _PROOF_LIMIT, _DISPROOF_LIMIT, _NODES_BEFORE = range(5)  # of `frames`
_THREAT, _REPLY, _STAMP = 2, 3, 4  # of `forcing_frames`, whose first two are those of `frames`
_PROOF, _DISPROOF = range(2)  # of `numbers`
NODES, _FORCING_SEARCHES = range(2)  # of `counters`
_KEY_A, _KEY_B, _BOTH_NUMBERS, _WORK = range(4)  # of the transposition table

# Without numba's reference counts, which would be taken for every array of a tuple at every call. None allocates.
kernel, inlined = compiled(_nrt=False), compiled(_nrt=False, forceinline=True)


class Position(NamedTuple):
    """A game's lines, and a position that changes as moves are made and taken back."""

    line_cells: np.ndarray  # (lines, longest)
    lengths: np.ndarray  # (lines,)
    lines_through: np.ndarray  # (cells, most): the lines of each cell
    degrees: np.ndarray  # (cells,): how many those are
    owner: np.ndarray  # (cells,): a side, or FREE
    needed: np.ndarray  # (2, lines): the marks that each side lacks on each line
    lacking: np.ndarray  # (2, FEW + 1, words): a bit for each line on which a side lacks just so many marks
    zobrist: np.ndarray  # (2, cells, 2, symmetries): two halves of 128 random bits for a mark, in each mirror image
    hashes: np.ndarray  # (2, symmetries): those of all the marks, xored


class Scratch(NamedTuple):
    """Working memory. The first five have a row for each depth of the search."""

    moves: np.ndarray  # (depths, cells)
    numbers: np.ndarray  # (depths, cells, 2): the proof and disproof number after each move
    frames: np.ndarray  # (depths, 5): how many moves, which is being searched, two thresholds, nodes at the start
    forcing_moves: np.ndarray  # (depths, cells)
    forcing_frames: np.ndarray  # (depths, 5): how many moves, how many were tried, the move, the forced reply, a hash
    visited: np.ndarray  # (a power of two,): hashes that the search for forcing moves has met
    counters: np.ndarray  # (2,): the nodes so far, and the searches for forcing moves
    is_listed: np.ndarray  # (cells,): whether a list of moves has the cell yet
    zone: np.ndarray  # (cells,): where a mark could have spoiled the last forcing win
    open_lines: np.ndarray  # (cells,): how many of the lines through it still count
    last_line: np.ndarray  # (cells,): one of those
    scores: np.ndarray  # (cells,): for the order of the moves
    ranks: np.ndarray  # (cells,): likewise for threats; all 0 between uses
    history: np.ndarray  # (2, cells): how many wins by threats each side has been found to start there
    is_paired: np.ndarray  # (cells,); this and the rest serve the search for a pairing
    shared_lines: np.ndarray  # (cells,): how many uncovered lines it shares with one other cell
    uncovered: np.ndarray  # (lines,): whether it still lacks a pair
    spare_cells: np.ndarray  # (lines,): how many of its free cells are in no pair


@inlined
def _change_need(position: Position, side: int, line: int, change: int) -> None:
    before = position.needed[side, line]
    position.needed[side, line] = after = before + change
    if before <= FEW:
        position.lacking[side, before, line >> 6] ^= 1 << (line & 63)
    if after <= FEW:
        position.lacking[side, after, line >> 6] ^= 1 << (line & 63)


@kernel
def _toggle(position: Position, side: int, cell: int, change: int) -> None:
    """Set a mark, with a `change` of 1, or take it away, with -1."""
    position.owner[cell] = side if change > 0 else FREE
    for index in range(position.degrees[cell]):
        line = position.lines_through[cell, index]
        _change_need(position, side, line, -change)
        _change_need(position, 1 - side, line, change * BLOCKED)


@kernel
def _play(position: Position, side: int, cell: int, change: int) -> None:
    """Likewise, and keep the hashes up to date, which the short searches can do without."""
    _toggle(position, side, cell, change)
    for half in range(2):
        for image in range(position.hashes.shape[1]):
            position.hashes[half, image] ^= position.zobrist[side, cell, half, image]


@kernel
def set_up(position: Position, board: np.ndarray) -> int:
    """`board` has 0 for empty, 1 for O and 2 for X. Returns the side to move; X is side 0."""
    marks = 0
    for cell in range(len(board)):
        owner = 2 - np.int64(board[cell]) if board[cell] else FREE
        marks += owner != FREE
        if position.owner[cell] != owner:
            if position.owner[cell] != FREE:
                _play(position, position.owner[cell], cell, -1)
            if owner != FREE:
                _play(position, owner, cell, 1)
    return marks % 2


@inlined
def _next_line(position: Position, side: int, lacks: int, start: int) -> int:
    """The first line from `start` on of those on which `side` lacks that many marks, or _NONE."""
    wanted = -1 << (start & 63)
    for word in range(start >> 6, position.lacking.shape[2]):
        bits = position.lacking[side, lacks, word] & wanted
        if bits:
            return 64 * word + trailing_zeros(bits)  # type: ignore[call-arg]
        wanted = -1
    return _NONE


@kernel
def _winning_cell(position: Position, side: int) -> int:
    """Where `side` could complete a line: a cell, _NONE, or _SEVERAL different ones."""
    found, line = _NONE, _next_line(position, side, 1, 0)
    while line != _NONE:
        for index in range(position.lengths[line]):
            cell = position.line_cells[line, index]
            if position.owner[cell] == FREE and cell != found:
                if found != _NONE:
                    return _SEVERAL
                found = cell
        line = _next_line(position, side, 1, line + 1)
    return found


@kernel
def _mark_free_cells(position: Position, line: int, marks: np.ndarray) -> None:
    for index in range(position.lengths[line]):
        cell = position.line_cells[line, index]
        if position.owner[cell] == FREE:
            marks[cell] = 1


# The transposition table has a row per entry: two halves of a hash, both numbers, and the nodes spent on it.


@kernel
def _key(position: Position, question: int, side: int, cell: int) -> tuple[int, int]:
    """Of the position after that move, or as it is for _NONE. Mirror images share the smallest of their hashes."""
    added = 0 if cell == _NONE else -1  # a mask for the move's bits
    first = chosen = 0
    for image in range(position.hashes.shape[1]):
        candidate = position.hashes[0, image] ^ (position.zobrist[side, cell, 0, image] & added)
        if image == 0 or candidate < first:
            first, chosen = candidate, image
    second = position.hashes[1, chosen] ^ (position.zobrist[side, cell, 1, chosen] & added)
    return first ^ (question * _SCRAMBLE), second


@kernel
def _entry(table: np.ndarray, key: tuple[int, int]) -> int:
    """Its row, or else -1 minus the row that it should replace: the one that took the least work."""
    start = cheapest = key[0] & (len(table) - BUCKET)
    for row in range(start, start + BUCKET):
        if table[row, _KEY_A] == key[0] and table[row, _KEY_B] == key[1] and table[row, _WORK]:
            return row
        if table[row, _WORK] < table[cheapest, _WORK]:
            cheapest = row
    return -1 - cheapest


@kernel
def _store(table: np.ndarray, key: tuple[int, int], proof: int, disproof: int, work: int) -> None:
    row = _entry(table, key)
    if row < 0:
        row = -1 - row
        table[row, _KEY_A], table[row, _KEY_B], table[row, _WORK] = key[0], key[1], 0
    table[row, _BOTH_NUMBERS] = proof << 32 | disproof
    table[row, _WORK] += work


# Rules that settle a position.


@kernel
def _list_threats(position: Position, side: int, scratch: Scratch, depth: int) -> None:
    """The moves with which `side` threatens to win, and does not lose at once. The likeliest to win come first."""
    count, moves, ranks = 0, scratch.forcing_moves[depth], scratch.ranks
    block = _winning_cell(position, 1 - side)
    line = _NONE if block == _SEVERAL else _next_line(position, side, 2, 0)
    while line != _NONE:
        for index in range(position.lengths[line]):
            cell = position.line_cells[line, index]
            if position.owner[cell] == FREE and block in (_NONE, cell) and not ranks[cell]:
                ranks[cell] = _promise(position, side, cell)
                count = _insert(moves, count, cell, ranks)
        line = _next_line(position, side, 2, line + 1)
    for index in range(count):
        ranks[moves[index]] = 0
    scratch.forcing_frames[depth, _COUNT], scratch.forcing_frames[depth, _CURRENT] = count, 0


@inlined
def _promise(position: Position, side: int, cell: int) -> int:
    """It grows with the threats that a mark there makes, and with those that it prepares."""
    promise = 0
    for index in range(position.degrees[cell]):
        needed = position.needed[side, position.lines_through[cell, index]]
        promise += 8 * (needed == 2) + 3 * (needed == 3) + (needed == 4)
    return promise


@inlined
def _insert(moves: np.ndarray, count: int, cell: int, scores: np.ndarray) -> int:
    """Into the first `count` moves, which are sorted by falling score. Returns how many they then are."""
    place = count
    while place and scores[moves[place - 1]] < scores[cell]:
        moves[place], place = moves[place - 1], place - 1
    moves[place] = cell
    return count + 1


@kernel
def _wins_by_forcing(position: Position, side: int, scratch: Scratch, steps: int) -> bool:
    """Whether `side`, to move, is found to win by threats that each leave one reply, up to one that leaves none.

    If so, `scratch.zone` marks the cells at which one more mark of the other side's could have spoiled that.
    """
    frames, visited, depth, has_won = scratch.forcing_frames, scratch.visited, 0, False
    scratch.counters[_FORCING_SEARCHES] += 1
    frames[0, _STAMP] = scratch.counters[_FORCING_SEARCHES] * _SCRAMBLE  # so that earlier searches leave no trace
    _list_threats(position, side, scratch, 0)
    while True:
        if has_won or steps <= 0 or frames[depth, _CURRENT] == frames[depth, _COUNT]:
            if depth == 0:
                return has_won
            depth -= 1
            _toggle(position, 1 - side, frames[depth, _REPLY], -1)
            _toggle(position, side, frames[depth, _THREAT], -1)
            continue
        cell = scratch.forcing_moves[depth, frames[depth, _CURRENT]]
        frames[depth, _CURRENT] += 1
        stamp = frames[depth, _STAMP] ^ position.zobrist[side, cell, 0, 0]
        if visited[stamp & (len(visited) - 1)] == stamp:
            continue
        visited[stamp & (len(visited) - 1)] = stamp
        steps -= 1
        _toggle(position, side, cell, 1)
        reply = _winning_cell(position, side)
        if reply == _SEVERAL:
            has_won, frames[depth, _THREAT] = True, cell
            _mark_the_zone(position, side, scratch, depth, cell)
            _toggle(position, side, cell, -1)
            continue
        _toggle(position, 1 - side, reply, 1)
        frames[depth, _THREAT], frames[depth, _REPLY] = cell, reply
        frames[depth + 1, _STAMP] = stamp ^ position.zobrist[1 - side, reply, 0, 0]
        depth += 1
        _list_threats(position, side, scratch, depth)


@kernel
def _mark_the_zone(position: Position, side: int, scratch: Scratch, depth: int, last: int) -> None:
    """The cells that a forcing win used, and those that would have given the other side a threat on the way."""
    zone, frames = scratch.zone, scratch.forcing_frames
    zone[:] = 0
    zone[last] = 1
    for earlier in range(depth):
        zone[frames[earlier, _THREAT]] = zone[frames[earlier, _REPLY]] = 1
    for line in range(len(position.lengths)):
        if position.needed[side, line] == 1:
            _mark_free_cells(position, line, zone)
    for line in range(len(position.lengths)):
        # The line may have been blocked during the sequence only, by marks that are in the zone.
        if position.needed[1 - side, line] % BLOCKED <= 2:
            was_open = True
            for index in range(position.lengths[line]):
                cell = position.line_cells[line, index]
                was_open &= position.owner[cell] != side or zone[cell] == 1
            if was_open:
                _mark_free_cells(position, line, zone)


@kernel
def _is_paired_off(position: Position, attacker: int, scratch: Scratch) -> bool:
    """Whether disjoint pairs of free cells are found such that each of the attacker's open lines holds a whole pair.

    The defender then answers a move in a pair with its partner, and no line is ever completed (Hales and Jewett, 1963).
    """
    uncovered, spare = scratch.uncovered, scratch.spare_cells
    lines_left, is_used, shared = scratch.open_lines, scratch.is_paired, scratch.shared_lines
    lines_left[:], is_used[:] = 0, 0
    for line in range(len(uncovered)):
        spare[line] = position.needed[attacker, line]
        uncovered[line] = spare[line] < BLOCKED
        for index in range(position.lengths[line] if uncovered[line] else 0):
            lines_left[position.line_cells[line, index]] += 1
    while True:
        # The line with the fewest cells to spare takes the pair that covers most lines and spoils fewest.
        line = -1
        for other in range(len(uncovered)):
            if uncovered[other] and (line < 0 or spare[other] < spare[line]):
                line = other
        if line < 0 or spare[line] < 2:
            return line < 0
        cells, best_cost, one, two = position.line_cells[line, : position.lengths[line]], INFINITE, 0, 0
        for first in cells:
            if position.owner[first] != FREE or is_used[first]:
                continue
            for cell in cells:
                shared[cell] = 0
            for index in range(position.degrees[first]):
                other = position.lines_through[first, index]
                if uncovered[other]:
                    for place in range(position.lengths[other]):
                        shared[position.line_cells[other, place]] += 1
            for second in cells:
                if second > first and position.owner[second] == FREE and not is_used[second]:
                    cost = lines_left[first] + lines_left[second] - 3 * shared[second]
                    if cost < best_cost:
                        best_cost, one, two = cost, first, second
        for cell in (one, two):
            is_used[cell] = 1
            for index in range(position.degrees[cell]):
                other = position.lines_through[cell, index]
                spare[other] -= 1
                if uncovered[other] == 2 and cell == two:  # it holds both
                    uncovered[other] = 0
                    for place in range(position.lengths[other]):
                        lines_left[position.line_cells[other, place]] -= 1
                elif uncovered[other] and cell == one:
                    uncovered[other] = 2
        for index in range(position.degrees[one]):
            other = position.lines_through[one, index]
            uncovered[other] = min(uncovered[other], 1)


@kernel
def _score_cells(position: Position, attacker: int, scratch: Scratch) -> float:
    """Give each cell the weights 2^-needed of its open lines. Returns their sum over the attacker's: its potential."""
    potential, open_lines, last_line = 0.0, scratch.open_lines, scratch.last_line
    scratch.scores[:], open_lines[:] = 0, 0
    for line in range(len(position.lengths)):
        attack, defence = position.needed[attacker, line], position.needed[1 - attacker, line]
        if min(attack, defence) < BLOCKED:
            # Rounded up for very long lines, so that the sum is exact, and never too small.
            weight = 1 / (1 << min(attack, 36)) if attack < BLOCKED else 0.0
            potential += weight
            weight += _DEFENDERS_SHARE / (1 << min(defence, 36)) if defence < BLOCKED else 0.0
            for index in range(position.lengths[line]):
                cell = position.line_cells[line, index]
                scratch.scores[cell] += weight
                open_lines[cell] += 1
                last_line[cell] = line
    # A cell on one open line only is no better than any other free cell of that line.
    for cell in range(len(position.owner)):
        if open_lines[cell] == 1 and position.owner[cell] == FREE:
            for other in position.line_cells[last_line[cell], : position.lengths[last_line[cell]]]:
                if other != cell and position.owner[other] == FREE and (open_lines[other] > 1 or other > cell):
                    scratch.scores[cell] = 0
    return potential


@kernel
def _expand(position: Position, attacker: int, side: int, scratch: Scratch, depth: int, steps: int) -> int:
    """_SUCCEEDS or _FAILS if a rule settles it. Otherwise list the moves worth trying, best first, and count them."""
    is_attacking, moves = side == attacker, scratch.moves[depth]
    if _winning_cell(position, side) != _NONE:
        return _SUCCEEDS
    block = _winning_cell(position, 1 - side)
    if block == _SEVERAL:
        return _FAILS
    # Erdős and Selfridge (1973): a defender who always takes the weightiest cell keeps the potential below 1.
    potential = _score_cells(position, attacker, scratch)
    if potential < (0.5 if is_attacking else 1):
        return _FAILS if is_attacking else _SUCCEEDS
    if block != _NONE:
        moves[0] = block
        return 1
    if is_attacking and steps:
        if _wins_by_forcing(position, side, scratch, steps):
            return _SUCCEEDS
        if potential < _PAIRABLE and _is_paired_off(position, attacker, scratch):
            return _FAILS
    if not is_attacking and _wins_by_forcing(position, side, scratch, 2 * _FEW_FORCING_STEPS):
        return _SUCCEEDS
    # If the attacker would win after a pass, only a move in the relevancy zone of that win can help.
    in_danger = not is_attacking and _wins_by_forcing(position, attacker, scratch, _FORCING_STEPS)
    count = 0
    for cell in range(len(position.owner)):
        is_worthwhile = scratch.zone[cell] if in_danger else scratch.scores[cell] > 0
        if position.owner[cell] == FREE and is_worthwhile:
            count = _insert(moves, count, cell, scratch.scores)
    return count


@kernel
def _expand_threats(position: Position, attacker: int, side: int, scratch: Scratch, depth: int, steps: int) -> int:
    """As `_expand`, for an attacker whose every move has to threaten a win by forcing moves (Allis, 1994)."""
    moves, count = scratch.moves[depth], 0
    if _winning_cell(position, side) != _NONE:
        return _SUCCEEDS
    block = _winning_cell(position, 1 - side)
    if block == _SEVERAL:
        return _FAILS
    if block != _NONE:
        moves[0] = block
        return 1
    if side == attacker:
        if steps and _wins_by_forcing(position, side, scratch, steps):
            return _SUCCEEDS
        scratch.zone[:] = 0
        for lacks in range(2, FEW + 1):
            line = _next_line(position, side, lacks, 0)
            while line != _NONE:
                _mark_free_cells(position, line, scratch.zone)
                line = _next_line(position, side, lacks, line + 1)
    elif not _wins_by_forcing(position, attacker, scratch, _FEW_FORCING_STEPS):
        return _SUCCEEDS
    for cell in range(len(position.owner)):
        if scratch.zone[cell] and position.owner[cell] == FREE:
            scratch.scores[cell] = _promise(position, attacker, cell) + 0.3 * _promise(position, 1 - attacker, cell)
            # The history heuristic (Schaeffer, 1989): what won against one defence often wins against the next.
            scratch.scores[cell] += _HISTORY_WEIGHT * np.log1p(scratch.history[side, cell]) * (side == attacker)
            count = _insert(moves, count, cell, scratch.scores)
    return count


@kernel
def _first_numbers(
    position: Position, attacker: int, by_threats: bool, side: int, scratch: Scratch, table: np.ndarray, depth: int
) -> None:
    """For each move, what the table knows, or else a guess that puts off the moves late in the list."""
    count = scratch.frames[depth, _COUNT]
    for index in range(count):
        row = _entry(table, _key(position, attacker + 2 * by_threats, side, scratch.moves[depth, index]))
        if row >= 0:
            proof, disproof = table[row, _BOTH_NUMBERS] >> 32, table[row, _BOTH_NUMBERS] & _NUMBERS
        elif by_threats:
            proof, disproof = 1, 1 + index * (side == attacker)
        elif side == attacker:
            proof, disproof = 1, 1 + 15 * index
        else:
            proof, disproof = 1, 1 + count + 10 * index  # the first defence usually holds, but takes long to prove
        scratch.numbers[depth, index, _PROOF], scratch.numbers[depth, index, _DISPROOF] = proof, disproof


@kernel
def can_win(
    position: Position, attacker: int, by_threats: bool, side: int, scratch: Scratch, table: np.ndarray, nodes: int
) -> int:
    """YES, NO, or OPEN_QUESTION after `nodes` more nodes. `side` is to move. A further call goes on from the table.

    `by_threats` asks for a win by threats alone. That is far quicker, but its NO leaves other wins possible.
    """
    question, usual_steps = attacker + 2 * by_threats, _FEW_FORCING_STEPS if by_threats else _FORCING_STEPS
    frames, numbers, counters = scratch.frames, scratch.numbers, scratch.counters
    depth, limit, has_arrived = 0, counters[NODES] + nodes, True
    frames[0, _PROOF_LIMIT] = frames[0, _DISPROOF_LIMIT] = INFINITE
    while True:
        if has_arrived:
            has_arrived, frames[depth, _NODES_BEFORE] = False, counters[NODES]
            counters[NODES] += 1
            row = _entry(table, _key(position, question, side, _NONE))
            if row >= 0 and not (table[row, _BOTH_NUMBERS] >> 32 and table[row, _BOTH_NUMBERS] & _NUMBERS):
                frames[depth, _COUNT] = _FAILS if table[row, _BOTH_NUMBERS] >> 32 else _SUCCEEDS
            else:
                # The search for forcing moves gets longer with each call at the root, and is not repeated elsewhere.
                steps = max(nodes, usual_steps) if depth == 0 else usual_steps if row < 0 else 0
                if by_threats:
                    frames[depth, _COUNT] = _expand_threats(position, attacker, side, scratch, depth, steps)
                else:
                    frames[depth, _COUNT] = _expand(position, attacker, side, scratch, depth, steps)
                _first_numbers(position, attacker, by_threats, side, scratch, table, depth)

        # The mover needs one move after which the other side fails, and is refuted only if all of its moves are.
        # A sum over those would count shared subtrees many times, so it is their largest plus one for each other.
        proof, disproof, runner_up, best, largest = INFINITE, 0, INFINITE, 0, 0
        for index in range(frames[depth, _COUNT]):
            disproof += numbers[depth, index, _PROOF] > 0
            largest = max(largest, numbers[depth, index, _PROOF])
            if numbers[depth, index, _DISPROOF] < proof:
                proof, runner_up, best = numbers[depth, index, _DISPROOF], proof, index
            elif numbers[depth, index, _DISPROOF] < runner_up:
                runner_up = numbers[depth, index, _DISPROOF]
        if largest:
            disproof += largest - 1
        if frames[depth, _COUNT] == _SUCCEEDS or proof == 0:
            proof, disproof = 0, INFINITE
        else:
            disproof = min(disproof, INFINITE - 1)

        if (
            proof < frames[depth, _PROOF_LIMIT]
            and disproof < frames[depth, _DISPROOF_LIMIT]
            and counters[NODES] < limit
        ):
            # Stay with the best move until it looks clearly worse than the second best (Pawlewicz and Lew, 2007).
            frames[depth, _CURRENT] = best
            frames[depth + 1, _PROOF_LIMIT] = min(INFINITE, frames[depth, _DISPROOF_LIMIT] - disproof + largest)
            frames[depth + 1, _DISPROOF_LIMIT] = min(frames[depth, _PROOF_LIMIT], 1 + int(_PATIENCE * runner_up))
            _play(position, side, scratch.moves[depth, best], 1)
            depth, side, has_arrived = depth + 1, 1 - side, True
            continue

        _store(
            table,
            _key(position, question, side, _NONE),
            proof,
            disproof,
            counters[NODES] - frames[depth, _NODES_BEFORE],
        )
        if by_threats and side == attacker and proof == 0 and frames[depth, _COUNT] > 1:
            scratch.history[side, scratch.moves[depth, best]] += 1
        if depth == 0:
            return OPEN_QUESTION if proof and disproof else YES if (proof == 0) == (side == attacker) else NO
        depth, side = depth - 1, 1 - side
        _play(position, side, scratch.moves[depth, frames[depth, _CURRENT]], -1)
        numbers[depth, frames[depth, _CURRENT], _PROOF], numbers[depth, frames[depth, _CURRENT], _DISPROOF] = (
            proof,
            disproof,
        )


@kernel
def _first_threat(position: Position, side: int, scratch: Scratch, table: np.ndarray, steps: int) -> int:
    """The move that starts a win by threats which `can_win` has just proved, or _NONE if the table has lost it."""
    count = _expand_threats(position, side, side, scratch, 0, steps)
    if count == _SUCCEEDS:
        return scratch.forcing_frames[0, _THREAT]
    for index in range(count):
        row = _entry(table, _key(position, side + 2, side, scratch.moves[0, index]))
        if row >= 0 and not table[row, _BOTH_NUMBERS] & _NUMBERS:
            return scratch.moves[0, index]
    return _NONE


@kernel
def settle_by_threats(
    position: Position, scratch: Scratch, table: np.ndarray, boards: np.ndarray, nodes: np.ndarray, found: np.ndarray
) -> None:
    """Search each open board for its `nodes`. `found` (n, cells) gets 1 for a winning move and -1 for a losing one.

    A board on which the mover can win at once is left alone.
    """
    for row in range(len(boards)):
        side = set_up(position, boards[row])
        if _winning_cell(position, side) != _NONE:
            continue
        if can_win(position, side, True, side, scratch, table, nodes[row]) == YES:
            cell = _first_threat(position, side, scratch, table, max(nodes[row], _FEW_FORCING_STEPS))
            if cell != _NONE:
                found[row, cell] = 1
        elif _winning_cell(position, 1 - side) == _NONE and _wins_by_forcing(
            position, 1 - side, scratch, _FEW_FORCING_STEPS
        ):
            for cell in range(len(position.owner)):
                if position.owner[cell] == FREE and not scratch.zone[cell]:
                    found[row, cell] = -1


@kernel
def _expand_within(position: Position, attacker: int, side: int, scratch: Scratch, depth: int, turns: int) -> int:
    """As `_expand`, for an attacker that has only so many more moves."""
    is_attacking, is_listed = side == attacker, scratch.is_listed
    if _winning_cell(position, side) != _NONE:
        return _SUCCEEDS
    block = _winning_cell(position, 1 - side)
    if block == _SEVERAL or (is_attacking and turns == 1):
        return _FAILS
    if block != _NONE:
        scratch.moves[depth, 0] = block
        return 1
    # Only lines that can be completed in time matter. In three moves the attacker has none to spare for the other's.
    is_listed[:], has_a_chance, count = 0, False, 0
    for line in range(len(position.lengths)):
        has_a_chance |= position.needed[attacker, line] <= turns
        if min(position.needed[attacker, line], position.needed[side, line]) <= turns:
            _mark_free_cells(position, line, is_listed)
    for cell in range(len(is_listed)):
        if is_listed[cell]:
            scratch.moves[depth, count] = cell
            count += 1
    return count if has_a_chance else _FAILS if is_attacking else _SUCCEEDS


@kernel
def wins_within(position: Position, attacker: int, side: int, scratch: Scratch, turns: int, steps: int) -> int:
    """Whether the attacker wins with at most `turns` moves of its own, up to 3: YES, NO or OPEN_QUESTION."""
    frames, depth = scratch.frames, 0
    frames[0, _COUNT], frames[0, _CURRENT] = _expand_within(position, attacker, side, scratch, 0, turns), 0
    while True:
        if frames[depth, _CURRENT] < frames[depth, _COUNT] and steps > 0:
            _toggle(position, side, scratch.moves[depth, frames[depth, _CURRENT]], 1)
            depth, side, turns, steps = depth + 1, 1 - side, turns - (side == attacker), steps - 1
            frames[depth, _COUNT], frames[depth, _CURRENT] = (
                _expand_within(position, attacker, side, scratch, depth, turns),
                0,
            )
            continue
        has_succeeded = frames[depth, _COUNT] == _SUCCEEDS
        if depth == 0:
            return OPEN_QUESTION if steps <= 0 else YES if has_succeeded == (side == attacker) else NO
        depth, side = depth - 1, 1 - side
        turns += side == attacker
        _toggle(position, side, scratch.moves[depth, frames[depth, _CURRENT]], -1)
        frames[depth, _CURRENT] += 1
        if not has_succeeded:
            frames[depth, _COUNT] = _SUCCEEDS
