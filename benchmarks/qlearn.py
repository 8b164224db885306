"""The Q-learning kernel on one core, beside plain Python and OpenSpiel's learner."""

import random

from open_spiel.python import rl_environment
from open_spiel.python.algorithms import random_agent, tabular_qlearner

from benchmarks.plain_qlearn import learn
from benchmarks.record import record
from benchmarks.timing import compare, seconds
from stages import params
from tictac.game.game import CLASSIC
from tictac.game.positions import enumerate_positions
from tictac.learners.qlearn import QLearner, QSettings


def open_spiel(settings: QSettings, episodes: int) -> None:
    game = rl_environment.Environment("tic_tac_toe")
    learner = tabular_qlearner.QLearner(0, 9, settings.learning_rate, discount_factor=settings.discount)
    agents = [learner, random_agent.RandomAgent(1, 9)]
    for _ in range(episodes):
        step = game.reset()
        while not step.last():
            step = game.step([agents[step.observations["current_player"]].step(step).action])
        learner.step(step)


if __name__ == "__main__":
    settings, positions = params.read("qlearn", QSettings), enumerate_positions(CLASSIC)
    short = settings.model_copy(update={"episodes": 50_000})
    rates = {
        "plain Python": short.episodes / seconds(lambda: learn(short, lambda: (random.random(), random.random()))),
        "OpenSpiel's Python learner": 3000 / seconds(lambda: open_spiel(settings, 3000)),
        "tictac": settings.episodes / seconds(lambda: QLearner(positions, settings, 0).train(settings.episodes)),
    }
    record("qlearn", compare("Q-learning", "episodes", rates))
