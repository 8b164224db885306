"""One player against chosen opponents, or against the ladder, from balanced openings and both seats."""

import threading
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count, islice

import numpy as np

from tictac.agents.ladder import LADDER, LadderPlayer
from tictac.agents.player import Player
from tictac.agents.user_code.answers import AgentError
from tictac.core.clock import work_seconds
from tictac.core.seeds import derive_seed
from tictac.examiner.rating import MatchScore
from tictac.game.board import O, X
from tictac.game.game import Game
from tictac.matches.elo import share_estimate
from tictac.matches.openings import Opening, balanced_openings
from tictac.matches.referee import Played, play_game, warm_up

LADDER_OPENINGS = 32
_LADDERS_SEED = 0  # whatever the user's, so that all agents ever rated have met the same openings
_one_at_a_time = threading.Lock()

BothSeats = tuple[Played, Played]  # with the player as X, and as O


def ladder_scores(player: Player, seconds: float) -> tuple[MatchScore, ...]:
    rungs = {name: LadderPlayer(player.game, rung) for rung, name in enumerate(LADDER, 1)}
    games = play_openings(player, rungs, LADDER_OPENINGS, _LADDERS_SEED, seconds)
    return tuple(match_score(name, games[name]) for name in rungs)


def play_openings(
    player: Player, opponents: Mapping[str, Player], most: int, seed: int, seconds: float
) -> dict[str, list[BothSeats]]:
    """After `seconds`, no further opening starts."""
    games: dict[str, list[BothSeats]] = {name: [] for name in opponents}
    for each in (player, *opponents.values()):
        warm_up(each)
    spent = 0.0
    for number, opening in enumerate(islice(_openings(player.game, seed), most)):
        began = work_seconds()
        for name, opponent in opponents.items():
            as_x = play_game(player, opponent, opening, derive_seed(seed, name, number, X))
            as_o = play_game(opponent, player, opening, derive_seed(seed, name, number, O))
            for played, side in ((as_x, X), (as_o, O)):
                if played.is_forfeited_by(side) and not getattr(player, "forfeits", False):
                    raise AgentError(played.forfeit)
                if played.is_forfeited_by(X + O - side):
                    raise AgentError(f"the opponent {name} failed: {played.forfeit}")
            games[name].append((as_x, as_o))
        spent += work_seconds() - began
        if spent > seconds:
            break
    return games


def match_score(opponent: str, games: list[BothSeats]) -> MatchScore:
    share, *interval = share_estimate(np.array([(as_x.points_of(X) + as_o.points_of(O)) / 2 for as_x, as_o in games]))
    return MatchScore(opponent, share, (interval[0], interval[1]), 2 * len(games))


def _openings(game: Game, seed: int) -> Iterator[Opening]:
    """Each is found once for a whole class, and only if some agent gets that far."""
    found, further = _openings_so_far(game, seed)
    for number in count():
        with _one_at_a_time:
            if number == len(found):
                found += islice(further, 1)
        if number >= len(found):
            return
        yield found[number]


@cache
def _openings_so_far(game: Game, seed: int) -> tuple[list[Opening], Iterator[Opening]]:
    return [], balanced_openings(game, seed)
