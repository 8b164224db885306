"""Train the `alphazero` of the package. Its settings are in release/params.yaml."""

import contextlib

import torch

from stages import params
from stages.support.resuming import checkpoint_folder
from tictac.core.paths import SHIPPED
from tictac.core.seeds import derive_seed
from tictac.learners.alphazero import AlphaZeroSettings, save_alphazero, train_alphazero
from tictac.training.device import DeviceName, pick_device
from tictac.training.run import Tracking


def main() -> None:
    with contextlib.chdir("release"):
        settings = params.read("alphazero", AlphaZeroSettings)
        device = pick_device(params.read("device", DeviceName), sizes_vary=True)
        seed = derive_seed(params.read("seed", int), "shipped alphazero")
    torch.set_num_threads(1)  # most of the time goes to the search, which has one thread
    tracking = Tracking(checkpoint_folder("shipped-alphazero", settings, seed, device) / "last.safetensors")
    player = train_alphazero(settings, device=device, seed=seed, tracking=tracking)
    save_alphazero(player, SHIPPED / "alphazero.safetensors")


if __name__ == "__main__":
    main()
