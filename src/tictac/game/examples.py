"""Labelled pictures of boards: what the data set hands to the networks."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.game.game import Game


@dataclass(frozen=True)
class Examples:
    game: Game
    images: np.ndarray  # uint8 (n, height, width), dark on white
    boards: np.ndarray  # (n, cells)
    labels: np.ndarray  # (n,)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: np.ndarray | slice) -> "Examples":
        return replace(self, images=self.images[which], boards=self.boards[which], labels=self.labels[which])

    def save(self, path: Path) -> None:
        arrays = {"images": self.images, "boards": self.boards, "labels": self.labels}
        write_arrays(path, "images", arrays, board=self.game.as_keys())

    @classmethod
    def load(cls, path: Path) -> "Examples":
        arrays, header = read_arrays(path, "images")
        return cls(Game.from_keys(header["board"]), **arrays)
