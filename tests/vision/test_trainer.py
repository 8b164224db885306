import re

import numpy as np
import pytest
import torch

from tests.support import PARAMS
from tictac.core.errors import InputError
from tictac.game.examples import Examples
from tictac.game.game import CLASSIC
from tictac.training import device as devices
from tictac.training.checkpoint import Checkpoint
from tictac.training.optimisers import descend
from tictac.training.run import Tracking
from tictac.training.weights import weights_of
from tictac.vision.batch_norm import add_batch_norm, fold_batch_norm
from tictac.vision.batches import Batches
from tictac.vision.hard_examples import HardExampleSampler
from tictac.vision.model import Model
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.parts import Outputs, hints_of, to_ink
from tictac.vision.networks.thinker import ThinkerRecipe
from tictac.vision.predict import predict
from tictac.vision.recipe import FineTuning
from tictac.vision.stochastic_depth import skipping_blocks
from tictac.vision.trainer import Trainer, best_epoch, class_weights

CPU = torch.device("cpu")


def trainer_for(section, examples, device=CPU, **changes):
    recipe = (ThinkerRecipe if section == "thinker" else FineTuning)(**PARAMS[section] | changes)
    network = Model.build(recipe.config(CLASSIC), ARCHITECTURES, seed=0).network
    return Trainer(network, recipe, train=examples, validation=examples[::4], device=device, seed=0, name=section)


def test_the_thinker_learns_from_pixels(examples):
    trainer = trainer_for("thinker", examples[::3], epochs=3, batch=32)
    trainer.fit()
    others = examples[1::9]
    assert (predict(trainer.network, others.images).labels == others.labels).mean() > 0.9


def test_class_weights_are_inverse_to_frequency():
    assert class_weights(np.array([0, 2, 2, 2])) == pytest.approx([2, 1, 2 / 3])


def test_augmenting_turns_the_cells_with_the_picture():
    boards = np.eye(9, dtype=np.uint8).repeat(20, 0)
    images = 255 - 255 * np.kron(boards.reshape(-1, 3, 3), np.ones((10, 10), np.uint8))[:, 1:-1, 1:-1]
    (batch,) = Batches(Examples(CLASSIC, images, boards, boards.argmax(1)), 180, CPU).shuffled(augment=True)
    assert torch.equal(batch.ink[:, 0, 4::10, 4::10].flatten(1).long(), batch.boards)
    assert (batch.boards.argmax(1) != batch.labels).any()


def test_the_head_trains_alone_first_and_only_with_weights(examples, monkeypatch, tmp_path):
    trainer = trainer_for("cnn", examples[::400], weights="some", head_epochs=1)
    before, saved = weights_of(trainer.network), []
    monkeypatch.setattr(Checkpoint, "save", lambda state, _: saved.append(state.weights))
    assert [row["phase"] for row in trainer.fit(Tracking(tmp_path / "unused"))] == ["head", "all"]
    changed = [{name.split(".")[0] for name in before if (before[name] != after[name]).any()} for after in saved]
    assert len(changed[0]) == 1 and len(changed[1]) == 6
    assert [phase.name for phase in FineTuning(**PARAMS["cnn"] | {"head_epochs": 1}).phases()] == ["all"]


def test_it_stops_early_and_keeps_the_best_epoch(examples, monkeypatch):
    trainer, losses, seen = (
        trainer_for("thinker", examples[::400], epochs=9, patience=2, best_by="loss"),
        [3, 1, 2, 1],
        [],
    )

    def validate():
        seen.append(weights_of(trainer.network))
        return losses[len(seen) - 1], 0.5

    monkeypatch.setattr(trainer, "validate", validate)
    history = trainer.fit()
    assert (len(history), best_epoch(history, "loss"), best_epoch(history, "accuracy")) == (4, 1, 3)
    np.testing.assert_equal(weights_of(trainer.network), seen[1])


def fit_with_scores(trainer, monkeypatch, losses, accuracies=None):
    scores = zip(losses, accuracies or [0.5] * len(losses), strict=True)
    monkeypatch.setattr(trainer, "validate", lambda: next(scores))
    return trainer.fit()


