"""Our deep Q-learner beside OpenSpiel's PyTorch DQN, for equal time on one core, both rated exactly.

OpenSpiel's has the settings of its tic-tac-toe example: two layers of 32, a replay of 10,000, and a tabular Q-learner
as its opponent. An agent of its kind learns one seat, so each seat gets an agent, and each of those the whole time.
"""

import io
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass

import numpy as np
import torch
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner
from open_spiel.python.pytorch.dqn import DQN

from benchmarks.record import Row, record
from stages import params
from tictac.agents.player import Player
from tictac.examiner.rating import rate_player
from tictac.game.board import EMPTY, O, X, count_marks
from tictac.game.game import CLASSIC
from tictac.learners.dqn import DqnSettings, train_dqn


@dataclass(frozen=True, eq=False)
class OpenSpielPlayer(Player):
    agents: list[DQN]  # by seat

    def values(self, boards: np.ndarray) -> np.ndarray:
        """1 for the move that the agent picks when it is evaluated."""
        values = np.zeros(boards.shape)
        for row, board, seat in zip(values, boards, count_marks(boards) % 2, strict=True):
            seen = {
                "info_state": [np.concatenate([board == mark for mark in (EMPTY, O, X)]).astype(float)] * 2,
                "legal_actions": [np.flatnonzero(board == EMPTY).tolist()] * 2,
                "current_player": seat,
            }
            step = rl_environment.TimeStep(seen, None, None, rl_environment.StepType.MID)
            row[self.agents[seat].step(step, is_evaluation=True).action] = 1
        return values


def open_spiel(seat: int, seconds: float, seed: int) -> tuple[DQN, int]:
    """The agent, and the games that it got through."""
    game, start, games = rl_environment.Environment("tic_tac_toe"), time.process_time(), 0
    np.random.seed(seed)
    agent = DQN(seat, 27, 9, hidden_layers_sizes=[32, 32], replay_buffer_capacity=10_000, seed=seed)
    agents = {seat: agent, 1 - seat: QLearner(1 - seat, 9)}
    while time.process_time() - start < seconds:
        step, games = game.reset(), games + 1
        while not step.last():
            step = game.step([agents[step.observations["current_player"]].step(step).action])
        for each in agents.values():
            each.step(step)
    return agent, games


def report(name: str, games: int, player: Player) -> Row:
    rating = rate_player(player)
    seats = "".join(f"{seat.win:10.2%}{seat.loss:8.2%}{seat.ways_to_beat:6}" for seat in (rating.first, rating.second))
    print(f"  {name:10}{games:8,}{seats}{rating.optimal_moves:10.2%}")
    return {
        "learner": name,
        "games": games,
        "first_win": rating.first.win,
        "second_win": rating.second.win,
        "ways_to_beat": rating.first.ways_to_beat + rating.second.ways_to_beat,
        "optimal_moves": rating.optimal_moves,
    }


def main(seeds: int = 3) -> None:
    torch.set_num_threads(1)
    settings, rows = params.read("dqn", DqnSettings), []
    print(
        f"{'':12}{'games':>8}"
        + "".join(f"{seat + ' win':>12}  loss  ways" for seat in ("first", "second"))
        + "   optimal"
    )
    for seed in range(seeds):
        start = time.process_time()
        with redirect_stdout(io.StringIO()):
            player = train_dqn(CLASSIC, settings, device=torch.device("cpu"), seed=seed)
        seconds = time.process_time() - start
        print(f"Seed {seed}, {seconds:.1f} seconds of the processor each")
        ours = report("tictac", settings.epochs * settings.cycles * settings.games, player)
        agents, games = zip(*(open_spiel(seat, seconds, seed) for seat in (0, 1)), strict=True)
        theirs = report("OpenSpiel", sum(games), OpenSpielPlayer(CLASSIC, list(agents)))
        rows += [{"seed": seed, "seconds": seconds, **row} for row in (ours, theirs)]
    record("dqn", rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
