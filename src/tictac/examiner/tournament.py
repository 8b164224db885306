"""Every player against every other, from both seats."""

from itertools import permutations

import pandas as pd

from tictac.agents.player import Player
from tictac.examiner.rating import match

PAIR_COLUMNS = ["first", "second", "first_win", "draw", "second_win"]


def all_pairs(players: dict[str, Player]) -> pd.DataFrame:
    return pd.DataFrame(
        [(x, o, *match(players[x], players[o])) for x, o in permutations(players, 2)], columns=PAIR_COLUMNS
    )


def standings(games: pd.DataFrame) -> pd.DataFrame:
    """Each agent's mean over all opponents and both seats. A win is a point, and a draw half of one."""
    as_first = games.rename(columns={"first": "agent", "first_win": "win", "second_win": "loss"})
    as_second = games.rename(columns={"second": "agent", "second_win": "win", "first_win": "loss"})
    means = pd.concat([as_first, as_second]).groupby("agent", sort=False)[["win", "draw", "loss"]].mean()
    return means.assign(points=means["win"] + means["draw"] / 2).sort_values("points", ascending=False, kind="stable")
