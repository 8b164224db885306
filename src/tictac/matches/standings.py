"""From the games of a tournament, and its exact results, to the tables of its pairs and of its agents."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from tictac.core.console import printable
from tictac.game.board import TIE, O, X
from tictac.matches.elo import Estimate, PairResults, elo_ratings, share_estimate
from tictac.matches.referee import Played
from tictac.matches.runner import Fixture

PAIR_COLUMNS = ["first", "second", "first_win", "draw", "second_win", "problem", "method", "games"]


class Results(NamedTuple):
    agents: Sequence[str]
    games: Mapping[Fixture, Played]
    exact: Mapping[tuple[str, str], tuple[float, float, float]]  # by X and O: the chances of X, a draw and O
    opening_lengths: Sequence[int]

    def pairs(self) -> pd.DataFrame:
        """A row for each pair and order of seats."""
        rows, by_seats = list[tuple[object, ...]](), self._by_seats()
        for seats in permutations(self.agents, 2):
            games = list(by_seats[seats].values())
            if seats in self.exact:
                rows.append((*seats, *self.exact[seats], None, "exact", None))
            elif games:
                shares = [np.mean([game.result == result for game in games]) for result in (X, TIE, O)]
                forfeits = sum(game.forfeit is not None for game in games)
                rows.append((*seats, *shares, f"{forfeits} forfeited" if forfeits else None, "sampled", len(games)))
        return pd.DataFrame(rows, columns=PAIR_COLUMNS).astype({"games": "Int64"})

    def standings(self) -> pd.DataFrame:
        """By agent, the best first. `points` are for each game, and a mean over its opponents and both seats."""
        pairs = self.pairs()
        as_first = pairs.rename(columns={"first": "agent", "first_win": "win", "second_win": "loss"})
        as_second = pairs.rename(columns={"second": "agent", "second_win": "win", "first_win": "loss"})
        rows = pd.concat([as_first, as_second]).astype(dict.fromkeys(("win", "draw", "loss"), float))
        rows["points"], rows["games"] = rows["win"] + rows["draw"] / 2, rows["games"].fillna(1)  # one if it is exact
        rows["total_points"] = rows["points"] * rows["games"]
        by_agent = rows.groupby("agent", sort=False)
        table = by_agent[["win", "draw", "loss", "points"]].mean().join(by_agent[["games", "total_points"]].sum())
        table["forfeits"] = [len(self.forfeits_of(agent)) for agent in table.index]
        if len(table):
            ratings = dict(zip(self.agents, elo_ratings(self._pair_results(), len(self.agents)), strict=True))
            table[["elo", "elo_low", "elo_high"]] = [ratings[agent] for agent in table.index]
        table["seconds_per_move"] = [self._seconds_per_move(agent) for agent in table.index]
        return table.sort_values("points", ascending=False, kind="stable")

    def forfeits_of(self, agent: str) -> list[str]:
        return [printable(str(game.forfeit)) for _, game, side in self._games_of(agent) if game.is_forfeited_by(side)]

    def first_agents_share(self) -> Estimate:
        """Of the points of a match between two."""
        ((_, shares, worth, is_exact),) = self._pair_results()
        return Estimate(*[float(shares[0])] * 3) if is_exact else share_estimate(shares, worth)

    def _games_of(self, agent: str) -> list[tuple[Fixture, Played, int]]:
        in_order = sorted(fixture for fixture in self.games if agent in fixture[1:])
        return [(fixture, self.games[fixture], X if fixture.first == agent else O) for fixture in in_order]

    def _seconds_per_move(self, agent: str) -> float:
        seconds, moves = 0.0, 0
        for fixture, game, side in self._games_of(agent):
            seat = 0 if side == X else 1
            seconds += game.seconds[seat]
            moves += sum(turn % 2 == seat for turn in range(self.opening_lengths[fixture.opening], len(game.moves)))
        return seconds / moves if moves else np.nan

    def _by_seats(self) -> dict[tuple[str, str], dict[int, Played]]:
        """And then by opening."""
        by_seats: dict[tuple[str, str], dict[int, Played]] = {seats: {} for seats in permutations(self.agents, 2)}
        for (opening, first, second), game in self.games.items():
            by_seats[first, second][opening] = game
        return by_seats

    def _pair_results(self) -> list[PairResults]:
        found, by_seats = [], self._by_seats()
        for (index, one), (other_index, other) in combinations(enumerate(self.agents), 2):
            if (one, other) in self.exact:
                (wins, draws, _), (_, more_draws, more_wins) = self.exact[one, other], self.exact[other, one]
                share = (wins + more_wins) / 2 + (draws + more_draws) / 4
                found.append(PairResults((index, other_index), np.array([share]), is_exact=True))
                continue
            as_x, as_o = by_seats[one, other], by_seats[other, one]
            shares, different = np.full(len(self.opening_lengths), np.nan), set()
            for opening in as_x.keys() & as_o.keys():
                shares[opening] = (as_x[opening].points_of(X) + as_o[opening].points_of(O)) / 2
                different.add((as_x[opening].moves, as_o[opening].moves))
            if different:
                found.append(PairResults((index, other_index), shares, len(different) / np.isfinite(shares).sum()))
        return found
