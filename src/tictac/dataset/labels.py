"""Who is winning in each position, by the paper's heuristic, by minimax, and by any function of the user's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from tictac.core.errors import InputError
from tictac.core.own_files import FOLDER, is_own_file
from tictac.core.settings import Settings
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.core.whole_files import replacing
from tictac.dataset.heuristic import Points, heuristic, standings
from tictac.dataset.own_labels import own_labeller
from tictac.dataset.sampling import marks_of_codes
from tictac.game.board import (
    EMPTY,
    OPEN,
    SYMBOLS,
    O,
    X,
    board_keys,
    count_marks,
    decode,
    outcomes,
    play,
    side_to_move,
    swap_sides,
)
from tictac.game.examples import NO_RESULT
from tictac.game.game import Game
from tictac.game.positions import CHUNK, Positions, enumerate_positions
from tictac.game.symmetry import symmetries
from tictac.solver.tables import minimax


class LabelSettings(Points):
    method: str

    @field_validator("method")
    @classmethod
    def _is_known(cls, method: str) -> str:
        method = method.replace("\\", "/")
        if method not in ("heuristic", "minimax") and not is_own_file(method):
            raise InputError(f"should be heuristic, minimax, or a .py file in {FOLDER}/")
        return method

    @property
    def is_own(self) -> bool:
        return is_own_file(self.method)


class PositionSettings(Settings):
    subset: Literal["all", "finished", "open"]
    sampled: int = Field(ge=10, le=10**6)  # on a board that is too large for a table
    proof_nodes: int = Field(ge=1, le=10**10)  # for each of those
    move_nodes: int = Field(ge=0, le=10**10)  # for all the moves of one of them


@dataclass(frozen=True)
class Labels:
    """One entry per position in each array."""

    game: Game
    positions: np.ndarray  # their codes (n,), or for a game that is too large for a table their boards (n, cells)
    label: np.ndarray  # by the chosen method
    heuristic: np.ndarray
    minimax: np.ndarray
    in_subset: np.ndarray
    # A table can look these two up, so only a sample stores them. `Examples` says what they hold.
    move_results: np.ndarray | None = None
    turned_labels: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.label)

    def boards(self, rows: np.ndarray | slice) -> np.ndarray:
        return decode(self.positions[rows], self.game.cells) if self.game.fits_a_table else self.positions[rows]

    def marks(self) -> np.ndarray:
        return (
            marks_of_codes(self.positions, self.game.cells) if self.game.fits_a_table else count_marks(self.positions)
        )

    def rows_of(self, boards: np.ndarray) -> np.ndarray:
        """Each of which must be among its positions."""
        keys = self.positions if self.game.fits_a_table else board_keys(self.positions)
        order = np.argsort(keys)
        return order[np.searchsorted(keys, board_keys(boards), sorter=order)]

    def results_of_moves(self, rows: np.ndarray) -> np.ndarray | None:
        if not self.game.fits_a_table:
            return None if self.move_results is None else self.move_results[rows]
        boards = self.boards(rows)
        which, cells = np.nonzero((boards == EMPTY) & (outcomes(self.game, boards) == OPEN)[:, None])
        results = np.full(boards.shape, NO_RESULT, np.int8)
        results[which, cells] = self.minimax[self.rows_of(play(boards[which], cells))]
        return results

    def labels_when_turned(self, rows: np.ndarray) -> np.ndarray | None:
        """None if no turn or reflection changes a label, as with our own two methods."""
        if self.game.fits_a_table:
            turned_boards = self.boards(rows)[:, symmetries(self.game.rows, self.game.cols)]
            turned = self.label[self.rows_of(turned_boards.reshape(-1, self.game.cells))].reshape(len(rows), -1)
        elif self.turned_labels is not None:
            turned = self.turned_labels[rows]
        else:
            return None
        return turned if (turned != self.label[rows, None]).any() else None

    def save(self, path: Path) -> None:
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        arrays["codes" if self.game.fits_a_table else "boards"] = arrays.pop("positions")
        write_arrays(path, "labels", arrays, board=self.game.as_keys())

    @classmethod
    def load(cls, path: Path) -> "Labels":
        arrays, header = read_arrays(path, "labels")
        return cls(Game.from_keys(header["board"]), arrays.pop("codes" if "codes" in arrays else "boards"), **arrays)

    def write_csv(self, path: Path) -> None:
        # Rows are all of one width, so ten million can be laid out as bytes in a second.
        columns = ("label", "heuristic", "minimax", "in_subset")
        cells = self.game.cells
        template = np.frombuffer(b"." * cells + b",0" * len(columns) + b"\n", np.uint8)
        with replacing(path) as partial, partial.open("wb") as file:
            file.write(",".join(["board", *columns]).encode() + b"\n")
            for start in range(0, len(self), CHUNK):
                chunk = slice(start, start + CHUNK)
                boards = self.boards(chunk)
                rows = np.tile(template, (len(boards), 1))
                rows[:, :cells] = np.frombuffer(SYMBOLS.encode(), np.uint8)[boards]
                rows[:, cells + 1 :: 2] += np.stack([getattr(self, c)[chunk] for c in columns], 1)
                file.write(rows.tobytes())


def label_positions(positions: Positions, settings: LabelSettings, wanted: PositionSettings) -> Labels:
    by_rule = [heuristic(positions.shape, b, side_to_move(b), settings) for b in positions.all_boards()]
    methods = {"heuristic": np.concatenate(by_rule), "minimax": minimax(positions)}
    if settings.is_own:
        label = np.concatenate(list(map(own_labeller(settings.method), positions.all_boards())))
    else:
        label = methods[settings.method]
    in_subset = subset_mask(positions.outcomes, wanted)
    return Labels(positions.shape, positions.codes, label, methods["heuristic"], methods["minimax"], in_subset)


def subset_mask(ends: np.ndarray, wanted: PositionSettings) -> np.ndarray:
    is_open = ends == OPEN
    return {"all": np.ones_like(is_open), "finished": ~is_open, "open": is_open}[wanted.subset]


def how_far_ahead(game: Game, boards: np.ndarray, labels: np.ndarray, settings: LabelSettings) -> np.ndarray:
    """X's lead, by the method that gave the `labels`. Without the heuristic's points it is infinite, ±1 or 0."""
    lead = standings(game, boards, side_to_move(boards), settings)
    if settings.method == "heuristic":
        return lead
    return np.where(np.isinf(lead), lead, np.select([labels == X, labels == O], [1, -1], 0))


def labels_if_other_side_moved(game: Game, boards: np.ndarray, settings: LabelSettings) -> np.ndarray:
    """The labels that the boards would have if the side to move had to pass."""
    if settings.method == "heuristic":
        return heuristic(game, boards, swap_sides(side_to_move(boards)), settings)
    positions = enumerate_positions(game, roots=boards, first=O)
    return minimax(positions)[positions.ids(boards)]
