"""The class that each section of params.yaml is validated as."""

from pkgutil import resolve_name
from typing import Any

from stages import params

# By name, so that reading the heatmap does not have to wait for torch.
SECTIONS = {
    "seed": "builtins:int",
    "device": "tictac.training.device:DeviceName",
    "threads": "builtins:int",
    "board": "tictac.game.game:GridSettings",
    "positions": "tictac.dataset.labels:PositionSettings",
    "label": "tictac.dataset.labels:LabelSettings",
    "heatmap": "tictac.dataset.render:Heatmap",
    "render": "tictac.dataset.images:RenderSettings",
    "split": "tictac.dataset.splits:SplitSettings",
    "test_images": "tictac.dataset.redraw:RedrawSettings",
    **dict.fromkeys(("cnn", "resnet", "effnet"), "tictac.vision.recipe:FineTuning"),
    **dict.fromkeys(("thinker", "player"), "tictac.vision.networks.thinker:ThinkerRecipe"),
    "own": "tictac.vision.networks.own:OwnRecipes",
    "unseen": "tictac.vision.unseen_recipe:UnseenSettings",
    "qlearn": "tictac.learners.qlearn:QSettings",
    "td": "tictac.learners.td_sweep:SweepSettings",
    "td.settings.sound": "tictac.learners.td:TdRules",
    "td_agent": "tictac.learners.td:TdAgentSettings",
    "selfplay": "tictac.learners.selfplay:SelfPlaySettings",
    "dqn": "tictac.learners.dqn:DqnSettings",
    "alphazero": "tictac.learners.alphazero:AlphaZeroSettings",
    "generalist": "tictac.generalist.training:GeneralistSettings",
}


def read_section(key: str) -> Any:
    """Raises an error that names the first wrong setting in it."""
    return params.read(key, resolve_name(SECTIONS[key]))
