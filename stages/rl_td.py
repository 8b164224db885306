"""Train the `td` agent with the sound setting, keeping its table at each number of games."""

from typing import Annotated

from pydantic import Field

from stages import files, params
from tictac.agents.td import TdLearner, TdRules
from tictac.core.seeds import derive_seed
from tictac.core.settings import Settings
from tictac.game.positions import Positions


class TdAgentSettings(Settings):
    alpha: float = Field(gt=0, le=1)
    games: list[Annotated[int, Field(ge=1, le=10**10)]] = Field(min_length=1)


def main() -> None:
    settings, rules = params.read("td_agent", TdAgentSettings), params.read("td.settings.sound", TdRules)
    learner = TdLearner(Positions.load(files.POSITIONS), rules, derive_seed(params.read("seed", int), "td agent"))
    for games in sorted(set(settings.games)):
        learner.train_until(games, settings.alpha)
        learner.table().save(files.model_path(f"td_after/{games}"))
    learner.table().save(files.model_path("td"))


if __name__ == "__main__":
    main()
