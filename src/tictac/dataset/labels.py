"""Who is winning in each position, by the paper's heuristic and by minimax."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from tictac.core.settings import Settings
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.core.whole_files import replacing
from tictac.dataset.heuristic import Points, heuristic, standings
from tictac.game.board import OPEN, SYMBOLS, O, X, decode, side_to_move, swap_sides
from tictac.game.game import Game
from tictac.game.positions import CHUNK, Positions, enumerate_positions
from tictac.solver.tables import minimax


class LabelSettings(Points):
    method: Literal["heuristic", "minimax"]


class PositionSettings(Settings):
    subset: Literal["all", "finished", "open"]


@dataclass(frozen=True)
class Labels:
    """One entry per position in each array."""

    game: Game
    codes: np.ndarray
    label: np.ndarray  # by the chosen method
    heuristic: np.ndarray
    minimax: np.ndarray
    in_subset: np.ndarray

    def save(self, path: Path) -> None:
        arrays = {name: value for name, value in vars(self).items() if name != "game"}
        write_arrays(path, "labels", arrays, board=self.game.as_keys())

    @classmethod
    def load(cls, path: Path) -> "Labels":
        arrays, header = read_arrays(path, "labels")
        return cls(Game.from_keys(header["board"]), **arrays)

    def write_csv(self, path: Path) -> None:
        # Rows are all of one width, so ten million can be laid out as bytes in a second.
        columns = ("label", "heuristic", "minimax", "in_subset")
        cells = self.game.cells
        template = np.frombuffer(b"." * cells + b",0" * len(columns) + b"\n", np.uint8)
        with replacing(path) as partial, partial.open("wb") as file:
            file.write(",".join(["board", *columns]).encode() + b"\n")
            for start in range(0, len(self.codes), CHUNK):
                chunk = slice(start, start + CHUNK)
                boards = decode(self.codes[chunk], cells)
                rows = np.tile(template, (len(boards), 1))
                rows[:, :cells] = np.frombuffer(SYMBOLS.encode(), np.uint8)[boards]
                rows[:, cells + 1 :: 2] += np.stack([getattr(self, c)[chunk] for c in columns], 1)
                file.write(rows.tobytes())


def label_positions(positions: Positions, settings: LabelSettings, wanted: PositionSettings) -> Labels:
    by_rule = [heuristic(positions.shape, b, side_to_move(b), settings) for b in positions.all_boards()]
    methods = {"heuristic": np.concatenate(by_rule), "minimax": minimax(positions)}
    is_open = positions.outcomes == OPEN
    in_subset = {"all": np.ones_like(is_open), "finished": ~is_open, "open": is_open}[wanted.subset]
    return Labels(positions.shape, positions.codes, methods[settings.method], **methods, in_subset=in_subset)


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
