"""Your tic-tac-toe agent. Keep the name of the function, and change what it does.

`tictac grade starter.py` marks it as your teacher will, and `tictac play starter.py` lets you play against it.
"""


def move(board: str, side: str) -> int:
    """The cell that you take.

    `board` is nine characters, row by row: "X", "O", or "." for an empty cell. `side` is yours, "X" or "O".
    X moves first. The cells are numbered like this:

        0 1 2
        3 4 5
        6 7 8

    You may also return a list of cells that you like equally. Other files that you need go beside this one.
    """
    empty_cells = [cell for cell, mark in enumerate(board) if mark == "."]
    return empty_cells[0]


if __name__ == "__main__":  # your own experiments go here, where they do not run during grading
    print(move("XO..X....", "O"))
