"""Boards and tables on the console."""

from collections.abc import Sequence
from string import ascii_lowercase

from tabulate import tabulate

from tictac.game.cell_names import has_coordinates
from tictac.game.game import Game


def draw_grid(cells: Sequence[str], cols: int) -> str:
    width = max(map(len, cells))
    rows = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    rule = "\n" + "+".join(["-" * (width + 2)] * cols) + "\n"
    return rule.join("|".join(f" {cell:^{width}} " for cell in row).rstrip() for row in rows)


def draw_board(board: str, game: Game) -> str:
    """Empty cells show their numbers, or else the edges show the coordinates."""
    if has_coordinates(game):
        return draw_cells(board, game)
    return draw_grid([str(cell) if mark == "." else mark for cell, mark in enumerate(board)], game.cols)


def draw_cells(cells: Sequence[str], game: Game) -> str:
    """Any short text in each cell."""
    if not has_coordinates(game):
        return draw_grid(cells, game.cols)
    width = max(map(len, cells)) or 1
    rows = [
        ascii_lowercase[: game.cols],
        *(cells[start : start + game.cols] for start in range(0, game.cells, game.cols)),
    ]
    return "\n".join(
        f"{number or '':2} " + " ".join((cell or ".").ljust(width) for cell in row).rstrip()
        for number, row in enumerate(rows)
    )


def draw_moves(moves: Sequence[int], game: Game) -> str:
    """Each mark with the number of its move."""
    cells = [""] * game.cells
    for turn, cell in enumerate(moves):
        cells[cell] = f"{'XO'[turn % 2]}{turn + 1}"
    return draw_cells(cells, game)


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
