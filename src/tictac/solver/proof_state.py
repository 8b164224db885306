"""The arrays that the kernels of the proof search work in, since they allocate none themselves."""

import math
from functools import lru_cache, partial

import numpy as np

from tictac.game.cube import cube_symmetries
from tictac.game.game import QUBIC, Game
from tictac.game.symmetry import automorphisms
from tictac.solver.proof_kernels import FEW, FREE, Position, Scratch

_BYTES_PER_ENTRY = 32


def new_position(game: Game) -> Position:
    """The empty board."""
    return Position(*(array.copy() for array in _empty_position(game)))


@lru_cache(maxsize=8)
def _empty_position(game: Game) -> Position:
    orders = cube_symmetries() if game == QUBIC else automorphisms(game)
    degrees = np.array([len(lines) for lines in game.lines_through])
    through = np.array([lines + [0] * (degrees.max() - len(lines)) for lines in game.lines_through])
    is_lacking = np.zeros((FEW + 1, 64 * math.ceil(len(game.lines) / 64)), bool)
    is_lacking[:, : len(game.lines)] = game.line_lengths == np.arange(FEW + 1)[:, None]
    bits = np.random.default_rng(0).integers(-(2**63), 2**63, (2, game.cells, 2))
    return Position(
        line_cells=game.line_cells,
        lengths=game.line_lengths,
        lines_through=through,
        degrees=degrees,
        owner=np.full(game.cells, FREE),
        needed=np.tile(game.line_lengths, (2, 1)).astype(np.int32),
        lacking=np.tile(np.packbits(is_lacking, axis=1, bitorder="little").view("<i8"), (2, 1, 1)),
        zobrist=bits[:, orders.T].swapaxes(2, 3),
        hashes=np.zeros((2, len(orders)), np.int64),
    )


def new_scratch(game: Game) -> Scratch:
    cells, lines, depths = game.cells, len(game.lines), game.cells + 2
    zeros = partial(np.zeros, dtype=np.int64)
    return Scratch(
        moves=zeros((depths, cells)),
        numbers=zeros((depths, cells, 2)),
        frames=zeros((depths, 5)),
        forcing_moves=zeros((depths, cells)),
        forcing_frames=zeros((depths, 5)),
        visited=zeros(1 << 12),
        counters=zeros(2),
        is_listed=zeros(cells),
        zone=zeros(cells),
        open_lines=zeros(cells),
        last_line=zeros(cells),
        scores=np.zeros(cells),
        ranks=zeros(cells),
        history=zeros((2, cells)),
        is_paired=zeros(cells),
        shared_lines=zeros(cells),
        uncovered=zeros(lines),
        spare_cells=zeros(lines),
    )


def new_table(megabytes: int) -> np.ndarray:
    entries = 1 << (megabytes * 10**6 // _BYTES_PER_ENTRY).bit_length() - 1
    return np.zeros((entries, 4), np.int64)  # the system hands over its pages only as they are used
