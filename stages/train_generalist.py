"""Train one network on many line games, none of which is a board that it will be tested on."""

import json

import pandas as pd

from stages import files, params
from stages.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.generalist.games import draw_games
from tictac.generalist.lessons import solve_lessons
from tictac.generalist.model import save_generalist
from tictac.generalist.training import GeneralistSettings, GeneralistTrainer
from tictac.vision.device import DeviceName, pick_device


def main() -> None:
    settings, seed = params.read("generalist", GeneralistSettings), derive_seed(params.read("seed", int), "generalist")
    device, held_out = pick_device(params.read("device", DeviceName)), settings.validation_games
    # The validation games come first, so that they stay the same when the number of training games changes.
    games = draw_games(settings.kinds, held_out + settings.games, settings.least_distance, derive_seed(seed, "games"))
    parts = {"train": games[held_out:], "validation": games[:held_out]}
    listed = {name: [game.model_dump() for game in part] for name, part in parts.items()}
    files.write_text(files.DATA / "generalist_games.json", json.dumps(listed))

    train, validation = (solve_lessons(parts[name], settings.positions, derive_seed(seed, name)) for name in parts)
    trainer = GeneralistTrainer(settings, train=train, validation=validation, device=device, seed=seed)
    folder = checkpoint_folder("generalist", settings, seed, trainer.hardware)
    curve = pd.DataFrame(trainer.fit(folder / "last.safetensors"))
    save_generalist(trainer.network, files.model_path("generalist"))
    files.write_table(files.curve_path("generalist"), curve)
    files.write_metrics(
        "train_generalist", {"train_generalist": {"validation_accuracy": curve["validation_accuracy"].max()}}
    )


if __name__ == "__main__":
    main()
