"""Where a game was lost: by proof as far as a solver gets, and before that by the values of our network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tictac.agents.loading import load_player
from tictac.game.board import OPEN, SYMBOLS, TIE, O, X, outcomes, play, side_to_move, to_text
from tictac.game.cell_names import cell_names, one_of
from tictac.game.game import Game
from tictac.game.records import Record
from tictac.solver.choice import solver_for
from tictac.solver.interface import LOSS, RESULT_NAMES, UNKNOWN, WIN, Budget, Solver
from tictac.solver.judgement import cells_of

_HOLDS = -0.3  # with a value above this, the network takes a position for one that can still be held
_CANDIDATES = 4  # for a better move


@dataclass(frozen=True)
class LosingMove:
    """A move of the loser's, after which all their positions are lost."""

    index: int  # among the game's moves
    had: str  # the loser's result before it: "win" or "draw"; "loss" if it is their first move; or "unknown"
    better_moves: tuple[int, ...]  # those that are proved to keep that result; if it is unknown, the network's choice


@dataclass(frozen=True)
class Review:
    moves: tuple[int, ...]
    loser: str | None  # "X" or "O": who lost, or would lose the unfinished game under perfect play
    words: str
    losing_move: int | None = None  # counted from 1
    better_moves: tuple[int, ...] = ()
    proved: bool = False  # that this move threw away a win or a draw, and that those keep it. Else the network says so
    had: str | None = None  # the loser's result before it: "win", "draw" or "unknown"; "loss" if lost from the start
    board: str | None = None  # before it

    def __str__(self) -> str:
        return self.words


def review_record(record: Record, seconds: float, solver: Solver | None = None) -> Review:
    game, boards = record.game, record.boards()
    solver = solver or solver_for(game, Budget(seconds=seconds / 4))
    with solver.at_most(seconds):
        loser = _loser(solver, boards[-1:])
        found = explain_loss(solver, boards[:1], record.moves, loser) if loser else None
    sentences = [f"{SYMBOLS[record.forfeited_by]} forfeited the game."] if record.forfeited_by else []
    if not (loser and found):
        has_ended = outcomes(game, boards[-1:])[0] == TIE
        sentences.append(
            "The game was drawn." if has_ended else "The last position is not proved to be lost for either side."
        )
        return Review(record.moves, None, " ".join(sentences))
    if outcomes(game, boards[-1:])[0] == OPEN:
        sentences.append(f"In the last position {SYMBOLS[X + O - loser]} can force a win.")
    words = " ".join([*sentences, loss_in_words(found, SYMBOLS[loser], record.moves[found.index], game)])
    if found.had == "loss":
        return Review(record.moves, SYMBOLS[loser], words, proved=True, had="loss")
    board, proved = str(to_text(boards[found.index])), found.had != "unknown"
    return Review(record.moves, SYMBOLS[loser], words, found.index + 1, found.better_moves, proved, found.had, board)


def explain_loss(solver: Solver, start: np.ndarray, moves: Sequence[int], loser: int) -> LosingMove | None:
    """`moves` lead from the board `start` (1, cells) to one that is lost. None if the loser made none of them."""
    boards = [start]
    for cell in moves:
        boards.append(play(boards[-1], np.array([cell])))
    turns = [index for index in range(len(moves)) if side_to_move(boards[index])[0] == loser]
    # From the end, where proofs are short. The solver remembers them, which shortens the earlier ones.
    for index in reversed(turns):
        (result,) = solver.results(boards[index])
        if result == UNKNOWN:
            return _by_the_network(solver, boards, moves, [turn for turn in turns if turn <= index])
        if result != LOSS:
            return LosingMove(index, RESULT_NAMES[result], cells_of(solver.move_results(boards[index])[0] == result))
    return LosingMove(turns[0], "loss", ()) if turns else None


def loss_in_words(found: LosingMove, loser: str, cell: int, game: Game) -> str:
    names = cell_names(game)
    move, better = f"move {found.index + 1}, when {loser} took {names[cell]}", one_of(found.better_moves, names)
    if found.had == "loss":
        return f"With perfect play the game was lost for {loser} before their first move."
    if found.had == "unknown":
        advice = f" It prefers {better}." if better else ""
        return f"By the network's values the game was lost at {move}.{advice} That is an estimate, and no proof."
    advice = f" {better} would have kept it." if better else ""
    return f"The game was lost at {move}. Until then {loser} had a {found.had}.{advice} That is proved."


def _loser(solver: Solver, last: np.ndarray) -> int | None:
    mover = int(side_to_move(last)[0])
    return {LOSS: mover, WIN: X + O - mover}.get(int(solver.results(last)[0]))


def _by_the_network(solver: Solver, boards: list[np.ndarray], moves: Sequence[int], turns: list[int]) -> LosingMove:
    """The last of those turns at which it could still be held, unless the network likes nothing better there."""
    network, found = load_player("shipped:alphazero", solver.game), None
    for index in reversed(turns):
        (values,) = np.nan_to_num(network.values(boards[index]), nan=-np.inf)
        values[moves[index]] = -np.inf  # it is known, or believed, to lose
        cells = np.array([cell for cell in np.argsort(-values)[:_CANDIDATES] if np.isfinite(values[cell])], int)
        with solver.at_most(solver.seconds_left / 4):
            not_refuted = [cell for cell in cells.tolist() if not _is_refuted(solver, boards[index], cell)]
        found = found or LosingMove(index, "unknown", tuple(not_refuted[:1]))
        if not_refuted and values[not_refuted[0]] > _HOLDS:
            return LosingMove(index, "unknown", (not_refuted[0],))
    assert found
    return found


def _is_refuted(solver: Solver, board: np.ndarray, cell: int) -> bool:
    with solver.at_most(solver.seconds_left / _CANDIDATES):
        return bool(solver.results(play(board, np.array([cell])))[0] == WIN)
