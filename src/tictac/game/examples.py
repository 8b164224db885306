"""Labelled pictures of boards: what the data set hands to the networks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.game.game import Game

NO_RESULT = -100  # of a move that is impossible, or whose result is unknown. torch's cross-entropy skips this target


@dataclass(frozen=True)
class Examples:
    game: Game
    images: np.ndarray  # uint8 (n, height, width), dark on white
    boards: np.ndarray  # (n, cells)
    labels: np.ndarray  # (n,)
    # int8 (n, cells): TIE, O or X under perfect play once the side to move has taken that cell, or NO_RESULT
    move_results: np.ndarray | None = None
    turned_labels: np.ndarray | None = (
        None  # (n, symmetries), only if turning or mirroring a board can change its label
    )

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: np.ndarray | slice) -> "Examples":
        return Examples(self.game, **{name: array[which] for name, array in self.arrays().items()})

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def save(self, path: Path) -> None:
        write_arrays(path, "images", self.arrays(), board=self.game.as_keys())

    @classmethod
    def load(cls, path: Path) -> "Examples":
        arrays, header = read_arrays(path, "images")
        return cls(Game.from_keys(header["board"]), **arrays)
