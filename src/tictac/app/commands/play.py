"""A game at the console."""

import numpy as np

from tictac.agents.loading import load_player
from tictac.agents.player import Player
from tictac.agents.user_code.answers import NoFixedPolicyError
from tictac.agents.user_code.process import USUAL_OPTIONS, CodeOptions
from tictac.app.commands.explain import as_text
from tictac.app.drawing import draw_board, draw_grid, listed
from tictac.examiner.explanation import explain
from tictac.game.board import EMPTY, OPEN, SYMBOLS, TIE, O, X, outcomes, side_to_move, to_text
from tictac.game.game import Game


def play_game(
    agent: str, *, you_start: bool, seed: int | None, game: Game | None = None, options: CodeOptions = USUAL_OPTIONS
) -> None:
    try:
        _play(load_player(agent, game, options), X if you_start else O, np.random.default_rng(seed))
    except (EOFError, KeyboardInterrupt):
        print("\nBye.")


def _play(player: Player, you: int, rng: np.random.Generator) -> None:
    board, faced = np.zeros(player.game.cells, np.uint8), None  # and the board before the agent's last move
    print(f"You are {SYMBOLS[you]}. Type a cell's number, h for a hint, w for why the agent moved so, or q to quit.")
    while (result := outcomes(player.game, board[None])[0]) == OPEN:
        mover = side_to_move(board)
        if mover == you:
            _show(player, board)
            board[_ask(player, board, faced)] = mover
        else:
            (cell,), faced = player.act(board[None], rng), board.copy()
            board[cell] = mover
            print(f"The agent plays {cell}.")
    _show(player, board)
    if faced is not None and result != TIE:
        print(f"The agent's last move was on {to_text(faced)}; tictac explain AGENT BOARD says why.")
    print("A draw." if result == TIE else "You win." if result == you else "The agent wins.")


def _show(player: Player, board: np.ndarray) -> None:
    print(f"\n{draw_board(str(to_text(board)), player.game.cols)}\n")


def _ask(player: Player, board: np.ndarray, faced: np.ndarray | None) -> int:
    free = [str(cell) for cell in np.flatnonzero(board == EMPTY)]
    while (answer := input("Your move: ").strip().lower()) not in free:
        if answer in ("q", "quit"):
            raise EOFError
        if answer in ("h", "hint", "?"):
            print(_hint(player, board))
        elif answer in ("w", "why"):
            print("The agent has not moved yet." if faced is None else _why(player, faced))
        else:
            cells = f"one of {listed(free)}" if len(free) <= 16 else "the number of an empty cell"
            print(f"Choose {cells}, or h, w or q.")
    return int(answer)


def _why(player: Player, faced: np.ndarray) -> str:
    try:
        explanation = explain(player, str(to_text(faced)))
    except NoFixedPolicyError as error:
        return f"There is no telling: {error}."
    return f"Before its last move:\n\n{as_text(explanation, player.game)}\n"


def _hint(player: Player, board: np.ndarray) -> str:
    values = player.values(board[None])[0]
    if np.isnan(values[board == EMPTY]).all():
        return "The agent has no values for this position; it would move at random."
    cells = [
        SYMBOLS[mark] if mark else f"{cell}: ?" if np.isnan(value) else f"{cell}: {value:+.2f}"
        for cell, (mark, value) in enumerate(zip(board, values, strict=True))
    ]
    return f"The agent's values, if it were in your place (higher is better):\n\n{draw_grid(cells, player.game.cols)}\n"
