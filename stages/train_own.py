"""Train one of the networks under `own`, whose name is the one argument."""

import sys

from stages import params
from stages.guards import require_fresh_network
from stages.train_on_split import board_of_the_images, train_model
from stages.training import seed_of
from tictac.vision.networks.own import OwnRecipe, build_own


def main(name: str) -> None:
    section, recipe = f"own.{name}", params.read(f"own.{name}", OwnRecipe)
    require_fresh_network(recipe.file)
    model = build_own(recipe.file, board_of_the_images(), seed_of(section))
    train_model(section, recipe.suited_to(model, section), model)


if __name__ == "__main__":
    main(sys.argv[1])
