"""Rating any player: exactly where its policy can be known, and otherwise from a sample of games."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tictac.agents.player import Player, RandomPlayer
from tictac.agents.remembered import RememberedPlayer, remembered
from tictac.agents.user_code.answers import AgentError, NoFixedPolicyError
from tictac.agents.user_code.function import AskedPlayer
from tictac.agents.user_code.submission import Submission
from tictac.examiner.rating import Rating, examine, match, with_optimal_moves
from tictac.examiner.sampled_rating import Sampling, sample_rating, sampled_optimal_moves, sampled_seat
from tictac.examiner.walk import SEATS, seated
from tictac.game.board import TIE, O, X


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
        return Assessment(_rating_without_a_table(player, sampling), player, failure=_take_failure(player))
    if sampling.games:
        return _sampled(player, sampling, "a number of games was asked for")
    try:
        return _exact(remembered(player))
    except NoFixedPolicyError as error:
        return _sampled(player, sampling, str(error))


def _rating_without_a_table(player: Player, sampling: Sampling) -> Rating:
    if not sampling.brief:
        from tictac.examiner.large_boards import rate_on_a_large_board  # numba takes a second to import

        return rate_on_a_large_board(player, sampling)
    few, opponent = sampling._replace(games=1), RandomPlayer(player.game)
    first, second = (sampled_seat(*few.play(*seated(player, seat, opponent)), seat) for seat in SEATS.values())
    return Rating(first, second, None, game=player.game, method="sampled")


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


def meet(x: Assessment, o: Assessment, sampling: Sampling) -> tuple[float, float, float, int | None]:
    """The chances that X wins, of a draw and that O wins, and the games that they were sampled from, if any."""
    if x.is_exact and o.is_exact:
        return *match(x.player, o.player), None
    if not x.player.game.fits_a_table:
        # Two players with few choices have few games, and a sample would only repeat them.
        with suppress(TimeoutError, NoFixedPolicyError):
            return *match(x.player, o.player, sampling.seconds / 4), None
    results, _ = sampling.play(x.player, o.player, "match")
    x_wins, draw, o_wins = (float((results == label).mean()) for label in (X, TIE, O))
    return x_wins, draw, o_wins, len(results)


def against(own: Assessment, opponent: Assessment, sampling: Sampling) -> Rating:
    """Its rating with the chances against that opponent, in the place of those against random play."""
    seats, is_exact = [], own.is_exact and opponent.is_exact
    for (name, seat), usual in zip(SEATS.items(), own.rating.seats().values(), strict=True):
        players = seated(own.player, seat, opponent.player)
        if is_exact:
            win, draw, loss = match(*players)[:: 1 if seat == X else -1]
            seats.append(replace(usual, win=win, draw=draw, loss=loss))
        else:
            sampled = sampled_seat(*sampling.play(*players, name), seat)
            known = {key: getattr(usual, key) for key in ("beatable", "losing_game", "ways_to_beat")}
            seats.append(sampled if usual.beatable is None else replace(sampled, **known))
    return replace(own.rating, first=seats[0], second=seats[1], method="exact" if is_exact else "sampled")
