"""A player by name or by path."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from tictac.agents.player import MinimaxPlayer, Player, RandomPlayer
from tictac.agents.study_files import read_table
from tictac.agents.tables import TABLE_KINDS
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.tensor_file import read_header
from tictac.game.board import CLASSIC, Shape

NAMES = ("random", "minimax", "qlearn", "td", "selfplay", "unbeatable", "vision")
SHIPPED = Path(__file__).parent.parent / "shipped"

_UNTRAINED: dict[str, Callable[[Shape], Player]] = {"random": RandomPlayer, "minimax": MinimaxPlayer}


def load_player(agent: str | Path) -> Player:
    """One of NAMES, or the path of a table or model. Write `./td` for a file that has such a name."""
    if isinstance(agent, str) and agent.lower() in NAMES:
        return _named(agent.lower())
    path = Path(agent).expanduser()
    if not exists(path):
        raise InputError(f"{str(agent)!r} is neither a file nor one of {', '.join(NAMES)}")
    return _from_file(path)


@cache
def _named(name: str) -> Player:
    return _UNTRAINED[name](CLASSIC) if name in _UNTRAINED else _from_file(SHIPPED / f"{name}.safetensors")


def _from_file(path: Path) -> Player:
    if path.suffix.lower() == ".safetensors" and read_header(path, "network", *TABLE_KINDS)["kind"] == "network":
        from tictac.players.vision import VisionPlayer  # torch takes seconds to import

        return VisionPlayer.load(path)
    return read_table(path)
