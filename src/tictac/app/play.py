"""A game at the console."""

import numpy as np

from tictac.agents.player import Player
from tictac.app.grid import draw_board, draw_grid
from tictac.game.board import EMPTY, OPEN, SYMBOLS, TIE, O, X, outcomes, side_to_move, to_text
from tictac.players.loading import load_player


def play_game(agent: str, *, you_start: bool, seed: int | None) -> None:
    try:
        _play(load_player(agent), X if you_start else O, np.random.default_rng(seed))
    except (EOFError, KeyboardInterrupt):
        print("\nBye.")


def _play(player: Player, you: int, rng: np.random.Generator) -> None:
    board = np.zeros(player.shape.cells, np.uint8)
    print(f"You are {SYMBOLS[you]}. Type a cell's number, h for a hint or q to quit.")
    while (result := outcomes(player.shape, board[None])[0]) == OPEN:
        mover = side_to_move(board)
        if mover == you:
            _show(player, board)
            board[_ask(player, board)] = mover
        else:
            cell = player.move(board, rng)
            board[cell] = mover
            print(f"The agent plays {cell}.")
    _show(player, board)
    print("A draw." if result == TIE else "You win." if result == you else "The agent wins.")


def _show(player: Player, board: np.ndarray) -> None:
    print(f"\n{draw_board(str(to_text(board)), player.shape.cols)}\n")


def _ask(player: Player, board: np.ndarray) -> int:
    free = [str(cell) for cell in np.flatnonzero(board == EMPTY)]
    while (answer := input("Your move: ").strip().lower()) not in free:
        if answer in ("q", "quit"):
            raise EOFError
        print(_hint(player, board) if answer in ("h", "hint", "?") else f"Choose one of {', '.join(free)}, or h or q.")
    return int(answer)


def _hint(player: Player, board: np.ndarray) -> str:
    values = player.values(board[None])[0]
    if np.isnan(values[board == EMPTY]).all():
        return "The agent has no values for this position; it would move at random."
    cells = [
        SYMBOLS[mark] if mark else f"{cell}: ?" if np.isnan(value) else f"{cell}: {value:+.2f}"
        for cell, (mark, value) in enumerate(zip(board, values, strict=True))
    ]
    return (
        f"The agent's values, if it were in your place (higher is better):\n\n{draw_grid(cells, player.shape.cols)}\n"
    )
