"""Trying out the user's networks before anything trains."""

from typing import Any

from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.game.game import Game
from tictac.vision.networks.own import OwnRecipe
from tictac.vision.networks.own_check import rehearse, require_repeatable
from tictac.vision.pretrained import load_pretrained


def check_own(name: str, recipe: OwnRecipe, board: Game) -> dict[str, Any]:
    """Try the user's network out, and give the recipe that it will be trained by."""
    if recipe.file and not exists(recipe.file):
        raise InputError(f'own.{name}.file = "{recipe.file}": no such file; for --temp or --queue, git must know it')
    model = recipe.build(board, seed=0)
    if recipe.weights:
        load_pretrained(model, recipe.weights, f"own.{name}.weights")
    if recipe.file:
        rehearse(model)
        require_repeatable(recipe.file, board, recipe.args)
    replaced = {"own_loss": model.own.loss is not None, "own_optimiser": model.own.optimizer is not None}
    return recipe.suited_to(model, f"own.{name}").model_dump() | replaced
