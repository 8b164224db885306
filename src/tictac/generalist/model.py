"""A trained generalist: its verdicts on boards in any game, and its file."""

from pathlib import Path

import numpy as np
import torch

from tictac.game.game import Game
from tictac.generalist.solved_positions import for_the_mover
from tictac.graph.generalist import Generalist
from tictac.training.weights import read_network, write_network

KIND = "generalist"
_BATCH, _LINES_AT_ONCE = 256, 2**15


@torch.no_grad()
def chances(network: Generalist, game: Game, boards: np.ndarray) -> np.ndarray:
    """Its chances of a tie, O and X under perfect play, for boards (n, cells) of a game that X began: (n, 3)."""
    device = next(network.parameters()).device
    on_line, views = (torch.as_tensor(each).to(device) for each in (game.on_line[None], for_the_mover(boards, boards)))
    batches = views.split(max(1, min(_BATCH, _LINES_AT_ONCE // len(game.lines))))
    logits = torch.cat([network(batch, on_line).verdict for batch in batches])  # which broadcasts the one game
    columns = for_the_mover(boards, np.tile(np.arange(3), (len(boards), 1)))  # from the mover's side back to O and X
    return np.take_along_axis(logits.softmax(1).cpu().numpy(), columns, axis=1)


def save_generalist(network: Generalist, path: Path) -> None:
    write_network(path, KIND, network, width=network.marks.out_features, rounds=len(network.rounds))


def load_generalist(path: Path) -> Generalist:
    return read_network(path, KIND, lambda header: Generalist(header["width"], header["rounds"]))[0]
