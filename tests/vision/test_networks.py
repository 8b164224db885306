import numpy as np
import pytest
import timm
import torch
import torchvision
from safetensors.torch import save_file
from torch import nn

from tictac.core.errors import InputError
from tictac.core.tensor_file import write_arrays
from tictac.game.game import CLASSIC, Game
from tictac.game.layout import image_size
from tictac.game.symmetry import symmetries
from tictac.vision import pretrained
from tictac.vision.config import ModelConfig
from tictac.vision.model import Model
from tictac.vision.networks import plain, thinker
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.parts import Outputs
from tictac.vision.networks.patch_gradient import PatchGradientConv
from tictac.vision.occlusion import occlusion
from tictac.vision.predict import predict
from tictac.vision.pretrained import load_pretrained

WIDE = Game.on_grid(3, 4, 3)


def build(architecture, board=CLASSIC, reads_cells=False):
    options = {"width": 32} if architecture in ("thinker", "plain") else {}
    config = ModelConfig(architecture=architecture, board=board, reads_cells=reads_cells, options=options)
    return Model.build(config, ARCHITECTURES | plain.ARCHITECTURES, seed=0)


def test_parameter_counts():
    assert sum(parameter.numel() for parameter in build("paper_cnn").network.parameters()) == 5_371_395
    assert build("thinker").parameter_count < 200_000
    assert build("plain").parameter_count == pytest.approx(build("thinker").parameter_count, rel=0.01)


@pytest.mark.parametrize("architecture", [*ARCHITECTURES, "timm/test_vit"])
def test_every_architecture_takes_a_larger_board(architecture):
    architecture = architecture.replace("NAME", "resnet10t")
    prediction = predict(build(architecture, WIDE, reads_cells=True).network, np.zeros((2, 28, 38), np.uint8))
    assert prediction.boards.shape == (2, 12) and prediction.probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("board", [CLASSIC, WIDE])
@pytest.mark.parametrize("architecture", ["resnet50", "efficientnet_v2_s"])
def test_skipping_dead_taps_changes_neither_output_nor_gradient(architecture, board):
    ours, theirs = (
        build(architecture, board).network.double(),
        torchvision.models.get_model(architecture, num_classes=3),
    )
    ours.load_state_dict(theirs.double().state_dict())
    ink, outputs = torch.rand(6, 1, *image_size(board), dtype=torch.double), []
    for network, images in ((ours, ink), (theirs, ink.repeat(1, 3, 1, 1))):
        for layer in network.eval().modules():
            layer.train(isinstance(layer, nn.BatchNorm2d))  # or the signal fades to nothing
        outputs.append(network(images)[0] if network is ours else network(images))
        outputs[-1].square().sum().backward()
    assert outputs[1].std(0).min() > 1e-3
    torch.testing.assert_close(*outputs)
    for one, other in zip(ours.parameters(), theirs.parameters(), strict=True):
        torch.testing.assert_close(one.grad, other.grad, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "board"), [("tf_efficientnetv2_s", CLASSIC), ("tf_efficientnetv2_b0", WIDE), ("regnetx_002", CLASSIC)]
)
def test_a_loaded_backbone_has_timms_features(name, board, tmp_path):
    """TensorFlow's padding and grouped convolutions are what the quick layers could get wrong."""
    theirs, model = (
        timm.create_model(name, zero_init_last=False) if "reg" in name else timm.create_model(name),
        build(f"timm/{name}", board),
    )
    save_file(theirs.state_dict(), path := tmp_path / "weights.safetensors")
    load_pretrained(model, str(path), "effnet.weights")
    theirs.reset_classifier(0)
    ink = torch.rand(6, 1, *image_size(board), dtype=torch.double)
    expected = theirs.double().train()(ink.repeat(1, 3, 1, 1))  # in training mode, or the signal fades to nothing
    assert expected.std(0).mean() > 1e-2
    torch.testing.assert_close(model.network.double().train().features(ink), expected)


@pytest.mark.parametrize(("kernel", "stride", "padding"), [(3, 1, 1), (3, 2, 0), (7, 2, 3), ((1, 3), (2, 1), (0, 1))])
def test_the_gradient_by_patches_is_the_librarys(kernel, stride, padding):
    torch.manual_seed(0)
    ours, theirs = (kind(4, 6, kernel, stride, padding, bias=False) for kind in (PatchGradientConv, torch.nn.Conv2d))
    theirs.load_state_dict(ours.state_dict())
    maps = torch.randn(5, 4, 9, 8, requires_grad=True)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = ours(maps)
    assert "_Convolution" in outputs.grad_fn.name()
    from_above = torch.randn(outputs.shape)
    found = torch.autograd.grad(outputs, (maps, ours.weight), from_above)
    expected = torch.autograd.grad(theirs(maps), (maps, theirs.weight), from_above)
    for one, other in zip(found, expected, strict=True):
        assert (one - other).norm() < 0.01 * other.norm()  # bfloat16 has eight bits


def test_the_reasoner_answers_mirror_images_alike():
    reading = torch.randn(1, 9, 3).softmax(2)[0, symmetries(3, 3)]
    logits = thinker.Reasoner(CLASSIC, width=8).eval()(reading)
    torch.testing.assert_close(logits, logits[:1].expand(8, 3))


def test_a_saved_model_comes_back_whole_and_saves_to_the_same_bytes(tmp_path, examples):
    model = build("thinker", reads_cells=True)
    model.save(tmp_path / "a")
    loaded = Model.load(tmp_path / "a", ARCHITECTURES)
    loaded.save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert np.array_equal(*(predict(each.network, examples.images[:9]).probabilities for each in (model, loaded)))


