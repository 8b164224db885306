"""What the two stages that train the photo reader share. Their settings are in release/params.yaml."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from pydantic import NonNegativeInt
from torch import nn

from stages import params
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.core.whole_files import write_text
from tictac.photo.training import Loss, MakeExamples, PhotoSettings, train_on_scenes
from tictac.training.device import DeviceName, hardware_for, pick_device
from tictac.training.run import Tracking
from tictac.training.weights import write_network


def train_photo(name: str, kind: Callable[[], nn.Module], make_examples: MakeExamples, loss: Loss) -> None:
    with contextlib.chdir("release"):
        settings, seed = params.read(name, PhotoSettings), derive_seed(params.read("seed", int), name)
        hardware = hardware_for(pick_device(params.read("device", DeviceName)), "mixed")
        workers = params.read("workers", NonNegativeInt)
    if hardware.dtype == torch.float16:  # it would need loss scaling, and making scenes is the slow part anyway
        hardware = replace(hardware, dtype=torch.float32)
    torch.set_num_threads(1)  # the other cores make scenes
    torch.manual_seed(seed)
    network, tracking = kind(), Tracking(checkpoint_folder(name, settings, seed, hardware) / "last.safetensors")
    history = train_on_scenes(
        network,
        make_examples,
        loss,
        settings,
        hardware=hardware,
        seed=seed,
        workers=workers,
        name=name,
        tracking=tracking,
    )
    # In half precision, to keep the package small.
    write_network(Path(f"src/tictac/shipped/{name}.safetensors"), str(network.kind), network, half=True)
    metrics = {name: {"synthetic_right": round(history[-1]["validation_right"], 4)}}
    write_text(Path(f"release/{name}.json"), json.dumps(metrics, indent=2) + "\n")
