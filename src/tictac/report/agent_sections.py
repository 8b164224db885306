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


def dqn_section(metrics: dict[str, Any], curve: pd.DataFrame) -> list[str]:
    rows = [
        [seat, *(percent(metrics[seat][key]) for key in _RESULTS), count(metrics[seat]["ways_to_beat"])]
        for seat in ("first", "second")
    ]
    return [
        "## Deep Q-learning",
        f"One network plays both sides of {curve['episodes'].iloc[-1]:,} games, and the last epoch is the one kept. It "
        "learns to do well against a good opponent, where the tables learn against random play. So it aims not to "
        "lose, and sets no traps. A way to beat it is a whole game, move by move, that it loses.",
        table(["Moving", "Win", "Draw", "Loss", "Ways to beat it"], rows),
        figure("dqn", "Deep Q-learning beside the table learners"),
    ]


def alphazero_section(metrics: dict[str, Any]) -> list[str]:
    words = {True: "yes", False: "no", None: "unknown: the walk was cut short"}
    rows = [
        [seat, words[metrics[seat]["beatable"]], words[metrics[seat]["always_wins"]]] for seat in ("first", "second")
    ]
    kept = "none" if metrics["kept"] is None else percent(metrics["kept"])
    return [
        "## Self-play with a search",
        f"This is the network of `rl_alphazero` alone, with no search, on {metrics['board']}. It keeps the result in "
        f"{kept} of the solved test positions that have no win in one. In a sample of 40 games against a rollout "
        f"MCTS it takes {percent(metrics['points_against_mcts'], 0)} of the points. The table comes from walking every "
        "defence, so a yes or a no in it is a proof.",
        table(["Moving", "Can be beaten", "Wins every game"], rows),
        figure("alphazero", "The network's strength during self-play"),
    ]


def td_section(
    means: pd.DataFrame, spread: pd.DataFrame, published: pd.DataFrame, metrics: dict[str, Any], seeds: int
) -> list[str]:
    cells = means.map("{:.0f}".format) + " ± " + spread.map("{:.0f}".format)
    by_setting = {name: metrics[f"td.{name}.error"] for name in means.index.unique("setting")}
    errors = [[name, "not comparable" if error is None else f"{error:.1f}"] for name, error in by_setting.items()]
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
    def needed(group: pd.DataFrame, agent: str) -> list[str]:
        games, work = group[agent], group[[f"{agent}_updates", f"{agent}_successors_read"]].median()
        return [f"{games.count()} of {len(games)}", *map(count, [*games.agg(["min", "median", "max"]), *work])]

    header = ["Agent", "Uses symmetry", "Seeds that got there", "Fewest games", "Median", "Most"]
    rows = [
        [agent, "yes" if symmetry else "no", *needed(group, agent)]
        for agent in ("selfplay", "unbeatable")
        for symmetry, group in runs.groupby("symmetry", sort=False)
    ]
    return [
        "## Self-play",
        "The games after which an agent is at its limit and stays there, checked in steps of 8%. For `selfplay` the "
        "limit is a minimax-optimal move in every open position. For `unbeatable` it is the most wins against "
        "random play that safe moves allow, from both seats.",
        table([*header, "Median updates", "Median successors read"], rows),
        "An update reads every successor of a position, played or not. So these agents use the rules as a model, and "
        "their games cannot be compared with Q-learning's, each of whose updates learns from one move that it made.",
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
    shares = (td["first_win"] + td["second_win"]) / 2
    wins, rising = ", ".join(percent(share, 1) for share in shares), shares.diff().iloc[-1] > 0
    beatable = (td["first_beatable"] | td["second_beatable"]).iloc[-1]
    return [
        *section,
        f"The TD page says that wins level off while the agent stays weak. Over both seats its rows here win {wins}"
        f"{', so in this one run they are still rising' if rising else ''}. "
        f"The last of them picks an optimal move in {percent(td['optimal_moves'].iloc[-1], 1)} of positions and "
        f"{'can still' if beatable else 'cannot'} be beaten.",
    ]
