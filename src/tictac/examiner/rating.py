"""Exact results of a player, from all the games that it can play instead of from a sample of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from tictac.agents.player import Player
from tictac.agents.remembered import remembered
from tictac.examiner.html import rating_as_html
from tictac.examiner.mistakes import Mistake, find_mistakes
from tictac.examiner.text import rating_as_text
from tictac.examiner.walk import Step, bounded, walk, walk_against_any
from tictac.game.board import TIE, O, X
from tictac.game.game import CLASSIC, Game
from tictac.solver.choice import solver_for
from tictac.solver.tables import open_boards


@dataclass(frozen=True)
class SeatRating:
    """Chances against an opponent, which moves uniformly at random unless another was chosen."""

    win: float
    draw: float
    loss: float
    beatable: bool | None  # by some opponent, under some tie-break of the player's; None if no lost game was found
    losing_game: tuple[int, ...] | None  # the cells of a shortest game that it loses
    ways_to_beat: int | None  # the different games, move by move, that it may lose; None if they were not counted
    games: int | None = None  # that the chances were sampled from; None if they are exact
    intervals: dict[str, tuple[float, float]] | None = None  # of 95%, for sampled chances
    different_games: int | None = None  # among those. The intervals rest on this many, since a repeat says nothing new

    def scalars(self) -> dict[str, float | bool | None]:
        return {"win": self.win, "draw": self.draw, "loss": self.loss, "beatable": self.beatable}


@dataclass(frozen=True)
class DepthScore:
    """One move in each of some solved positions, whose result lies equally deep."""

    depth: str  # such as "win in 3", counting the moves of both sides
    positions: int
    kept: int  # moves that are proved to keep the result
    thrown_away: int  # moves that are proved not to. The search left the rest undecided
    interval: tuple[float, float]  # of 95%, for the share that was kept


@dataclass(frozen=True)
class MatchScore:
    """Against one opponent, over both seats."""

    opponent: str
    points: float  # its share of them, with a half for a draw
    interval: tuple[float, float] | None = None  # of 95%; None if the share is exact
    games: int | None = None


@dataclass(frozen=True)
class Rating:
    first: SeatRating
    second: SeatRating
    optimal_moves: float | None  # the chance of a minimax-optimal move over all open positions, if all were asked
    mistakes: tuple[Mistake, ...] = field(default=(), repr=False)  # the commonest first
    mistake_count: int = 0  # of positions, including any beyond those kept
    game: Game = field(default=CLASSIC, repr=False)
    method: str = "exact"  # or "sampled"; then a seat may still be exact, if its `games` is None
    # Only on boards that are too large for a table:
    against_mcts: dict[str, SeatRating] | None = None  # by seat
    test_positions: tuple[DepthScore, ...] = ()
    defence_positions: tuple[DepthScore, ...] = ()
    ladder: tuple[MatchScore, ...] = ()  # the weakest opponent first
    # On any board, if one was chosen. `first` and `second` then have the chances against it.
    opponent: MatchScore | None = None

    @property
    def beatable(self) -> bool | None:
        either = [seat.beatable for seat in (self.first, self.second)]
        return True if any(either) else None if None in either else False

    def __str__(self) -> str:
        return rating_as_text(self)

    def _repr_html_(self) -> str:
        return rating_as_html(self)

    def seats(self) -> dict[str, SeatRating]:
        return {"first": self.first, "second": self.second}

    def scalars(self) -> dict[str, object]:
        seats = {name: seat.scalars() for name, seat in self.seats().items()}
        return {**seats, "optimal_moves": self.optimal_moves}


def rate_seat(player: Player, seat: int) -> SeatRating:
    return seat_rating(walk_against_any(player, seat), seat)


def seat_rating(steps: Iterable[Step], seat: int) -> SeatRating:
    endings, losing_game, ways_to_beat = [], None, 0
    for step in steps:
        endings.append(_chances_of_endings([step]))
        lost = step.ended.take(step.results == X + O - seat)
        ways_to_beat += int(lost.ways.sum())
        if losing_game is None and len(lost.boards):  # the walk meets the shortest games first
            losing_game = tuple(lost.first_games[0].tolist())
    win, draw, loss = _shares(np.sum(endings, axis=0))[[seat, TIE, X + O - seat]].tolist()
    return SeatRating(win, draw, loss, losing_game is not None, losing_game, ways_to_beat)


def match(x: Player, o: Player, seconds: float | None = None) -> tuple[float, float, float]:
    """The chances that X wins, of a draw, and that O wins. With `seconds`, it may raise TimeoutError."""
    steps = walk(x, o) if seconds is None else bounded(walk(x, o, paced=True), seconds)
    x_wins, draw, o_wins = _shares(_chances_of_endings(steps))[[X, TIE, O]].tolist()
    return x_wins, draw, o_wins


def rate_player(player: Player) -> Rating:
    """The figures alone, without the mistakes."""
    player = remembered(player)
    return with_optimal_moves(Rating(rate_seat(player, X), rate_seat(player, O), None, game=player.game), player)


def examine(player: Player) -> Rating:
    """All that can be told from the positions which its own games reach. That leaves out `optimal_moves`."""
    return Rating(rate_seat(player, X), rate_seat(player, O), None, *find_mistakes(player), game=player.game)


def with_optimal_moves(rating: Rating, player: Player) -> Rating:
    """This takes an answer in every position, so beyond 3x3 a slow player is spared it."""
    if player.is_slow and player.game.cells > CLASSIC.cells:
        return rating
    solver, shares = solver_for(player.game), []
    for boards in open_boards(player.game):
        weights = player.weights(boards)
        totals = weights.sum(axis=1)  # 0 for a forfeit, which is no optimal move
        shares.append((weights * solver.optimal_moves(boards)).sum(axis=1) / np.where(totals > 0, totals, 1))
    return replace(rating, optimal_moves=float(np.concatenate(shares).mean()))


def seat_metrics(rating: Rating) -> dict[str, object]:
    """Each seat's scalars, and the ways to beat it there."""
    return {name: {**seat.scalars(), "ways_to_beat": seat.ways_to_beat} for name, seat in rating.seats().items()}


def _chances_of_endings(steps: Iterable[Step]) -> np.ndarray:
    """Indexed by TIE, O and X."""
    return np.sum([np.bincount(step.results, step.ended.chances, minlength=3) for step in steps], axis=0)


def _shares(chances: np.ndarray) -> np.ndarray:
    """They add up to 1 but for rounding. This makes a certain result exactly 1."""
    return chances / chances.sum()
