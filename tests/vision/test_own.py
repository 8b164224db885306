"""Users' networks, and the notebook's view of images and networks."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import save_file
from torch.utils.data import DataLoader

from tests.support import ROOT
from tictac import api
from tictac.core.csv_tables import write_csv
from tictac.core.settings import validate
from tictac.game.game import CLASSIC, Game
from tictac.training.weights import weights_of
from tictac.vision.networks.own import OwnRecipe, build_own
from tictac.vision.networks.own_check import files_read_by, rehearse, require_repeatable
from tictac.vision.predict import predict
from tictac.vision.pretrained import load_pretrained
from tictac.vision.trainer import Trainer

TEMPLATE = """import torch
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.out, self.cells = nn.Conv2d(1, 4, 7, 7), nn.LazyLinear(3), nn.Linear(64, 27)
        self.conv.bias.requires_grad_(False)
    def forward(self, x):
        x = self.conv(x).relu().view(len(x), -1)
        return {answer}
def build(image_shape):
    return Net()
"""
PLAIN, WITH_CELLS = (TEMPLATE.format(answer=f"self.out(x){more}") for more in ("", ", self.cells(x).view(-1, 9, 3)"))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    shutil.copytree(ROOT / "own", "own")
    return tmp_path


def build(project, source):
    (project / "own/mine.py").write_text(source)
    return build_own("own/mine.py", CLASSIC, seed=0)


def train(model, examples, **keys):
    recipe = OwnRecipe(file=model.config.architecture, **keys).suited_to(model, "own.mine")
    cpu = torch.device("cpu")
    return Trainer(
        model.network, recipe, train=examples, validation=examples[::9], device=cpu, seed=0, name="mine", own=model.own
    ).fit()


@pytest.mark.parametrize("board", [CLASSIC, Game.on_grid(3, 4, 3), Game.on_grid(4, 4, 4)])
def test_the_example_suits_any_board(project, board):
    model = build_own("own/example.py", board, seed=0)
    rehearse(model)
    assert model.config.board == board and not model.config.reads_cells


@pytest.mark.parametrize(("source", "reads_cells"), [(PLAIN, False), (WITH_CELLS, True)], ids=["plain", "cells"])
def test_an_ordinary_module_trains_and_what_it_froze_stays_frozen(project, examples, source, reads_cells):
    model = build(project, source)
    before = weights_of(model.network)
    train(model, examples[::50], epochs=1)
    changed = {name for name, value in weights_of(model.network).items() if (value != before[name]).any()}
    assert {"conv.weight", "out.weight"} <= changed and "conv.bias" not in changed
    assert (
        ("cells.weight" in changed) == reads_cells == (predict(model.network, examples.images[:2]).boards is not None)
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def build(:", r"own/mine.py, line 1: SyntaxError"),
        ("\nimport nothing_like_this", r"own/mine.py, line 2: ModuleNotFoundError while it was imported"),
        ("raise SystemExit(0)", r"line 1: SystemExit"),
        ("x = 1", r"should define build\(image_shape\)"),
        ("def build(): pass", r"TypeError in build\(\(1, 28, 28\)\)"),
        ("def build(shape):\n  return 1 / 0", r"line 2: ZeroDivisionError in build"),
        ("def build(shape): pass", "should return an nn.Module, not NoneType"),
        (TEMPLATE.format(answer="x"), r"should give logits of shape \(2, 3\), for tie, O and X, not \(2, 64\)"),
        (TEMPLATE.format(answer="{'logits': self.out(x)}"), "not a dict"),
        (TEMPLATE.format(answer="self.out(x), self.cells(x)"), r"should have shape \(2, 9, 3\).* not \(2, 27\)"),
        (TEMPLATE.format(answer="self.out(x).squeeze()"), r"shape \(1, 3\).* not \(3,\)"),
        (TEMPLATE.format(answer="self.cells(x[:, :5])"), r"line 10: RuntimeError on a batch of shape \(2, 1, 28, 28\)"),
        (TEMPLATE.format(answer="self.out(x).detach()"), "RuntimeError in a training step"),
        (TEMPLATE.format(answer="self.out(x) * torch.nan"), "not finite"),
        (TEMPLATE.format(answer="self.out(nn.functional.dropout(x))"), "the same images get different answers"),
        (TEMPLATE.format(answer="self.out(x).log_softmax(0)"), "depends on the other images of its batch"),
    ],
    ids=range(16),
)
def test_a_fault_in_the_file_is_named_in_one_line(project, source, message):
    with pytest.raises(api.InputError, match=message) as caught:
        rehearse(build(project, source))
    assert "\n" not in str(caught.value)


LINEAR = "nn.Sequential(nn.Flatten(), nn.Linear(784, 3))"
UNUSUAL = {
    "a view as a parameter": f"""