@pytest.mark.parametrize(
    ("losses", "epochs"),
    [
        ([1, 2, 2, 3, 4, 0, 0, 0], 5),  # equal losses count as not falling
        ([9, 1, 2, 3, 4, 5, 0, 0], 6),
        ([1, 3, 2, 4, 3, 5, 4, 6], 8),  # no new best for seven epochs, but never five in order
    ],
)
def test_the_papers_rule_stops_on_five_losses_in_order(examples, monkeypatch, losses, epochs):
    trainer = trainer_for("thinker", examples[::400], epochs=8, patience=5, stop_rule="never_falling", best_by="last")
    history = fit_with_scores(trainer, monkeypatch, losses)
    assert len(history) == epochs == best_epoch(history, "last") + 1


def test_it_stops_at_an_accuracy(examples, monkeypatch):
    trainer = trainer_for("thinker", examples[::400], epochs=4, stop_at=0.9)
    assert len(fit_with_scores(trainer, monkeypatch, [4, 3, 2, 1], [0.5, 0.89, 0.9, 1])) == 3


@pytest.mark.parametrize(("twice", "loss"), [(False, 0), (True, np.log(1 + 2 / np.e))])
def test_a_doubled_softmax_has_a_loss_even_for_a_perfect_answer(examples, monkeypatch, twice, loss):
    trainer = trainer_for("thinker", examples[::400], cell_loss=0, softmax_twice=twice)
    (batch,) = trainer.validation.in_order()
    perfect = Outputs(99 * torch.eye(3)[batch.labels], None)
    monkeypatch.setattr(trainer.network, "forward", lambda _: perfect)
    assert [trainer.loss(batch).item(), trainer.validate()[0]] == pytest.approx([loss, loss])


LATE = {"share": 0.5, "learning_rate": 0.002, "cell_loss_factor": 0.1, "focus": 0.6, "dropout": False}


@pytest.mark.parametrize(("epochs", "phases"), [(1, [1]), (2, [1, 1]), (5, [3, 2])])
def test_late_epochs_are_part_of_the_total(epochs, phases):
    assert [phase.epochs for phase in FineTuning(**PARAMS["cnn"] | {"epochs": epochs, "late": LATE}).phases()] == phases


@pytest.mark.parametrize(("section", "frozen", "learning"), [("cnn", "0.", "2."), ("resnet", "layer2.", "layer3.0.")])
def test_late_epochs_leave_the_early_layers_alone(examples, monkeypatch, section, frozen, learning):
    trainer, saved = trainer_for(section, examples[::2000], epochs=2, late=LATE, soft_start=True), []
    monkeypatch.setattr(trainer, "is_best", lambda _: saved.append(weights_of(trainer.network)) or True)
    trainer.fit()
    changed = {name for name in saved[0] if (saved[0][name] != saved[1][name]).any()}
    assert any(name.startswith(learning) for name in changed) and not any(name.startswith(frozen) for name in changed)


@pytest.mark.parametrize(("accuracies", "epochs"), [([0.5, 0.9, 0.2], 4), ([0.5] * 9, 6), ([0.5] * 4 + [0.9], 6)])
def test_the_decay_starts_once_the_accuracy_is_reached_and_ends_at_0(examples, monkeypatch, accuracies, epochs):
    trainer = trainer_for("thinker", examples[::200], schedule="wsd", epochs=6, decay_epochs=2, decay_at=0.8, batch=16)
    scores, rates = iter([*accuracies, *[0.5] * 6]), []
    monkeypatch.setattr(trainer, "validate", lambda: (1, next(scores)))
    monkeypatch.setattr("tictac.training.run.descend", lambda _, used, *__: rates.append(used.param_groups[0]["lr"]))
    assert len(trainer.fit()) == epochs
    stable, decaying = np.split(np.array(rates[trainer.steps_per_epoch :]), [(epochs - 3) * trainer.steps_per_epoch])
    assert stable == pytest.approx(0.01) and (np.diff(decaying) < 0).all() and decaying[-1] < 0.002


def test_batch_norm_folds_into_the_papers_network_without_changing_an_answer(examples):
    network = Model.build(FineTuning(**PARAMS["cnn"]).config(CLASSIC), ARCHITECTURES, seed=0).network
    layers, ink = str(network), to_ink(torch.as_tensor(examples.images[::300]))
    add_batch_norm(network)
    with torch.no_grad():
        for layer in network.modules():
            if isinstance(layer, torch.nn.BatchNorm1d | torch.nn.BatchNorm2d):
                layer.bias.normal_()
        network.train()(ink)  # which gives it statistics
        before = network.eval()(ink).verdict
        fold_batch_norm(network)
        assert str(network) == layers
        torch.testing.assert_close(network(ink).verdict, before, atol=1e-4, rtol=1e-4)


