"""How quickly the solver wins gomoku positions that threats decide, in more than three moves of the winner.

The puzzles come from games of the shipped network against itself, with some carelessness. A position counts if a search
of threats alone proves it within a generous budget, so that those which need still more are not measured.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from benchmarks.record import record
from tictac.agents.alphazero import AlphaZeroPlayer
from tictac.agents.alphazero_file import load_alphazero
from tictac.core.paths import SHIPPED
from tictac.game.board import OPEN, outcomes, play
from tictac.game.notation import parse_size
from tictac.game.records import Record
from tictac.matches.openings import balanced_openings
from tictac.solver.interface import WIN, Budget
from tictac.solver.proof_search import ProofSolver
from tictac.solver.threats import ThreatSearch

GOMOKU = parse_size("15x15x5")
GENEROUS_NODES = 200_000


def positions_of_a_game(player: AlphaZeroPlayer, opening: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    boards = [Record(GOMOKU, opening).boards()[-1:]]
    while outcomes(GOMOKU, boards[-1])[0] == OPEN:
        boards.append(play(boards[-1], player.act(boards[-1], rng)))
    return np.concatenate(boards[:-1])


def is_won_by_threats(board: np.ndarray) -> bool:
    return bool(ThreatSearch(GOMOKU).proved_moves(board[None], np.array([GENEROUS_NODES])).max() > 0)


def puzzles(seed: int) -> Iterator[np.ndarray]:
    """From each game, the earliest position from which the winner's threats never end. That one is the hardest."""
    player = replace(load_alphazero(SHIPPED / "alphazero.safetensors", GOMOKU), simulations=0, temperature=0.02)
    rng, solver = np.random.default_rng(seed), ProofSolver(GOMOKU)
    for opening in balanced_openings(GOMOKU, seed):
        earliest = None
        for board in positions_of_a_game(player, opening, rng)[-3::-2]:  # the winner's turns, backwards
            if not is_won_by_threats(board):
                break
            earliest = board
        if earliest is not None and solver.wins_within(earliest, turns=3) is False:
            yield earliest


def seconds_to_prove(board: np.ndarray) -> float:
    """As `tictac judge` would, with nothing known of earlier positions. Infinite if five seconds are too few."""
    solver = ProofSolver(GOMOKU, Budget(seconds=5))
    start = time.process_time()
    is_proved = solver.results(board[None])[0] == WIN
    return time.process_time() - start if is_proved else np.inf


def main(count: int = 100, seed: int = 1) -> None:
    seconds = np.array([seconds_to_prove(board) for board in islice(puzzles(seed), count)])
    row = {"puzzles": count, "within_a_second": np.mean(seconds <= 1), "median_seconds": np.median(seconds)}
    print(row)
    record("threat_puzzles", [row])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