def build(shape):
    network = {LINEAR}
    network[1].weight = nn.Parameter(torch.randn(3, 3, 784)[:, 0] / 99)
    return network""",
    "a complex parameter": f"""
class Filter(nn.Module):
    def __init__(self):
        super().__init__()
        self.gain = nn.Parameter(torch.ones(28, 28, dtype=torch.cfloat))
    def forward(self, ink):
        return torch.fft.ifft2(torch.fft.fft2(ink) * self.gain).real
def build(shape):
    return nn.Sequential(Filter(), {LINEAR})""",
    "TorchScript": f"def build(shape): return torch.jit.script({LINEAR})",
    "built on import": f"network = {LINEAR}\ndef build(shape): return network",
    "numpy and random": f"""
class Shake(nn.Module):
    def forward(self, ink):
        return ink + self.training * np.random.rand() * random.random()
def build(shape):
    return nn.Sequential(Shake(), {LINEAR})""",
}
IMPORTS = "import random, torch, numpy as np\nfrom torch import nn\n"


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize("kind", UNUSUAL)
def test_every_weight_of_an_unusual_network_trains_and_repeats(project, examples, kind):
    before = weights_of(build(project, IMPORTS + UNUSUAL[kind]).network)
    require_repeatable("own/mine.py", CLASSIC)
    models = []
    for _ in range(2):
        np.random.seed()
        models.append(model := build_own("own/mine.py", CLASSIC, seed=0))
        train(model, examples[::40], epochs=1, weight_decay=0)
    np.testing.assert_equal(*(weights_of(model.network) for model in models))
    assert all((value != before[name]).mean() > 0.9 for name, value in weights_of(model.network).items())
    model.save(project / "models/own/mine.safetensors")
    np.testing.assert_allclose(
        api.load_network("mine")(examples.images[:3]), predict(model.network, examples.images[:3]).probabilities
    )


def test_a_generator_without_a_seed_is_refused(project):
    build(
        project, IMPORTS + UNUSUAL["numpy and random"].replace("np.random.rand()", "np.random.default_rng().normal()")
    )
    with pytest.raises(api.InputError, match="two runs with one seed differ"):
        require_repeatable("own/mine.py", CLASSIC)


def test_the_files_that_a_network_reads_are_found_and_read_afresh(project):
    files = {"layers.py": "WIDTH = 4", "own/mine.json": "3", "own/notes.txt": "", "own/.env": "", "own/late.txt": ""}
    for name, text in files.items():
        (project / name).write_text(text)
    save_file({"a": torch.ones(1)}, "own/mine.safetensors")
    source = """
import importlib, json, pathlib, safetensors.torch
here = pathlib.Path(__file__)
WIDTH, LABELS = importlib.import_module("lay" + "ers").WIDTH, json.loads(here.with_suffix("." + "json").read_text())
safetensors.torch.load_file(here.with_suffix(".safetensors"))
open("own/.env").close()
class Late(nn.Module):
    def forward(self, ink):
        return ink * (len(open("own/" + "late.txt").read()) + 1 if self.training else 1)
