"""Asking a slow player about each board once."""

import numpy as np

from tictac.agents.player import Player, UsersPlayer
from tictac.game.board import board_keys, count_marks


class RememberedPlayer(Player):
    """Has the moves of `player`, even after that has stopped answering."""

    is_slow = True

    def __init__(self, player: Player) -> None:
        super().__init__(player.game)
        self.player, self._asked = player, list[np.ndarray]()
        self._known: dict[int, tuple[np.ndarray, np.ndarray]] = {}  # by number of marks: sorted keys, and weights

    def values(self, boards: np.ndarray) -> np.ndarray:
        return self.player.values(boards)

    def choices(self, boards: np.ndarray) -> np.ndarray:
        return self.weights(boards) > 0

    def weights(self, boards: np.ndarray) -> np.ndarray:
        marks = count_marks(boards)
        groups = [self._weights_of_layer(count, boards[marks == count]) for count in np.unique(marks)]
        return np.concatenate(groups)[np.argsort(np.argsort(marks, kind="stable"))]

    def confirm_answers(self) -> None:
        """That none of its answers so far depended on an earlier question."""
        if self._asked and isinstance(self.player, UsersPlayer):
            boards = np.concatenate(self._asked)
            self.player.confirm(boards, self.weights(boards))
        self._asked = []

    def _weights_of_layer(self, marks: int, boards: np.ndarray) -> np.ndarray:
        asked = board_keys(boards)
        keys, weights = self._known.get(marks, (asked[:0], np.zeros((0, self.game.cells), bool)))
        distinct, first = np.unique(asked, return_index=True)
        places = np.searchsorted(keys, distinct)
        is_new = places == np.searchsorted(keys, distinct, side="right")
        if is_new.any():
            answers = self.player.weights(boards[first[is_new]])
            if isinstance(self.player, UsersPlayer):
                self._asked.append(boards[first[is_new]])
            keys = np.insert(keys, places[is_new], distinct[is_new])
            weights = np.insert(weights.astype(np.result_type(weights, answers)), places[is_new], answers, axis=0)
            self._known[marks] = keys, weights
        return weights[np.searchsorted(keys, asked)]


def remembered(player: Player) -> Player:
    return RememberedPlayer(player) if player.is_slow and not isinstance(player, RememberedPlayer) else player
