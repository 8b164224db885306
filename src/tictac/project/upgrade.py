"""Give an older params.yaml the settings that have been added since it was written."""

from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tictac.core.errors import InputError
from tictac.core.whole_files import write_bytes
from tictac.project.params_file import PARAMS, parse

_RECIPE: dict[str, Any] = {"stop_rule": "no_new_best", "stop_at": None, "softmax_twice": False, "adam_beta2": 0.999}
_RECIPE |= {"soft_start": False, "late": None, "muon_rate": None, "focus": 0, "freeze_after": None, "skip_blocks": 0}
_RECIPE |= {"batch_norm": False, "dropout": None}
_FINE_TUNING: dict[str, Any] = _RECIPE | {"head_patience": None, "steps_per_epoch": None, "quirks": []}
# By section, each key with the value that keeps the meaning of a file that lacks it.
NEW_KEYS: dict[str, dict[str, Any]] = {
    "positions": {"sampled": 5600, "proof_nodes": 200_000},
    "render": {"ink": 1, "mark_corners": None},
    "split": {"stratify": True, "train_images": None},
    "qlearn": {"opponent": "random"},
    "unseen": _RECIPE | {"weights": None, "share_reader": False},
    **dict.fromkeys(("thinker", "player"), _RECIPE),
    **dict.fromkeys(("cnn", "resnet", "effnet"), _FINE_TUNING),
}
# Each as it stands in params.yaml.
NEW_SECTIONS = {
    "test_images": """\
test_images:                      # how the test positions are drawn; null is as in training. These retrain nothing
  tiles: null                     # as under heatmap
  lines: null
  noise: null                     # as under render
  blur: null
  glyphs: null
""",
    "own": """\
# Your own networks, such as {mine: {file: own/mine.py, epochs: 5}}. Any key of `cnn` may follow.
# In the place of a file, {architecture: timm/NAME} takes one of timm's backbones. Keep the braces if there are none.
own: {}
""",
    "dqn": """\
dqn:                              # deep Q-learning; each cycle plays some games, and then makes some updates
  epochs: 12                      # it is rated, and can resume, after each
  cycles: 8                       # per epoch
  games: 64                       # per cycle
  updates: 16                     # per cycle
  batch: 64                       # transitions per update
  replay: 20000                   # the transitions that the replay buffer holds
  learning_rate: 0.004            # the peak; it falls to 0 by the end
  discount: 0.9                   # per move of either side
  width: 32
  rounds: 4                       # message-passing layers
""",
    "alphazero": """\
alphazero:                        # self-play with a tree search; each cycle makes a move in every game, then updates
  boards: [6x6x4]                 # such as 9x9x5, qubic or {cells: 3, lines: [[0, 1]]}; the first is examined
  epochs: 5                       # it is examined, and can resume, after each
  cycles: 160                     # per epoch
  games: 48                       # at a time, on each board
  simulations: 32                 # for each move
  updates: 1                      # per cycle
  batch: 96                       # positions of each board per update
  replay: 30000                   # the positions of each board that the replay buffer holds
  learning_rate: 0.01             # the peak; it falls to 0 by the end
  discount: 0.92                  # per move of either side, so that it prefers a quick win
  width: 32                       # on a CPU, the search is several times slower at any other
  layers: 8                       # of message passing
  opponent: latest                # latest (itself) | pool (the network of an earlier epoch) | random
""",
    "generalist": """\
generalist:                       # one network that learns from many line games, never from tic-tac-toe
  kinds:                          # each game is of one of these, picked at random; length is that of its lines
    - {cells: 9, length: 3, fewest_lines: 6, most_lines: 10}
  games: 2000
  validation_games: 100           # further games, which pick the checkpoint
  least_distance: 1               # the fewest lines by which a game differs from tic-tac-toe, however it is numbered
  positions: 200                  # solved positions per game, spread over the number of marks
  epochs: 10
  steps: 550                      # per epoch
  batch: 128
  learning_rate: 0.006
  move_loss: 1                    # weight of the auxiliary loss, on the result of each move
  width: 48
  rounds: 6                       # message-passing layers
  reader_epochs: 5                # of the network that reads the cells for it
  larger_positions: 0             # if above 0, it also judges so many positions of 3x4 and 4x4, and plays 3x4
""",
}


def upgraded(text: str) -> str:
    """Every value and comment of the user's stays. A file that lacks nothing comes back unchanged."""
    before = parse(text)
    if not isinstance(before, dict):
        raise InputError(f"{PARAMS}: should hold the settings; `git restore {PARAMS}` brings them back")
    sections = [section for name, section in NEW_SECTIONS.items() if name not in before]
    keys = [
        (name, key, value)
        for name, new in (NEW_KEYS | parse("".join(NEW_SECTIONS.values()))).items()
        for key, value in new.items()
        if isinstance(before.get(name), dict) and key not in before[name]
    ]
    is_own_empty = before.get("own", {}) is None  # DVC cannot loop over a bare `own:`
    if not (sections or keys or is_own_empty):
        return text

    editor = YAML()
    editor.preserve_quotes, editor.width = True, 120
    editor.representer.ignore_aliases = lambda _: True
    editor.representer.add_representer(type(None), lambda to, _: to.represent_scalar("tag:yaml.org,2002:null", "null"))
    settings = editor.load(text)
    settings.fa.set_block_style()  # so that sections can be appended
    for name, key, value in keys:
        # Not at the end, where it would follow the blank line and the comments that lead to the next section.
        settings[name].insert(max(len(settings[name]) - 1, 0), key, value)
    if is_own_empty:
        settings["own"] = {}
    editor.dump(settings, written := StringIO())
    return "\n".join([written.getvalue(), *sections])


def upgrade_file(path: Path = PARAMS) -> None:
    old = path.read_text("utf-8-sig")
    if (new := upgraded(old)) != old:
        write_bytes(path, new.replace("\n", "\r\n" if b"\r\n" in path.read_bytes() else "\n").encode())
        print(f"Added the settings that {path} lacked, with the values that keep its meaning. Yours are unchanged.")
