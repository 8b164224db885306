"""Taking a trained network into other programs."""

import io
import json
import sys

import numpy as np
import onnxruntime
import pytest
import torch

from tests.support import ROOT, run, tictac
from tictac import api
from tictac.core.paths import SHIPPED
from tictac.game.game import CLASSIC
from tictac.vision.config import ModelConfig
from tictac.vision.export import export_network
from tictac.vision.model import Model
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.own import build_own

WITHOUT_US = """
import json, sys
sys.modules["tictac"] = sys.modules["torch"] = None  # so that importing either would fail
import numpy, onnxruntime
session = onnxruntime.InferenceSession("net.onnx")
(chances,) = session.run(["chances"], {"grey": numpy.load("images.npy")})
print(json.dumps([chances.tolist(), json.loads(session.get_modelmeta().custom_metadata_map["classes"])]))
"""


def test_the_command_writes_onnx_that_runs_without_us(tmp_path, examples):
    np.save(tmp_path / "images.npy", images := examples.images[::1500])
    done = tictac("export", SHIPPED / "vision.safetensors", "--format", "onnx", "--out", "net.onnx", cwd=tmp_path)
    chances, classes = json.loads(run(sys.executable, "-c", WITHOUT_US, cwd=tmp_path).stdout)
    assert classes == ["tie", "O", "X"] and not done.stderr
    np.testing.assert_allclose(chances, api.load_network(SHIPPED / "vision.safetensors")(images), atol=1e-4)
    assert "needs --out" in tictac("export", "cnn", "--format", "pt2", cwd=tmp_path, check=False).stderr
    assert (
        "holds something else"
        in tictac("export", "cnn", "--format", "pt2", "--out", "images.npy", cwd=tmp_path, check=False).stderr
    )


@pytest.mark.parametrize(
    ("architecture", "kind"),
    [
        ("paper_cnn", "onnx"),
        ("vit_small", "onnx"),
        ("resnet50", "pt2"),
        ("timm/test_efficientnet", "pt2"),
        ("own", "pt2"),
    ],
)
def test_an_exported_network_gives_the_same_answers_in_any_batch(tmp_path, examples, architecture, kind):
    config = ModelConfig(architecture=architecture, board=CLASSIC, reads_cells=True, options={"paper_is_one": 1})
    model = (
        build_own("own/example.py", CLASSIC, 0, ROOT)
        if architecture == "own"
        else Model.build(config, ARCHITECTURES, 0)
    )
    model.save(tmp_path / "net.safetensors")
    network, images = api.load_network(tmp_path / "net.safetensors", project=ROOT), examples.images[::2500]
    expected = network(images)
    with torch.no_grad():
        np.testing.assert_allclose(
            network.module(1 - torch.tensor(images)[:, None] / 255).softmax(1), expected, atol=1e-5
        )
    torch.save(network.module, io.BytesIO())

    export_network(network.model, kind, path := tmp_path / f"net.{kind}")
    for count in (1, len(images)):
        if kind == "onnx":
            (chances,) = onnxruntime.InferenceSession(path).run(["chances"], {"grey": images[:count]})
        else:
            chances = torch.export.load(path).module()(torch.tensor(images[:count])).detach()
        np.testing.assert_allclose(chances, expected[:count], atol=1e-4)
