"""Give an older params.yaml the sections that have been added since it was written."""

import sys
from pathlib import Path

from stages import params
from tictac.core.errors import InputError

# Each as it stands in params.yaml, with values that leave an older file's results as they were.
# A new key inside an existing section needs nothing here: its settings class has a default.
NEW_SECTIONS = {
    "own": """\
# Your own networks, such as {mine: {file: own/mine.py, epochs: 5}}. Any key of `cnn` but architecture may follow.
own: {}
""",
    "dqn": """\
dqn:                              # deep Q-learning; each cycle plays some games, and then makes some updates
  epochs: 12                      # it is rated, and can resume, after each
  cycles: 8                       # per epoch
  games: 64                       # per cycle
  updates: 16                     # per cycle
  batch: 64                       # moves per update
  replay: 20000                   # the moves that it remembers
  learning_rate: 0.004            # the peak; it falls to 0 by the end
  discount: 0.9                   # per move of either side
  width: 32
  rounds: 4                       # of messages between cells and lines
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
  move_loss: 1                    # weight of a second loss, on the result of each move
  width: 48
  rounds: 6                       # of messages between cells and lines
  reader_epochs: 5                # of the network that reads the cells for it
  larger_positions: 0             # if above 0, it also judges so many positions of 3x4 and 4x4, and plays 3x4
""",
}


def add_missing_sections(path: Path = Path("params.yaml")) -> None:
    """They are appended as text, so every value and comment of the user's stays as it is."""
    before = params.parse(path)
    if not isinstance(before, dict):
        raise InputError(f"{path}: should hold the settings; `git restore {path}` brings them back")
    missing = {name: text for name, text in NEW_SECTIONS.items() if name not in before}
    if not missing:
        return
    old = path.read_bytes()
    added = ("" if old.endswith(b"\n") else "\n") + "".join(f"\n{text}" for text in missing.values())
    new = old + added.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
    if not _parses_as(new, before | params.parse(added)):  # such as a file that is one pair of braces
        print(f"note: {path} is laid out so that nothing can be appended; please add:{added}", file=sys.stderr)
        return
    path.write_bytes(new)
    print(f"Added to {path}, which is from an earlier release: {', '.join(missing)}. Your values are unchanged.")


def _parses_as(source: bytes, expected: dict) -> bool:
    try:
        return bool(params.parse(source) == expected)
    except InputError:
        return False
