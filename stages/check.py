"""Find every mistake in the settings now, rather than after half an hour of training."""

import json
import re
from pathlib import Path

from stages import evaluate_unseen, files, params, rl_qlearn, train_cnn, train_effnet, train_resnet
from stages.guards import require_whole_copy
from stages.rl_selfplay import SelfPlaySettings
from stages.rl_td import TdAgentSettings
from stages.training import require_architecture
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
from tictac.project.params_file import parse
from tictac.project.upgrade import upgrade_file
from tictac.vision.device import DeviceName, pick_device
from tictac.vision.networks.own import OwnRecipe, build_own, rehearse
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
# Our own rows and curves, and the two keys that DVC's run cache ignores.
RESERVED = ("cnn", "resnet", "effnet", "thinker", "player", "qlearn", "dqn", "generalist", "size", "nfiles")


def own_recipes() -> dict[str, OwnRecipe]:
    section = parse(Path("params.yaml")).get("own", {})
    recipes, taken = {}, list(RESERVED)
    for name, keys in validate("own", section, dict[object, object]).items():
        # A name becomes part of file names, on systems that ignore letter case too, and of a command.
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w-]{0,39}", name, re.ASCII):
            raise InputError(
                f"own.{name}: a name should start with a letter, and have up to 40 letters, digits, - or _"
            )
        if name.lower() in taken:
            raise InputError(f"own.{name}: choose another name; those taken are {', '.join(taken)}")
        taken.append(name.lower())
        recipes[name] = validate(f"own.{name}", keys, OwnRecipe)
    return recipes


def check_own(name: str, recipe: OwnRecipe, board: Shape) -> OwnRecipe:
    """Try the user's network out, and give the recipe that it will be trained by."""
    if not exists(recipe.file):
        raise InputError(f'own.{name}.file = "{recipe.file}": no such file; for --temp or a sweep, git must know it')
    model = build_own(recipe.file, board, seed=0)
    if recipe.weights:
        load_pretrained(model, recipe.weights, f"own.{name}.weights")
    rehearse(model)
    return recipe.suited_to(model, f"own.{name}")


def main() -> None:
    upgrade_file()  # before any stage that needs them, so that a plain `dvc repro` takes an older file too
    settings = {key: params.read(key, kind) for key, kind in SECTIONS.items()}
    recipes, board = own_recipes(), params.read("board", Shape)

    # Settings that are each fine, but may not suit each other or this machine.
    pick_device(settings["device"])
    require_whole_copy(Path(params.read("render.glyphs", str)))
    rl_qlearn.starting_table(Path(settings["qlearn"].start_from), board)
    evaluate_unseen.folds_of(
        evaluate_unseen.load()[1], settings["unseen"], derive_seed(params.read("seed", int), "unseen")
    )
    for name, stage in {"cnn": train_cnn, "resnet": train_resnet, "effnet": train_effnet}.items():
        require_architecture(name, settings[name], stage.ARCHITECTURES)
        if settings[name].weights:
            check_source(settings[name].weights, f"{name}.weights")
    own = {name: check_own(name, recipe, board).model_dump() for name, recipe in recipes.items()}

    # DVC needs a folder to exist before a stage can depend on it, even if nothing else lands there.
    files.write_text(files.OWN_RECIPES, json.dumps(own, indent=2) + "\n")
    files.write_text(files.LEARNERS / "README.txt", "rate_players rates every table in this folder.\n")
    # Always the same bytes, so that the stages which wait for this one do not rerun because of it.
    files.write_text(files.DATA / "checked.txt", "The settings have been checked.\n")


if __name__ == "__main__":
    main()
