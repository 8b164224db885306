"""Rebuild the TD page's table. It is always 3x3, like the table that it is compared with."""

import numpy as np
import pandas as pd

from stages import files, params
from tictac.core.seeds import derive_seed
from tictac.game.game import CLASSIC
from tictac.game.positions import enumerate_positions
from tictac.learners.td_sweep import SweepSettings, alpha_name, sweep

PUBLISHED_BLOCK = 500


def main() -> None:
    settings, seed = params.read("td", SweepSettings), params.read("seed", int)
    published = pd.read_csv("assets/published/td_sweep.csv", index_col="alpha")
    positions = enumerate_positions(CLASSIC)
    wins = {
        name: sweep(positions, rules, settings, derive_seed(seed, "td", name))
        for name, rules in settings.settings.items()
    }

    rows = pd.MultiIndex.from_product([list(wins), map(alpha_name, settings.alphas)], names=["setting", "alpha"])
    games = [str(count) for count in range(settings.block, settings.games + 1, settings.block)]
    runs = np.concatenate(list(wins.values()))
    means, spread = (pd.DataFrame(values, rows, games) for values in (runs.mean(axis=1), runs.std(axis=1)))
    files.write_table(files.METRICS / "td_sweep.csv", means.round(2).reset_index())
    files.write_table(files.DATA / "td_sweep_spread.csv", spread.round(2).reset_index())

    # Cells without a published counterpart are NaN, and so are left out.
    errors = {name: float((means.loc[name] - published).abs().stack().mean()) for name in wins}
    comparable = settings.block == PUBLISHED_BLOCK
    metrics = {name: {"error": errors[name] if comparable else None} for name in wins}
    files.write_metrics("td_sweep", {"td": metrics})
    last_block = {name: means.loc[name, games[-1]].round(2).add_prefix("wins_at_").to_dict() for name in wins}
    # With dotted keys, since DVC takes a key that is just "error" for a file that it failed to load.
    headline = {f"td.{name}.{key}": value for name in wins for key, value in (metrics[name] | last_block[name]).items()}
    files.write_metrics("headline/td_sweep", headline)


if __name__ == "__main__":
    main()
