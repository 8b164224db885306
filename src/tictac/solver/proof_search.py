"""Solving positions of any game by proof search, within a budget."""

import math
import time
from collections.abc import Iterator

import numpy as np

from tictac.game.board import EMPTY, OPEN, count_marks, empty_boards, outcomes, play, side_to_move
from tictac.game.game import Game
from tictac.game.plausible import urgency
from tictac.solver import proof_kernels as kernels
from tictac.solver.interface import DRAW, LOSS, UNKNOWN, UNLIMITED, WIN, Budget, Solver, for_the_other_side, result_for
from tictac.solver.proof_kernels import NO, OPEN_QUESTION, YES
from tictac.solver.proof_state import new_position, new_scratch, new_table

_FIRST_TURN, _LONGEST_TURN = 16, 10**7  # nodes; the longest is for one part, and is divided by the number of lines
_LINES_PER_PART = 12
_MOST_TURNS, _DISTANCE_STEPS = 3, 10**8  # of the winner, for an exact distance; likewise divided
_STEPS_PER_SECOND = 10**8  # likewise divided. On the slow side, so that a deadline is kept


class ProofSolver(Solver):
    """What it has proved stays in its table for later questions, so the same questions in the same order repeat."""

    def __init__(self, game: Game, budget: Budget = UNLIMITED) -> None:
        super().__init__(game, budget)
        self._position, self._scratch, self._table = new_position(game), new_scratch(game), new_table(budget.megabytes)
        # The full search gets one of so many parts of a turn's nodes. Each of its nodes looks at every line, so
        # with the other parts the search by threats gets about as much time.
        self._parts = 2 + len(game.lines) // _LINES_PER_PART
        # numba compiles or loads the search now, so that no budget pays for it.
        mover = kernels.set_up(self._position, empty_boards(game)[0])
        self._can_win(0, mover, 0)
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
        answers[~boards.any(axis=1), 1] = NO  # the first player could steal any winning strategy of the second's
        self._scratch.history[:] = 0  # of other positions
        for (row, asked), nodes in self._turns(answers):
            mover = kernels.set_up(self._position, boards[row])
            # Threats alone go first. Once they have failed, the table says so at once.
            full_nodes = math.ceil(nodes / self._parts)
            if self._can_win(mover ^ asked, mover, nodes - full_nodes, by_threats=True) == YES:
                answers[row, asked] = YES
            else:
                answers[row, asked] = self._can_win(mover ^ asked, mover, full_nodes)
            if answers[row, asked] == YES:
                answers[row, 1 - asked] = NO
        cases = [answers[:, 0] == YES, answers[:, 1] == YES, (answers == NO).all(axis=1)]
        return np.select(cases, [WIN, LOSS, DRAW], UNKNOWN)

    def _can_win(self, attacker: int, mover: int, nodes: int, *, by_threats: bool = False) -> int:
        return kernels.can_win(self._position, attacker, by_threats, mover, self._scratch, self._table, nodes)

    def _turns(self, answers: np.ndarray) -> Iterator[tuple[tuple[int, int], int]]:
        began, turn, granted = time.monotonic(), _FIRST_TURN, 0
        last_node = math.inf if self.budget.nodes is None else self.nodes + self.budget.nodes
        deadline = math.inf if self.budget.seconds is None else began + self.budget.seconds
        while (answers == OPEN_QUESTION).any():
            for row, asked in np.argwhere(answers == OPEN_QUESTION).tolist():
                nodes, now = min(turn, last_node - self.nodes), time.monotonic()
                seconds = min(deadline - now, self.seconds_left)
                if nodes <= 0 or seconds <= 0:
                    return
                if granted and now > began:  # a turn cannot be cut short, so it has to fit
                    nodes = min(nodes, 1 + seconds * granted / (now - began))
                if answers[row, asked] == OPEN_QUESTION:
                    granted += int(nodes)
                    yield (row, asked), int(nodes)
            turn = min(2 * turn, self._parts * _LONGEST_TURN // max(len(self.game.lines), 50))
