"""Where the trained network of own/residual.py errs, and what its layers know.

Run it after `make apply` of one run of the experiment plain-6x6. It writes two tables: the accuracy by how deep a
position's result lies, and the scores of linear probes (Alain and Bengio, 2016).
"""

from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn

from benchmarks.record import Row, record
from tictac.api import load_images, load_network
from tictac.game.board import EMPTY, OPEN, TIE, X, from_text, moves_needed, outcomes, side_to_move
from tictac.game.game import Game
from tictac.project.params_file import parse
from tictac.solver.interface import UNKNOWN, Budget
from tictac.solver.proof_search import ProofSolver

PROBED_IMAGES = 1500  # of the validation part to fit a probe, and of the test part to score it


def boards_and_ink(part: str) -> tuple[np.ndarray, Tensor]:
    images = load_images(part)
    order = np.random.default_rng(0).permutation(len(images))[:PROBED_IMAGES]
    return np.concatenate([from_text(images.boards[row]) for row in order]), torch.stack(
        [images[row][0] for row in order]
    )


def accuracy_by_depth(game: Game) -> list[Row]:
    test = load_images("test")
    boards, labels = np.concatenate([from_text(board) for board in test.boards]), np.asarray(test.labels)
    is_right = np.asarray(load_network("residual")(test.images)).argmax(axis=1) == labels

    # The solver counts the moves of a win only if they are few. A draw is not solved again, since that is slow.
    is_drawn = (labels == TIE) & (outcomes(game, boards) == OPEN)
    moves = np.full(len(boards), UNKNOWN)
    moves[~is_drawn] = ProofSolver(game, Budget(nodes=5000)).moves_to_end(boards[~is_drawn])
    groups = {str(count): moves == count for count in range(7)}
    groups |= {"more": (moves == UNKNOWN) & ~is_drawn, "draw": is_drawn}
    return [{"moves": name, "positions": rows.sum(), "right": is_right[rows].sum()} for name, rows in groups.items()]


def threats_of_x(game: Game, boards: np.ndarray) -> np.ndarray:
    """(n, cells): whether X would complete a line there."""
    is_one_short = moves_needed(game, boards, np.full(len(boards), X)) == 1  # (n, lines)
    return (is_one_short.astype(float) @ game.on_line > 0) & (boards == EMPTY)


def forks_of_x(game: Game, boards: np.ndarray) -> np.ndarray:
    """(n, cells): whether a mark of X there would make two new threats."""
    forks, before = np.zeros(boards.shape, bool), threats_of_x(game, boards)
    for cell in range(game.cells):
        after = boards.copy()
        after[:, cell] = X
        new_threats = threats_of_x(game, after) & ~before
        forks[:, cell] = (new_threats.sum(axis=1) >= 2) & (boards[:, cell] == EMPTY)
    return forks


def questions(game: Game, boards: np.ndarray, features: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each probe's inputs and answers. `features` is (n, cells, width), and a cell's probe sees only that cell's."""
    is_empty = boards == EMPTY
    return {
        "cells": (features.reshape(boards.size, -1), boards.ravel()),
        "turn": (features.mean(axis=1), side_to_move(boards)),
        "threats": (features[is_empty], threats_of_x(game, boards)[is_empty]),
        "forks": (features[is_empty], forks_of_x(game, boards)[is_empty]),
    }


@torch.no_grad()
def features_by_layer(network: nn.Module, ink: Tensor) -> list[np.ndarray]:
    """After the reader, and after each block: (n, cells, width)."""
    maps = [network.reader(ink)]
    for block in network.blocks:
        maps.append(block(maps[-1]))
    return [each.flatten(2).transpose(1, 2).numpy() for each in maps]


@torch.no_grad()
def untrained(network: nn.Module, ink: Tensor) -> nn.Module:
    """The same layers with random weights. Their batch norms are set from `ink`, as in a first step of training."""
    torch.manual_seed(0)
    fresh = deepcopy(network)
    for layer in fresh.modules():
        if hasattr(layer, "reset_parameters"):
            layer.reset_parameters()
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1
    fresh.train()(ink)
    return fresh.eval()


def probes(game: Game) -> list[Row]:
    (fit_boards, fit_ink), (test_boards, test_ink) = boards_and_ink("validation"), boards_and_ink("test")
    trained, rows = next(each for each in load_network("residual").module.modules() if hasattr(each, "blocks")), []
    for name, network in {"trained": trained, "untrained": untrained(trained, fit_ink)}.items():
        layers = zip(features_by_layer(network, fit_ink), features_by_layer(network, test_ink), strict=True)
        for blocks, (fit_features, test_features) in enumerate(layers):
            to_fit, to_score = questions(game, fit_boards, fit_features), questions(game, test_boards, test_features)
            for question, (inputs, answers) in to_score.items():
                probe = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=1000))
                score = balanced_accuracy_score(answers, probe.fit(*to_fit[question]).predict(inputs))
                rows.append({"network": name, "blocks": blocks, "question": question, "balanced_accuracy": score})
    return rows


def main() -> None:
    game = Game.on_grid(**parse(Path("params.yaml"))["board"])
    record("plain_depth", accuracy_by_depth(game))
    record("plain_probes", probes(game))


if __name__ == "__main__":
    main()
