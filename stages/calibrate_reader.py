"""Fit the photo reader's confidence on held-out scenes, and check it on others."""

import contextlib
import json
from dataclasses import replace
from pathlib import Path

import torch

from stages import params
from tictac.core.paths import SHIPPED
from tictac.core.seeds import derive_seed
from tictac.core.whole_files import write_text
from tictac.photo.cell_reader import load_cell_reader
from tictac.photo.evaluation import calibrate, reliability, try_on_scenes
from tictac.photo.finder import load_finder
from tictac.photo.reader import PhotoReader
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.training import PhotoSettings


def main() -> None:
    with contextlib.chdir("release"):
        settings, seed = params.read("cell_reader", PhotoSettings), params.read("seed", int)
    scenes = settings.validation_steps * settings.scenes
    torch.set_num_threads(1)  # so that the sums do not depend on the number of cores
    finder = load_finder(SHIPPED / "finder.safetensors")
    reader = PhotoReader(finder, load_cell_reader(SHIPPED / "cell_reader.safetensors"))
    calibration = calibrate(try_on_scenes(reader, SceneRandom(derive_seed(seed, "calibration")), 2 * scenes))
    calibration.save(SHIPPED / "calibration.safetensors")
    reader = replace(reader, calibration=calibration)
    tested = try_on_scenes(reader, SceneRandom(derive_seed(seed, "calibration test")), scenes)
    write_text(Path("release/reader.json"), json.dumps({"reader": reliability(tested)}, indent=2) + "\n")


if __name__ == "__main__":
    main()
