"""Every player against every other, from both seats."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from tictac.agents.user_code.answers import AgentError
from tictac.core.console import printable
from tictac.examiner.assessment import Assessment, meet
from tictac.examiner.sampled_rating import Sampling

PAIR_COLUMNS = ["first", "second", "first_win", "draw", "second_win", "problem", "method", "games"]
_SAMPLED_GAMES = 100  # for a pair


class Tournament(NamedTuple):
    pairs: pd.DataFrame  # a row for each pair and order of seats, with PAIR_COLUMNS
    standings: pd.DataFrame  # win, draw, loss and points by agent, the best first


def hold_tournament(entrants: dict[str, Assessment], sampling: Sampling) -> Tournament:
    """A pair's result is exact if both its agents' ratings are. A pair in which one of them fails has no figures."""
    rows, sampling = list[tuple[object, ...]](), sampling._replace(most=_SAMPLED_GAMES)
    for x, o in permutations(entrants, 2):
        try:
            x_wins, draw, o_wins, games = meet(entrants[x], entrants[o], sampling)
            rows.append((x, o, x_wins, draw, o_wins, None, "sampled" if games else "exact", games))
        except AgentError as error:
            rows.append((x, o, np.nan, np.nan, np.nan, printable(str(error)), None, None))
    pairs = pd.DataFrame(rows, columns=PAIR_COLUMNS).astype({"games": "Int64"})
    return Tournament(pairs, standings(pairs))


def standings(games: pd.DataFrame) -> pd.DataFrame:
    """Each agent's mean over all opponents and both seats. A win is a point, and a draw half of one."""
    as_first = games.rename(columns={"first": "agent", "first_win": "win", "second_win": "loss"})
    as_second = games.rename(columns={"second": "agent", "second_win": "win", "first_win": "loss"})
    means = pd.concat([as_first, as_second]).groupby("agent", sort=False)[["win", "draw", "loss"]].mean()
    return means.assign(points=means["win"] + means["draw"] / 2).sort_values("points", ascending=False, kind="stable")
