"""Finish the network of `continue_alphazero`, mostly on small boards, and put it into the package."""

from stages.support.release_alphazero import AFTER_GOMOKU, train_and_save
from tictac.core.paths import SHIPPED

if __name__ == "__main__":
    train_and_save(
        "alphazero", seed_name="last alphazero", start=AFTER_GOMOKU, result=SHIPPED / "alphazero.safetensors"
    )