def build(shape):
    return nn.Sequential(Late(), nn.Flatten(), nn.Linear(784, WIDTH), nn.Linear(WIDTH, LABELS))"""
    assert build(project, IMPORTS + source).network[2].out_features == 4
    read = ["layers.py", "own/late.txt", "own/mine.json", "own/mine.py", "own/mine.safetensors"]
    assert files_read_by("own/mine.py", CLASSIC, project) == read
    (project / "layers.py").write_text("WIDTH = 5")
    assert build_own("own/mine.py", CLASSIC, seed=0).network[2].out_features == 5


def test_the_head_of_a_network_that_loads_its_own_weights_trains_first():
    assert [phase.name for phase in OwnRecipe(file="own/a.py", head_epochs=1).phases()] == ["head", "all"]


def test_a_backbone_needs_no_file_and_a_file_no_braces(examples):
    model = validate("own.mine", {"architecture": "timm/test_resnet"}, OwnRecipe).build(CLASSIC, seed=0)
    assert predict(model.network, examples.images[:2]).boards.shape == (2, 9)
    assert validate("own.mine", "own\\mine.py", OwnRecipe).file == "own/mine.py"


def test_a_softmax_gets_a_note_and_a_cell_loss_needs_cells(project, capsys):
    rehearse(model := build(project, TEMPLATE.format(answer="self.out(x).softmax(1)")))
    assert "softmax" in capsys.readouterr().err
    with pytest.raises(api.InputError, match="own.mine.cell_loss = 1: own/mine.py gives no logits for the cells"):
        OwnRecipe(file="own/mine.py", cell_loss=1).suited_to(model, "own.mine")


@pytest.mark.parametrize("file", ["mine.py", "own/../stages/files.py", "/own/mine.py", "own/mine.txt", ""])
def test_only_a_file_in_own_is_run(file):
    with pytest.raises(api.InputError, match="should be a .py file in own/"):
        validate("own.mine", {"file": file}, OwnRecipe)


def test_pretrained_weights_fill_all_but_the_last_layer(project):
    given, model = (build_own("own/example.py", CLASSIC, seed) for seed in (1, 2))
    save_file(given.network.state_dict(), "given.safetensors")
    load_pretrained(model, "given.safetensors", "own.mine.weights")
    ours, theirs = weights_of(model.network), weights_of(given.network)
    assert [name for name in ours if (ours[name] != theirs[name]).any()] == list(ours)[-2:]


@pytest.fixture
def trained(project, examples):
    examples[:30].save(project / "data/images.safetensors")
    write_csv(project / "data/split.csv", pd.DataFrame({"part": ["train", "test", "validation"] * 10}))
    model = build(project, WITH_CELLS)
    model.save(project / "models/own/mine.safetensors")
    return model


def test_images_and_networks_in_a_notebook(trained, project, examples, monkeypatch):
    monkeypatch.chdir(project / "own")
    images, network = api.load_images("test", project=".."), api.load_network("mine", project="..")
    ink, labels = next(iter(DataLoader(images, 10)))
    assert ink.shape == (10, 1, 28, 28) and labels.tolist() == examples.labels[1:30:3].tolist()
    assert images.boards[0] == "........." and len(api.load_images("all", project="..")) == 30
    expected = predict(trained.network, examples.images[1:30:3]).probabilities
    for batch in (ink, ink.numpy(), images.images, images.images.tolist()):
        np.testing.assert_allclose(network(batch), expected, atol=1e-6)
    for one in (images[3][0], images.images[3]):
        np.testing.assert_allclose(network(one), expected[3], atol=1e-6, strict=True)
    with pytest.raises(api.InputError, match="mostly ink.*try 1 - images"):
        network(images.images / 255)


def test_mistakes_in_a_notebook_are_named(trained, project):
    network = api.load_network("mine")
    attempts = {
        "28×28 pixels": lambda: network(np.zeros((28, 28, 3))),
        "floats from 0": lambda: network(np.full((28, 28), 255.0)),
        "nor a part": lambda: api.load_images("dev"),
        "run dvc repro split": lambda: api.load_images(project="elsewhere"),
        "neither a file nor a network": lambda: api.load_network("cnn"),
    }
    for message, attempt in attempts.items():
        with pytest.raises(api.InputError, match=message):
            attempt()
    (project / "own/mine.py").write_text(WITH_CELLS.replace("self.cells", "self.other"))
    with pytest.raises(api.InputError, match="does not fit the network that its code builds now"):
        api.load_network("mine")


def test_the_api_imports_without_torch():
    assert not subprocess.call([sys.executable, "-c", "import sys, tictac.api; sys.exit('torch' in sys.modules)"])
