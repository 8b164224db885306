"""How an agent's function is found and called."""

from typing import NamedTuple

STYLES = ("tictac", "cs50", "kaggle")


class Convention(NamedTuple):
    style: str = "tictac"
    function: str | None = None  # NAME, CLASS or CLASS.METHOD; None is the style's usual one
    batch: bool = False  # it takes many boards, and gives an answer for each
    returns_values: bool = False  # an action value per cell, of which the highest is played
    image_size: int | None = None  # it observes images, of this many pixels a side; 0 is their own size

    @property
    def usual_timeout(self) -> float:
        """Seconds for one answer. CS50 asks for no pruning, and without it a first move takes a third of a minute."""
        return 60 if self.style == "cs50" else 10


USUAL = Convention()
