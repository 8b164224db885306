"""A board on the console."""

from collections.abc import Sequence


def draw_grid(cells: Sequence[str], cols: int) -> str:
    width = max(map(len, cells))
    rows = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    rule = "\n" + "+".join(["-" * (width + 2)] * cols) + "\n"
    return rule.join("|".join(f" {cell:^{width}} " for cell in row).rstrip() for row in rows)


def draw_board(board: str, cols: int) -> str:
    """Empty cells show their numbers."""
    return draw_grid([str(cell) if mark == "." else mark for cell, mark in enumerate(board)], cols)
