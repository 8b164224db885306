"""Find every mistake in the settings now, rather than after half an hour of training."""

import json

from stages import evaluate_unseen, files, params, rl_qlearn, train_cnn, train_effnet, train_resnet
from stages.support.own_learners import declared_learners
from stages.support.own_networks import check_own
from stages.support.sections import SECTIONS, read_section
from stages.support.training import build
from tictac.core.own_files import is_own_file
from tictac.core.seeds import derive_seed
from tictac.core.settings import validate
from tictac.dataset.labels import Labels
from tictac.dataset.own_labels import try_out_labels
from tictac.game.game import Game
from tictac.project.own_section import own_networks
from tictac.project.params_file import PARAMS, parse
from tictac.training.device import pick_device
from tictac.vision.config import TIMM, require_architecture
from tictac.vision.networks.own import OwnRecipe
from tictac.vision.networks.own_check import rehearse
from tictac.vision.pretrained import check_source


def main() -> None:
    networks = own_networks(parse(PARAMS))  # each by itself first, so that a message can list the keys
    recipes = {name: validate(f"own.{name}", keys, OwnRecipe) for name, keys in networks.items()}
    settings, board = {key: read_section(key) for key in SECTIONS}, params.read("board", Game)

    # Settings that are each fine, but may not suit each other or this machine.
    pick_device(settings["device"])
    if settings["label"].is_own:
        try_out_labels(settings["label"].method, board)
    rl_qlearn.starting_table(settings["qlearn"].start_from, board)
    fresh = evaluate_unseen.one_fresh_image_each(Labels.load(files.LABELS))
    evaluate_unseen.folds_of(fresh, settings["unseen"], derive_seed(params.read("seed", int), "unseen"))
    model, _ = settings["unseen"].network(board, seed=0)
    if is_own_file(model.config.architecture):
        rehearse(model)
    for name, stage in {"cnn": train_cnn, "resnet": train_resnet, "effnet": train_effnet}.items():
        require_architecture(name, settings[name].architecture, stage.ARCHITECTURES)
        if settings[name].architecture.startswith(TIMM):
            build(name, settings[name], stage.ARCHITECTURES, board)
        if settings[name].weights:
            check_source(settings[name].weights, f"{name}.weights")
    own = {name: check_own(name, recipe, board) for name, recipe in recipes.items()}

    # DVC needs a folder to exist before a stage can depend on it, even if nothing else lands there.
    files.write_text(files.OWN_RECIPES, json.dumps(own, indent=2) + "\n")
    files.write_text(files.RATED_LEARNERS, json.dumps(declared_learners(), indent=2) + "\n")
    # Always the same bytes, so that the stages which wait for this one do not rerun because of it.
    files.write_text(files.DATA / "checked.txt", "The settings have been checked.\n")


if __name__ == "__main__":
    main()
