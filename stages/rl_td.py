"""Train the `td` agent with the sound setting, keeping its table at each number of games."""

from stages import files, params
from stages.support.needing_a_table import run_if_a_table_fits
from tictac.core.seeds import derive_seed
from tictac.game.positions import Positions
from tictac.learners.td import TdAgentSettings, TdLearner, TdRules


def main() -> None:
    settings, rules = params.read("td_agent", TdAgentSettings), params.read("td.settings.sound", TdRules)
    learner = TdLearner(Positions.load(files.POSITIONS), rules, derive_seed(params.read("seed", int), "td agent"))
    for games in sorted(set(settings.games)):
        learner.train_until(games, settings.alpha)
        learner.table().save(files.model_path(f"td_after/{games}"))
    learner.table().save(files.model_path("td"))


if __name__ == "__main__":
    run_if_a_table_fits("rl_td", main)
