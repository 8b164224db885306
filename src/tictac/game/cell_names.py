"""What cells are called where people read or type them. JSON always has their numbers."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from tictac.game.game import TABLE_CELLS, Game

_MOST_NAMED = 9


def has_coordinates(game: Game) -> bool:
    """A grid that is too large to show a number in each cell."""
    return game.rows > 1 and not game.fits_a_table


def coordinates(game: Game) -> list[str]:
    """Such as c4: the column's letter from the left, and the row's number from the top."""
    return [f"{letter}{row + 1}" for row in range(game.rows) for letter in ascii_lowercase[: game.cols]]


def cell_names(game: Game) -> list[str]:
    return coordinates(game) if has_coordinates(game) else [str(cell) for cell in range(game.cells)]


def as_move_list(moves: Iterable[int], game: Game) -> str:
    names = cell_names(game)
    return " ".join(names[cell] for cell in moves)


def named(cells: Iterable[int], game: Game) -> str:
    """A list that would fill the screen is cut short."""
    names = cell_names(game)
    words = [names[cell] for cell in cells]
    more = f" and {len(words) - TABLE_CELLS} others" if len(words) > TABLE_CELLS else ""
    return ", ".join(words[:TABLE_CELLS]) + more


def all_of(cells: Sequence[int], names: Sequence[str], conjunction: str = "and") -> str:
    """For a sentence, in which a long list is cut short."""
    words = [names[cell] for cell in cells]
    if len(words) > _MOST_NAMED:
        words = [*words[: _MOST_NAMED - 1], f"{len(words) - _MOST_NAMED + 1} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def one_of(cells: Sequence[int], names: Sequence[str]) -> str:
    return all_of(cells, names, "or")
