"""Train the `alphazero` of the package from random weights. `continue_alphazero` goes on from there."""

from stages.support.release_alphazero import AFTER_START, train_and_save

if __name__ == "__main__":
    train_and_save("alphazero_start", seed_name="shipped alphazero", start=None, result=AFTER_START)
