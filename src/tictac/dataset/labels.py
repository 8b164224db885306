"""Who is winning in each position, by the paper's heuristic and by minimax."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from tictac.core.settings import Settings
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.core.whole_files import replacing
from tictac.dataset.heuristic import Points, heuristic, standings
from tictac.dataset.sampling import marks_of_codes
from tictac.game.board import OPEN, SYMBOLS, O, X, board_keys, count_marks, decode, side_to_move, swap_sides
from tictac.game.game import Game
from tictac.game.positions import CHUNK, Positions, enumerate_positions
from tictac.solver.tables import minimax


class LabelSettings(Points):
    method: Literal["heuristic", "minimax"]


class PositionSettings(Settings):
    subset: Literal["all", "finished", "open"]
    sampled: int = Field(ge=10, le=10**6)  # on a board that is too large for a table
    proof_nodes: int = Field(ge=1, le=10**10)  # for each of those


@dataclass(frozen=True)
class Labels:
    """One entry per position in each array."""

    game: Game
    positions: np.ndarray  # their codes (n,), or for a game that is too large for a table their boards (n, cells)
    label: np.ndarray  # by the chosen method
    heuristic: np.ndarray
    minimax: np.ndarray
    in_subset: np.ndarray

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

    def save(self, path: Path) -> None:
        arrays = {name: value for name, value in vars(self).items() if name not in ("game", "positions")}
        arrays["codes" if self.game.fits_a_table else "boards"] = self.positions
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
    in_subset = subset_mask(positions.outcomes, wanted)
    return Labels(positions.shape, positions.codes, methods[settings.method], **methods, in_subset=in_subset)


def subset_mask(ends: np.ndarray, wanted: PositionSettings) -> np.ndarray:
    is_open = ends == OPEN
    return {"all": np.ones_like(is_open), "finished": ~is_open, "open": is_open}[wanted.subset]


def how_far_ahead(game: Game, boards: np.ndarray, labels: np.ndarray, settings: LabelSettings) -> np.ndarray:
    """X's lead, by the method that gave the `labels`. Minimax has no points: short of infinite, 1, 0 or -1."""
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
