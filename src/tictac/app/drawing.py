"""Boards and tables on the console."""

from collections.abc import Sequence
from string import ascii_lowercase

from tabulate import tabulate

from tictac.game.game import Game


def draw_grid(cells: Sequence[str], cols: int) -> str:
    width = max(map(len, cells))
    rows = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    rule = "\n" + "+".join(["-" * (width + 2)] * cols) + "\n"
    return rule.join("|".join(f" {cell:^{width}} " for cell in row).rstrip() for row in rows)


def draw_board(board: str, cols: int) -> str:
    """Empty cells show their numbers."""
    return draw_grid([str(cell) if mark == "." else mark for cell, mark in enumerate(board)], cols)


def coordinates(game: Game) -> list[str]:
    """Such as c4 for each cell, on a grid that is too large to show their numbers. Otherwise there are none."""
    is_large_grid = game.rows > 1 and not game.fits_a_table
    return [f"{letter}{row + 1}" for row in range(game.rows) for letter in ascii_lowercase[: game.cols]] * is_large_grid


def cell_names(game: Game) -> list[str]:
    return coordinates(game) or [str(cell) for cell in range(game.cells)]


def draw_with_coordinates(board: str, cols: int) -> str:
    rows = [f"{start // cols + 1:2} {' '.join(board[start : start + cols])}" for start in range(0, len(board), cols)]
    return "\n".join([f"   {' '.join(ascii_lowercase[:cols])}", *rows])


def draw_table(header: Sequence[str], rows: Sequence[Sequence[str]], names: int = 1) -> str:
    """The first `names` columns are aligned left, and the others right."""
    align = ["left"] * names + ["right"] * (len(header) - names)
    filled = [[*row, *[""] * (len(header) - len(row))] for row in rows]
    return tabulate(filled, header, "plain", colalign=align, disable_numparse=True)


def listed(cells: Sequence[object]) -> str:
    return ", ".join(map(str, cells))


def outcome(verdict: object) -> str:
    return "a draw" if verdict == "draw" else f"{verdict} wins"


def how_soon(moves_to_end: int | None) -> str:
    return {None: "", 1: "at once"}.get(moves_to_end, f"in {moves_to_end} moves")
