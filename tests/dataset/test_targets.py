"""What a network may learn from besides our labels: a user's own, and the results of moves."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.support import PARAMS, POINTS
from tictac import api
from tictac.dataset import proved_labels
from tictac.dataset.images import RenderSettings, draw_data_set
from tictac.dataset.labels import Labels, LabelSettings, PositionSettings, label_positions
from tictac.dataset.move_leaks import without_leaks
from tictac.dataset.render import UNSHIFTED
from tictac.dataset.splits import TRAIN, UNUSED, SplitSettings, split_images
from tictac.game.board import board_keys, play, side_to_move, to_text
from tictac.game.examples import NO_RESULT
from tictac.game.game import CLASSIC, Game
from tictac.game.symmetry import symmetry_classes
from tictac.solver.interface import label_of
from tictac.solver.proof_search import ProofSolver
from tictac.vision.batches import Batches

CORNER = "def label(board): return '.OX'.index(board[0])"
LARGE = Game.on_grid(4, 5, 3)
SAMPLE = PositionSettings(subset="all", sampled=60, proof_nodes=10_000, move_nodes=10_000)


@pytest.fixture
def own_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("own").mkdir()

    def settings_for(source):
        Path("own/labels.py").write_text(source)
        return LabelSettings(method="own/labels.py", **POINTS)

    return settings_for


def split(examples, **changes):
    return split_images(examples, np.zeros(len(examples), bool), SplitSettings(**PARAMS["split"] | changes), seed=0)


def assert_moves_agree_with_a_search(game, boards, move_results):
    rows, cells = np.nonzero(move_results != NO_RESULT)
    after = play(boards[rows], cells)
    assert len(rows) > len(boards)
    assert np.array_equal(move_results[rows, cells], label_of(side_to_move(after), ProofSolver(game).results(after)))


def test_the_results_of_moves_in_a_table(examples):
    assert_moves_agree_with_a_search(CLASSIC, examples.boards[::99], examples.move_results[::99])
    assert examples.move_results[0].tolist() == [0] * 9  # every opening draws
    assert examples.turned_labels is None


def test_a_sample_is_the_same_on_any_number_of_cores_and_keeps_its_moves(monkeypatch, tmp_path):
    monkeypatch.setattr(proved_labels, "_PIECE", 25)
    for cores in (1, 2):
        monkeypatch.setattr(proved_labels, "cpu_count", lambda cores=cores: cores)
        labels, _ = proved_labels.label_a_sample(LARGE, LabelSettings(method="minimax", **POINTS), SAMPLE)
        labels.save(tmp_path / str(cores))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    labels = Labels.load(tmp_path / "2")
    assert_moves_agree_with_a_search(LARGE, labels.positions, labels.results_of_moves(np.arange(len(labels))))


def test_no_move_gives_away_the_label_of_an_unseen_position(examples):
    parts = split(examples, by="symmetry")
    train, held_out = examples[parts == TRAIN], examples.boards[parts != TRAIN]
    rows, cells = np.nonzero(train.move_results != NO_RESULT)
    leaks = np.isin(symmetry_classes(CLASSIC, play(train.boards[rows], cells)), symmetry_classes(CLASSIC, held_out))
    hidden = without_leaks(train, held_out).move_results[rows, cells] == NO_RESULT
    assert leaks.any()
    assert np.array_equal(hidden, leaks)


def test_a_label_that_depends_on_the_side_of_the_board_turns_with_its_image(own_labels, positions, glyphs):
    labels = label_positions(positions, own_labels(CORNER), SAMPLE)
    assert labels.label.tolist() == [".OX".index(board[0]) for board in to_text(positions.boards())]
    examples = draw_data_set(labels, glyphs, UNSHIFTED, RenderSettings(**PARAMS["render"]), seed=0).main
    (batch,) = Batches(examples, len(examples), torch.device("cpu")).shuffled(augment=True)
    assert torch.equal(batch.labels, batch.boards[:, 0])
    assert not np.array_equal(batch.labels, examples.labels[batch.rows])


def test_a_users_labels_on_a_large_board(own_labels):
    labels, _ = proved_labels.label_a_sample(LARGE, own_labels(CORNER), SAMPLE)
    assert np.array_equal(labels.label, labels.positions[:, 0])
    assert np.array_equal(labels.labels_when_turned(np.arange(len(labels))), labels.positions[:, [0, 15, 4, 19]])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def lable(board): return 0", "own/labels.py: should define label"),
        ("def label(board): return 'X'", r"label\('\.{9}'\) should be 0 \(tie\), 1 \(O\) or 2 \(X\), not 'X'"),
        ("def label(board): return -1", "not -1"),
        ("def label(board): return True", "not True"),
        ("def label(board): return board.index('X')", r"own/labels.py, line 1: ValueError in label\('\.{9}'\)"),
    ],
)
def test_a_faulty_label_function_gets_one_line(own_labels, positions, source, message):
    with pytest.raises(api.InputError, match=message):
        label_positions(positions, own_labels(source), SAMPLE)


def test_fewer_training_positions_nest_and_leave_the_other_parts_alone(examples):
    whole, some, fewer = (split(examples, train_positions=count) for count in (None, 500, 50))
    assert [len(set(board_keys(examples.boards[parts == TRAIN]))) for parts in (some, fewer)] == [500, 50]
    assert (some[fewer == TRAIN] == TRAIN).all()
    assert np.array_equal(np.where(fewer == UNUSED, TRAIN, fewer), whole)
    with pytest.raises(api.InputError, match="split.train_positions = 6000: should be null or at most"):
        split(examples, train_positions=6000)
