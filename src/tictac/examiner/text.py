"""A rating as the console shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tictac.examiner.drawing import draw_cells, draw_moves, draw_table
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
from tictac.game.cell_names import as_move_list, cell_names, has_coordinates, named
from tictac.game.game import Game

if TYPE_CHECKING:  # these classes show themselves through this module
    from tictac.examiner.mistakes import Mistake
    from tictac.examiner.rating import Rating

Counts = dict[str, dict[str, int]]  # of wins, draws and losses, by seat


def rating_as_text(rating: Rating, problem: str | None = None, played: Counts | None = None, mistakes: int = 3) -> str:
    results = ("win", "draw", "loss")
    rows = [
        [f"  moving {name}", *(chance_in_words(seat, key, 4) for key in results), beatable_in_words(seat)]
        for name, seat in rating.seats().items()
    ]
    if rating.against_mcts:
        rows.append(["Against rollout MCTS"])
        for name, seat in rating.against_mcts.items():
            rows.append([f"  moving {name}", *(chance_in_words(seat, key) for key in results)])
    if played:
        rows.append(["Games played"])
        rows += [[f"  moving {name}", *(f"{count:,}" for count in row.values())] for name, row in played.items()]
    lines = [
        draw_table([f"{rating.method.capitalize()}, against {opponent_in_words(rating)}", *results, "beatable"], rows)
    ]
    if rating.method == "sampled":
        lines.append("A figure with a 95% interval is from a sample of games, and one without is exact.")
    if rating.ladder:
        lines += ["", draw_table(MATCH_HEADER, match_rows(rating))]
        lines += ["", draw_table(DEPTH_HEADER, depth_rows(rating)), ""]
    if problem:
        lines.append(f"Note: {problem}.")
    return "\n".join(lines + _weaknesses(rating, mistakes))


def _weaknesses(rating: Rating, mistakes: int) -> list[str]:
    lines, game, is_exact = [], rating.game, rating.method == "exact"
    if rating.optimal_moves is not None:
        positions = "all" if is_exact else "a sample of"
        lines.append(f"Optimal moves, over {positions} open positions: {rating.optimal_moves:.2%}")
    shown = rating.mistakes[:mistakes]
    lines.append(
        f"{where_it_errs(rating)} in which it throws away a win or a draw: {rating.mistake_count:,}"
        + ("; some follow (--mistakes N for more)" if 0 < len(shown) < rating.mistake_count else "")
    )
    lines += [_mistake(mistake, game) for mistake in shown]
    for name, seat in rating.seats().items():
        if seat.losing_game:
            side, which = "X" if name == "first" else "O", "A shortest game" if is_exact else "A game"
            lines.append(
                f"\n{which} that it loses moving {name}, as {side}: cells {as_move_list(seat.losing_game, game)}"
            )
            lines.append(draw_moves(seat.losing_game, game))
    return lines


def _mistake(mistake: Mistake, game: Game) -> str:
    signs = dict.fromkeys(mistake.best_moves, "!") | dict.fromkeys(mistake.moves, "?")
    names = [""] * game.cells if has_coordinates(game) else cell_names(game)  # there the edges name the cells
    cells = [names[cell] + signs[cell] if cell in signs else mark.strip(".") for cell, mark in enumerate(mistake.board)]
    where = "In" if has_coordinates(game) else f"{mistake.board},"
    right = f" Right: {named(mistake.best_moves, game)} (!)." if mistake.best_moves else ""
    return (
        f"\n{where} {how_often(mistake)} as {mistake.side}: it throws away the {mistake.throws_away} with "
        f"{named(mistake.moves, game)} (?).{right}\n{draw_cells(cells, game)}"
    )
