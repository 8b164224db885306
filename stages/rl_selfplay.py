"""Learn `selfplay` and `unbeatable`, and count the games that they need to reach their limits."""

import numpy as np
import pandas as pd

from stages import files, params
from stages.support.needing_a_table import run_if_a_table_fits
from tictac.agents.perfect import MinimaxPlayer
from tictac.agents.player import Player
from tictac.core.seeds import derive_seed
from tictac.examiner.limits import keeps_to, most_wins
from tictac.game.positions import Positions
from tictac.learners.selfplay import SelfPlay, SelfPlaySettings, table_rows

# The work that a learner counts, and what follows an agent's name in the column for it.
WORK = {"games": "", "updates": "_updates", "successors_read": "_successors_read"}


def games_needed(learner: SelfPlay, perfect: Player, safest: Player, checks: np.ndarray) -> dict[str, float]:
    """For each agent, the work done by the first check from which it stays at its limit; NaN if it never does."""
    needed: dict[str, float] = {}
    for games in checks:
        learner.train(games - learner.games)
        at_limit = {
            "selfplay": keeps_to(learner.selfplay(), perfect, everywhere=True),
            "unbeatable": keeps_to(learner.unbeatable(), safest, everywhere=False),
        }
        needed = {
            name + ending: np.fmin(needed.get(name + ending, np.nan), getattr(learner, work)) if reached else np.nan
            for work, ending in WORK.items()
            for name, reached in at_limit.items()
        }
    return needed


def main() -> None:
    settings, seed = params.read("selfplay", SelfPlaySettings), params.read("seed", int)
    positions = Positions.load(files.POSITIONS)
    rows = {symmetry: table_rows(positions, symmetry) for symmetry in (True, False)}

    def learner(symmetry: bool, repeat: int) -> SelfPlay:
        return SelfPlay(positions, rows[symmetry], settings.discount, derive_seed(seed, "selfplay", repeat))

    kept = learner(settings.symmetry, 0)
    kept.train(settings.games)
    kept.selfplay().save(files.model_path("selfplay"))
    kept.unbeatable().save(files.model_path("unbeatable"))

    limits = MinimaxPlayer(positions.shape), most_wins(positions.shape, safe=True, fewest_losses=False)
    last = max(settings.games, settings.measure_up_to)
    checks = np.union1d(np.geomspace(last / 100, last, 60).round().astype(int), [settings.games])
    runs = pd.DataFrame(
        {"symmetry": symmetry, "repeat": repeat, **games_needed(learner(symmetry, repeat), *limits, checks)}
        for symmetry in rows
        for repeat in range(settings.seeds)
    )
    files.write_table(files.DATA / "selfplay_runs.csv", runs)
    ours = runs[runs["symmetry"] == settings.symmetry]
    metrics = {
        name: {
            "seeds_at_limit": int((ours[name] <= settings.games).sum()),
            **{f"most_{work}_needed": ours[name + ending].max(skipna=False) for work, ending in WORK.items()},
        }
        for name in ("selfplay", "unbeatable")
    }
    files.write_metrics("selfplay", metrics)


if __name__ == "__main__":
    run_if_a_table_fits("rl_selfplay", main)
