"""Train the network of `start_alphazero` further, and put it into the package."""

from stages.support.release_alphazero import START, train_and_save
from tictac.core.paths import SHIPPED

if __name__ == "__main__":
    train_and_save("alphazero", seed_name="further alphazero", start=START, result=SHIPPED / "alphazero.safetensors")
