"""What the three stages that train the `alphazero` of the package share. Their settings are in release/params.yaml."""

import contextlib
from pathlib import Path

import torch

from stages import params
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.learners.alphazero import AlphaZeroSettings, save_alphazero, train_alphazero
from tictac.training.device import DeviceName, pick_device
from tictac.training.run import Tracking

AFTER_START = Path("release/alphazero_start.safetensors")
AFTER_GOMOKU = Path("release/alphazero_gomoku.safetensors")


def train_and_save(section: str, *, seed_name: str, start: Path | None, result: Path) -> None:
    with contextlib.chdir("release"):
        settings = params.read(section, AlphaZeroSettings)
        device = pick_device(params.read("device", DeviceName), sizes_vary=True)
        seed = derive_seed(params.read("seed", int), seed_name)
    torch.set_num_threads(1)  # most of the time goes to the search, which has one thread
    folder = checkpoint_folder(f"release-{section}", settings, seed, device, start and start.read_bytes())
    tracking = Tracking(folder / "last.safetensors")
    save_alphazero(train_alphazero(settings, device=device, seed=seed, start=start, tracking=tracking), result)