def test_a_skipped_block_gets_no_gradient_and_comes_back(examples):
    network = Model.build(FineTuning(**PARAMS["resnet"]).config(CLASSIC), ARCHITECTURES, seed=0).network
    layers, blocks = str(network), hints_of(network).residual_blocks
    with skipping_blocks(network, chance=1):
        network(to_ink(torch.as_tensor(examples.images[:2]))).verdict.sum().backward()
    unused = {name for name, weight in network.named_parameters() if weight.grad is None and weight.ndim == 4}
    assert len(blocks) == 12 and len(unused) == 3 * 12 and str(network) == layers


def test_focus_prefers_a_misjudged_position_and_its_mirror_images(examples):
    few = examples[:30]  # the empty board and the nine first moves, three times each
    focus, labels = HardExampleSampler(few, CPU), torch.zeros(30, dtype=torch.long)
    logits = torch.tensor([[9.0, 0, 0]]).repeat(30, 1)
    logits[3] = -logits[3]  # one image of one corner
    for _ in range(20):
        focus.observe(torch.arange(30), logits, labels)
    torch.manual_seed(0)
    in_a_corner = few.boards[:, [0, 2, 6, 8]].any(axis=1)
    shares = [np.mean([in_a_corner[focus.draw(1, strength)] for _ in range(2000)]) for strength in (0, 0.5, 1)]
    assert shares == pytest.approx([0.4, 0.7, 1], abs=0.04)


@pytest.mark.parametrize("stop_after", [1, 2, 3, 4, 5])
def test_resuming_in_any_phase_gives_the_same_weights(examples, tmp_path, monkeypatch, stop_after):
    def trainer():
        return trainer_for("cnn", examples[::400], weights="some", head_epochs=2, epochs=4, batch=16, late=LATE)

    def save_then_die(state, path, save=Checkpoint.save):
        save(state, path)
        if len(state.history) == stop_after:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_then_die)
    with pytest.raises(KeyboardInterrupt):
        trainer().fit(Tracking(tmp_path / "last"))
    resumed, unbroken = trainer(), trainer()
    # As text, so that the order of the curve's columns counts too.
    assert str(resumed.fit(Tracking(tmp_path / "last"))) == str(unbroken.fit())
    np.testing.assert_equal(weights_of(resumed.network), weights_of(unbroken.network))


@pytest.mark.parametrize("damage", [lambda whole: whole[:-9], lambda whole: whole[:-999] + bytes(999), lambda _: b""])
def test_a_damaged_checkpoint_is_dropped_with_a_notice(examples, tmp_path, capsys, damage):
    first, second = (trainer_for("thinker", examples[::400], epochs=2) for _ in range(2))
    first.fit(Tracking(path := tmp_path / "last"))
    path.write_bytes(damage(path.read_bytes()))
    second.fit(Tracking(path))
    assert "is damaged, so training starts again" in capsys.readouterr().err
    np.testing.assert_equal(weights_of(first.network), weights_of(second.network))


def test_a_loss_that_is_not_finite_names_the_learning_rate(examples):
    with pytest.raises(InputError, match=r"cnn.learning_rate = 1e\+30"):
        trainer_for("cnn", examples[::200], learning_rate=1e30, batch=16).fit()


