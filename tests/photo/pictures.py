"""Boards drawn with Pillow, and in a font, that the reader's training scenes do not use."""

import random
from itertools import pairwise, product

from PIL import Image, ImageDraw, ImageFont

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


def uneven_drawing(seed):
    """A clean # whose middle row and column are about half as wide as the outer ones, and the board that it shows."""
    rng, picture = random.Random(seed), Image.new("RGB", (700, 700), "white")
    pen, outer, width = ImageDraw.Draw(picture), rng.uniform(150, 230), rng.randint(3, 9)
    halves = [outer * rng.uniform(0.22, 0.3) for _ in "xy"]
    xs, ys = ([350 - half - outer, 350 - half, 350 + half, 350 + half + outer] for half in halves)
    for x, y in zip(xs[1:3], ys[1:3], strict=True):
        pen.line((x, ys[0], x + rng.uniform(-6, 6), ys[3]), "black", width)
        pen.line((xs[0], y, xs[3], y + rng.uniform(-6, 6)), "black", width)
    board = "".join(rng.choices("XO.", k=9))
    for mark, ((top, bottom), (left, right)) in zip(board, product(pairwise(ys), pairwise(xs)), strict=True):
        x, y, r = (left + right) / 2, (top + bottom) / 2, rng.uniform(0.22, 0.36) * min(right - left, bottom - top)
        if mark == "O":
            pen.circle((x, y), r, outline="black", width=width)
        elif mark == "X":
            pen.line((x - r, y - r, x + r, y + r), "black", width)
            pen.line((x - r, y + r, x + r, y - r), "black", width)
    return picture, board


def sheet_of_boards():
    """Two rows of two, of which the right ones stand higher."""
    sheet = Image.new("RGB", (1500, 1500), "white")
    for board, place in zip(SEVERAL, [(80, 160), (800, 60), (120, 880), (820, 820)], strict=True):
        sheet.paste(drawing(board).crop((180, 80, 700, 600)), place)
    return sheet


def terminal(text):
    lines = text.split("\n")
    picture = Image.new("RGB", (18 * max(map(len, lines)) + 40, 34 * len(lines) + 40), "#101010")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(28)
    for row, line in enumerate(lines):
        for col, character in enumerate(line):
            pen.text((29 + 18 * col, 46 + 34 * row), character, "#ddd", font, "ms")
    return picture


def buttons(labels, points=60, colours=None):
    """Three to a row."""
    picture = Image.new("RGB", (520, 70 + 50 * len(labels)), "#303640")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(points)
    for index, label in enumerate(labels):
        x, y = 110 + 150 * (index % 3), 110 + 150 * (index // 3)
        pen.rounded_rectangle((x - 70, y - 70, x + 70, y + 70), 12, colours[index] if colours else "#e8e8e8")
        pen.text((x, y), label.strip("."), "black", font, "mm")
    return picture


def pattern_lock():
    picture = Image.new("RGB", (500, 700), "#204080")
    pen = ImageDraw.Draw(picture)
    for centre in product((110, 250, 390), (210, 350, 490)):
        pen.circle(centre, 38, outline="white", width=3)
        pen.circle(centre, 9, "white")
    return picture


def hash_tag():
    picture = Image.new("RGB", (700, 300), "white")
    ImageDraw.Draw(picture).text((350, 150), "#games", "black", ImageFont.load_default(170), "mm")
    return picture


def wooden_game(board=BOARD):
    """Pieces of nearly the colour of their tray, in a frame that casts a shadow."""
    picture = Image.new("RGB", (700, 700), "#d8d4cc")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((110, 110, 590, 590), "#a57c4c")
    for shift, frame, piece in ((7, "#5c4426", "#5c4426"), (0, "#c09660", "#b88c58")):
        for edge in range(110 + shift, 600, 160):
            pen.rectangle((edge - 9, 101 + shift, edge + 9, 599 + shift), frame)
            pen.rectangle((101 + shift, edge - 9, 599 + shift, edge + 9), frame)
        for cell, mark in enumerate(board):
            x, y = 190 + shift + 160 * (cell % 3), 190 + shift + 160 * (cell // 3)
            if mark == "O":
                pen.circle((x, y), 54, outline=piece, width=24)
            elif mark == "X":
                pen.line((x - 42, y - 42, x + 42, y + 42), piece, 24)
                pen.line((x - 42, y + 42, x + 42, y - 42), piece, 24)
    return picture


def taped_grid():
    """Thin marks between broad strips."""
    picture = drawing(ground="#e6e0d2", ink="#404858")
    pen = ImageDraw.Draw(picture)
    for step in (160, 320):
        pen.line((200 + step, 100, 206 + step, 580), "#202020", 34)
        pen.line((200, 100 + step, 680, 95 + step), "#202020", 34)
    return picture


def hasty_marks():
    """Each O has a tail, and each X is tilted towards a plus and has a short arm."""
    picture = drawing("." * 9)
    pen = ImageDraw.Draw(picture)
    for cell, mark in enumerate(BOARD):
        x, y = 280 + 160 * (cell % 3), 180 + 160 * (cell // 3)
        if mark == "O":
            pen.circle((x, y), 38, outline="black", width=5)
            pen.line((x - 8, y - 36, x + 52, y - 50), "black", 5)
        elif mark == "X":
            pen.line((x - 45, y - 18, x + 45, y + 18), "black", 5)
            pen.line((x - 18, y + 45, x + 7, y - 18), "black", 5)
    return picture
