"""Tables about the learners that play."""

import math

import pandas as pd

from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import count, interval, percent, table
from workflow.tables.sources import Run, measured, over_seeds, read_json, span, study


def qlearn_tuning() -> str:
    rows = study("qlearn-tuning")
    tutorial, wins = rows[0].settings, "qlearn.mean_win"

    def changes(settings: dict[str, str]) -> str:
        changed = [
            f"{key.removeprefix('qlearn.')}={value}" for key, value in settings.items() if value != tutorial[key]
        ]
        return ", ".join(changed) or "The tutorial's"

    lines = [
        [
            changes(runs.settings),
            over_seeds(runs, wins),
            difference,
            *(over_seeds(runs, f"qlearn.{seat}.beatable") for seat in ("first", "second")),
        ]
        for runs, difference in zip(rows, differences_in_words(rows, wins, 0), strict=True)
    ]
    header = ["Settings", "Wins against random", "Against the first row", "Can be beaten moving first", "Second"]
    return table(header, lines)


def dqn_studies() -> str:
    def row(name: str, board: str) -> list[str]:
        (runs,), seats = study(name), ("dqn.first", "dqn.second")
        return [
            name,
            board,
            str(len(runs.runs)),
            *(span(runs, f"{seat}.win") for seat in seats),
            *(span(runs, f"{seat}.ways_to_beat", count) for seat in seats),
            span(runs, "dqn.optimal_moves") if runs.values("dqn.optimal_moves") else "not counted",
        ]

    boards = {"dqn-seeds": "3×3", "dqn-3x4": "3×4", "dqn-4x4-three": "4×4, three", "dqn-4x4-four": "4×4, four"}
    header = ["Name", "Board", "Seeds", "Wins against random, moving first", "Second"]
    header += ["Ways to beat it, moving first", "Second", "Optimal moves"]
    return table(header, [row(*each) for each in boards.items()])


def alphazero_strength() -> str:
    rows = [
        [
            row["board"],
            percent(row["kept_alone"], 1),
            percent(row["kept"], 1),
            f"{percent(row['points'], 1)} in {row['games']} games",
            f"{1000 * row['seconds_per_move']:.0f} ms, or {count(row['playouts'])} rollouts",
        ]
        for row in measured("alphazero_strength").to_dict("records")
    ]
    return table(["Board", "Keeps the result, alone", "With its search", "Points against MCTS", "A move takes"], rows)


def alphazero_proofs() -> str:
    def verdict(row: Run) -> str:
        if pd.isna(row["beatable"]):
            return "no proof either way"
        return "can be beaten" if row["beatable"] else "always wins" if row["always_wins"] else "never loses"

    boards = measured("alphazero_proofs").groupby("board", sort=False)
    rows = [[board, *map(verdict, seats.to_dict("records")), "not examined"][:3] for board, seats in boards]
    return table(["Board", "Moving first", "Moving second"], rows)


def alphazero_seeds() -> str:
    (runs,) = study("alphazero-seeds")
    wins = f"{sum(runs.values('alphazero.first.always_wins'))} of {len(runs.runs)}"
    return table(["Seeds that always win moving first", "Keeps the result"], [[wins, span(runs, "alphazero.kept")]])


def peer_match() -> str:
    (row,) = measured("peer_match").to_dict("records")
    points = (row["win"] + row["draw"] / 2) / (row["win"] + row["draw"] + row["loss"])
    times = (f"{1000 * row[key]:.0f} ms" for key in ("seconds_per_move", "peers_seconds_per_move"))
    header = ["Wins", "Draws", "Losses", "Points", "Our time per move", "Theirs"]
    return table(header, [[row["win"], row["draw"], row["loss"], percent(points, 1), *times]])


ENGINES = {"AIWine": "pbrain-wine", "Rapfi, classical": "pbrain-rapfi"}


def gomocup_ratings() -> tuple[str, str]:
    """AIWine's, and ours with its interval."""
    (row,) = measured(f"against_{ENGINES['AIWine']}").to_dict("records")
    theirs = read_json("assets/published/gomocup.json")["elo"][row["engine"]]
    ours, low, high = (theirs + 400 * math.log10(row[key] / (1 - row[key])) for key in ("points", "low", "high"))
    return count(theirs), f"{count(ours)} ({count(low)} to {count(high)})"


def gomoku_engines() -> str:
    lines = []
    for name, program in ENGINES.items():
        (row,) = measured(f"against_{program}").to_dict("records")
        points = f"{percent(row['points'], 1)} ({interval(row['low'], row['high'], 1)})"
        times = (f"{1000 * row[key]:.0f} ms" for key in ("seconds_per_move", "peers_seconds_per_move"))
        lines.append([name, row["games"], points, *times, row["forfeits"], row["peers_forfeits"]])
    return table(
        ["Engine", "Games", "Our points", "Our time per move", "Its time", "Our forfeits", "Its forfeits"], lines
    )


def gomoku_rating() -> str:
    return table(["AIWine's rating", "Ours, on that scale"], [list(gomocup_ratings())])


def ladder() -> str:
    rows = measured("ladder")
    rows["rating"] = [f"{row.elo:+z.0f} ({row.elo_low:+z.0f} to {row.elo_high:+z.0f})" for row in rows.itertuples()]
    ratings = rows.pivot(index="agent", columns="board", values="rating")[rows["board"].unique()]
    return table(["Opponent", *(f"Elo on {board}" for board in ratings)], ratings.reset_index().to_numpy().tolist())


TABLES = (
    qlearn_tuning,
    dqn_studies,
    alphazero_strength,
    alphazero_proofs,
    alphazero_seeds,
    peer_match,
    gomoku_engines,
    gomoku_rating,
    ladder,
)
