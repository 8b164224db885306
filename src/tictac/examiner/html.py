"""Ratings and explanations as HTML, with their boards drawn. Notebooks and the feedback pages show these."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import ascii_lowercase
from typing import TYPE_CHECKING

from tictac.examiner.wording import (
    DEPTH_HEADER,
    MATCH_HEADER,
    beatable_in_words,
    chance_in_words,
    depth_rows,
    how_often,
    match_rows,
    opponent_in_words,
    where_it_errs,
)
from tictac.game.cell_names import has_coordinates, named
from tictac.game.game import Game

if TYPE_CHECKING:  # these classes show themselves through this module
    from tictac.examiner.explanation import Explanation
    from tictac.examiner.mistakes import Mistake
    from tictac.examiner.rating import Rating

_CELL = "width:{0};height:{0};padding:0;border:1px solid #888;text-align:center;color:#111;background:{1}"
_EDGE = '<td style="padding:0 .2em;text-align:center;font-size:80%;color:#777">{}</td>'
_PLAIN, _WRONG, _RIGHT = "#fff", "#f6b8b0", "#b5e3b5"


def page(title: str, body: str) -> str:
    """It runs no script and loads nothing, whatever a name in it holds."""
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">{PAGE_MARK}\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>\n'
        '<body style="font-family:system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em;line-height:1.4">\n'
        f"<h1>{escape(title)}</h1>\n{body}\n</body></html>\n"
    )


PAGE_MARK = '<meta name="generator" content="tictac">'


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells of `rows` are HTML already."""
    lines = [[f"<b>{escape(name)}</b>" for name in header], *rows]
    cell = '<td style="padding:.25em .7em;border-bottom:1px solid #ccc;text-align:left">{}</td>'
    body = "\n".join(f"<tr>{''.join(map(cell.format, line))}</tr>" for line in lines)
    return f'<table style="border-collapse:collapse;margin-bottom:1em">\n{body}</table>\n'


def board(cells: Sequence[str], game: Game, colours: Mapping[int, str], caption: str) -> str:
    side = "1.8em" if has_coordinates(game) else "2.4em"
    drawn = [
        f'<td style="{_CELL.format(side, colours.get(cell, _PLAIN))}">{text}</td>' for cell, text in enumerate(cells)
    ]
    rows = [drawn[start : start + game.cols] for start in range(0, len(cells), game.cols)]
    if has_coordinates(game):
        letters = [_EDGE.format(letter) for letter in ("", *ascii_lowercase[: game.cols])]
        rows = [letters, *([_EDGE.format(number), *row] for number, row in enumerate(rows, 1))]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    # As a table's caption, the text is as wide as the board, and wraps there.
    return (
        '<table style="display:inline-table;vertical-align:top;margin:.5em 1.5em 1em 0;border-collapse:collapse">'
        f'<caption style="caption-side:bottom;text-align:left;font-size:90%;min-width:11em;overflow-wrap:anywhere">'
        f"{escape(caption)}</caption>{body}</table>\n"
    )


def rating_as_html(rating: Rating, mistakes: int = 6) -> str:
    rows = [
        [f"Moving {name}", *(chance_in_words(seat, key) for key in ("win", "draw", "loss")), beatable_in_words(seat)]
        for name, seat in rating.seats().items()
    ]
    parts = [
        table(
            [
                f"{rating.method.capitalize()}, against {opponent_in_words(rating)}",
                "Wins",
                "Draws",
                "Losses",
                "Can be beaten",
            ],
            rows,
        )
    ]
    if rating.against_mcts:
        rows = [
            [f"Moving {name}", *(chance_in_words(seat, key) for key in ("win", "draw", "loss"))]
            for name, seat in rating.against_mcts.items()
        ]
        parts += [
            table(["Against rollout MCTS", "Wins", "Draws", "Losses"], rows),
            table(MATCH_HEADER, [list(map(escape, row)) for row in match_rows(rating)]),
            table(DEPTH_HEADER, depth_rows(rating)),
        ]
    if rating.method == "sampled":
        parts.append(paragraph("A figure with a 95% interval is from a sample, and one without is exact."))
    if rating.optimal_moves is not None:
        parts.append(paragraph(f"It makes an optimal move in {rating.optimal_moves:.1%} of open positions."))
    if rating.mistakes:
        parts.append(
            paragraph(
                f"{where_it_errs(rating)} in which it throws away a win or a draw: {rating.mistake_count:,}. "
                "Below, ? marks its move and ! a right one."
            )
        )
    parts += [_mistake(mistake, rating.game) for mistake in rating.mistakes[:mistakes]]
    lost = [
        _lost_game(name, seat.losing_game, rating.game) for name, seat in rating.seats().items() if seat.losing_game
    ]
    return "".join([*parts, "<br>", *lost])


def explanation_as_html(explanation: Explanation) -> str:
    cells, colours = [f"<b>{mark}</b>" for mark in explanation.board], {}
    for move in explanation.moves:
        value = "none" if move.value is None else f"{move.value:+.2f}"
        cells[move.cell] = f"<small>{f'<u><b>{value}</b></u>' if move.chance else value}</small>"
        if move.result != "unknown" and explanation.best_moves:
            colours[move.cell] = _RIGHT if move.cell in explanation.best_moves else _WRONG
    caption = (
        f"{explanation.to_move} to move. It plays what is underlined. Green keeps the best result, and red does not."
    )
    grid = Game(len(cells) // explanation.cols, explanation.cols, lines=())
    return board(cells, grid, colours, caption) + paragraph(explanation.scale)


def _mistake(mistake: Mistake, game: Game) -> str:
    signs = dict.fromkeys(mistake.best_moves, "!") | dict.fromkeys(mistake.moves, "?")
    cells = [signs.get(cell, f"<b>{mark.strip('.')}</b>") for cell, mark in enumerate(mistake.board)]
    colours = {cell: _RIGHT if sign == "!" else _WRONG for cell, sign in signs.items()}
    where = "" if has_coordinates(game) else f" on {mistake.board}"
    caption = (
        f"As {mistake.side}{where}, it throws away the {mistake.throws_away} with "
        f"{named(mistake.moves, game)} ({how_often(mistake)})."
    )
    return board(cells, game, colours, caption)


def _lost_game(seat: str, moves: Sequence[int], game: Game) -> str:
    turns = {cell: f"<b>{'XO'[turn % 2]}</b><sub>{turn + 1}</sub>" for turn, cell in enumerate(moves)}
    caption = f"A game that it loses moving {seat}, as {'X' if seat == 'first' else 'O'}."
    return board([turns.get(cell, "") for cell in range(game.cells)], game, {}, caption)
