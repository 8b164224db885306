"""The shipped `alphazero` against rollout MCTS at equal time, and by proof, also on boards that it never met."""

import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks.alphazero import shipped
from benchmarks.record import Row, record
from tictac.agents.mcts import RolloutPlayer
from tictac.agents.player import Player
from tictac.examiner.strength import against_every_defence, points_against, share_kept
from tictac.examiner.walk import SEATS
from tictac.game.board import OPEN, outcomes
from tictac.game.notation import parse_size
from tictac.game.plausible import plausible_positions

WALKED_POSITIONS = 2_500_000


def seconds_per_move(player: Player) -> float:
    """One position at a time, as in a game against a person."""
    rng = np.random.default_rng(0)
    boards = plausible_positions(player.game, 20, rng)
    boards = boards[outcomes(player.game, boards) == OPEN]
    player.act(boards[:1], rng)
    times = []
    for board in boards:
        start = time.process_time()
        player.act(board[None], rng)
        times.append(time.process_time() - start)
    return float(np.quantile(times, 0.75))  # a forced move takes our search no time, which should not count


def measure(size: str, games: int) -> Row:
    game = parse_size(size)
    player = shipped(game)
    rollouts, seconds = RolloutPlayer(game, 5000), seconds_per_move(player)
    rollouts = replace(rollouts, playouts=round(rollouts.playouts * seconds / seconds_per_move(rollouts)))
    row = {"board": str(game), "seconds_per_move": seconds, "playouts": rollouts.playouts, "games": 2 * games}
    row |= {"points": points_against(player, rollouts, games), "kept": share_kept(player)}
    row = row | {"kept_alone": share_kept(replace(player, simulations=0))}
    print(row)
    return row


def prove(size: str, seat: str) -> Row:
    game = parse_size(size)
    alone = replace(shipped(game), simulations=0)
    return {"board": str(game), "seat": seat, **against_every_defence(alone, SEATS[seat], WALKED_POSITIONS)}


def main(games: str = "20", *sizes: str) -> None:
    record("alphazero_strength", [measure(size, int(games)) for size in sizes or ("6x6x4", "15x15x5", "qubic")])
    drawn = [(size, seat) for size in ("3x3x3", "4x4x4", "5x5x4") for seat in SEATS]
    record("alphazero_proofs", [prove(*each) for each in (*drawn, ("6x6x4", "first"))])


if __name__ == "__main__":
    main(*sys.argv[1:])
