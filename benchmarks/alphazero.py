"""The shipped `alphazero` beside junxiaosong/AlphaZero_Gomoku: a match on 8x8, and the speed of self-play.

Give the path of a clone of that project, and perhaps the number of openings; 0 plays no match.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
import torch
from open_spiel.python.algorithms import mcts

from benchmarks.peer import C_PUCT, PLAYOUTS, Peer
from benchmarks.record import Row, record
from benchmarks.timing import compare
from tictac.agents.alphazero import KIND, AlphaZeroPlayer
from tictac.agents.alphazero_file import load_alphazero
from tictac.core.paths import SHIPPED
from tictac.game.board import EMPTY, OPEN, SYMBOLS, O, X, empty_boards, from_text, outcomes, play, side_to_move, to_text
from tictac.game.game import Game
from tictac.graph.any_board import AnyBoardNetwork
from tictac.learners.alphazero import AlphaZeroSettings, SelfPlay
from tictac.project.params_file import parse
from tictac.solver.interface import RESULT_NAMES, result_for
from tictac.training.weights import read_network

MATCH_SIMULATIONS = 1600  # which take less than a tenth of the time of their search


def shipped(game: Game) -> AlphaZeroPlayer:
    player = load_alphazero(SHIPPED / "alphazero.safetensors", game)
    player.choices(empty_boards(game))  # numba compiles now
    return player


def match(peer: Peer, openings: int) -> Row:
    """Both play one game at a time."""
    game, rng = peer.game, np.random.default_rng(0)
    player = replace(shipped(game), simulations=MATCH_SIMULATIONS)
    results, times = Counter[str](), {True: list[float](), False: list[float]()}
    for _ in range(openings):
        first, second = rng.choice(game.cells, (2, 1), replace=False)
        opening = play(play(empty_boards(game), first), second)
        peer.left_behind.add(str(to_text(opening)[0]))
        for seat in (X, O):
            board = opening
            while (end := outcomes(game, board))[0] == OPEN:
                (mover,), start = side_to_move(board), time.process_time()
                cell = player.act(board, rng)[0] if mover == seat else peer(str(to_text(board)[0]), SYMBOLS[mover])
                times[mover == seat].append(time.process_time() - start)
                board = play(board, np.array([cell]))
            results[RESULT_NAMES[result_for(seat, end)[0]]] += 1
            print(dict(results), flush=True)
    tally = {name: results[name] for name in ("win", "draw", "loss")}
    return {**tally, "seconds_per_move": np.mean(times[True]), "peers_seconds_per_move": np.mean(times[False])}


class _OurNetwork(mcts.Evaluator):
    """So that OpenSpiel's search has a network of the same size: the very same, in torch or in our numba kernel."""

    def __init__(self, player: AlphaZeroPlayer, in_torch: bool) -> None:
        self._player, self._known = player, dict[str, np.ndarray]()
        self._torch_network, _ = read_network(
            SHIPPED / "alphazero.safetensors", KIND, lambda header: AnyBoardNetwork(header["width"], header["layers"])
        )
        self._ask = self._ask_torch if in_torch else player.network.action_values(player.game)

    @torch.inference_mode()
    def _ask_torch(self, boards: np.ndarray) -> np.ndarray:
        values = np.full(boards.shape, -np.inf)
        values[boards == EMPTY] = self._torch_network(self._player.game, boards).numpy()
        return values

    def _values(self, state: Any) -> np.ndarray:
        text = "".join(str(state).upper().split())
        if text not in self._known:
            self._known[text] = self._ask(from_text(text))[0]
        return self._known[text]

    def evaluate(self, state: Any) -> np.ndarray:
        return self._values(state).max() * np.array([1, -1]) * (1 - 2 * state.current_player())

    def prior(self, state: Any) -> list[tuple[int, float]]:
        weights = np.exp(10 * self._values(state)[state.legal_actions()])
        return list(zip(state.legal_actions(), (weights / weights.sum()).tolist(), strict=True))


def self_play_speeds(peer: Peer, seconds: float) -> list[Row]:
    def rate(simulate: Callable[[], int]) -> float:
        simulate()
        start, done = time.process_time(), 0
        while time.process_time() - start < seconds:
            done += simulate()
        return done / (time.process_time() - start)

    def peers_game() -> int:
        searcher = import_module("mcts_alphaZero").MCTSPlayer(peer.network.policy_value_fn, C_PUCT, PLAYOUTS, 1)
        import_module("game").Game(peer.board).start_self_play(searcher, temp=1)
        return PLAYOUTS * len(peer.board.states)

    def open_spiels_game(in_torch: bool) -> int:
        bot = mcts.MCTSBot(
            theirs,
            C_PUCT,
            PLAYOUTS,
            _OurNetwork(player, in_torch),
            False,
            child_selection_fn=mcts.SearchNode.puct_value,
        )
        state = theirs.new_initial_state()
        while not state.is_terminal():
            state.apply_action(bot.step(state))
        return PLAYOUTS * len(state.history())

    def our_cycle() -> int:
        """A position that several games share is searched, and counted, once."""
        return games.move(player.network, None).simulations

    player, theirs = shipped(peer.game), pyspiel.load_game("mnk(m=6,n=6,k=4)")
    games = SelfPlay(peer.game, AlphaZeroSettings(**parse(Path("params.yaml"))["alphazero"]), np.random.default_rng(0))
    ways = {
        "AlphaZero_Gomoku": peers_game,
        "OpenSpiel's Python MCTS with our network in torch": partial(open_spiels_game, in_torch=True),
        "the same with our numba kernel": partial(open_spiels_game, in_torch=False),
        "tictac": our_cycle,
    }
    return compare("Self-play on 6×6", "simulations", {name: rate(way) for name, way in ways.items()})


def main(clone: str, openings: str = "20") -> None:
    record("self_play", self_play_speeds(Peer(Path(clone), 6, 4), seconds=5))
    if int(openings):
        record("peer_match", [match(Peer(Path(clone), 8, 5), int(openings))])


if __name__ == "__main__":
    main(*sys.argv[1:])
