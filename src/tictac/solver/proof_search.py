"""Solving positions of any game by proof search, within a budget."""

import math
import time
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from tictac.game.board import EMPTY, OPEN, count_marks, empty_boards, outcomes, play, side_to_move
from tictac.game.game import Game
from tictac.game.plausible import urgency
from tictac.game.symmetry import automorphisms
from tictac.solver import proof_kernels as kernels
from tictac.solver.interface import DRAW, LOSS, UNKNOWN, UNLIMITED, WIN, Budget, Solver, for_the_other_side, result_for
from tictac.solver.proof_kernels import NO, OPEN_QUESTION, YES, Position, Scratch

_FIRST_TURN, _LONGEST_TURN = 16, 10**7  # nodes; the longest is divided by the number of lines
_BYTES_PER_ENTRY = 32
_MOST_TURNS, _DISTANCE_STEPS = 3, 10**8  # of the winner, for an exact distance; likewise divided
_STEPS_PER_SECOND = 10**8  # likewise divided. On the slow side, so that a deadline is kept


class ProofSolver(Solver):
    """What it has proved stays in its table for later questions, so the same questions in the same order repeat."""

    def __init__(self, game: Game, budget: Budget = UNLIMITED) -> None:
        super().__init__(game, budget)
        # numba compiles or loads the search now, so that no budget pays for it.
        mover = kernels.set_up(self._position, empty_boards(game)[0])
        kernels.can_win(self._position, 0, mover, self._scratch, self._table, 0)
        kernels.wins_within(self._position, 0, mover, self._scratch, 1, 1)

    def forget(self) -> None:
        """So that the next answer does not depend on earlier questions."""
        self._table[:] = 0

    @property
    def nodes(self) -> int:
        """Searched so far."""
        return int(self._scratch.counters[kernels.NODES])

    def results(self, boards: np.ndarray) -> np.ndarray:
        ends, movers = outcomes(self.game, boards), side_to_move(boards)
        results = result_for(movers, ends)
        for row in np.flatnonzero(ends == OPEN):
            (results[row],) = self._solve_together(boards[row : row + 1], np.full((1, 2), OPEN_QUESTION))
        return results

    def move_results(self, boards: np.ndarray) -> np.ndarray:
        """The moves of one board share one budget. The urgent ones come first, in case that runs out."""
        found = np.full(boards.shape, UNKNOWN, np.int8)
        for board, results, weights in zip(boards, found, urgency(self.game, boards), strict=True):
            with self.at_most(self.seconds_left / 2):
                (own,) = self.results(board[None])
            cells = np.argsort(-weights, kind="stable")[: np.count_nonzero(board == EMPTY)]
            after = play(np.tile(board, (len(cells), 1)), cells)
            ends, answers = outcomes(self.game, after), np.full((len(cells), 2), OPEN_QUESTION)
            if own in (DRAW, LOSS):  # no move is better than the position
                answers[:, 1], answers[:, 0] = NO, YES if own == LOSS else OPEN_QUESTION
            answers[ends != OPEN] = NO
            answers[ends == side_to_move(board), 1] = YES
            results[cells] = for_the_other_side(self._solve_together(after, answers))
        return found

    def moves_to_end(self, boards: np.ndarray) -> np.ndarray:
        """A proof need not be the shortest, so this is known only where the winner needs at most three moves."""
        results, is_open = self.results(boards), outcomes(self.game, boards) == OPEN
        distances = np.where(is_open, np.where(results == DRAW, self.game.cells - count_marks(boards), UNKNOWN), 0)
        for row in np.flatnonzero(is_open & np.isin(results, (WIN, LOSS))):
            is_losing = int(results[row] == LOSS)
            for turns in range(1, _MOST_TURNS + 1):
                answer = self.wins_within(boards[row], turns, by_the_mover=not is_losing)
                if answer is not False:
                    distances[row] = 2 * turns - 1 + is_losing if answer else UNKNOWN
                    break
        return distances

    def wins_within(
        self, board: np.ndarray, turns: int, *, by_the_mover: bool = True, passes: bool = False
    ) -> bool | None:
        """Whether that side can force a win on an open board with so many moves of its own, up to 3; None if unknown.

        If the side whose turn it is `passes`, the other one is the mover.
        """
        mover = kernels.set_up(self._position, board) ^ passes
        steps = int(min(_DISTANCE_STEPS, _STEPS_PER_SECOND * self.seconds_left)) // max(len(self.game.lines), 50)
        attacker = mover if by_the_mover else 1 - mover
        answer = kernels.wins_within(self._position, attacker, mover, self._scratch, turns, max(steps, 1))
        return None if answer == OPEN_QUESTION else answer == YES

    def _solve_together(self, boards: np.ndarray, answers: np.ndarray) -> np.ndarray:
        """`answers` (n, 2) has what is known: can the mover win, and can the other side?

        The open questions share one budget. They take ever longer turns, so that no hard one holds up the rest.
        """
        for (row, asked), nodes in self._turns(answers):
            mover = kernels.set_up(self._position, boards[row])
            answers[row, asked] = kernels.can_win(
                self._position, mover ^ asked, mover, self._scratch, self._table, nodes
            )
            if answers[row, asked] == YES:
                answers[row, 1 - asked] = NO
        cases = [answers[:, 0] == YES, answers[:, 1] == YES, (answers == NO).all(axis=1)]
        return np.select(cases, [WIN, LOSS, DRAW], UNKNOWN)

    def _turns(self, answers: np.ndarray) -> Iterator[tuple[tuple[int, int], int]]:
        first_node, began, turn = self.nodes, time.monotonic(), _FIRST_TURN
        last_node = math.inf if self.budget.nodes is None else first_node + self.budget.nodes
        deadline = math.inf if self.budget.seconds is None else began + self.budget.seconds
        while (answers == OPEN_QUESTION).any():
            for row, asked in np.argwhere(answers == OPEN_QUESTION).tolist():
                nodes, now = min(turn, last_node - self.nodes), time.monotonic()
                seconds = min(deadline - now, self.seconds_left)
                if nodes <= 0 or seconds <= 0:
                    return
                if self.nodes > first_node and now > began:  # a turn cannot be cut short, so it has to fit
                    nodes = min(nodes, 1 + seconds * (self.nodes - first_node) / (now - began))
                if answers[row, asked] == OPEN_QUESTION:
                    yield (row, asked), int(nodes)
            turn = min(2 * turn, _LONGEST_TURN // max(len(self.game.lines), 50))

    @cached_property
    def _position(self) -> Position:
        game, orders = self.game, automorphisms(self.game)
        degrees = np.array([len(lines) for lines in game.lines_through])
        through = np.array([lines + [0] * (degrees.max() - len(lines)) for lines in game.lines_through])
        bits = np.random.default_rng(0).integers(-(2**63), 2**63, (2, game.cells, 2))
        return Position(
            line_cells=game.line_cells,
            lengths=game.line_lengths,
            lines_through=through,
            degrees=degrees,
            owner=np.full(game.cells, kernels.FREE),
            needed=np.tile(game.line_lengths, (2, 1)).astype(np.int32),
            zobrist=np.ascontiguousarray(bits[:, orders.T]),
            hashes=np.zeros((len(orders), 2), np.int64),
        )

    @cached_property
    def _scratch(self) -> Scratch:
        cells, lines, depths = self.game.cells, len(self.game.lines), self.game.cells + 2
        zeros = partial(np.zeros, dtype=np.int64)
        return Scratch(
            moves=zeros((depths, cells)),
            numbers=zeros((depths, cells, 2)),
            frames=zeros((depths, 5)),
            forcing_moves=zeros((depths, cells)),
            forcing_frames=zeros((depths, 4)),
            visited=zeros(1 << 16),
            counters=zeros(2),
            is_listed=zeros(cells),
            zone=zeros(cells),
            open_lines=zeros(cells),
            last_line=zeros(cells),
            scores=np.zeros(cells),
            is_paired=zeros(cells),
            shared_lines=zeros(cells),
            uncovered=zeros(lines),
            spare_cells=zeros(lines),
        )

    @cached_property
    def _table(self) -> np.ndarray:
        entries = 1 << (self.budget.megabytes * 10**6 // _BYTES_PER_ENTRY).bit_length() - 1
        return np.zeros((entries, 4), np.int64)  # the system hands over its pages only as they are used
