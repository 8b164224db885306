"""A game at the console."""

import numpy as np

from tictac.agents.loading import load_player
from tictac.agents.player import Player
from tictac.agents.user_code.answers import NoFixedPolicyError
from tictac.agents.user_code.process import USUAL_OPTIONS, CodeOptions
from tictac.app.commands.explain import as_text
from tictac.app.reasons import signed
from tictac.core.errors import InputError
from tictac.examiner.drawing import draw_board, draw_grid, listed
from tictac.examiner.explanation import explain
from tictac.game.board import EMPTY, OPEN, SYMBOLS, TIE, O, X, outcomes, side_to_move, to_text
from tictac.game.cell_names import as_move_list, cell_names, has_coordinates, named
from tictac.game.game import Game


def play_game(
    agent: str,
    *,
    you_start: bool,
    seed: int | None,
    game: Game | None = None,
    options: CodeOptions = USUAL_OPTIONS,
    strength: str | None = None,
) -> None:
    player = load_player(agent, game, options)
    if strength:
        if not hasattr(player, "at_strength"):
            raise InputError(f"--strength is for alphazero, and {agent} has only one")
        player = player.at_strength(strength)
    try:
        _play(player, X if you_start else O, np.random.default_rng(seed))
    except (EOFError, KeyboardInterrupt):
        print("\nBye.")


def _play(player: Player, you: int, rng: np.random.Generator) -> None:
    board, faced = np.zeros(player.game.cells, np.uint8), None  # and the board before the agent's last move
    names, moves = cell_names(player.game), []
    what = f"a cell such as {names[len(names) // 2]}" if has_coordinates(player.game) else "a cell's number"
    print(f"You are {SYMBOLS[you]}. Type {what}, h for a hint, w for why the agent moved so, or q to quit.")
    while outcomes(player.game, board[None])[0] == OPEN:
        mover = side_to_move(board)
        if mover == you:
            _show(player, board)
            cell = _ask(player, board, faced)
        else:
            (cell,), faced = player.act(board[None], rng), board.copy()
            print(f"The agent plays {names[cell]}.")
        board[cell] = mover
        moves.append(cell)
    _show(player, board)
    (result,) = outcomes(player.game, board[None])
    if result != TIE:
        print(f"The moves were {as_move_list(moves, player.game)}. tictac review says which of them lost.")
    print("A draw." if result == TIE else "You win." if result == you else "The agent wins.")


def _show(player: Player, board: np.ndarray) -> None:
    print(f"\n{draw_board(str(to_text(board)), player.game)}\n")


def _ask(player: Player, board: np.ndarray, faced: np.ndarray | None) -> int:
    free = [str(cell) for cell in np.flatnonzero(board == EMPTY)]
    numbers = {name: str(cell) for cell, name in enumerate(cell_names(player.game))}
    while True:
        typed = input("Your move: ").strip().lower()
        answer = numbers.get(typed, typed)
        if answer in free:
            break
        if answer in ("q", "quit"):
            raise EOFError
        if answer in ("h", "hint", "?"):
            print(_hint(player, board))
        elif answer in ("w", "why"):
            print("The agent has not moved yet." if faced is None else _why(player, faced, board))
        else:
            cells = f"one of {named(map(int, free), player.game)}" if len(free) <= 16 else "an empty cell"
            print(f"Choose {cells}, or h, w or q.")
    return int(answer)


def _why(player: Player, faced: np.ndarray, board: np.ndarray) -> str:
    (taken,) = np.flatnonzero(board != faced).tolist()
    try:
        explanation = explain(player, str(to_text(faced)))
    except NoFixedPolicyError as error:
        return f"There is no telling: {error}."
    return f"Before its last move:\n\n{as_text(explanation, player.game, taken)}\n"


def _hint(player: Player, board: np.ndarray) -> str:
    values = player.values(board[None])[0]
    if np.isnan(values[board == EMPTY]).all():
        return "The agent has no values for this position; it would move at random."
    if has_coordinates(player.game):
        names = cell_names(player.game)
        best = np.argsort(-np.where(board == EMPTY, values, np.nan), kind="stable")[: min(5, np.sum(board == EMPTY))]
        return "In your place, the agent would like best: " + listed(
            [f"{names[cell]} ({signed(values[cell])})" for cell in best]
        )
    cells = [
        SYMBOLS[mark] if mark else f"{cell}: ?" if np.isnan(value) else f"{cell}: {signed(value)}"
        for cell, (mark, value) in enumerate(zip(board, values, strict=True))
    ]
    return f"The agent's values, if it were in your place (higher is better):\n\n{draw_grid(cells, player.game.cols)}\n"
