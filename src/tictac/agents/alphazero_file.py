"""From a saved network to the player `alphazero`."""

from pathlib import Path

import numpy as np

from tictac.agents.alphazero import KIND, SIMULATIONS, AlphaZeroPlayer, Discounts
from tictac.agents.tree_search import ProvedMoves
from tictac.core.tensor_file import read_arrays
from tictac.game.game import CLASSIC, Game
from tictac.graph.cpu_forward import WIDTH
from tictac.graph.cpu_network import CpuNetwork, ValuesMoves
from tictac.solver.threats import ThreatSearch

_VISITS_PER_THREAT_NODE = 2  # a longer search for threats takes more from the tree than its proofs give back
_MOST_THREAT_NODES = 1000  # at a time, since the clock cannot interrupt them; the next visit goes on from there


def load_alphazero(path: Path, game: Game | None) -> AlphaZeroPlayer:
    arrays, header = read_arrays(path, KIND)
    width, layers, skips_unmarked = header["width"], header["layers"], header.get("skips_unmarked", False)
    network: ValuesMoves
    if width == WIDTH:
        network = CpuNetwork(arrays, layers, skips_unmarked)
    else:
        from tictac.graph.any_board import AnyBoardNetwork  # torch takes seconds to import
        from tictac.training.weights import read_network

        network, _ = read_network(path, KIND, lambda _: AnyBoardNetwork(width, layers, skips_unmarked=skips_unmarked))
    game = game or CLASSIC
    threats = None if game.fits_a_table else new_threat_search  # on a small board, the tree soon reaches the end
    discount: float = header["discount"]
    discounts = Discounts(discount, header.get("large_above", 0), header.get("large_discount", discount))
    return AlphaZeroPlayer(game, network, discounts, SIMULATIONS, new_threat_search=threats)


def new_threat_search(game: Game) -> ProvedMoves:
    threats = ThreatSearch(game)

    def proved_moves(boards: np.ndarray, visits: np.ndarray) -> np.ndarray:
        return threats.proved_moves(boards, np.minimum(1 + visits // _VISITS_PER_THREAT_NODE, _MOST_THREAT_NODES))

    return proved_moves
