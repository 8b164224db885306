"""The class that each later section of params.yaml is validated as."""

from stages.support.hardware import Threads
from tictac.dataset.redraw import RedrawSettings
from tictac.generalist.training import GeneralistSettings
from tictac.learners.alphazero import AlphaZeroSettings
from tictac.learners.dqn import DqnSettings
from tictac.learners.qlearn import QSettings
from tictac.learners.selfplay import SelfPlaySettings
from tictac.learners.td import TdAgentSettings, TdRules
from tictac.learners.td_sweep import SweepSettings
from tictac.training.device import DeviceName
from tictac.vision.networks.thinker import ThinkerRecipe
from tictac.vision.recipe import FineTuning
from tictac.vision.unseen_recipe import UnseenSettings

# The data stages have run by now and checked their own sections. These are the rest.
SECTIONS = {
    "device": DeviceName,
    "threads": Threads,
    "score_test": bool,
    "test_images": RedrawSettings,
    **dict.fromkeys(("cnn", "resnet", "effnet"), FineTuning),
    **dict.fromkeys(("thinker", "player"), ThinkerRecipe),
    "unseen": UnseenSettings,
    "qlearn": QSettings,
    "td": SweepSettings,
    "td.settings.sound": TdRules,
    "td_agent": TdAgentSettings,
    "selfplay": SelfPlaySettings,
    "dqn": DqnSettings,
    "alphazero": AlphaZeroSettings,
    "generalist": GeneralistSettings,
}
