"""Rebuild the TD page's table. It is always 3x3, like the table that it is compared with."""

import numpy as np
import pandas as pd

from stages import files, params
from tictac.core.seeds import derive_seed
from tictac.core.tensor_file import write_arrays
from tictac.game.game import CLASSIC
from tictac.game.positions import enumerate_positions
from tictac.learners.td_sweep import SweepSettings, alpha_name, sweep

PUBLISHED_BLOCK = 500


def error(ours: pd.DataFrame, published: pd.DataFrame) -> float:
    """The mean distance from the published table. It is NaN unless we have all its cells, since a part is easier."""
    return float(np.abs(ours.reindex_like(published) - published).to_numpy().mean())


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
    write_arrays(files.DATA / "td_sweep_wins.safetensors", "wins", {"wins": runs})  # (rows, seeds, blocks)
    means, spread = (pd.DataFrame(values, rows, games) for values in (runs.mean(axis=1), runs.std(axis=1)))
    files.write_table(files.METRICS / "td_sweep.csv", means.round(2).reset_index())
    # The same in long form, which a plot needs.
    curves = pd.DataFrame({"wins": means.stack(), "spread": spread.stack()}).rename_axis(["setting", "alpha", "games"])
    files.write_table(files.METRICS / "td_curves.csv", curves.round(2).reset_index())

    # With dotted keys, since DVC takes a key that is just "error" for a file that it failed to load.
    metrics: dict[str, float | None] = {}
    for name in wins:
        metrics[f"td.{name}.error"] = error(means.loc[name], published) if settings.block == PUBLISHED_BLOCK else None
        metrics |= means.loc[name, games[-1]].round(2).add_prefix(f"td.{name}.wins_at_").to_dict()
    files.write_metrics("td_sweep", metrics)


if __name__ == "__main__":
    main()
