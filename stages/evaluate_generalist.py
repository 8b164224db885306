"""Put the generalist to games that it never saw: this board from pixels, then larger boards, and then as a player."""

import json

import numpy as np
import pandas as pd
import torch

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.resuming import checkpoint_folder
from tictac.agents.generalist import GeneralistPlayer
from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.dataset.labels import Labels
from tictac.dataset.sampling import marks_of_codes, spread_sample
from tictac.dataset.split_file import read_parts
from tictac.examiner.rating import rate_player, seat_metrics
from tictac.game.board import board_keys, count_marks, to_text
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.game.symmetry import symmetry_classes
from tictac.generalist.games import TEST_BOARDS, signature
from tictac.generalist.model import chances, load_generalist
from tictac.generalist.reading import train_reader
from tictac.generalist.training import GeneralistSettings
from tictac.graph.generalist import Generalist
from tictac.report.accuracy import scores
from tictac.report.generalist import summary
from tictac.solver.tables import solved
from tictac.training.device import processor
from tictac.training.run import Tracking
from tictac.vision.predict import predict


def name_of(board: Game) -> str:
    return f"{board.rows}x{board.cols}x{board.in_a_row}"


def require_unseen(board: Game) -> None:
    """Training keeps clear of the usual boards, but knows nothing of an unusual one, such as 2x4."""
    parts = json.loads((files.DATA / "generalist_games.json").read_text("utf-8"))
    alike = (each for part in parts.values() for each in part if len(each["lines"]) == len(board.lines))
    if signature(board) in {signature(Game.from_keys(each)) for each in alike}:
        raise InputError(
            f"board = {board}: the generalist learned from this very game; change seed or generalist.kinds"
        )


def from_pixels(network: Generalist, reader_epochs: int, device: torch.device, seed: int) -> pd.DataFrame:
    """A row per drawn position, judged on a fresh image."""
    examples, fresh = Examples.load(files.IMAGES), Examples.load(files.FRESH_IMAGES)
    require_unseen(fresh.game)
    parts = read_parts(files.SPLIT, len(examples))
    train, validation = (examples[parts == part] for part in ("train", "validation"))
    folder = checkpoint_folder("reader", reader_epochs, seed, device, train.images, train.boards)
    tracking = Tracking(folder / "last.safetensors")
    reader = train_reader(train, validation, epochs=reader_epochs, device=device, seed=seed, tracking=tracking)

    fresh = fresh[np.unique(board_keys(fresh.boards), return_index=True)[1]]
    game, read, labels = fresh.game, np.asarray(predict(reader, fresh.images).boards), Labels.load(files.LABELS)
    columns = {
        "board": to_text(fresh.boards),
        "predicted": chances(network, game, read).argmax(axis=1),
        "minimax": labels.minimax[labels.rows_of(fresh.boards)],
        "board_read": to_text(read),
        "from_board": chances(network, game, fresh.boards).argmax(axis=1),  # had it been read right
        "marks": count_marks(fresh.boards),
        "symmetry_class": symmetry_classes(fresh.game, fresh.boards),
    }
    return pd.DataFrame(columns)


def on_the_test_positions(rows: pd.DataFrame) -> dict[str, dict[str, float]]:
    """It and two baselines, on the positions that the other networks are tested on, by the labels of perfect play."""
    labels, examples = Labels.load(files.LABELS), Examples.load(files.IMAGES)
    parts, ids = read_parts(files.SPLIT, len(examples)), labels.rows_of(examples.boards)
    test, truth = parts == "test", labels.minimax[ids]
    answers = {
        "generalist": rows.set_index("board").loc[to_text(examples.boards[test]), "predicted"].to_numpy(),
        "heuristic": labels.heuristic[ids[test]],
        "commonest": np.full(test.sum(), np.bincount(truth[parts == "train"]).argmax()),
    }
    return {name: scores(truth[test], said) for name, said in answers.items()}


def from_boards(network: Generalist, board: Game, count: int, seed: int) -> dict[str, float]:
    positions, labels = solved(board)
    sample = spread_sample(marks_of_codes(positions.codes, board.cells), board.cells, count, seed)
    truth, predicted = labels[sample], chances(network, board, positions.boards(sample)).argmax(axis=1)
    return {
        **scores(truth, predicted),
        "commonest_accuracy": float(np.bincount(truth).max() / len(truth)),
        "commonest_balanced_accuracy": 1 / len(np.unique(truth)),
    }


def as_player(network: Generalist, board: Game) -> dict[str, object]:
    return seat_metrics(rate_player(GeneralistPlayer(board, network)))


def main() -> None:
    settings, seed = params.read("generalist", GeneralistSettings), params.read("seed", int)
    network, device = load_generalist(files.model_path("generalist")), set_up_torch()
    rows = from_pixels(network, settings.reader_epochs, device, derive_seed(seed, "generalist's reader"))
    files.write_table(files.DATA / "generalist_predictions.csv", rows)
    metrics = {"generalist": summary(rows), "generalist_plays": {"3x3x3": as_player(network, TEST_BOARDS[0])}}
    metrics["on_test_positions"] = on_the_test_positions(rows)
    count = settings.larger_positions
    if count:
        sample_seed = derive_seed(seed, "larger boards")
        metrics["generalist_on"] = {
            name_of(each): from_boards(network, each, count, sample_seed) for each in TEST_BOARDS[1:]
        }
        metrics["generalist_plays"]["3x4x3"] = as_player(network, TEST_BOARDS[1])
    files.write_metrics("generalist", metrics | processor(device))


if __name__ == "__main__":
    main()