def test_damaged_and_newer_files_are_refused(tmp_path):
    build("thinker").save(path := tmp_path / "model")
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="not a whole"):
        Model.load(path, ARCHITECTURES)
    write_arrays(path, "network", {}, format=99)
    with pytest.raises(InputError, match="newer release"):
        Model.load(path, ARCHITECTURES)


@pytest.fixture(scope="module")
def checkpoint():
    return torchvision.models.efficientnet_v2_s().state_dict()


@pytest.mark.parametrize(
    "source", ["file.safetensors", "file.pth", "EfficientNet_V2_S_Weights.IMAGENET1K_V1", "a/repo"]
)
def test_pretrained_weights_fill_all_but_the_head(source, checkpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_file(checkpoint, "file.safetensors")
    torch.save(checkpoint, "file.pth")
    monkeypatch.setattr(pretrained, "hf_hub_download", lambda *_, **__: "file.safetensors")
    monkeypatch.setattr(torchvision.models._api, "load_state_dict_from_url", lambda *_, **__: checkpoint)
    model = build("efficientnet_v2_s", reads_cells=True)
    load_pretrained(model, source, "effnet.weights")
    state = model.network.state_dict()
    assert all(torch.equal(state[name], value) for name, value in checkpoint.items() if "classifier" not in name)


def test_weights_of_another_network_are_refused(checkpoint, tmp_path):
    save_file(checkpoint, path := tmp_path / "file.safetensors")
    with pytest.raises(InputError, match="does not fit resnet50"):
        load_pretrained(build("resnet50"), str(path), "resnet.weights")


def test_the_weights_of_a_deeper_network_are_refused(tmp_path):
    save_file(torchvision.models.resnet101().state_dict(), path := tmp_path / "file.safetensors")
    with pytest.raises(InputError, match="does not fit resnet50 at layer3"):
        load_pretrained(build("resnet50"), str(path), "resnet.weights")


def test_the_older_key_names_of_torchvisions_transformers_load(monkeypatch):
    config = ModelConfig(architecture="vit_small", board=CLASSIC, reads_cells=False, options={})
    given, model = (Model.build(config, ARCHITECTURES, seed) for seed in (1, 2))
    older = {
        name.replace("mlp.0.", "mlp.linear_1.").replace("mlp.3.", "mlp.linear_2."): value
        for name, value in given.network.state_dict().items()
    }
    monkeypatch.setattr(pretrained, "_fetch", lambda _: older)
    load_pretrained(model, "some", "cnn.weights")
    assert torch.equal(model.network.blocks[0].mlp[3].weight, older["blocks.0.mlp.linear_2.weight"])


def test_the_hubs_reason_is_passed_on(monkeypatch):
    def download(*_, **__):
        raise OSError("401 Client Error.\n\nCannot access gated repo.\nAsk for access.\nMore advice.")

    monkeypatch.setattr(pretrained, "hf_hub_download", download)
    with pytest.raises(InputError, match="401 Client Error. Cannot access gated repo. Ask for access.\\)"):
        load_pretrained(build("thinker"), "a/repo", "resnet.weights")


@pytest.mark.parametrize(
    ("source", "revision"),
    [("timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef"), ("a/repo@v2", "v2"), ("a/repo", None)],
)
def test_the_default_weights_are_pinned_and_others_can_be(source, revision, monkeypatch):
    def download(repository, _, revision):
        raise OSError(f"asked for {repository} at {revision}")

    monkeypatch.setattr(pretrained, "hf_hub_download", download)
    with pytest.raises(InputError, match=f"asked for {source.partition('@')[0]} at {revision}"):
        load_pretrained(build("thinker"), source, "resnet.weights")


def test_loading_a_model_leaves_the_callers_random_numbers_alone(tmp_path, monkeypatch):
    build("thinker").save(tmp_path / "model")
    reseeded, before = [], torch.get_rng_state()
    monkeypatch.setattr(torch.cuda, "manual_seed_all", reseeded.append)
    Model.load(tmp_path / "model", ARCHITECTURES)
    assert not reseeded and torch.equal(torch.get_rng_state(), before)


def test_off_the_cpu_a_small_map_takes_one_plain_convolution():
    network = build("efficientnet_v2_s").network.to("meta")
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        network(torch.empty(2, 1, 28, 28, device="meta"))
    launched = sum(event.name == "aten::conv2d" for event in profile.events())
    assert launched == sum(isinstance(layer, nn.Conv2d) for layer in network.modules())


def test_occlusion_finds_the_cell_that_a_network_looks_at():
    class LooksRight(nn.Linear):
        def forward(self, ink):  # X if there is ink in cell 5
            return Outputs(ink[:, 0, 12:17, 22:27].mean((1, 2))[:, None] * torch.tensor([0, 0, 99]), None)

    drops = occlusion(LooksRight(1, 1), np.zeros((2, 28, 28), np.uint8), CLASSIC)
    np.testing.assert_allclose(drops, [np.eye(9)[5] * 2 / 3] * 2, atol=1e-6)


def test_the_cnn_answers_as_with_the_papers_order_of_layers():
    ours, ink = build("paper_cnn").network.eval(), torch.rand(5, 1, 28, 28)
    first, second, third = (layer for layer in ours if isinstance(layer, nn.Conv2d))
    papers = nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), nn.MaxPool2d(2), third, nn.ReLU(), nn.MaxPool2d(2))
    assert torch.equal(ours(ink).verdict, nn.Sequential(*papers, *list(ours)[8:])(ink).verdict)
