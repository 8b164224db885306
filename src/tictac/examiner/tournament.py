"""Every player against every other, from both seats: exactly where that can be done, and otherwise in real games."""

import math
from collections.abc import Sequence
from itertools import combinations, islice, permutations
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tictac.agents.user_code.process import CodeOptions
from tictac.core.errors import InputError
from tictac.examiner.assessment import Assessment
from tictac.examiner.progress import progress_bar
from tictac.examiner.rating import match
from tictac.game.game import Game
from tictac.matches.openings import Opening, balanced_openings, generate_openings, read_openings
from tictac.matches.runner import Contestant, Rules, play_match
from tictac.matches.saved import SavedTournament
from tictac.matches.standings import Results

USUAL_GAMES, MOST_GAMES = 100, 100_000  # for a pair


class Tournament(NamedTuple):
    pairs: pd.DataFrame  # a row for each pair and order of seats
    standings: pd.DataFrame  # a row for each agent, the best first


class Schedule(NamedTuple):
    """What the user asks of a tournament."""

    games: int | None = None  # for each pair
    openings: Path | None = None
    save: Path | None = None

    def may_be_exact(self, game: Game) -> bool:
        return game.fits_a_table and not self.games and not self.openings

    def openings_for(self, game: Game, seed: int) -> list[Opening]:
        if self.games is not None and (self.games % 2 or not 0 < self.games <= MOST_GAMES):
            raise InputError(f"games = {self.games}: should be even, from 2 to {MOST_GAMES:,}, for the two seats")
        if self.may_be_exact(game):  # as the exact results beside them are. Only agents that pick at random play
            return [()] * USUAL_GAMES
        if not self.openings:
            usual = islice(balanced_openings(game, seed), USUAL_GAMES // 2)
            return generate_openings(game, self.games // 2, seed) if self.games else list(usual)
        openings = read_openings(self.openings, game)
        if 2 * len(openings) < (self.games or 0):
            raise InputError(
                f"{self.openings}: its {len(openings)} openings give {2 * len(openings)} games, not {self.games}"
            )
        return openings[: self.games // 2] if self.games else openings


def hold_tournament(
    contestants: Sequence[Contestant],
    assessments: dict[str, Assessment],
    game: Game,
    openings: list[Opening],
    options: CodeOptions,
    save: Path | None = None,
) -> Results:
    """A pair's result is exact if both have exact `assessments`."""
    known = {name: each.player for name, each in assessments.items() if each.is_exact}
    exact = {(x, o): match(known[x], known[o]) for x, o in permutations(known, 2)}
    names = [each.name for each in contestants]
    pairs = [pair for pair in combinations(names, 2) if pair not in exact]
    limit, seconds = options.layout(game).seconds, options.seconds or math.inf
    rules = Rules(openings, options.seed or 0, options.move_time, limit, seconds)

    saved = SavedTournament.start(save, game, contestants, rules) if save else None
    wanted = {*pairs, *(pair[::-1] for pair in pairs)}
    earlier = saved.games() if saved else {}
    games = {each: played for each, played in earlier.items() if each[1:] in wanted and each.opening < len(openings)}
    with progress_bar("Playing", " games", len(wanted) * len(openings)) as bar:
        bar.update(len(games))
        for fixture, played in play_match(contestants, pairs, rules, done=set(games)):
            games[fixture] = played
            if saved:
                saved.add(fixture, played)
            bar.update()
    results = Results(names, games, exact, list(map(len, openings)))
    if saved:
        saved.write_standings(results.standings())
    return results
