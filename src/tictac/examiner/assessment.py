"""Rating any player: exactly where its policy can be known, and otherwise from a sample of games."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tictac.agents.perfect import hurried
from tictac.agents.player import Player
from tictac.agents.remembered import RememberedPlayer, remembered
from tictac.agents.user_code.answers import AgentError, NoFixedPolicyError
from tictac.agents.user_code.function import AskedPlayer
from tictac.agents.user_code.submission import Submission
from tictac.core.intervals import wilson_interval
from tictac.examiner.rating import MatchScore, Rating, SeatRating, examine, match, with_optimal_moves
from tictac.examiner.sampled_rating import Sampling, sample_rating, sampled_optimal_moves, sampled_seat
from tictac.examiner.walk import SEATS, seated
from tictac.game.board import X

_OPENINGS = 50  # against a chosen opponent on a large board


class Assessment(NamedTuple):
    rating: Rating
    player: Player  # for further games. With an exact rating it remembers its moves, and needs no process any more
    why_sampled: str | None = None
    unreached_failure: str | None = None  # in a position that its own games never lead to
    failure: str | None = None  # the first that lost it a game, if its failures are forfeits

    @property
    def is_exact(self) -> bool:
        return self.rating.method == "exact"


def assess(player: Player, sampling: Sampling) -> Assessment:
    if not player.game.fits_a_table:
        from tictac.examiner.large_boards import rate_on_a_large_board  # numba takes a second to import

        return Assessment(rate_on_a_large_board(player, sampling), player, failure=_take_failure(player))
    if sampling.games:
        return _sampled(player, sampling, "a number of games was asked for")
    try:
        return _exact(remembered(player))
    except NoFixedPolicyError as error:
        return _sampled(player, sampling, str(error))


def _take_failure(player: Player) -> str | None:
    """Its first forfeit since this was last asked."""
    asked = player.player if isinstance(player, RememberedPlayer) else player
    if not isinstance(asked, Submission):
        return None
    failure, asked.failure = asked.failure, None
    return failure


def _exact(player: Player) -> Assessment:
    rating = examine(player)
    if isinstance(player, RememberedPlayer):
        player.confirm_answers()
    failure = _take_failure(player)
    try:
        return Assessment(with_optimal_moves(rating, player), player, None, _take_failure(player), failure)
    except NoFixedPolicyError:
        raise  # then its answers elsewhere were only samples too
    except AgentError as error:
        return Assessment(rating, player, None, str(error), failure)


def _sampled(player: Player, sampling: Sampling, reason: str) -> Assessment:
    if isinstance(player, AskedPlayer):
        player.forget()
    _take_failure(player)  # only those of the games count
    rating = sample_rating(player, sampling)
    failure = _take_failure(player)
    try:
        share = sampled_optimal_moves(player, 2 * min(rating.first.games or 0, rating.second.games or 0), sampling.seed)
    except AgentError as error:
        return Assessment(rating, player, reason, str(error), failure)
    return Assessment(replace(rating, optimal_moves=share), player, reason, _take_failure(player), failure)


def against(own: Assessment, opponent: Player, name: str, sampling: Sampling) -> Rating:
    """Its rating with the chances against that opponent, in the place of those against random play."""
    if not opponent.game.fits_a_table:
        chances, score = _from_openings(own.player, opponent, name, sampling)
    else:
        theirs = assess(opponent, Sampling(sampling.seed))
        chances = [_from_the_empty_board(own, theirs, seat, sampling) for seat in SEATS]
        score = MatchScore(name, sum(each.win + each.draw / 2 for each in chances) / 2)
        if chances[0].games:
            different = sum(each.different_games or 0 for each in chances)
            interval = wilson_interval(score.points * different, different)
            score = replace(score, interval=interval, games=sum(each.games or 0 for each in chances))
    seats = [
        # What is known of the games that beat it holds whoever the opponent is.
        replace(new, beatable=old.beatable, losing_game=old.losing_game, ways_to_beat=old.ways_to_beat)
        if old.beatable is not None or not opponent.game.fits_a_table
        else new
        for old, new in zip(own.rating.seats().values(), chances, strict=True)
    ]
    method = "sampled" if seats[0].games else "exact"
    return replace(own.rating, first=seats[0], second=seats[1], method=method, opponent=score)


def _from_the_empty_board(own: Assessment, theirs: Assessment, seat_name: str, sampling: Sampling) -> SeatRating:
    seat = SEATS[seat_name]
    players = seated(own.player, seat, theirs.player)
    if not (own.is_exact and theirs.is_exact):
        return sampled_seat(*sampling.play(*players, seat_name), seat)
    win, draw, loss = match(*players)[:: 1 if seat == X else -1]
    return SeatRating(win, draw, loss, None, None, None)


def _from_openings(
    player: Player, opponent: Player, name: str, sampling: Sampling
) -> tuple[list[SeatRating], MatchScore]:
    from tictac.examiner.match_scores import match_score, play_openings  # numba takes a second to import

    seconds = math.inf if sampling.games else len(SEATS) * sampling.seconds
    player, opponent = (hurried(each, sampling.seconds) for each in (player, opponent))
    games = play_openings(player, {name: opponent}, sampling.games or _OPENINGS, sampling.seed, seconds)[name]
    seats = []
    for seat, its_games in zip(SEATS.values(), zip(*games, strict=True), strict=True):
        moves = np.array([[*game.moves, *[-1] * (player.game.cells - len(game.moves))] for game in its_games])
        seats.append(sampled_seat(np.array([game.result for game in its_games]), moves, seat))
    return seats, match_score(name, games)
