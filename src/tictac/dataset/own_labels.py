"""A user's labelling: a file in own/ whose `label(board)` takes the text of a board, and returns 0, 1 or 2."""

import random
from collections.abc import Callable
from numbers import Integral
from pathlib import Path

import numpy as np

from tictac.core.errors import InputError
from tictac.core.own_files import blaming, files_needed, import_afresh, recording_files
from tictac.core.paths import exists
from tictac.game.board import to_text
from tictac.game.game import Game
from tictac.game.plausible import plausible_positions

_TRIAL_BOARDS = 50


def own_labeller(file: str) -> Callable[[np.ndarray], np.ndarray]:
    """A function from boards (n, cells) to their labels (n,)."""
    if not exists(file):
        raise InputError(f'label.method = "{file}": no such file; for --temp or --queue, git must know it')
    path = Path(file)
    random.seed(0)  # so that labels with noise in them repeat
    np.random.seed(0)
    with recording_files(Path()), blaming(path, "while it was imported"):
        label = getattr(import_afresh(path), "label", None)
    if not callable(label):
        raise InputError(f"{path}: should define label(board), which returns 0 for a tie, 1 for O or 2 for X")

    def label_all(boards: np.ndarray) -> np.ndarray:
        labels = []
        for board in to_text(boards).tolist():
            try:
                answer = label(board)
            except (Exception, SystemExit):
                with blaming(path, f"in label({board!r})"):  # only now, since entering it takes longer than most calls
                    raise
            if isinstance(answer, bool) or not isinstance(answer, Integral) or not 0 <= int(answer) <= 2:
                raise InputError(f"{path}: label({board!r}) should be 0 (tie), 1 (O) or 2 (X), not {answer!r:.60}")
            labels.append(answer)
        return np.array(labels, np.uint8)

    return label_all


def try_out_labels(file: str, game: Game) -> None:
    own_labeller(file)(plausible_positions(game, _TRIAL_BOARDS, np.random.default_rng(0)))


def files_read_by_labels(file: str, game: Game, project: Path) -> list[str]:
    return files_needed(file, lambda: try_out_labels(file, game), project)
