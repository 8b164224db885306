"""The report's words and tables on the agents."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tictac.report.markdown import count, figure, percent, table

_RESULTS = ("win", "draw", "loss")


def qlearn_section(metrics: dict[str, Any], episodes: int) -> list[str]:
    rows = [
        [seat, *(percent(metrics[seat][key]) for key in _RESULTS), "yes" if metrics[seat]["beatable"] else "no"]
        for seat in ("first", "second")
    ]
    return [
        "## Q-learning",
        f"After {episodes:,} episodes the agent wins {percent(metrics['mean_win'])} of games against random play, "
        "averaged over both seats; the tutorial reports over 95% on 3×3. These figures are exact, not sampled.",
        table(["Moving", "Win", "Draw", "Loss", "Can be forced to lose"], rows),
        figure("qlearn", "Q-learning curve"),
    ]


def td_section(
    means: pd.DataFrame, spread: pd.DataFrame, published: pd.DataFrame, metrics: dict[str, Any], seeds: int
) -> list[str]:
    cells = means.map("{:.0f}".format) + " ± " + spread.map("{:.0f}".format)
    errors = [[name, "–" if result["error"] is None else f"{result['error']:.1f}"] for name, result in metrics.items()]
    return [
        "## The alpha sweep",
        f"Wins in each block of games, always on 3×3: the mean and standard deviation over {seeds} seeds.",
        table(["Setting", "Alpha", *cells.columns], cells.reset_index().to_numpy().tolist()),
        "The published table:",
        table(["Alpha", *published.columns], published.reset_index().to_numpy().tolist()),
        table(["Setting", "Mean absolute difference from the published table"], errors),
        figure("td_sweep", "The alpha sweep"),
    ]


def selfplay_section(runs: pd.DataFrame) -> list[str]:
    def needed(games: pd.Series) -> list[str]:
        return [f"{games.count()} of {len(games)}", *map(count, games.agg(["min", "median", "max"]))]

    rows = [
        [agent, "yes" if symmetry else "no", *needed(group[agent])]
        for agent in ("selfplay", "unbeatable")
        for symmetry, group in runs.groupby("symmetry", sort=False)
    ]
    return [
        "## Self-play",
        "The games after which an agent is at its limit and stays there, checked in steps of 8%. For `selfplay` the "
        "limit is a minimax-optimal move in every open position. For `unbeatable` it is the most wins against "
        "random play that safe moves allow, from both seats.",
        table(["Agent", "Uses symmetry", "Seeds that got there", "Fewest games", "Median", "Most"], rows),
    ]


def players_section(players: pd.DataFrame) -> list[str]:
    def row_of(player: Mapping[Any, Any]) -> list[str]:
        seats = ("first", "second")
        results = (" / ".join(f"{100 * player[f'{seat}_{key}']:.2f}" for key in _RESULTS) for seat in seats)
        weak = " and ".join(seat for seat in seats if player[f"{seat}_beatable"])
        optimal = "–" if player["player"].startswith("limit") else percent(player["optimal_moves"])
        return [player["player"], *results, optimal, f"moving {weak}" if weak else "no"]

    header = ["Player", "Moving first: win / draw / loss, %", "Moving second", "Optimal moves", "Can be beaten"]
    section = [
        "## All players",
        "Exact results against random play. Optimal moves are counted over every open position. A player can be "
        "beaten if some opponent wins under some tie-break that the player may take. The network behind `vision` "
        "was trained on the positions that it plays (on 3×3, every one); on 4×4 it is not rated.",
        table(header, map(row_of, players.to_dict("records"))),
    ]
    td = players[players["player"].str.startswith("td ")]
    wins = ", ".join(percent(share, 1) for share in (td["first_win"] + td["second_win"]) / 2)
    beatable = (td["first_beatable"] | td["second_beatable"]).iloc[-1]
    return [
        *section,
        f"The TD page says that wins level off while the agent stays weak. Over both seats its rows here win {wins}. "
        f"The last of them picks an optimal move in {percent(td['optimal_moves'].iloc[-1], 1)} of positions and "
        f"{'can still' if beatable else 'cannot'} be beaten.",
    ]
