"""Train one of the networks under `own`. By hand, its name is the one argument."""

import sys
from dataclasses import replace
from pathlib import Path

from stages import params
from stages.support.guards import running_stage
from stages.support.train_on_split import board_of_the_images, train_model
from stages.support.training import seed_of
from tictac.core.code_hash import code_hash
from tictac.vision.networks.own import OwnRecipe
from tictac.vision.networks.own_check import files_read_by


def main(name: str) -> None:
    section, recipe, board = f"own.{name}", params.read(f"own.{name}", OwnRecipe), board_of_the_images()
    files = files_read_by(recipe.file, board, Path(), recipe.args) if recipe.file else []
    model = replace(recipe.build(board, seed_of(section)), sources={file: code_hash(Path(file)) for file in files})
    train_model(section, recipe.suited_to(model, section), model)


if __name__ == "__main__":
    # DVC gives its commands to a shell, so dvc.yaml must not put a user's text into one.
    main(running_stage().partition("@")[2] or sys.argv[1])
