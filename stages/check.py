"""Find every mistake in the settings now, rather than after half an hour of training."""

import json
from pathlib import Path

from stages import evaluate_unseen, files, params, rl_qlearn, train_cnn, train_effnet, train_resnet
from stages.rl_selfplay import SelfPlaySettings
from stages.rl_td import TdAgentSettings
from stages.training import build, require_architecture
from tictac.agents.qlearn import QSettings
from tictac.agents.td import TdRules
from tictac.agents.td_sweep import SweepSettings
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.seeds import derive_seed
from tictac.core.settings import validate
from tictac.deep.learner import DqnSettings
from tictac.game.board import Shape
from tictac.generalist.training import GeneralistSettings
from tictac.project.own_section import own_networks
from tictac.project.params_file import parse
from tictac.project.pipeline import read_pipeline
from tictac.vision.device import DeviceName, pick_device
from tictac.vision.model import TIMM
from tictac.vision.networks.own import OwnRecipe, is_own_file
from tictac.vision.networks.own_check import rehearse, require_repeatable
from tictac.vision.networks.thinker import ThinkerRecipe
from tictac.vision.pretrained import check_source, load_pretrained
from tictac.vision.recipe import FineTuning

# The data stages have run by now and checked their own sections. These are the rest.
SECTIONS = {
    "device": DeviceName,
    "score_test": bool,
    **dict.fromkeys(("cnn", "resnet", "effnet"), FineTuning),
    **dict.fromkeys(("thinker", "player"), ThinkerRecipe),
    "unseen": evaluate_unseen.UnseenSettings,
    "qlearn": QSettings,
    "td": SweepSettings,
    "td.settings.sound": TdRules,
    "td_agent": TdAgentSettings,
    "selfplay": SelfPlaySettings,
    "dqn": DqnSettings,
    "generalist": GeneralistSettings,
}


def check_own(name: str, recipe: OwnRecipe, board: Shape) -> OwnRecipe:
    """Try the user's network out, and give the recipe that it will be trained by."""
    if recipe.file and not exists(recipe.file):
        raise InputError(f'own.{name}.file = "{recipe.file}": no such file; for --temp or --queue, git must know it')
    model = recipe.build(board, seed=0)
    if recipe.weights:
        load_pretrained(model, recipe.weights, f"own.{name}.weights")
    if recipe.file:
        rehearse(model)
        require_repeatable(recipe.file, board)
    return recipe.suited_to(model, f"own.{name}")


def declared_learners() -> list[str]:
    """The table of a stage that has been dropped from dvc.yaml stays on the disk, and must not be rated."""
    outs = [out for name, stage in read_pipeline(Path()).items() if name != "check" for out in stage.outs]
    return sorted(out for out in outs if Path(out).parent == files.LEARNERS and out.endswith(".safetensors"))


def main() -> None:
    settings = {key: params.read(key, kind) for key, kind in SECTIONS.items()}
    networks, board = own_networks(parse(Path("params.yaml"))), params.read("board", Shape)
    recipes = {name: validate(f"own.{name}", keys, OwnRecipe) for name, keys in networks.items()}

    # Settings that are each fine, but may not suit each other or this machine.
    pick_device(settings["device"])
    rl_qlearn.starting_table(Path(settings["qlearn"].start_from), board)
    evaluate_unseen.folds_of(
        evaluate_unseen.load()[1], settings["unseen"], derive_seed(params.read("seed", int), "unseen")
    )
    model, _ = settings["unseen"].network(board, seed=0)
    if is_own_file(model.blueprint.architecture):
        rehearse(model)
    for name, stage in {"cnn": train_cnn, "resnet": train_resnet, "effnet": train_effnet}.items():
        require_architecture(name, settings[name], stage.ARCHITECTURES)
        if settings[name].architecture.startswith(TIMM):
            build(name, settings[name], stage.ARCHITECTURES, board)
        if settings[name].weights:
            check_source(settings[name].weights, f"{name}.weights")
    own = {name: check_own(name, recipe, board).model_dump() for name, recipe in recipes.items()}

    # DVC needs a folder to exist before a stage can depend on it, even if nothing else lands there.
    files.write_text(files.OWN_RECIPES, json.dumps(own, indent=2) + "\n")
    files.write_text(files.RATED_LEARNERS, json.dumps(declared_learners(), indent=2) + "\n")
    # Always the same bytes, so that the stages which wait for this one do not rerun because of it.
    files.write_text(files.DATA / "checked.txt", "The settings have been checked.\n")


if __name__ == "__main__":
    main()
