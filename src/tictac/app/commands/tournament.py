"""`tictac tournament`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.agents.loading import NoSuchAgentError
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.process import CodeOptions
from tictac.app.csv_option import ready_for_table
from tictac.core.console import printable
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.examiner.copies import Sharing
from tictac.examiner.drawing import draw_table
from tictac.examiner.entrants import Entrant, enter_all, sampling_for
from tictac.examiner.lineup import board_of_classes, contestants_for
from tictac.examiner.tournament import Schedule, hold_tournament
from tictac.game.game import CLASSIC, Game
from tictac.matches.runner import Contestant
from tictac.matches.standings import PAIR_COLUMNS, Results

_MOST_PAIRS_SHOWN = 60


def run_tournament(
    agents: list[str],
    *,
    game: Game | None,
    options: CodeOptions,
    sharing: Sharing,
    schedule: Schedule,
    csv: Path | None,
) -> bool:
    """Whether the agents were all found."""
    agents = list(dict.fromkeys(agents))
    game = board_of_classes(agents, game) or CLASSIC
    if csv:
        ready_for_table(csv, PAIR_COLUMNS, [agent for agent in agents if not Path(agent).is_dir()])
    openings = schedule.openings_for(game, options.seed or 0)
    with contestants_for(agents, game, options, sharing, spare=csv) as everyone:
        if len(everyone) < 2:
            raise InputError("a tournament needs at least two different agents")
        if schedule.may_be_exact(game):
            entrants = list(enter_all(everyone, sampling_for(options), []))
            absent = {each.name for each in entrants if not each.assessment}
        else:
            entrants = [entrant for entrant in map(_if_it_cannot_enter, everyone) if entrant]
            absent = {each.name for each in entrants}
        playing, results = [each for each in everyone if each.name not in absent], None
        if len(playing) > 1:
            assessments = {each.name: each.assessment for each in entrants if each.assessment}
            try:
                results = hold_tournament(playing, assessments, game, openings, options, schedule.save)
            except KeyboardInterrupt:
                if schedule.save:
                    print("note: the games so far are saved, and the same command goes on from them", file=sys.stderr)
                raise

    print(_as_text(results) if results else "Fewer than two agents could play.")
    problems = [(entrant.name, entrant.notes) for entrant in entrants if entrant.notes]
    problems += _forfeits(results) if results else []
    if problems:
        print("", *(f"{name}: {problem}" for name, problem in problems), sep="\n")
    if results and schedule.save:
        print(f"\nThe standings and the games are in {printable(str(schedule.save))}.")
    if csv:
        rows = results.pairs().to_dict("records") if results else []
        rows += [{"first": name, "problem": problem} for name, problem in problems]
        write_csv(csv, pd.DataFrame(rows, columns=PAIR_COLUMNS).astype({"games": "Int64"}))
    return all(entrant.found for entrant in entrants)


def _if_it_cannot_enter(contestant: Contestant) -> Entrant | None:
    """It is no agent, or one for another board. Code that fails does enter, and forfeits its games."""
    try:
        if not contestant.is_code:
            with closing(contestant.load()):
                pass
    except InputError as error:
        if not isinstance(error, AgentError):
            problem = printable(str(error).split("\n\n")[0])
            return Entrant(contestant.name, problem=problem, found=not isinstance(error, NoSuchAgentError))
    return None


def _forfeits(results: Results) -> list[tuple[str, str]]:
    by_agent = {agent: results.forfeits_of(agent) for agent in results.agents}
    return [
        (agent, f"it forfeited {len(reasons)} of its games. In the first, {reasons[0]}")
        for agent, reasons in by_agent.items()
        if reasons
    ]


def _as_text(results: Results) -> str:
    pairs, standings = results.pairs().to_dict("records"), results.standings().reset_index().to_dict("records")
    tables = [_standings_as_text(standings, bool(results.games))]
    if len(pairs) <= _MOST_PAIRS_SHOWN:
        header = ["Moving first", "Moving second", "first wins", "draw", "second wins", ""]
        tables.insert(0, draw_table(header, list(map(_pair_as_text, pairs)), names=2))
    if results.games:
        tables.append(
            "Elo ratings have a mean of 0. Their 95% intervals take the two games of an opening as one sample."
        )
    if len(results.agents) == 2:
        tables.append(_verdict(results))
    return "\n\n".join(tables)


def _pair_as_text(pair: dict[Any, Any]) -> list[str]:
    chances = [pair[key] for key in ("first_win", "draw", "second_win")]
    if pair["method"] == "exact":
        return [pair["first"], pair["second"], *(f"{chance:.2%}" for chance in chances), "exact"]
    counts = [str(round(chance * pair["games"])) for chance in chances]
    return [pair["first"], pair["second"], *counts, f"of {pair['games']} games"]


def _standings_as_text(standings: Sequence[dict[Any, Any]], has_games: bool) -> str:
    header, rows = ["Over both seats", "win", "draw", "loss", "points a game"], []
    for row in standings:
        rows.append([row["agent"], *(f"{row[key]:.2%}" for key in ("win", "draw", "loss")), f"{row['points']:.4f}"])
        if has_games:
            elo = f"{row['elo']:+z.0f} ({row['elo_low']:+z.0f} to {row['elo_high']:+z.0f})"
            seconds = "" if pd.isna(row["seconds_per_move"]) else f"{row['seconds_per_move']:.3f}"
            rows[-1] += [str(row["forfeits"]), elo, seconds]
    return draw_table([*header, "forfeits", "Elo", "seconds a move"] if has_games else header, rows)


def _verdict(results: Results) -> str:
    (one, other), (share, low, high) = results.agents, results.first_agents_share()
    if share < 0.5:
        one, share, low, high = other, 1 - share, 1 - high, 1 - low
    if not results.games:
        return f"{one} is better: it takes {share:.2%} of the points." if share > 0.5 + 1e-9 else "They are level."
    took = f"took {share:.1%} of the points ({100 * low:.1f} to {100 * high:.1f})"
    return f"{one} is better: it {took}." if low > 0.5 else f"These games cannot tell which is better: {one} {took}."
