"""A researcher's own labels, arguments and pictures through the real dvc, and the images on their way out."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from dvc.utils.hydra import apply_overrides
from PIL import Image

from tests.pipeline.clones import TODAY_BUT_SMALL, borrowed, commit, edit, make_clone, stages_run
from tests.support import run, tictac
from tictac import api

CENTRE = 'def label(board):\n    return ".OX".index(board[len(board) // 2])\n'
NETWORK = "+own.mine={file: own/residual.py, epochs: 1, args: {width: 8, blocks: 1}}"


@pytest.fixture(scope="module")
def built(tmp_path_factory, warm_python):
    clone = make_clone(tmp_path_factory.mktemp("research"), *TODAY_BUT_SMALL, settings="params.yaml")
    (clone / "own/centre.py").write_text(CENTRE)
    apply_overrides(clone / "params.yaml", [NETWORK, "label.method=own/centre.py"])
    run("dvc", "repro", "test_own@mine", cwd=clone)
    commit(clone)
    yield clone
    shutil.rmtree(clone)


@pytest.fixture
def clone(built):
    with borrowed(built):
        yield built


def test_the_labels_are_the_users_and_a_change_to_them_is_noticed(clone):
    test = api.load_images("test", project=clone)
    assert test.labels.tolist() == [".OX".index(board[4]) for board in test.boards]
    edit(clone / "own/centre.py", "len(board) // 2", "0")
    refusal = tictac("export", "images", "--format", "png", "--out", "out", cwd=clone, check=False).stderr
    assert "the images are out of date" in refusal
    assert "label" in stages_run(run("dvc", "repro", "label", cwd=clone))


def test_another_argument_trains_another_network(clone):
    def weights():
        return sum(each.numel() for each in api.load_network("mine", project=clone).module.parameters())

    before = weights()
    assert "train_own@mine" in stages_run(
        run("dvc", "exp", "run", "-S", "own.mine.args.width=12", "train_own@mine", cwd=clone)
    )
    assert weights() > before
    assert "train_accuracy" in pd.read_csv(clone / "metrics/curves/mine.csv")


@pytest.mark.parametrize("kind", ["png", "parquet"])
def test_the_exported_images_are_those_of_the_data_set(built, tmp_path, kind):
    tictac("export", "images", "--format", kind, "--out", tmp_path / "out", cwd=built)
    if kind == "png":
        rows = pd.read_csv(tmp_path / "out/test/metadata.csv")
        files = [tmp_path / "out/test" / name for name in rows["file_name"]]
    else:
        rows = pd.read_parquet(tmp_path / "out/test.parquet")
        files = [io.BytesIO(image["bytes"]) for image in rows["image"]]
    test = api.load_images("test", project=built)
    assert np.array_equal([np.asarray(Image.open(file)) for file in files], test.images)
    assert rows["board"].tolist() == list(test.boards)
    assert rows["label"].tolist() == test.labels.tolist()
    board, results = next(row for row in zip(rows["board"], rows["move_results"], strict=True) if "T" in row[1])
    cell, mover = results.index("T"), "X" if board.count("X") == board.count("O") else "O"
    assert api.judge(board[:cell] + mover + board[cell + 1 :]).verdict == "draw"


def test_a_folder_of_the_test_images_gives_their_accuracy_and_names_what_it_leaves_out(clone):
    usual = json.loads((clone / "metrics/test_mine.json").read_text())["test_mine"]["accuracy"]
    test, folder = api.load_images("test", project=clone), clone / "pictures"
    folder.mkdir()
    rows = [(f"{number}.png", board) for number, board in enumerate([*test.boards, "XXX......"])]
    for (name, _), image in zip(rows, [*test.images, test.images[0]], strict=True):
        Image.fromarray(image).save(folder / name)
    pd.DataFrame(rows, columns=["file", "board"]).to_csv(folder / "labels.csv", index=False)

    apply_overrides(clone / "params.yaml", ["test_images.folder=pictures"])
    assert "train_own@mine" not in stages_run(run("dvc", "repro", "test_own@mine", cwd=clone))
    assert json.loads((clone / "metrics/test_mine.json").read_text())["test_mine"]["accuracy"] == pytest.approx(usual)
    assert pd.read_csv(clone / "data/test_pictures.csv")["left_out"].dropna().tolist() == ["no game leads to its board"]

    (folder / "notes.txt").write_text("No stage reads this, and so no experiment takes it along.")
    assert tictac("origin", "metrics/test_mine.json", cwd=clone, check=False).returncode == 0
    edit(folder / "labels.csv", "XXX......", "X........")
    assert "render_test" in stages_run(run("dvc", "repro", "render_test", cwd=clone))
