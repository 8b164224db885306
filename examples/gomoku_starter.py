"""Your gomoku agent. Keep the name of the function, and change what it does.

`tictac grade gomoku_starter.py --board 9x9x5` marks it as your teacher will, and
`tictac tournament gomoku_starter.py ladder-2 --board 9x9x5 --save games` plays a match that you can review.
"""

from functools import cache


@cache
def winning_lines(rows: int, cols: int, in_a_row: int) -> list[list[int]]:
    """Every straight run of `in_a_row` cells. Cells are numbered from 0, row by row."""
    lines = []
    for row in range(rows):
        for col in range(cols):
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                places = [(row + step * down, col + step * right) for step in range(in_a_row)]
                if all(0 <= r < rows and 0 <= c < cols for r, c in places):
                    lines.append([r * cols + c for r, c in places])
    return lines


def move(board: str, side: str, rows: int, cols: int, in_a_row: int, seconds: float) -> int:
    """The cell that you take.

    `board` has a character for each cell: "X", "O", or "." for an empty one. `side` is yours, "X" or "O".
    A move that takes longer than `seconds` loses the game. A game may begin with some marks on the board already.

    This one only builds its own lines. It never looks at the opponent's, which is the first thing to mend.
    """
    worth = {cell: 0 for cell, mark in enumerate(board) if mark == "."}
    for line in winning_lines(rows, cols, in_a_row):
        marks = [board[cell] for cell in line]
        if all(mark in (side, ".") for mark in marks):
            for cell in line:
                if cell in worth:
                    worth[cell] += 10 ** marks.count(side)
    return max(worth, key=lambda cell: worth[cell])
