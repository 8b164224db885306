"""Families of line games, drawn from a seed, that keep clear of the games we test on."""

from functools import cache
from itertools import combinations, permutations

import networkx as nx
import numpy as np
from pydantic import Field, model_validator

from tictac.core.errors import InputError
from tictac.core.settings import Settings
from tictac.game.game import CLASSIC, Game

TEST_BOARDS = (CLASSIC, *(Game.on_grid(rows, 4, length) for rows, length in ((3, 3), (4, 3), (4, 4))))
_TRIES = 1000  # draws in a row that give nothing new, before a family counts as used up


class Kind(Settings):
    """Games of one size."""

    cells: int = Field(ge=3, le=12)
    length: int = Field(ge=2)  # of every line
    fewest_lines: int = Field(ge=1)
    most_lines: int = Field(le=100)

    @model_validator(mode="after")
    def _possible(self) -> "Kind":
        if self.length > self.cells or self.fewest_lines > self.most_lines:
            raise InputError("length should be at most cells, and fewest_lines at most most_lines")
        return self


def draw_games(kinds: list[Kind], count: int, least_distance: int, seed: int) -> list[Game]:
    """Games that all differ, however their cells are renumbered, from each other and from every test board."""
    rng, games = np.random.default_rng(seed), list[Game]()
    taken = {signature(board) for board in TEST_BOARDS}
    while len(games) < count:
        for _ in range(_TRIES):
            game = random_game(kinds[rng.integers(len(kinds))], rng)
            name = signature(game)
            if name not in taken and (least_distance < 2 or distance(game) >= least_distance):
                break
        else:
            raise InputError(f"generalist.kinds: these give only about {len(games)} different games, not {count}")
        taken.add(name)
        games.append(game)
    return games


def random_game(kind: Kind, rng: np.random.Generator) -> Game:
    """Lines that share all cells but one make for a quick win, and chance alone would fill most games with them.

    So each game has its own reluctance to take a line that overlaps an earlier one in more than a cell.
    """
    candidates = _all_lines(kind.cells, kind.length)  # (candidates, cells) of 0 and 1
    weights, tolerance, chosen = np.ones(len(candidates)), 10 ** rng.uniform(-3, 0), []
    for _ in range(min(int(rng.integers(kind.fewest_lines, kind.most_lines + 1)), len(candidates))):
        index = rng.choice(len(candidates), p=weights / weights.sum())
        line = candidates[index]
        chosen.append(tuple(np.flatnonzero(line).tolist()))
        weights[index] = 0
        weights *= tolerance ** np.maximum(candidates @ line - 1, 0)
        weights /= weights.max() or 1
        weights[weights > 0] += 1e-100  # so that none is ever rounded away
    return Game(rows=1, cols=kind.cells, lines=tuple(sorted(chosen)))


def signature(game: Game) -> str:
    """Equal for any two games that differ only in how their cells are numbered. A few that do differ share one too."""
    graph = nx.Graph()
    graph.add_nodes_from(range(game.cells), role="cell")
    for line in map(frozenset, game.lines):
        graph.add_node(line, role="line")
        graph.add_edges_from((line, cell) for cell in line)
    return str(nx.weisfeiler_lehman_graph_hash(graph, node_attr="role", iterations=4))


def distance(game: Game) -> float:
    """The fewest lines to add, drop or replace to make it tic-tac-toe, under the renumbering that suits best."""
    if game.cells != CLASSIC.cells:
        return np.inf
    has_line = np.zeros(1 << game.cells, np.uint8)
    has_line[[sum(1 << cell for cell in line) for line in game.lines]] = 1
    in_common = has_line[_renumberings()].sum(axis=0, dtype=np.uint8).max()
    return int(max(has_line.sum(), len(CLASSIC.lines))) - int(in_common)


@cache
def _all_lines(cells: int, length: int) -> np.ndarray:
    return np.eye(cells, dtype=int)[list(combinations(range(cells), length))].sum(axis=1)


@cache
def _renumberings() -> np.ndarray:
    """Tic-tac-toe's eight lines, each as a bit per cell, under every renumbering that differs: (8, 45360)."""
    bits = 1 << np.array(list(permutations(range(CLASSIC.cells))), np.int16)
    return np.unique(np.sort(bits[:, CLASSIC.line_cells].sum(axis=2), axis=1), axis=0).T.copy()
