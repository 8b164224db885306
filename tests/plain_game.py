"""Tic-tac-toe by plain recursion over strings: an oracle that shares nothing with the package."""

from functools import cache

EMPTY_BOARD = "." * 9
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def mover(board):
    return "X" if board.count("X") == board.count("O") else "O"


def free(board):
    return [cell for cell in range(9) if board[cell] == "."]


def after(board, cell):
    return board[:cell] + mover(board) + board[cell + 1 :]


def result(board):
    """X, O, draw, or None while the game goes on."""
    won = next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != "."), None)
    return won or (None if "." in board else "draw")


@cache
def score(board):
    """For the side that has just moved: a win counts one more for each cell that is left empty."""
    if result(board):
        return 0 if result(board) == "draw" else 1 + board.count(".")
    return -max(score(after(board, cell)) for cell in free(board))


@cache
def open_boards(board=EMPTY_BOARD):
    return (
        frozenset() if result(board) else frozenset({board}).union(*(open_boards(after(board, c)) for c in free(board)))
    )


def anywhere(board, side):
    return dict.fromkeys(free(board), 1 / board.count("."))


def games(x, o, board=EMPTY_BOARD, chance=1.0):
    """Every game between two functions that give {cell: probability}, as its chance and its boards."""
    if result(board):
        yield chance, [board]
        return
    for cell, share in (x if mover(board) == "X" else o)(board, mover(board)).items():
        for total, rest in games(x, o, after(board, cell), chance * share):
            yield total, [board, *rest]
