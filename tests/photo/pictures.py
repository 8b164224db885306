"""Boards drawn with Pillow, which the reader's training scenes do not use."""

from PIL import Image, ImageDraw

BOARD = "XO..X.O.."
SEVERAL = [BOARD, "XXXOO....", "....X....", "O.X.X.O.."]


def drawing(board=BOARD, ground="white", ink="black", mode="RGB", cells=3):
    picture = Image.new(mode, (900, 700), ground)
    pen, pitch = ImageDraw.Draw(picture), 480 / cells
    for step in range(1, cells):
        pen.line((200 + step * pitch, 100, 206 + step * pitch, 580), ink, 6)
        pen.line((200, 100 + step * pitch, 680, 95 + step * pitch), ink, 6)
    for cell, mark in enumerate(board):
        x, y, r = 200 + (cell % cells + 0.5) * pitch, 100 + (cell // cells + 0.5) * pitch, 0.28 * pitch
        if mark == "O":
            pen.circle((x, y), r, outline=ink, width=6)
        elif mark == "X":
            pen.line((x - r, y - r, x + r, y + r), ink, 6)
            pen.line((x - r, y + r, x + r, y - r), ink, 6)
    return picture


def sheet_of_boards():
    """Two rows of two, of which the right ones stand higher."""
    sheet = Image.new("RGB", (1500, 1500), "white")
    for board, place in zip(SEVERAL, [(80, 160), (800, 60), (120, 880), (820, 820)], strict=True):
        sheet.paste(drawing(board).crop((180, 80, 700, 600)), place)
    return sheet
