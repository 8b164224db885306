"""Train one network on many line games, none of which is a board that it will be tested on."""

import json
from functools import partial

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.generalist.games import draw_games
from tictac.generalist.model import save_generalist
from tictac.generalist.solved_positions import solve_positions
from tictac.generalist.training import GeneralistSettings, train_generalist
from tictac.training.run import Tracking


def main() -> None:
    settings, seed = params.read("generalist", GeneralistSettings), derive_seed(params.read("seed", int), "generalist")
    device, held_out = set_up_torch(), settings.validation_games
    # The validation games come first, so that they stay the same when the number of training games changes.
    games = draw_games(settings.kinds, held_out + settings.games, settings.least_distance, derive_seed(seed, "games"))
    parts = {"train": games[held_out:], "validation": games[:held_out]}
    listed = {name: [game.as_keys() for game in part] for name, part in parts.items()}
    files.write_text(files.DATA / "generalist_games.json", json.dumps(listed))

    train, validation = (solve_positions(parts[name], settings.positions, derive_seed(seed, name)) for name in parts)
    folder = checkpoint_folder("generalist", settings, seed, device)
    tracking = Tracking(folder / "last.safetensors", partial(files.write_curve, "generalist"))
    network, history = train_generalist(
        settings, train=train, validation=validation, device=device, seed=seed, tracking=tracking
    )
    save_generalist(network, files.model_path("generalist"))
    best = max(row["validation_accuracy"] for row in history)
    files.write_metrics("train_generalist", {"train_generalist": {"validation_accuracy": best}})


if __name__ == "__main__":
    main()
