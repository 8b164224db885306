"""What can be shown of the GPU path without a GPU."""

from contextlib import chdir

import pytest
import torch

from tests.pretended_device import DEVICE, pretended_device
from tests.support import ROOT
from tictac.training import device as devices

with chdir(ROOT):  # it reads params.yaml
    from benchmarks import gpu


@pytest.mark.filterwarnings("ignore:.*copying from a non-meta parameter")  # here the copy does happen
@pytest.mark.parametrize("name", gpu.KINDS)
def test_every_kind_of_network_trains_and_resumes_on_another_device(name):
    with pretended_device() as faults:
        resumed = gpu.resumed_training(gpu.KINDS[name], DEVICE)
        unbroken = gpu.short_training(gpu.KINDS[name], DEVICE)
    assert not faults
    assert resumed == unbroken


@pytest.mark.parametrize(
    ("mistake", "fault"),
    [(lambda there: there + torch.ones(2), "mixes devices"), (lambda there: there.double(), "gives float64")],
)
def test_the_pretended_device_catches_a_mistake(mistake, fault):
    with pretended_device() as faults:
        there = torch.ones(2).to(DEVICE) * 3
        assert there.device == DEVICE
        assert there.cpu().tolist() == [3, 3]
        assert not faults
        mistake(there)
    assert fault in faults.pop()


def test_auto_keeps_tensors_of_varying_sizes_off_mps(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(devices, "why_no_cuda", lambda: None)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert devices.pick_device("auto").type == "mps"
    assert devices.pick_device("auto", sizes_vary=True).type == "cpu"
    assert devices.pick_device("mps", sizes_vary=True).type == "mps"


def test_a_network_may_set_cudnns_flags_under_exact_arithmetic():
    cudnn = torch.backends.cudnn
    before = cudnn.allow_tf32, cudnn.conv.fp32_precision
    with devices.exact_arithmetic(torch.device("cuda")):
        with cudnn.flags(enabled=False):
            assert not cudnn.enabled
        assert cudnn.deterministic
        assert not cudnn.allow_tf32
    assert (cudnn.allow_tf32, cudnn.conv.fp32_precision) == before