@pytest.mark.parametrize(("cuda", "mps", "picked"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_auto_takes_cuda_then_mps_then_the_cpu(monkeypatch, cuda, mps, picked):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(devices, "why_no_cuda", lambda: None)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert devices.pick_device("auto").type == picked
    if not cuda:
        with pytest.raises(InputError, match="not available"):
            devices.pick_device("cuda")


@pytest.mark.parametrize(
    ("available", "built_for", "reason"),
    [
        (True, "13.0", "cannot run on it .no kernel image"),  # a V100
        (False, None, "built without CUDA, and this machine has an NVIDIA T4 with driver 470.1"),
        (False, "13.0", "CUDA 13.0 does not start on this NVIDIA T4 with driver 470.1; update the driver"),
    ],
)
def test_a_card_that_torch_cannot_use_is_named(monkeypatch, capsys, tmp_path, available, built_for, reason):
    def launch(*_, **__):
        raise RuntimeError("no kernel image")

    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'T4, 470.1'")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", built_for)
    monkeypatch.setattr(torch, "ones", launch)
    assert devices.pick_device("auto") == CPU and re.search(reason, capsys.readouterr().err)
    with pytest.raises(InputError, match=f'device = "cuda": .*{reason}'):
        devices.pick_device("cuda")


def test_cuda_arithmetic_is_float32_and_repeatable_whatever_the_user_has_set(request):
    cudnn, matmul = torch.backends.cudnn, torch.backends.cuda.matmul
    request.addfinalizer(lambda before=matmul.fp32_precision: setattr(matmul, "fp32_precision", before))
    matmul.fp32_precision = "tf32"
    with devices.exact_arithmetic(torch.device("cuda")):
        assert cudnn.deterministic and cudnn.conv.fp32_precision == matmul.fp32_precision == "ieee"
    assert not cudnn.deterministic and matmul.fp32_precision == "tf32"


def test_the_notebooks_habits(examples, monkeypatch):
    changes = {"weights": "some", "head_epochs": 9, "head_patience": 3, "patience": 5, "stop_rule": "never_falling"}
    quirks = ["paper_is_one", "uniform_start", "validate_in_training_mode"]
    trainer = trainer_for("cnn", examples[::400], epochs=9, steps_per_epoch=1, batch=4, quirks=quirks, **changes)
    first, seen = trainer.network[0], []
    assert first.weight.abs().max() <= (6 / 9) ** 0.5  # Kaiming's bound for nine inputs
    first.register_forward_hook(lambda layer, inputs, _: seen.append((layer.training, inputs[0].median().item())))
    real = trainer.validate
    monkeypatch.setattr(trainer, "validate", lambda: (1, real()[1]))
    monkeypatch.setattr(trainer, "train_accuracy", lambda: 0)  # which is taken in evaluation mode
    assert [row["phase"] for row in trainer.fit()] == ["head"] * 3 + ["all"] * 5
    assert set(seen) == {(True, 1)}


def test_an_epoch_may_be_more_steps_than_one_pass(examples):
    trainer = trainer_for("cnn", examples[:10], steps_per_epoch=7, batch=5)
    rows = torch.cat([batch.rows for batch in trainer.batches(trainer.recipe.phases()[0])])
    assert len(rows) == 35 and set(rows.bincount().tolist()) == {3, 4}


def test_mps_gets_no_channels_last(monkeypatch):
    layer = torch.nn.Conv2d(4, 4, 3).to(memory_format=torch.channels_last)
    monkeypatch.setattr(devices, "layout_for", lambda _, real=devices.layout_for: real(torch.device("mps")))
    assert not layer.weight.is_contiguous() and devices.move_to(layer, CPU).weight.is_contiguous()


@pytest.mark.parametrize(("has_bfloat16", "dtype"), [(True, torch.bfloat16), (False, torch.float16)])
def test_cuda_gets_mixed_precision(monkeypatch, has_bfloat16, dtype):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bfloat16)
    assert devices.hardware_for(torch.device("cuda"), "mixed").dtype == dtype
    assert devices.hardware_for(torch.device("cuda"), "full").dtype == torch.float32


@pytest.mark.parametrize("section", ["cnn", "resnet", "effnet", "thinker"])
def test_a_step_stays_on_the_device_and_never_waits_for_it(examples, section, monkeypatch):
    """A meta tensor has no values: reading one fails, and so does mixing it with one on the CPU."""
    monkeypatch.setattr(devices.Hardware, "autocast", lambda _: torch.autocast("cpu", enabled=False))
    trainer = trainer_for(section, examples[:8], torch.device("meta"), late=LATE)
    batch = next(trainer.train.shuffled(augment=True))
    loss = trainer.loss(batch)
    descend(loss, torch.optim.SGD(trainer.network.parameters()), trainer.hardware.loss_scaler(), clip=1)
    assert all(tensor.is_meta for tensor in (loss, *batch, *(p.grad for p in trainer.network.parameters())))
